# It does not use own.yaml, but shares its captures and devices. It does use a package that may not be installed.
format: 1
name: twin
headers: [twin.h]
library: own
uses: ../../fixtures/tank/tank.yaml

contexts:
  place:
    current: twin_current
    enter: twin_enter
    retain: twin_retain
    release: twin_release
    ended_by: twin_reset
    shared_as: own_device

capture: {begun_by: twin_begin, ended_by: twin_end, calls: twin_run}

handles:
  twin_thing: {free: twin_close, context: place}
  twin_guest: {free: twin_dismiss, context: site}

rules:
  - {match: {parameter: queue}, set: {nullable: true}}
  - {match: {parameter: retained}, set: {direction: out, result: hidden}}
