format: 1
shim: true
enums:
  tap: {flags: true}
  grade: {macros: 'GRADE_.*'}
distinct:
  shelf_number: {type: int, doc: The number of a shelf.}
variadics:
  add_two: {function: add_up, arguments: [double, double]}
forms:
  set_double_option: {function: set_option, parameters: {option: const double *}}
macros:
  TWICE: int (int x)
rules:
  - {match: {parameter: [least, most, wanted, unwanted]}, set: {direction: out}}
  - {match: {function: bounds_of}, set: {results: bounds, as_vector: true, initialize: false}}
  - {match: {parameter: counter}, set: {direction: inout}}
  - {match: {parameter: maybe}, set: {shape: value, nullable: true}}
  - {match: {parameter: wanted}, set: {result: parameter}}
  - {match: {parameter: unwanted}, set: {result: hidden}}
  - {match: {parameter: reserved}, set: {value: 42}}
  - {match: {parameter: unused}, set: {value: 'NULL'}}
  - {match: {function: configure, parameter: chosen}, set: {shape: value}}
  - {match: {record: setting, field: size}, set: {value: sizeof}}
  - {match: {parameter: [place, needed]}, set: {nullable: false}}
  - {match: {function: is_odd}, set: {as: bool}}
  - {match: {parameter: taps}, set: {as: tap}}
  - {match: {parameter: grade}, set: {as: grade}}
  - {match: {parameter: shelf_number}, set: {as: shelf_number}}
  - {match: {function: next_shelf_number}, set: {as: shelf_number}}
  - {match: {function: add_two, parameter: count}, set: {value: 2}}
  - {match: {function: set_double_option, parameter: option}, set: {shape: value}}
  - {match: {name: phasor}, set: {replace: {r: phasor, julia: ComplexF32, ada: Ada.Numerics.Complex_Types.Complex}}}
