format: 1
name: awkward
description: "Quotes \" and -- dashes, $(and) {braces}"
headers: [awkward.h, nodes.h, edges.h, sub/system.h]
library: ./libawkward.so
shim: true

handles:
  door: {free: shut}

enums:
  mode: {macros: 'MODE_.*'}

rules:
  - {match: {parameter: mode}, set: {as: mode}}
  - {match: {parameter: 'tens|ones|front|back'}, set: {direction: out}}
  - {match: {function: describe, parameter: number}, set: {direction: out}}
  - {match: {parameter: 'text|numbers|name', next: room}, set: {direction: out, length: room}}
  - {match: {parameter: numbers}, set: {used: return}}
  - {match: {parameter: 'tens|ones|text|numbers'}, set: {result: parameter}}
  - {match: {parameter: 'some|others'}, set: {length: count, nullable: true}}
  - {match: {function: make_squares}, set: {length: count, free: let_go}}
  - {match: {parameter: hook}, set: {scope: forever, on_error: -1}}
  - {match: {parameter: map}, set: {scope: call}}
  - {match: {parameter: place}, set: {shape: value, kept_by: which, nullable: false}}

targets:
  ada:
    packages:
      edges.h:
        name: Links
        text: {with: Ada.Text_IO, spec: links.ads, body: links.adb}
