format: 1
name: sensor
headers: sensor.h
names:
  - strip: [sensor_, SENSOR_]
errors:
  sensor_status: {success: SENSOR_OK}
rules:
  - {match: {function: sensor_open, parameter: sensor}, set: {direction: out}}
  - {match: {parameter: 'setup|trend|trends', pointer: true}, set: {direction: out}}
  - {match: {parameter: trends}, set: {length: count}}
  - {match: {function: sensor_name, parameter: name}, set: {direction: out, length: size, query: return}}
  - {match: {parameter: grid}, set: {at_least: rows * columns}}
  - {match: {function: sensor_step, parameter: channel}, set: {direction: inout, shape: value, counts_from: 1}}
  - {match: {parameter: before}, set: {direction: out, counts_from: 1}}
targets:
  ada: {profile: light}
