# The fixture without its callbacks, after which a wrapper must ask whether one has raised.
format: 1
name: tank
headers: ../../tests/fixtures/tank/tank.h
library: tank
include: 'tank_(open|close|level|capacity|strerror)'

names:
  - {strip: [tank_, TANK_]}

errors:
  tank_status: {success: TANK_OK, message: tank_strerror}

handles:
  tank_t: {free: tank_close}

rules:
  - {match: {parameter: out}, set: {direction: out}}
