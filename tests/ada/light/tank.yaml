format: 1
extends: ../../fixtures/tank/shimmed.yaml
targets:
  ada: {profile: light}
