format: 1
extends: [gpu/library.yaml, gpu/blas.yaml]
name: cublas
description: NVIDIA's dense linear algebra
headers: [cublas_v2.h, cublasXt.h]
library:
  name: cublas
  linux: ['libcublas.so.*', libcublas.so]
  windows: 'cublas64_*.dll'
  abi: '{CUBLAS_VER_MAJOR}'
  major_from: cublasGetProperty(MAJOR_VERSION)

names:
  - {for: ada, strip: [cublas, CUBLAS_]}

handles:
  cublasHandle_t: {context: device}
  cublasXtHandle_t: {context: device}

rules:
  - match: {function: 'cublas[GS]et(Vector|Matrix)Async(_64)?', points_at: void}
    set: {kept_by: stream, kept_as: queued}

targets:
  r: {package: cublas}
  julia: {module: CUBLAS}
  ada: {root: CUBLAS, packages: {cublasXt.h: {name: Xt}}}
