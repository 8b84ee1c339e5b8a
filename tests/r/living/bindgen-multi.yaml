# A package in the style of RCUDA: linked directly, with S4 classes and hand-written code of every kind.
format: 1
name: living
headers: [living.h]
library: ./libliving.so
link: direct

enums:
  living_mode: {flags: true}

rules:
  - {match: {function: living_limits, pointer: true}, set: {direction: out}}
  - {match: {function: living_limits}, set: {as_vector: true}}
  - {match: {name: living_pair}, set: {replace: {r: pair}}}

targets:
  r:
    folder: package
    s4: true
    files: [helpers.R, helpers.c]
    exports: [negated]
