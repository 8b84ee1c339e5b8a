format: 1
forms:
  take_back_through: {function: taking_back}
rules:
  - {match: {parameter: [numbers, optional, left, right, few, changed, counted]}, set: {length: count}}
  - {match: {parameter: [bytes, letters, wide]}, set: {length: size}}
  - {match: {parameter: [optional, bytes, letters]}, set: {nullable: true}}
  - {match: {parameter: wide}, set: {unit: bytes}}
  - {match: {parameter: triple}, set: {length: 3}}
  - {match: {parameter: words}, set: {length: terminated}}
  - {match: {parameter: changed}, set: {direction: inout}}
  - {match: {parameter: counted}, set: {direction: out}}
  - {match: {parameter: [filled, through, spelled, copied]}, set: {direction: out, length: capacity}}
  - {match: {parameter: filled}, set: {used: return}}
  - {match: {parameter: squeezed}, set: {direction: out, length: capacity, used: return}}
  - {match: {parameter: nibbled}, set: {length: bites}}
  - {match: {parameter: bites}, set: {direction: inout}}
  - {match: {function: fill_ordered, parameter: ordered}, set: {direction: out, query: room_for}}
  - {match: {parameter: spelled}, set: {query: return}}
  - {match: {parameter: copied}, set: {query: row_size}}
  - {match: {function: lend_ints}, set: {length: count}}
  - {match: {function: lend_nothing}, set: {length: count, null_when: is_missing}}
  - {match: {parameter: given}, set: {direction: out, shape: slice, length: count, free: take_back}}
  - {match: {function: give_text}, set: {free: take_back_through}}
  - {match: {parameter: ignored}, set: {direction: out, free: take_back, result: hidden}}
  - {match: {record: [inflow, outflow], field: data}, set: {length: size, used: position}}
  - {match: {parameter: source}, set: {shape: span, direction: in}}
  - {match: {parameter: sink}, set: {shape: span, direction: out}}
