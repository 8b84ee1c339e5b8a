format: 1
name: kiln
headers: [kiln.h, kiln_shapes.h]
library: kiln

names:
  - {strip: [kiln_, KILN_]}

errors:
  kiln_status: {success: KILN_OK, message: kiln_complaint}

handles:
  kiln_oven: {free: kiln_oven_free}
  kiln_shelf: {free: kiln_shelf_free}

rules:
  - {match: {parameter: 'made|glaze|count|total', pointer: true}, set: {direction: out}}
  - {match: {parameter: visit}, set: {user_data: data, scope: call}}
  - {match: {parameter: 'left|right'}, set: {length: count}}
  - {match: {parameter: matrix}, set: {at_least: rows * rows}}
  - {match: {parameter: steps}, set: {direction: out, length: count}}

targets:
  ada:
    enumerations: [kiln_glaze_t, kiln_status]
    allocators: false
