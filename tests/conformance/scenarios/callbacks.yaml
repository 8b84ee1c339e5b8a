format: 1
rules:
  - {match: {parameter: [visit, tagged, listener, asked]}, set: {user_data: user}}
  - {match: {parameter: [visit, tagged, asked]}, set: {scope: call}}
  - {match: {parameter: [visit, listener]}, set: {on_error: -1}}
  - {match: {callback: visit, parameter: cells}, set: {length: count}}
  - {match: {callback: tagged, parameter: mine}, set: {user_data: true}}
  - {match: {parameter: [task, subscriber]}, set: {scope: once}}
  - {match: {parameter: listener}, set: {nullable: true}}
  - {match: {parameter: answer}, set: {direction: out}}
