format: 1
name: names
headers: names.h
library: ./libnames.so
errors:
  zq_status: {success: ZQ_OK}
handles:
  zq_box_t: {free: zq_close}
enums:
  zq_colours: {flags: true}
rules:
  - {match: {parameter: [zq_made, zq_sum]}, set: {direction: out}}
  - {match: {parameter: zq_array}, set: {length: zq_count}}
  - {match: {parameter: zq_filled}, set: {direction: out, length: zq_count}}
  - {match: {parameter: zq_callback}, set: {user_data: zq_data, scope: call}}
