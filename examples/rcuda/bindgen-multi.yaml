# The driver, the runtime and cuBLAS in one R package, in RCUDA's manner. Run `bindgen-multi --target r`
# in a copy of this folder: the package is generated around the hand-written files, which it leaves alone.
format: 1
extends: [cuda, cudart, gpu/blas]
name: gathered
description: NVIDIA's CUDA driver, runtime and dense linear algebra
headers: [cublas_v2.h, cublasXt.h]
foreign_headers: cuComplex.h
library:
  - {name: cuda, linux: libcuda.so.1, windows: nvcuda.dll, abi: any}
  - name: cudart
    linux: 'libcudart.so.*'
    windows: 'cudart64_*.dll'
    abi: '{CUDART_VERSION / 1000}'
    major_from: cudaRuntimeGetVersion() / 1000
    folders: &toolkit
      - '${CUDA_HOME}/lib*'
      - '${CUDA_PATH}/bin'
      - '${VIRTUAL_ENV}/lib/python*/site-packages/nvidia/*/lib'
      - /usr/local/cuda/lib64
  - name: cublas
    linux: 'libcublas.so.*'
    windows: 'cublas64_*.dll'
    abi: '{CUBLAS_VER_MAJOR}'
    major_from: cublasGetProperty(MAJOR_VERSION)
    folders: *toolkit

deprecated: skip

rules:
  - {match: {function: 'cu[A-Z].*'}, set: {library: cuda}}
  - {match: {function: 'cuda.*'}, set: {library: cudart}}
  - {match: {function: 'cublas.*'}, set: {library: cublas}}

targets:
  r: {package: gathered, folder: ., s4: true}
