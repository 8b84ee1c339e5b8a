format: 1
name: depths
headers: [depths.h]
library: depths

groups:
  digging: 'well_.*'

handles:
  well: {free: well_fill}
  block: {memory: device, free: block_free}

rules:
  - {match: {parameter: 'depth|dug|first|listed|copies|name'}, set: {direction: out}}
  - {match: {parameter: 'dug|copies'}, set: {result: parameter}}
  - {match: {parameter: held}, set: {at_least: count, kept_by: which}}
  - {match: {parameter: 'model|listed|blocks|numbers|copies|marks|wells'}, set: {length: count}}
  - {match: {function: 'block_make.*', parameter: block}, set: {direction: out, space: [host, device], handle: block}}
  - {match: {function: block_make, parameter: block}, set: {size: size}}
  - {match: {function: block_make_like, parameter: block}, set: {size: count}}
  - {match: {function: block_free, parameter: block}, set: {space: device}}
  - {match: {parameter: 'listed|blocks|maybe|moved'}, set: {space: [host, device]}}
  - {match: {parameter: 'blocks|maybe'}, set: {nullable: true}}
  - {match: {parameter: maybe}, set: {shape: value}}
  - {match: {parameter: moved}, set: {direction: inout}}
  - {match: {parameter: 'factor|by|sum'}, set: {space: either, shape: value}}
  - {match: {parameter: sum}, set: {direction: out}}
  - {match: {parameter: single}, set: {shape: value}}
  - {match: {record: mark, field: size}, set: {value: sizeof}}
  - {match: {parameter: name}, set: {query: name_size}}
  - {match: {function: name_size}, set: {skip: true}}

targets:
  ada: {device_pointers: both}
