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
compiler: gcc
platforms:
  - name: x86_64-linux-gnu
    headers: [lab.h]
    include_dirs: [../library/more]
    defines: [FROM_DEFINES=20]
    clang_args: [-DFROM_CLANG_ARGS=3]
    specs: values.yaml
  - aarch64-linux-gnu
  - x86_64-w64-mingw32
own_headers: 'lab.*\.h'
foreign_headers: lab_foreign.h
library:
  # It gives no version, in its name or when asked, and so is accepted.
  - name: lab
    linux: 'liblab-*.so'
    macos: liblab.1.dylib
    windows: 'lab64_*.dll'
    folders: '${LAB_HOME}'
    abi: 2
    major_from: side_number()
  # Each of these meets files of the wrong version first.
  - {name: side, folders: '${LAB_HOME}', abi: '{SIDE_VERSION / 1000}', major_from: side_property(SIDE_MAJOR_PROPERTY)}
  - {name: numbered, linux: 'libside.so.2.*', windows: 'libside-2.*.dll', major: 2, major_from: side_number() / 1000}
  - {name: worded, linux: 'libside.so.2.*', windows: 'libside-2.*.dll', major: [1, 2], major_from: side_text()}
  - {name: parted, linux: 'libside.so.2.*', windows: 'libside-2.*.dll', major: 2, major_from: side_parts()}
  - {name: stale, linux: libside.so.2.9, windows: libside-2.9.dll, major: [1, 2], major_from: side_text()}
  # With nothing stated, the headers' version is held against a library whose name has the major that it reports.
  - {name: unstated, linux: [libside.so.4.1, libside.so.2.9], windows: libside-2.9.dll}
exclude: [lab_excluded, 'side_(property|number|text|parts|version)']
deprecated: skip
wrapped: {r: ../library/by_hand.c, julia: ../library/by_hand.c, ada: ../library/by_hand.c}
groups:
  lighting: 'lamp_.*'
patches: ../patches
rules:
  - {match: {function: library_name}, set: {library: side}}
  - {match: {function: chosen_by_number}, set: {library: numbered}}
  - {match: {function: chosen_by_text}, set: {library: worded}}
  - {match: {function: chosen_by_parts}, set: {library: parted}}
  - {match: {function: chosen_by_guess}, set: {library: unstated}}
  - {match: {function: never_chosen}, set: {library: stale}}
  - {match: {function: lab_skipped}, set: {skip: true}}
  - {match: {function: 'room_.*'}, set: {group: housing}}
