format: 1
handles:
  queue_t: {free: queue_drop, drain: queue_finish}
  flag_t: {free: flag_drop, marked_by: flag_set}
  hook_t: {parent: shelf_t}
  scratch: {memory: device, free: scratch_drop, wait: scratch_settle}
rules:
  - {match: {parameter: added}, set: {kept_by: queue, kept_as: work, until: [queue_finish, flag_wait]}}
  - {match: {function: scratch_make, parameter: scratch}, set: {direction: out, space: [host, device], handle: scratch}}
  - {match: {parameter: [slotted, indirect]}, set: {kept_by: shelf, kept_as: slots, keyed_by: index, replaces: true}}
  - {match: {parameter: [indirect, packed]}, set: {shape: value, kept_by: shelf, keep: contents}}
  - {match: {parameter: original}, set: {kept_by: return, keep: contents}}
  - {match: {parameter: hung}, set: {kept_by: hook}}
  - {match: {parameter: lent}, set: {kept_by: package, keyed_by: lent, until: reclaim}}
  - {match: {function: reclaim}, set: {done_when: 0, result: hidden}}
  - {match: {function: jar_inside}, set: {parent: jar}}
