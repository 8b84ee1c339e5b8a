# What every random spec has.
format: 1
name: world
headers: [world.h]
library: world
errors:
  status: {success: WORLD_OK}
rules:
  - {match: {function: world_next, pointer: true}, set: {direction: out}}
  - {match: {parameter: [made, captured]}, set: {direction: out}}
  - {match: {parameter: parent}, set: {nullable: true}}
  - {match: {function: 'k._same'}, set: {parent: none}}
  - {match: {parameter: captured}, set: {parent: none}}
  - {match: {function: 'k._view'}, set: {parent: base}}
  - {match: {parameter: listener}, set: {user_data: user, kept_by: holder, replaces: true}}
targets:
  ada: {packages: {world.h: {name: Api}}}
