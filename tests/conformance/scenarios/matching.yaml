format: 1
rules:
  - {match: {function: matched, kind: parameter, name: by_name}, set: {value: 1}}
  - {match: {function: matched, returns: long, position: 2}, set: {value: 2}}
  - {match: {function: matched, type: short}, set: {value: 3}}
  - {match: {function: matched, pointee: float}, set: {value: 4}}
  - {match: {function: matched, points_at: void}, set: {value: 5}}
  - {match: {function: matched, depth: 2}, set: {value: 6}}
  - {match: {function: matched, pointer: true, const: true}, set: {value: 7}}
  - {match: {function: matched, next: marker}, set: {value: 8}}
  - {match: {parameter: [marker, forgotten], sibling: behind}, set: {value: 9}}
  - {match: {function: matched, previous: marker}, set: {value: 10}}
  - {match: {parameter: forgotten}, unset: value}
  - {match: {record: two_fields, field: '.*', not: {field: first_field}}, set: {value: 12}}
  - {match: {parameter: fields}, set: {shape: value}}
  - {match: {header: lab_more.h, kind: parameter}, set: {value: 13}}
  - {match: {function: in_another_version}, set: {skip: true}, optional: true}
