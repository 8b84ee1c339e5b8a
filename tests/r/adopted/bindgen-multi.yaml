# A hand-written package, whose own generator's files have been deleted.
format: 1
name: pier
headers: [pier.h]
library: ./libpier.so

errors:
  pier_status: {success: PIER_OK}
handles:
  pier_boat: {free: pier_sink}

rules:
  - {match: {const: false, pointee: 'pier_boat|pier_berth'}, set: {direction: out}}
  - {match: {function: pier_newest, parameter: boat}, set: {ownership: borrowed, nullable: true}}
  - {match: {parameter: boats}, set: {length: count}}
  - {match: {parameter: lamp}, set: {counts_from: 1}}
  - {match: {name: pier_boat}, set: {replace: {r: Boat@ref}}}
  - {match: {name: pier_berth}, set: {replace: {r: Berth@.Data}}}
  - {match: {parameter: cargo}, set: {replace: {r: Reference@ref}}}

targets:
  r:
    folder: .
    s4: true
    aliases:
      routines: 'R_{name}'
      enum_converters: 'enum_to_R_{name}'
      enum_values: '{name}Values'
      header: generated.h
