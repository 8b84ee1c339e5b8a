format: 1
capture: {begun_by: 'tape_begin.*', ended_by: tape_end, calls: queue_run}
handles:
  tape_t: {free: tape_drop}
rules:
  - {match: {parameter: taped}, set: {direction: out}}
