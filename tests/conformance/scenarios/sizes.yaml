format: 1
formulas:
  strided(lines, each, lead): 'lead * (lines - 1) + each'
handles:
  frame_t: {free: frame_drop}
rules:
  - {match: {parameter: grid}, set: {space: device, at_least: 'order == BY_ROWS ? strided(m, n, lead) : strided(n, m, lead)'}}
  - {match: {parameter: host_grid}, set: {at_least: '1 + (n - 1) * abs(step)'}}
  - {match: {parameter: cube}, set: {space: device, at_least: 'side * side * side'}}
  - {match: {parameter: sheet}, set: {direction: out, space: [host, device], handle: block, size: 'max(m, 1) * n * sizeof(float)'}}
  - {match: {parameter: between}, set: {direction: out, length: 'high - low + 1'}}
  - {match: {parameter: opening}, set: {shape: value}}
  - {match: {parameter: pixels}, set: {length: 'opening->width * opening->height'}}
  - {match: {parameter: extents}, set: {length: rank}}
  - {match: {parameter: volume}, set: {space: device, at_least: 'extents[0] * (rank > 1 ? extents[1] : 1)'}}
  - {match: {parameter: paired}, set: {direction: out, length: capacity, used: '2 * return'}}
  - {match: {function: lend_square}, set: {length: 'side * side'}}
  - {match: {parameter: squared}, set: {user_data: user, scope: call}}
  - {match: {callback: squared, parameter: squares}, set: {length: 'side * side'}}
  - {match: {function: frame_set, parameter: frame}, set: {remembers: {cells: cells, kind: kind}}}
  - {match: {function: frame_reset, parameter: frame}, set: {remembers: {cells: none}}}
  - {match: {parameter: canvas}, set: {space: device, at_least: frame.cells, typed_by: kind_t(frame.kind)}}
  - {match: {parameter: growing}, set: {direction: out, length: count, query: count, tolerate: LAB_TOO_SMALL, ask_with_null: false}}
  - {match: {parameter: reason}, set: {direction: out, even_on_failure: true}}
  - {match: {parameter: edge}, set: {space: device, at_least: '(long long)chosen.widths[chosen.which]'}}
