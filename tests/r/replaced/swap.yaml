format: 1
name: swap
headers: [swap.h]
library: swap

handles:
  box_t: {free: [box_free, box_free_all]}
  crate: {free: crate_free, parent: box_t}
  slip_t: {free: slip_return}

rules:
  - {match: {name: count_t}, set: {replace: {r: strokes}}}
  - {match: {name: switch_t}, set: {replace: {r: position}}}
  - {match: {name: tone}, set: {replace: {r: hertz}}}
  - {match: {name: word_t}, set: {replace: {r: symbol}}}
  - {match: {name: cell_t}, set: {replace: {r: digits}}}
  - {match: {name: phasor}, set: {replace: {r: phasor}}}
  - {match: {name: [box_t, crate]}, set: {replace: {r: wrapped}}}
  - {match: {parameter: [seconds, left]}, set: {replace: {r: duration}}}
  - {match: {parameter: letters}, set: {length: letter_count, replace: {r: text}}}
  - {match: {parameter: [left, first, second]}, set: {direction: out}}
  - {match: {parameter: waves}, set: {length: wave_count}}
  - {match: {parameter: boxes}, set: {length: box_count}}
  - {match: {parameter: pair}, set: {direction: out, length: 2}}
  - {match: {parameter: filled}, set: {direction: out, length: capacity, query: box_id}}
  - {match: {parameter: [visitor, sizer]}, set: {scope: call, on_error: -1}}
  - {match: {parameter: label}, set: {direction: out, length: capacity, query: return}}
  - {match: {parameter: [emptied, inside]}, set: {ownership: freed}}
  - {match: {parameter: maybe}, set: {nullable: true}}
  - {match: {function: slip_take}, set: {nullable: true}}

targets:
  r: {files: [converters.R, ../depot/phasor.R]}
