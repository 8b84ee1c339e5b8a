format: 1
type_codes:
  kind_t: {KIND_FLOAT: float, KIND_DOUBLE: double, KIND_SHORT: short, KIND_OF_LATER_VERSIONS?: long}
rules:
  - {match: {parameter: [factor, blind]}, set: {shape: value}}
  - {match: {parameter: factor}, set: {typed_by: kind}}
  - {match: {parameter: typed}, set: {space: device, typed_by: kind, at_least: count}}
  - {match: {parameter: gain}, set: {space: either, shape: value, device_when: 'frame_mode(frame) == 1'}}
