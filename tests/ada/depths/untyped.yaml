format: 1
extends: depths.yaml
name: untyped
rules:
  - {match: {name: well}, set: {replace: {ada: System.Address}}}
targets:
  ada: {device_pointers: address, packages: {depths.h: {name: Api}}}
lock: true
