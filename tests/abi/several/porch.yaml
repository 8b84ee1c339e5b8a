format: 1
name: porch
headers: porch.h
library: porch
platforms:
  - {name: x86_64-linux-gnu, defines: SIDES=3}
  - {name: aarch64-linux-gnu, defines: SIDES=4}
  - {name: x86_64-w64-mingw32, defines: SIDES=5}
rules:
  - {match: {function: porch_copy}, set: {free: free}}
  - {match: {parameter: [half, area]}, set: {direction: out}}
  - {match: {parameter: visit}, set: {scope: call}}
  - {match: {name: PORCH_PANES}, set: {name: PORCH_WINDOWS}}
targets:
  ada: {root: Porches}
