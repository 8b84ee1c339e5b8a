format: 1
name: heap
headers: [heap.h]
library: heap
handles:
  slab_t: {free: slab_free}
rules:
  - {match: {function: slab_part}, set: {ownership: borrowed, parent: slab}}
targets:
  ada: {packages: {heap.h: {name: Api}}}
