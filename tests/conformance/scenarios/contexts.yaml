format: 1
contexts:
  room: {current: room_current, enter: room_enter, ended_by: [room_close, room_reset]}
handles:
  lamp_t: {free: [lamp_drop, lamp_drop_slowly, lamp_drop_all], context: room}
rules:
  - {match: {parameter: lamps}, set: {length: count}}
