format: 1
name: own
headers: [own.h]
library: own

handles:
  own_thing: {free: own_close}
  own_part: {free: own_part_close}
  own_slab: {free: own_slab_free}
  own_ticket: {free: own_ticket_return}

rules:
  - {match: {function: own_part_of}, set: {parent: thing}}
  - {match: {function: 'own_attach(_note)?', parameter: other}, set: {kept_by: thing}}
  - {match: {function: own_join, parameter: other}, set: {kept_by: part}}
  - {match: {parameter: taken}, set: {ownership: taken}}
  - {match: {parameter: remembered}, set: {kept_by: package, replaces: true, nullable: true}}
  - {match: {parameter: visit}, set: {user_data: user, scope: call}}
  - {match: {parameter: hear}, set: {user_data: user}}
  - {match: {parameter: once}, set: {user_data: user, scope: once}}
  - {match: {parameter: bell}, set: {scope: forever}}

targets:
  r: {files: unwrapped.c}
