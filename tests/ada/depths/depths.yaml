format: 1
name: depths
headers: [depths.h]
library: depths

groups:
  digging: 'well_.*'

contexts:
  shaft: {current: shaft_current, enter: shaft_enter, ended_by: shaft_collapse, shared_as: shaft}

capture: {begun_by: film_start, ended_by: film_stop, calls: 'film_(shoot|cue)'}

handles:
  bucket: {free: bucket_raise, parent: well}
  rope: {parent: well}
  spot: {}
  film: {free: film_burn}
  lantern: {free: lantern_douse, context: shaft}
  well: {free: well_fill, drain: well_drain}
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

  - {match: {function: well_gaze}, set: {parent: which}}
  - {match: {parameter: 'tied|stowed|pinned|shot'}, set: {space: device}}
  - {match: {parameter: tied}, set: {kept_by: knot}}
  - {match: {parameter: 'hung|linked'}, set: {kept_by: which}}
  - {match: {parameter: stowed}, set: {kept_by: which, keyed_by: at, replaces: true}}
  - {match: {function: block_pin, parameter: pinned}, set: {kept_by: package, keyed_by: pinned, until: block_unpin}}
  - {match: {parameter: swallowed}, set: {ownership: taken}}
  - {match: {parameter: row}, set: {direction: out, length: count}}
  - {match: {parameter: deepened}, set: {direction: inout, ownership: freed, nullable: true}}
  - {match: {parameter: heard}, set: {user_data: user}}
  - {match: {function: 'echo_(remove|twice)', parameter: heard}, set: {scope: call}}
  - {match: {parameter: rung}, set: {scope: forever}}
  - {match: {parameter: cued}, set: {scope: once}}

targets:
  ada: {device_pointers: both}
