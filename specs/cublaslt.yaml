format: 1
extends: gpu/library.yaml
name: cublaslt
description: NVIDIA's tunable matrix products
headers: [cublasLt.h]
library: {name: cublasLt, linux: ['libcublasLt.so.*', libcublasLt.so], windows: 'cublasLt64_*.dll'}
foreign_headers: cublas_api.h
# The header's inline initialisers call these, for descriptors on the caller's stack.
exclude: '.*Init_internal'

names:
  - {for: ada, strip: [cublasLt, CUBLASLT_]}

errors:
  cublasStatus_t: {success: CUBLAS_STATUS_SUCCESS, message: cublasLtGetStatusString, out_of_memory: CUBLAS_STATUS_ALLOC_FAILED}

handles:
  cublasLtHandle_t: {free: cublasLtDestroy, context: device}
  cublasLtMatrixLayout_t: {free: cublasLtMatrixLayoutDestroy}
  cublasLtMatmulDesc_t: {free: cublasLtMatmulDescDestroy}
  cublasLtMatrixTransformDesc_t: {free: cublasLtMatrixTransformDescDestroy}
  cublasLtMatmulPreference_t: {free: cublasLtMatmulPreferenceDestroy}
  cublasLtEmulationDesc_t: {free: cublasLtEmulationDescDestroy, optional: true}

rules:
  # A descriptor points at a record whose size is public, but is a handle all the same.
  - {match: {type: 'cublasLt.*(Layout|Desc|Preference)_t|FILE *'}, unset: shape, set: {direction: in}}
  - {match: {const: false, points_at: [number, pointer]}, set: {direction: out, shape: value}}
  - {match: {type: cudaStream_t}, set: {nullable: true}}

  # Products. The descriptor's pointer mode says where the scalars are, and may make them vectors.
  - {match: {parameter: '[ABCD]|workspace'}, set: {space: device}}
  - {match: {parameter: '[CD]', const: false}, set: {direction: out}}
  - {match: {parameter: 'alpha|beta'}, set: {space: either, shape: value}}
  - {match: {parameter: workspace}, set: {at_least: workspaceSizeInBytes}}
  - {match: {function: cublasLtMatrixTransform, parameter: Bdesc}, set: {nullable: true}}
  - {match: {parameter: '(rows|cols|ld)_array'}, set: {space: device}, optional: true}
  - {match: {function: cublasLtGroupedMatrixLayoutCreate, parameter: '.*_array'}, set: {kept_by: matLayout}, optional: true}

  # An attribute's type depends on which one it is, so the user supplies its memory.
  - {match: {parameter: buf}, set: {at_least: sizeInBytes}}
  - {match: {parameter: buf, const: false}, set: {direction: out}}

  # Algorithms are plain values.
  - {match: {parameter: algo}, set: {shape: value}}
  - {match: {function: cublasLtMatmul, parameter: algo}, set: {nullable: true}}
  - {match: {function: 'cublasLtMatmulAlgo(Init|Check.*)', parameter: 'algo|result', const: false}, set: {direction: out, shape: value}}
  - match: {parameter: 'heuristicResultsArray|algoIdsArray'}
    set: {direction: out, shape: array, length: requestedAlgoCount, used: returnAlgoCount}
  - {match: {function: cublasLtLoggerSetCallback, parameter: callback}, set: {scope: forever, nullable: true}}
  # An attribute may be a pointer to device memory, such as a bias.
  - match: {function: cublasLtMatmulDescSetAttribute, parameter: buf}
    set: {kept_by: matmulDesc, keep: contents, keyed_by: attr, replaces: true}

targets:
  r: {package: cublaslt}
  julia: {module: CUBLASLt}
  ada: {root: CUBLASLt}
