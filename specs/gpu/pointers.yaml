# What every GPU spec starts from. Each rule gives the form that is safe when nothing more is known: the
# user supplies the memory, so a function that a newer toolkit adds cannot overrun a wrapper's own.
format: 1

require: [direction, space]

rules:
  # Handles, descriptions and results are on the host. Each spec says which pointers are not.
  - {match: {depth: 1}, set: {space: host}}
  - {match: {depth: 2}, set: {space: [host, host]}, optional: true}
  - {match: {depth: 3}, set: {space: [host, host, host]}, optional: true}
  - match: {const: false, points_at: [void, byte, number, enum, record, pointer]}
    set: {direction: inout, shape: array}
