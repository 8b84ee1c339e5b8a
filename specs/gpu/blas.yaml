# cuBLAS's meaning, apart from its packaging, so that a package that gathers several libraries can extend it.
format: 1
extends: [pointers.yaml, shapes.yaml]

errors:
  cublasStatus_t: {success: CUBLAS_STATUS_SUCCESS, message: cublasGetStatusString, out_of_memory: CUBLAS_STATUS_ALLOC_FAILED}

handles:
  cublasHandle_t: {free: cublasDestroy}
  cublasXtHandle_t: {free: cublasXtDestroy}

groups:
  BlasSetup: 'cublas(Create|Destroy|[GS]et[A-Z]|Logger|Xerbla).*'
  BlasBatched: 'cublas.*Batched.*'
  BlasXt: 'cublasXt.*'
  Blas: 'cublas.*'

formulas:
  vector(count, step): 'count > 0 ? 1 + (count - 1) * abs(step) : 0'
  # The rows and columns are those that it has once the operation is applied.
  operand(operation, rows, columns, lead): 'operation == CUBLAS_OP_N ? matrix(rows, columns, lead) : matrix(columns, rows, lead)'
  packed(size): 'size > 0 ? size * (size + 1) / 2 : 0'
  # A band ends with the last column that has an element in the matrix, at that element.
  band(rows, columns, below, above, lead): >-
    rows > 0 && columns > 0
    ? matrix(above + 1 + min(below, max(rows - columns, -above)), min(columns, rows + above), lead) : 0
  # The two vectors of a product with an m by n matrix
  multiplied(step): 'm > 0 && n > 0 ? vector(trans == CUBLAS_OP_N ? n : m, step) : 0'
  product(step): 'm > 0 && n > 0 ? vector(trans == CUBLAS_OP_N ? m : n, step) : 0'
  # The factors of a product of two matrices. With an empty result, neither is read.
  left_factor(lead): 'n > 0 ? operand(transa, m, k, lead) : 0'
  right_factor(lead): 'm > 0 ? operand(transb, k, n, lead) : 0'
  # The kernels load 16-bit numbers in pairs if they can, and so reach the padding after an odd number of rows.
  paired(type, size, rows, lead): 'size + (size > 0 && (type == CUDA_R_16F || type == CUDA_R_16BF) && rows % 2 == 1 && lead % 2 == 0)'
  paired_left(type): 'paired(type, left_factor(lda), transa == CUBLAS_OP_N ? m : k, lda)'
  paired_right(type): 'paired(type, right_factor(ldb), transb == CUBLAS_OP_N ? k : n, ldb)'
  # Alpha and beta have the result's type, except that they are floats if 16-bit numbers are computed in 32 bits.
  scale_type(compute, result): >-
    compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC ? CUDA_R_16F
    : result == CUDA_R_16F || result == CUDA_R_16BF ? CUDA_R_32F : result

