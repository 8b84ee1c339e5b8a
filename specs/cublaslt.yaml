format: 1
extends: [gpu/library.yaml, gpu/types.yaml]
name: cublaslt
description: NVIDIA's tunable matrix products
headers: [cublasLt.h]
library:
  name: cublasLt
  linux: ['libcublasLt.so.*', libcublasLt.so]
  windows: 'cublasLt64_*.dll'
  abi: '{CUBLAS_VER_MAJOR}'
  major_from: cublasLtGetProperty(MAJOR_VERSION)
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

formulas:
  # What a descriptor has for an attribute once `attr` has been set.
  after(attribute, old): 'attr == attribute ? *(int *)buf : old'
  after_wide(attribute, old): 'attr == attribute ? *(long long *)buf : old'
  lines(count, each, lead): 'count && each ? lead * (count - 1) + each : 0'
  # Tiled orders, planes and batches of pointers are not checked.
  cells(layout): >-
    !layout.is_plain || layout.order > CUBLASLT_ORDER_ROW ? 0 :
    (layout.batches - 1) * layout.stride +
    (layout.order == CUBLASLT_ORDER_ROW ? lines(layout.rows, layout.cols, layout.ld) : lines(layout.cols, layout.rows, layout.ld))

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

  # A descriptor remembers what it was made with, and follows its attributes.
  - match: {function: cublasLtMatrixLayoutCreate, parameter: matLayout}
    set: {remembers: {type: type, rows: rows, cols: cols, ld: ld, order: CUBLASLT_ORDER_COL, batches: 1, stride: 0, is_plain: 1}}
  - match: {function: cublasLtMatrixLayoutSetAttribute, parameter: matLayout}
    set:
      remembers:
        type: after(CUBLASLT_MATRIX_LAYOUT_TYPE, matLayout.type)
        order: after(CUBLASLT_MATRIX_LAYOUT_ORDER, matLayout.order)
        batches: after(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, matLayout.batches)
        rows: after_wide(CUBLASLT_MATRIX_LAYOUT_ROWS, matLayout.rows)
        cols: after_wide(CUBLASLT_MATRIX_LAYOUT_COLS, matLayout.cols)
        ld: after_wide(CUBLASLT_MATRIX_LAYOUT_LD, matLayout.ld)
        stride: after_wide(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, matLayout.stride)
        is_plain: matLayout.is_plain && attr < CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET
  - match: {function: 'cublasLt(Matmul|MatrixTransform)DescCreate', position: 1}
    set: {remembers: {scale: scaleType, mode: CUBLASLT_POINTER_MODE_HOST}}
  - match: {function: cublasLtMatmulDescSetAttribute, position: 1}
    set:
      remembers:
        scale: after(CUBLASLT_MATMUL_DESC_SCALE_TYPE, matmulDesc.scale)
        mode: after(CUBLASLT_MATMUL_DESC_POINTER_MODE, matmulDesc.mode)
  - match: {function: cublasLtMatrixTransformDescSetAttribute, position: 1}
    set:
      remembers:
        scale: after(CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, transformDesc.scale)
        mode: after(CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, transformDesc.mode)
  - {match: {parameter: '[ABCD]', next: '.desc'}, set: {typed_by: cudaDataType_t($next.type), at_least: cells($next)}}
  - match: {parameter: 'alpha|beta', sibling: {position: 2}}
    set: {typed_by: cudaDataType_t($sibling.scale), device_when: $sibling.mode != CUBLASLT_POINTER_MODE_HOST}
  - match: {function: cublasLtMatmul, parameter: beta}
    set: {device_when: computeDesc.mode == CUBLASLT_POINTER_MODE_DEVICE || computeDesc.mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR}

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
