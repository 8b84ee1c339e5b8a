format: 1
names:
  - {kind: function, rename: {lab_old_name: new_name}}
  - {kind: function, strip: lab_, words: PCIe}
  - {for: [r, julia], kind: function, case: snake}
  - {kind: variable, suffix: _Value}
rules:
  - {match: {function: lab_by_rule}, set: {name: chosen_name}}
