format: 1
handles:
  shelf_t: {free: shelf_drop}
rules:
  - {match: {function: shelf_make_with, parameter: first}, set: {kept_by: return}}
  - {match: {parameter: put}, set: {kept_by: shelf, until: shelf_put}}
  - {match: {parameter: [offered, title]}, set: {kept_by: shelf, replaces: true}}
  - {match: {parameter: queued}, set: {kept_by: shelf, until: shelf_wait}}
  - {match: {function: [shelf_offer, shelf_wait]}, set: {answers: LAB_BUSY}}
  - {match: {function: shelf_wait}, set: {blocking: true}}
  - {match: {parameter: adopted}, set: {ownership: taken}}
  - {match: {parameter: pinned}, set: {kept_by: package, until: unpin}}
