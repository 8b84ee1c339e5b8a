format: 1
contexts:
  hall:
    current: hall_current
    enter: hall_enter
    retain: hall_retain
    release: hall_release
    active: hall_active
    ended_by: [hall_reset, wing_close]
    found_by: hall_of_wing
    shared_as: lab_hall
  power: {retain: power_on, release: power_off}
handles:
  chair_t: {free: chair_drop, context: hall}
  fan_t: {free: fan_drop, context: power}
rules:
  - {match: {parameter: retained}, set: {direction: out, result: hidden}}
