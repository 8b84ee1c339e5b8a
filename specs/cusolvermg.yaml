# A spec of its own because it is a library of its own, which CUDA 13 deprecates.
format: 1
extends: gpu/library.yaml
name: cusolvermg
description: NVIDIA's dense solvers for several GPUs
headers: [cusolverMg.h]
library:
  name: cusolverMg
  linux: ['libcusolverMg.so.*', libcusolverMg.so]
  windows: 'cusolverMg64_*.dll'
  abi: '{CUSOLVER_VER_MAJOR}'
foreign_headers: 'cublas.*|cusolver(Dn|_common).h'

names:
  - {for: ada, strip: [cusolverMg, cudaLibMg, cusolver, CUDALIBMG_, CUSOLVER_]}

errors:
  cusolverStatus_t: {success: CUSOLVER_STATUS_SUCCESS, out_of_memory: CUSOLVER_STATUS_ALLOC_FAILED}

handles:
  cusolverMgHandle_t: {free: cusolverMgDestroy, context: device}
  cudaLibMgGrid_t: {free: cusolverMgDestroyGrid}
  cudaLibMgMatrixDesc_t: {free: cusolverMgDestroyMatrixDesc, parent: cudaLibMgGrid_t}

rules:
  - {match: {type: 'cudaLibMg(Grid|MatrixDesc)_t'}, unset: shape, set: {direction: in}}
  # A matrix is a host array that holds a pointer for each GPU. Eigenvalues and `info` are on the host.
  - {match: {parameter: 'array_d_.*'}, set: {space: [host, device], direction: in}}
  - {match: {parameter: W}, set: {direction: out}}
  - {match: {function: '.*_bufferSize', parameter: W}, set: {direction: in}}
  - {match: {parameter: 'handle|grid|desc', depth: 2}, set: &result {direction: out, shape: value}}
  - {match: {parameter: 'lwork|(h_)?info', pointer: true}, set: *result}
  - {match: {function: cusolverMgDeviceSelect, parameter: deviceId}, set: {direction: in, length: nbDevices}}
  - {match: {function: cusolverMgCreateDeviceGrid, parameter: deviceId}, set: {at_least: numColDevices}}

targets:
  r: {package: cusolvermg}
  julia: {module: CUSOLVERMg}
  ada: {root: CUSOLVERMg}
