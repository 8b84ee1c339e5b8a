format: 1
name: lab
extends:
  - scenarios/packaging.yaml
  - scenarios/values.yaml
  - scenarios/arrays.yaml
  - scenarios/errors.yaml
  - scenarios/handles.yaml
  - scenarios/contexts.yaml
  - scenarios/keeping.yaml
  - scenarios/refusing.yaml
  - scenarios/queues.yaml
  - scenarios/capturing.yaml
  - scenarios/counting.yaml
  - scenarios/callbacks.yaml
  - scenarios/moving.yaml
  - scenarios/closing.yaml
  - scenarios/sizes.yaml
  - scenarios/typing.yaml
  - scenarios/matching.yaml
  - scenarios/naming.yaml
  - scenarios/science.yaml
  - scenarios/indexing.yaml
targets:
  r: {files: programs/phasor.R}
  ada: {packages: {lab.h: {name: Api}}}
