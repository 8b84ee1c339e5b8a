# A second package. It is generated for version 1 of its library, and then again for version 2.
format: 1
name: annex
headers: [../library/annex/annex.h]
cplusplus: true
platforms: [x86_64-linux-gnu, aarch64-linux-gnu, x86_64-w64-mingw32]
pkg_config: annex
library: {name: annex, abi: 1}
link: direct
uses: ../lab.yaml
include: ['annex_.*', 'ANNEX_.*']
require: [direction, space]
snapshot: annex.snapshot.json
library_version: '{ANNEX_VERSION}'
lock: true
on_load: annex_start(5)
errors:
  reported: {functions: annex_start, success: 0, handler: 'annex_set_handler(listener(reason, code))'}
  stacked: {functions: annex_find, failure: negative, stack: 'annex_walk(listener(frame->text), NULL)'}
handles:
  bulb_t: {free: annex_bulb_drop, context: room}
rules:
  - {match: {function: annex_run}, set: {lock: false}}
  - {match: {function: annex_add, parameter: added}, set: {kept_by: queue, kept_as: work}}
  - {match: {parameter: grams}, set: {direction: out}}
  - {match: {function: 'annex_(walk|set_handler)'}, set: {skip: true}}
