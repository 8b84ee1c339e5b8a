format: 1
version: 1.2.3
description: What every language must do alike
maintainer: The bindgen-multi developers <maintainers@example.org>
license: Apache-2.0
headers: [lab.h]
search: [../absent, ../library/include]
include_dirs: [../library/more]
defines: [FROM_DEFINES=20]
clang_args: [-DFROM_CLANG_ARGS=3]
own_headers: 'lab.*\.h'
foreign_headers: lab_foreign.h
library:
  - {name: lab, linux: 'liblab-*.so', macos: liblab.1.dylib, windows: 'lab64_*.dll', folders: '${LAB_HOME}'}
  - {name: side, folders: '${LAB_HOME}'}
exclude: [lab_excluded]
deprecated: skip
wrapped: {r: ../library/by_hand.c, julia: ../library/by_hand.c, ada: ../library/by_hand.c}
groups:
  lighting: 'lamp_.*'
patches: ../patches
rules:
  - {match: {function: library_name}, set: {library: side}}
  - {match: {function: lab_skipped}, set: {skip: true}}
  - {match: {function: 'room_.*'}, set: {group: housing}}
