format: 1
extends: gpu/library.yaml
name: curand
description: NVIDIA's random numbers
headers: [curand.h]
foreign_headers: cuda_runtime.h
library:
  name: curand
  linux: ['libcurand.so.*', libcurand.so]
  windows: 'curand64_*.dll'
  abi: '{CURAND_VER_MAJOR}'
  major_from: curandGetProperty(MAJOR_VERSION)

names:
  - {for: ada, strip: [curand, CURAND_]}

# cuRAND has no function that explains a status.
errors:
  curandStatus_t: {success: CURAND_STATUS_SUCCESS, out_of_memory: CURAND_STATUS_ALLOCATION_FAILED}

handles:
  curandGenerator_t: {free: curandDestroyGenerator, context: device}
  curandDiscreteDistribution_t: {free: curandDestroyDistribution, context: device}

rules:
  - {match: {function: 'curand(Create|Get[A-Z]).*', const: false, points_at: [number, pointer]}, set: {direction: out, shape: value}}
  # A generator from curandCreateGeneratorHost writes to the host, and any other to the device.
  - {match: {function: curandCreateGenerator, parameter: generator}, set: {remembers: {on_device: 1}}}
  - {match: {function: curandCreateGeneratorHost, parameter: generator}, set: {remembers: {on_device: 0}}}
  - match: {parameter: outputPtr, next: 'n|num'}
    set: {space: either, direction: out, at_least: $next, device_when: generator.on_device}
  - {match: {function: curandSetStream, parameter: stream}, set: {nullable: true, kept_by: generator, replaces: true}}

targets:
  r: {package: curand}
  julia: {module: CURAND}
  ada: {root: CURAND}
