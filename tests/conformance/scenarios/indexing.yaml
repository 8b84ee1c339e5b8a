format: 1
handles:
  seat_t: {free: seat_leave}
rules:
  - {match: {function: 'row_(show|next|label.*)|seat_take', parameter: row}, set: {counts_from: 1}}
  - {match: {function: row_find}, set: {counts_from: 1}}
  - {match: {function: row_next, parameter: row}, set: {direction: inout}}
  - {match: {function: row_label, parameter: label}, set: {direction: out, query: row_label_size}}
  - {match: {function: seat_take, parameter: row}, set: {direction: out, shape: value}}
