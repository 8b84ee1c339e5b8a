format: 1
handles:
  door_t: {free: door_close, parent: jar_t}
rules:
  - {match: {function: door_close}, set: {refuses_with: LAB_BUSY}}
  - {match: {function: shelf_accept}, set: {refuses_with: any}}
  - {match: {parameter: accepted}, set: {ownership: taken}}