rules:
  # Vectors and matrices are on the device. A batch is an array there of pointers to more of them.
  - match: {function: &routine 'cublas([SDCZHI][a-z].*|[A-Z].*Ex(_64)?|Uint8gemmBias)', points_at: [void, byte, number, record], not: {function: 'cublas(Create|Set[A-Z]).*'}}
    set: {space: device}
  - {match: {function: *routine, depth: 2, not: {function: 'cublas(Create|Set[A-Z]).*'}}, set: {space: [device, device]}}
  - {match: {function: 'cublas.*Batched.*', depth: 2, not: {pointee: 'const .*'}}, set: {direction: inout}}
  - match: {function: 'cublas((Xt)?[SDCZ](copy|trmm|geam|dgmm|tpttr|trttp)|CopyEx).*', const: false, points_at: [void, number, record]}
    set: {direction: out}

  # The handle's pointer mode says where scalars are.
  - match: {function: *routine, parameter: 'alpha|beta|result|[abcs]|d[12]|[xy]1', pointer: true}
    set: {space: either, shape: value}
  - {match: {function: *routine, parameter: result}, set: {direction: out}}
  - {match: {function: 'cublas(.rotg|RotgEx).*', parameter: '[cs]'}, set: {direction: out}}
  - {match: {function: *routine, parameter: param}, set: {space: either}}
  - {match: {function: *routine, parameter: param, const: false}, set: {direction: out}}
  - {match: {function: 'cublas([SD]r|R)otm.*', parameter: param}, set: {at_least: 5}}
  - match: {function: *routine, parameter: 'alpha|beta|result|[abcs]|d[12]|[xy]1|param', pointer: true}
    set: {device_when: 'cublasGetPointerMode(handle) == CUBLAS_POINTER_MODE_DEVICE'}

  # A grouped product's shapes and scalars are host arrays, with an element for each group.
  - {match: {function: 'cublas.*GroupedBatched.*', parameter: '.*_array|group_size'}, set: {space: host}}
  - match: {function: 'cublas.*GroupedBatched.*', parameter: '.*_array|group_size', not: {function: '.*Ex(_64)?'}}
    set: {length: group_count}
  - {match: {function: 'cublasGemmGroupedBatchedEx.*', parameter: '.*_array|group_size'}, set: {at_least: group_count}}

  # Factorisations report on each matrix on the device, and on their own arguments on the host.
  - {match: {function: 'cublas.*Batched', parameter: 'info|devInfoArray'}, set: {direction: out, at_least: batchSize}}
  - match: {function: 'cublas.(geqrf|gels|getrs)Batched', parameter: info}
    unset: at_least
    set: {space: host, shape: value}
  - {match: {function: 'cublas.getrfBatched', parameter: P}, set: {direction: out}}

  # Copies between the host and the device
  - {match: {function: 'cublasSet(Vector|Matrix).*', parameter: 'devicePtr|B'}, set: {space: device, direction: out}}
  - {match: {function: 'cublasGet(Vector|Matrix).*', parameter: 'devicePtr|x|A'}, set: {space: device}}
  - {match: {function: 'cublasGet(Vector|Matrix).*', parameter: 'hostPtr|y|B'}, set: {direction: out}}
  - {match: {function: 'cublas[GS]etVector.*', points_at: void, next: 'inc[xy]'}, set: {at_least: 'vector(n, $next) * elemSize'}}
  - {match: {function: 'cublas[GS]etMatrix.*', points_at: void, next: 'ld[ab]'}, set: {at_least: 'matrix(rows, cols, $next) * elemSize'}}

  # cuBLASXt takes matrices from either side, and scalars from the host.
  - {match: {function: 'cublasXt[SDCZ][a-z].*', parameter: 'A|AP|B|C'}, set: {space: either}}
  - {match: {function: 'cublasXt[SDCZ][a-z].*', parameter: 'alpha|beta'}, set: {shape: value}}
  - {match: {function: 'cublasXt(DeviceSelect|GetNumBoards)', parameter: deviceId}, set: {direction: in, length: nbDevices}}
  - {match: {function: cublasXtSetCpuRoutine, parameter: blasFunctor}, set: {direction: in}}

  # The handle's state
  - match:
      function: 'cublas(Xt)?(Create|Get[A-Z].*|MaxBoards)'
      const: false
      points_at: [number, enum, pointer]
      not: {parameter: deviceId}
    set: {direction: out, shape: value}
  - {match: {function: cublasGetStream, parameter: streamId}, set: {nullable: true, ownership: borrowed}}
  - {match: {function: 'cublas.*', type: cudaStream_t}, set: {nullable: true}}
  - {match: {function: cublasSetStream, parameter: streamId}, set: {kept_by: handle, replaces: true}}
  - match: {function: cublasSetWorkspace, parameter: workspace}
    set: {space: device, at_least: workspaceSizeInBytes, kept_by: handle, replaces: true}
  - {match: {function: 'cublasSet.*BitCountPointer', points_at: number}, set: {space: device, at_least: 1, kept_by: handle, replaces: true}, optional: true}
  - {match: {function: 'cublasGet.*BitCountPointer', parameter: mantissaBitCount}, set: {space: [host, device]}, optional: true}
  - {match: {function: cublasSetLoggerCallback, parameter: userCallback}, set: {scope: forever, nullable: true}}

  # These wait for the device: they copy, or may give a result to the host. All of cuBLASXt's routines do.
  - match:
      function:
        - 'cublas(Xt)?(Create|Destroy)'
        - 'cublas[GS]et(Vector|Matrix).*'
        - 'cublas([SDCZ][cz]?(nrm2|asum|dot|rotm?g)|I[sdcz]?am(ax|in)|Nrm2|Asum|Dot|Rotm?g).*'
        - 'cublasXt[SDCZ][a-z].*'
    set: {blocking: true}

  # Types. A `void *` is mostly followed by its code.
  - {match: {function: 'cublas.*Ex(_64)?', points_at: void, next: '.*[tT]ype'}, set: {typed_by: $next}}
  - {match: {function: 'cublasRotg?Ex.*', parameter: c}, set: {typed_by: csType}}
  - {match: {function: cublasRotgEx, parameter: a}, set: {typed_by: abType}}
  - match: {function: 'cublasGemm.*Ex.*', parameter: '(alpha|beta)(_array)?'}
    set: {typed_by: 'cudaDataType_t(scale_type(computeType, Ctype))'}

  # Sizes: vectors. A routine of one vector does nothing if its step is not positive.
  - {match: {function: *routine, parameter: '([xy])', sibling: 'inc${1}', not: {sibling: elemSize}}, set: {at_least: 'vector(n, $sibling)'}}
  - match: {function: 'cublas([SDCZ][cdsz]?(nrm2|asum|scal)|I[sdcz]?am(ax|in)|Nrm2|Asum|Scal).*', parameter: x}
    set: {at_least: 'incx > 0 ? vector(n, incx) : 0'}

  # A matrix and vectors
  - {match: {function: 'cublas.(gemv|ger).*', parameter: A}, set: {at_least: 'matrix(m, n, lda)'}}
  - {match: {function: 'cublas.g[eb]mv.*', parameter: x}, set: {at_least: multiplied(incx)}}
  - {match: {function: 'cublas.g[eb]mv.*', parameter: y}, set: {at_least: product(incy)}}
  - {match: {function: 'cublas.ger.*', parameter: x}, set: {at_least: 'n > 0 ? vector(m, incx) : 0'}}
  - {match: {function: 'cublas.ger.*', parameter: y}, set: {at_least: 'm > 0 ? vector(n, incy) : 0'}}
  - match: {function: 'cublas.(tr[ms]v|(sy|he)(mv|r2?)|tpttr|trttp)(_64)?', parameter: A}
    set: {at_least: 'matrix(n, n, lda)'}
  - {match: {function: 'cublas.gbmv.*', parameter: A}, set: {at_least: 'band(m, n, kl, ku, lda)'}}
  - match: {function: 'cublas.[sht]b[ms]v.*', parameter: A}
    set: {at_least: 'matrix(uplo == CUBLAS_FILL_MODE_UPPER ? k + 1 : 1, n, lda)'}
  - {match: {function: *routine, parameter: AP}, set: {at_least: packed(n)}}

  # Matrices, in cuBLASXt too
  - {match: {function: &gemm 'cublas((Xt)?.gemm|Gemm|Uint8gemm).*', parameter: A}, set: {at_least: left_factor(lda)}}
  - {match: {function: *gemm, parameter: B}, set: {at_least: right_factor(ldb)}}
  - {match: {function: *gemm, parameter: C}, set: {at_least: 'matrix(m, n, ldc)'}}
  - {match: {function: &mixed 'cublas(Sg|G)emmEx(_64)?', parameter: A}, set: {at_least: paired_left(Atype)}}
  - {match: {function: *mixed, parameter: B}, set: {at_least: paired_right(Btype)}}
  - {match: {function: cublasUint8gemmBias, parameter: C}, set: {at_least: 'operand(transc, m, n, ldc)'}}
  - {match: {function: &update 'cublas(Xt)?.(sy|he)r2?k.*', parameter: A}, set: {at_least: 'operand(trans, n, k, lda)'}}
  - {match: {function: *update, parameter: B}, set: {at_least: 'operand(trans, n, k, ldb)'}}
  - {match: {function: *update, parameter: C}, set: {at_least: 'matrix(n, n, ldc)'}}
  - match: {function: &sided 'cublas(Xt)?.((sy|he|tr|sp)mm|trsm)(_64)?', parameter: A}
    set: {at_least: 'm > 0 && n > 0 ? matrix(order(side), order(side), lda) : 0'}
  - {match: {function: *sided, parameter: AP}, set: {at_least: 'm > 0 && n > 0 ? packed(order(side)) : 0'}}
  - {match: {function: *sided, parameter: '[BC]', next: 'ld[bc]'}, set: {at_least: 'matrix(m, n, $next)'}}
  - {match: {function: 'cublas.geam.*', parameter: A}, set: {at_least: 'operand(transa, m, n, lda)'}}
  - {match: {function: 'cublas.geam.*', parameter: B}, set: {at_least: 'operand(transb, m, n, ldb)'}}
  - {match: {function: 'cublas.(geam|dgmm).*', parameter: C}, set: {at_least: 'matrix(m, n, ldc)'}}
  - {match: {function: 'cublas.dgmm.*', parameter: A}, set: {at_least: 'matrix(m, n, lda)'}}
  - {match: {function: 'cublas.dgmm.*', parameter: x}, set: {at_least: 'm > 0 && n > 0 ? vector(order(mode), incx) : 0'}}

  # Batches. In an array of pointers, only the pointers can be counted, and in a grouped product not even those.
  - {match: {function: 'cublas.*Batched.*', depth: 2, sibling: 'batch(Count|Size)'}, set: {at_least: $sibling}}
  - {match: {function: 'cublas.getr[fis]Batched', parameter: 'P|devIpiv'}, set: {at_least: n * batchSize}}
  - {match: {function: &vectors 'cublas.gemvStridedBatched.*', parameter: A}, set: {at_least: 'batch(batchCount, strideA, matrix(m, n, lda))'}}
  - {match: {function: *vectors, parameter: x}, set: {at_least: 'batch(batchCount, stridex, multiplied(incx))'}}
  - {match: {function: *vectors, parameter: y}, set: {at_least: 'batch(batchCount, stridey, product(incy))'}}
  - {match: {function: &matrices 'cublas(.g|G)emm(3m)?StridedBatched.*', parameter: A}, set: {at_least: 'batch(batchCount, strideA, left_factor(lda))'}}
  - {match: {function: *matrices, parameter: B}, set: {at_least: 'batch(batchCount, strideB, right_factor(ldb))'}}
  - {match: {function: *matrices, parameter: C}, set: {at_least: 'batch(batchCount, strideC, matrix(m, n, ldc))'}}
  - {match: {function: 'cublasGemmStridedBatchedEx.*', parameter: A}, set: {at_least: 'batch(batchCount, strideA, paired_left(Atype))'}}
  - {match: {function: 'cublasGemmStridedBatchedEx.*', parameter: B}, set: {at_least: 'batch(batchCount, strideB, paired_right(Btype))'}}
