format: 1
extends: gpu/toolkit.yaml
name: cuda
description: NVIDIA's CUDA driver
headers: [cuda.h]
library: {name: cuda, linux: [libcuda.so.1, libcuda.so], windows: nvcuda.dll}

names:
  - {for: ada, strip: [cu, CU, CUDA_, CU_]}

errors:
  CUresult: {success: CUDA_SUCCESS, message: cuGetErrorString, out_of_memory: CUDA_ERROR_OUT_OF_MEMORY}

rules:
  - {match: {name: 'CUdeviceptr(_v2)?'}, set: {space: device}}
  - {match: {function: 'cu(DriverGetVersion|DeviceGet(Count)?|MemGetInfo)', const: false}, set: {direction: out}}

targets:
  r: {package: cuda}
  julia: {module: CUDADriver}
  ada: {root: CUDA_Driver}
