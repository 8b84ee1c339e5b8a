format: 1
extends: [gpu/toolkit.yaml, cudart/ada.yaml]
name: cudart
description: NVIDIA's CUDA runtime
headers: [cuda_runtime_api.h]
library:
  name: cudart
  windows: 'cudart64_*.dll'
  folders: &folders
    - '${CUDA_HOME}/lib64'
    - '${CUDA_HOME}/targets/*/lib'
    - '${CUDA_PATH}/lib64'
    - /usr/local/cuda/lib64
    - '${HOME}/.cache/bindgen-multi/cuda-wheels/nvidia/*/lib'

errors:
  cudaError_t:
    success: cudaSuccess
    message: cudaGetErrorString
    exempt: [cudaGetLastError, cudaPeekAtLastError]
    out_of_memory: cudaErrorMemoryAllocation

contexts:
  device: {current: cudaGetDevice, enter: cudaSetDevice, ended_by: cudaDeviceReset}

handles:
  cudaStream_t: {free: cudaStreamDestroy, context: device}
  cudaEvent_t: {free: cudaEventDestroy, context: device}
  cudaGraph_t: {free: cudaGraphDestroy}
  cudaGraphNode_t: {parent: cudaGraph_t}
  device_memory: {memory: device, free: [cudaFree, cudaFreeAsync], context: device}

rules:
  - match: {function: '.*(Get|Create).*', const: false, pointee: 'int|unsigned int|size_t|struct cudaDeviceProp|cuda(Stream|Event|Graph)_t'}
    set: {direction: out}
  - {match: {function: cudaEventElapsedTime, parameter: ms}, set: {direction: out}}
  - {match: {type: cudaStream_t}, set: {nullable: true}}
  - {match: {function: '.*Get.*', pointee: cudaGraph_t}, set: {ownership: borrowed}}
  - {match: {function: 'cuda(Stream|Event)Query'}, set: {answers: cudaErrorNotReady}}
  - match: {function: 'cudaMalloc(Managed)?', parameter: devPtr}
    set: {direction: out, space: [host, device], handle: device_memory, size: size}
  - {match: {function: cudaMemcpy, parameter: 'dst|src'}, set: {space: either, at_least: count}}
  - {match: {function: cudaMemset, parameter: devPtr}, set: {space: device, at_least: count}}
  - {match: {function: cudaDeviceGetPCIBusId, parameter: pciBusId}, set: {direction: out, length: len}}
  - {match: {function: cudaDeviceGetPCIBusId, parameter: len}, set: {value: 64}}
  - {match: {function: cudaSetValidDevices, parameter: device_arr}, set: {direction: in, length: len}}
  - {match: {function: cudaGraphGetNodes, parameter: nodes}, set: {direction: out, length: numNodes, query: numNodes}}
  - {match: {function: 'cudaGraphAdd.*Node', parameter: pGraphNode}, set: {direction: out}}
  - {match: {function: 'cudaGraphAdd.*Node', parameter: pDependencies}, set: {length: numDependencies}}
  - {match: {function: cudaGraphAddKernelNode, parameter: pNodeParams}, set: {shape: value}}

targets:
  r: {package: cudart}
  julia: {module: CUDART}
