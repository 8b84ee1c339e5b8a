format: 1
callable: halver
conversions:
  grid: {data: cells, sizes: [rows, columns], strides: [step, 1]}
contexts:
  camp: {current: camp_now, enter: camp_enter}
handles:
  solver_t: {free: solver_drop}
  tent_t: {free: tent_drop, context: camp}
  ticket: {}
  box: {type: ticket, free: box_close}
  bag: {type: ticket, free: bag_close}
rules:
  - {match: {record: curve, field: 'height|slope'}, set: {user_data: extra}}
  - {match: {parameter: line}, set: {shape: value}}
  - {match: {function: solver_make, parameter: line}, set: {kept_by: return, keep: both}}
  - {match: {function: job_plan, parameter: 'open|shut'}, set: {user_data: data, on_error: 'job_fail(which, 7)'}}
  - {match: {function: job_plan, callback: 'open|shut', parameter: which}, set: {user_data: job_data}}
  - {match: {parameter: 'tools|half'}, set: {direction: out}}
  - {match: {function: '(box|bag)_open'}, set: {handle: $1}}
  - {match: {name: NO_TICKET}, set: {handle: ticket}}
  - {match: {function: ticket_show, parameter: scale}, set: {default: 1.5}}
  - {match: {function: ticket_show, parameter: spare}, set: {default: NO_TICKET}}
  - {match: {function: wide_fill, parameter: letters}, set: {direction: out, length: room}}
  - {match: {function: squared}, set: {vectorize: true}}
