format: 1
name: own
headers: [own.h]
library: own

errors:
  gate: {functions: own_gate_close, success: 0}

contexts:
  device: {current: own_current, enter: own_enter, ended_by: own_reset, shared_as: own_device}

capture: {begun_by: own_begin, ended_by: own_end, calls: 'own_run.*'}

handles:
  own_thing: {free: own_close}
  own_part: {free: own_part_close}
  own_slab: {free: own_slab_free}
  own_ticket: {free: own_ticket_return}
  own_gate: {free: own_gate_close}
  own_badge: {}
  block: {memory: device, free: own_block_free, context: device}

rules:
  - {match: {function: own_thing_at}, set: {ownership: borrowed}}
  - {match: {function: own_part_of}, set: {parent: thing}}
  - {match: {function: 'own_attach(_note)?', parameter: other}, set: {kept_by: thing}}
  - {match: {function: own_join, parameter: other}, set: {kept_by: part}}
  - {match: {parameter: taken}, set: {ownership: taken}}
  - {match: {parameter: remembered}, set: {kept_by: package, replaces: true, nullable: true}}
  - {match: {parameter: visit}, set: {user_data: user, scope: call}}
  - {match: {parameter: hear}, set: {user_data: user}}
  - {match: {parameter: once}, set: {user_data: user, scope: once}}
  - {match: {parameter: bell}, set: {scope: forever}}
  - {match: {parameter: knell}, set: {kept_by: thing}}
  - {match: {function: own_block_new}, set: {space: device, handle: block, size: size}}
  - {match: {parameter: block}, set: {space: device}}
  - {match: {function: own_gate_close}, set: {refuses_with: any}}
  - {match: {parameter: filed}, set: {kept_by: thing, keyed_by: badge, until: own_unfile}}
  - {match: {function: own_register, parameter: registered}, set: {kept_by: package, keyed_by: registered, until: own_unregister}}
  - {match: {parameter: aimed}, set: {shape: value, kept_by: thing, keep: contents, replaces: true}}
  - {match: {parameter: queue}, set: {nullable: true}}
  - {match: {function: own_cells_in}, set: {parent: thing}}

targets:
  r: {files: unwrapped.c}
