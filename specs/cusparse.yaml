format: 1
extends: [gpu/library.yaml, gpu/types.yaml]
name: cusparse
description: NVIDIA's sparse linear algebra
headers: [cusparse.h]
library:
  name: cusparse
  linux: ['libcusparse.so.*', libcusparse.so]
  windows: 'cusparse64_*.dll'
  abi: '{CUSPARSE_VER_MAJOR}'
  major_from: cusparseGetProperty(MAJOR_VERSION)

names:
  - {for: ada, strip: [cusparse, CUSPARSE_], words: [SpMV, SpMM, SpSV, SpSM, SpVV, SpGEMM, SDDMM]}

errors:
  cusparseStatus_t: {success: CUSPARSE_STATUS_SUCCESS, message: cusparseGetErrorString, out_of_memory: CUSPARSE_STATUS_ALLOC_FAILED}

handles:
  cusparseHandle_t: {free: cusparseDestroy, context: device}
  cusparseMatDescr_t: {free: cusparseDestroyMatDescr}
  cusparseSpVecDescr_t: {free: cusparseDestroySpVec}
  cusparseDnVecDescr_t: {free: cusparseDestroyDnVec}
  cusparseSpMatDescr_t: {free: cusparseDestroySpMat}
  cusparseDnMatDescr_t: {free: cusparseDestroyDnMat}
  cusparseSpSVDescr_t: {free: cusparseSpSV_destroyDescr, context: device}
  cusparseSpSMDescr_t: {free: cusparseSpSM_destroyDescr, context: device}
  cusparseSpGEMMDescr_t: {free: cusparseSpGEMM_destroyDescr, context: device}
  cusparseSpMMOpPlan_t: {free: cusparseSpMMOp_destroyPlan, parent: cusparseHandle_t}
  cusparseSpGEAMDescr_t: {free: cusparseSpGEAM_destroyDescr, optional: true}
  cusparseSpMVOpDescr_t: {free: cusparseSpMVOp_destroyDescr, parent: cusparseHandle_t, optional: true}
  cusparseSpMVOpPlan_t: {free: cusparseSpMVOp_destroyPlan, parent: cusparseSpMVOpDescr_t, optional: true}
  cusparseColorInfo_t: {free: cusparseDestroyColorInfo, context: device}
  csric02Info_t: {free: cusparseDestroyCsric02Info, context: device}
  bsric02Info_t: {free: cusparseDestroyBsric02Info, context: device}
  csrilu02Info_t: {free: cusparseDestroyCsrilu02Info, context: device}
  bsrilu02Info_t: {free: cusparseDestroyBsrilu02Info, context: device}
  bsrsv2Info_t: {free: cusparseDestroyBsrsv2Info, context: device}
  bsrsm2Info_t: {free: cusparseDestroyBsrsm2Info, context: device}
  csru2csrInfo_t: {free: cusparseDestroyCsru2csrInfo, context: device}
  pruneInfo_t: {free: cusparseDestroyPruneInfo, context: device}

type_codes:
  cusparseIndexType_t: {CUSPARSE_INDEX_16U: unsigned short, CUSPARSE_INDEX_32I: int, CUSPARSE_INDEX_64I: long long}

formulas:
  lines(count, each, lead): 'count > 0 && each > 0 ? lead * (count - 1) + each : 0'

rules:
  # Values, indices and work buffers are on the device.
  - {match: {points_at: [void, number, record], not: [{function: 'cusparseLogger.*'}, {pointee: 'cusparse.*'}]}, set: {space: device}}
  - {match: {function: '.*_(bufferSize|bufferSizeExt|analysis)', points_at: [void, number, record], not: {parameter: '.*Buffer'}}, set: {direction: in}}
  - match: {parameter: '.*(Val|RowPtr|ColInd)C|[bc]sc(Val|ColPtr|RowInd)|coloring|reordering|nnzPerRow(Col)?', const: false, not: {function: '.*(_bufferSize.*|Create.*|Set.*|Get|sort)'}}
    set: {direction: out}
  - {match: {function: 'cusparse(Xcoo2csr|Xcsr2coo|CreateIdentityPermutation)', const: false, points_at: number}, set: {direction: out}}
  - {match: {function: 'cusparse.bsrs[vm]2_solve', parameter: '[xX]'}, set: {direction: out}}
  - {match: {parameter: newValues}, set: {direction: in}}
  # These read the row offsets that their `Nnz` step has written.
  - {match: {function: 'cusparse.(csrgeam2|csr2(ge)?bsr|gebsr2gebsr)', parameter: '.*RowPtrC'}, set: {direction: inout}}

  # The handle's pointer mode says where scalars are.
  - match:
      parameter: ['alpha|beta|[cs]_coeff|threshold|tol|boost_val|fractionToColor', &answer 'result|position|nnzTotalDevHostPtr|nnzC|ncolors']
      pointer: true
    set: {space: either, shape: value}
  - {match: {parameter: 'tol|boost_val', pointer: true}, set: {direction: in}}
  - {match: {parameter: *answer, const: false, not: {function: '.*_bufferSize'}}, set: {direction: out}}
  - {match: {function: '.*_zeroPivot'}, set: {answers: CUSPARSE_STATUS_ZERO_PIVOT}}

  # New descriptors, sizes and what getters read are results.
  - {match: {const: false, points_at: [enum, pointer]}, set: &result {direction: out, shape: value}}
  - match: {function: '.*(Get|_get).*', points_at: number}
    set: &number {space: host, direction: out, shape: value}
  - {match: {parameter: 'p?[bB]ufferSize.*|SpMMWorkspaceSize', pointer: true}, set: *number}
  - {match: {function: '.*Get(Values)?', depth: 2, pointee: '(const )?void \*'}, set: {space: [host, device]}}
  # SpGEMM's steps are called twice: for the size of a buffer, and then with both.
  - {match: {function: 'cusparseSpGEMM.*', parameter: 'bufferSize\d'}, set: {direction: inout}}

  # Attributes and compiled operators are on the host.
  - {match: {function: '.*[GS]et(Attribute|Param)', parameter: data, next: '.*'}, set: {space: host, direction: in, at_least: $next}}
  - {match: {function: '.*Get(Attribute|Param)', parameter: data}, set: {direction: out}}
  - {match: {parameter: '.*(Nvvm|Ltoir)Buffer', next: '.*Size'}, set: {space: host, length: $next}}
  - {match: {function: 'cusparseSpMVOp_.*', parameter: 'code|input_data', next: '.*'}, set: {space: host, direction: in, length: $next, nullable: true}, optional: true}

  # The scalars of the generic functions have the type of the computation.
  - {match: {parameter: 'alpha|beta|result', points_at: void, sibling: computeType}, set: {typed_by: computeType}}
  - match: {points_at: [void, number, record], parameter: ['alpha|beta|[cs]_coeff|threshold|fractionToColor', *answer], sibling: handle, not: {function: &sizing '.*_bufferSize.*'}}
    set: {device_when: cusparseGetPointerMode(handle) == CUSPARSE_POINTER_MODE_DEVICE}

  # The arrays of a descriptor. A sparse result is made with no elements, and is given its arrays once their number is known.
  - match: {function: 'cusparseCreate.*', parameter: '(csr|csc|coo|bsr|sell|ell)?[vV]alues?'}
    set: {typed_by: valueType, at_least: nnz}
  - {match: {function: 'cusparseCreate.*', parameter: '(.*(?:Offsets|Ind))', sibling: '${1}Type'}, set: {typed_by: $sibling, at_least: nnz}}
  - {match: {function: 'cusparseCreate.*(SpVec|Coo)', parameter: 'indices|coo.*Ind', sibling: '(i|cooI)dxType'}, set: {typed_by: $sibling, at_least: nnz}}
  - {match: {function: 'cusparseCreate.*', parameter: csrRowOffsets}, set: {at_least: 'rows ? rows + 1 : 0'}}
  - {match: {function: 'cusparseCreate.*', parameter: cscColOffsets}, set: {at_least: 'cols ? cols + 1 : 0'}}
  - {match: {function: 'cusparseCreate.*Bsr', parameter: bsrRowOffsets}, set: {at_least: 'brows ? brows + 1 : 0'}}
  - {match: {function: 'cusparseCreate.*Bsr', parameter: bsrColInd}, set: {at_least: bnnz}}
  - {match: {function: cusparseCreateBsr, parameter: bsrValues}, set: {at_least: bnnz * rowBlockSize * colBlockSize}}
  - {match: {function: cusparseCreateConstBsr, parameter: bsrValues}, set: {at_least: bnnz * rowBlockDim * colBlockDim}}
  - {match: {function: 'cusparseCreate.*', parameter: 'sell(ColInd|Values)'}, set: {at_least: sellValuesSize}}
  - {match: {function: 'cusparseCreate.*', parameter: sellSliceOffsets}, set: {at_least: 'sliceSize > 0 ? (rows + sliceSize - 1) / sliceSize + 1 : 0'}}
  - {match: {function: 'cusparseCreate.*', parameter: ellValue}, set: {at_least: rows * ellCols}}
  - match: {function: 'cusparseCreate.*', parameter: ellColInd}
    set: {typed_by: ellIdxType, at_least: 'ellBlockSize > 0 ? (rows / ellBlockSize) * (ellCols / ellBlockSize) : 0'}
  - {match: {function: 'cusparseCreate.*DnVec', parameter: values}, set: {at_least: size}}
  - match: {function: 'cusparseCreate.*DnMat', parameter: values}
    set: {at_least: &dense 'order == CUSPARSE_ORDER_ROW ? lines(rows, cols, ld) : lines(cols, rows, ld)'}
  - {match: {function: cusparseCreateSpVec, position: 1}, set: {remembers: {type: valueType, cells: nnz}}}
  - {match: {function: cusparseCreateDnVec, position: 1}, set: {remembers: {type: valueType, cells: size}}}
  - {match: {function: cusparseCreateDnMat, position: 1}, set: {remembers: {type: valueType, cells: *dense}}}
  - match: {function: 'cusparse(SpVec|DnVec|DnMat)SetValues', parameter: values, previous: {}}
    set: {typed_by: cudaDataType_t($previous.type), at_least: $previous.cells}

  # The older functions take their arrays one by one. How many elements a result has is known only on the device.
  - {match: {parameter: 'csr(Sorted)?RowPtr[ABC]?', sibling: m, not: {function: *sizing}}, set: {at_least: 'm > 0 ? m + 1 : 0'}}
  - {match: {parameter: 'bsr(Sorted)?RowPtrA?', sibling: mb, not: {function: *sizing}}, set: {at_least: 'mb > 0 ? mb + 1 : 0'}}
  - {match: {parameter: 'cscColPtrA?', sibling: n, not: {function: *sizing}}, set: {at_least: 'n > 0 ? n + 1 : 0'}}
  - match:
      parameter: 'cs[rc](Sorted)?(Val|ColInd|RowInd)(A|A_valM)?|coo(RowInd|RowsA|ColsA)|P|x(Val|Ind)'
      points_at: [number, record]
      sibling: 'nnzA?'
      not: {function: *sizing}
    set: {at_least: $sibling}
  - {match: {parameter: 'csrSorted(Val|ColInd)B', not: {function: *sizing}}, set: {at_least: nnzB}}
  - {match: {parameter: 'bsr(Sorted)?ColIndA?', sibling: nnzb, not: {function: *sizing}}, set: {at_least: nnzb}}
  - match: {parameter: 'bsr(Sorted)?ValA?', sibling: 'block(Dim|Size)', not: [{function: *sizing}, {function: '.*2csr'}]}
    set: {at_least: nnzb * $sibling * $sibling}
  - {match: {function: 'cusparse.(nnz|pruneDense2csr.*)', parameter: A, not: {function: *sizing}}, set: {at_least: 'lines(n, m, lda)'}}
  - {match: {function: 'cusparse.nnz', parameter: nnzPerRowCol}, set: {at_least: 'dirA == CUSPARSE_DIRECTION_ROW ? m : n'}}
  - {match: {parameter: 'nnzPerRow|coloring|reordering'}, set: {at_least: m}}
  - {match: {function: cusparseCreateIdentityPermutation, parameter: p}, set: {at_least: n}}
  - {match: {function: 'cusparse.bsrx?mv', parameter: x}, set: {at_least: nb * blockDim}}
  - {match: {function: 'cusparse.(bsrmv|bsrsv2_solve)', parameter: '[yf]'}, set: {at_least: mb * blockDim}}
  - {match: {function: 'cusparse.bsrsv2_solve', parameter: x}, set: {at_least: mb * blockDim}}
  - {match: {function: 'cusparse.gtsv2(_nopivot)?', parameter: 'd[lu]?'}, set: {at_least: m}}
  - {match: {function: 'cusparse.gtsv2(_nopivot)?', parameter: B}, set: {at_least: 'lines(n, m, ldb)'}}
  - {match: {function: 'cusparse.gtsv2StridedBatch', parameter: 'd[lu]?|x'}, set: {at_least: 'lines(batchCount, m, batchStride)'}}
  - {match: {function: 'cusparse.g[tp]svInterleavedBatch', parameter: 'd[sluw]?|x'}, set: {at_least: m * batchCount}}

  # A descriptor refers to its arrays, and an analysis leaves its results in its buffer.
  - {match: {function: 'cusparseCreate.*', points_at: void, sibling: {position: 1}}, set: {direction: in, kept_by: $sibling}}
  - {match: {function: 'cusparse.*Set(Values|Pointers)', points_at: void, sibling: {position: 1}}, set: {direction: in, kept_by: $sibling, replaces: true}}
  - {match: {function: 'cusparseSp(SV|SM|GEMM|GEAM).*', parameter: 'externalBuffer\d?', sibling: 'sp.*Descr'}, set: {kept_by: $sibling, replaces: true}}
  - {match: {function: 'cusparse(SpMV|SpMM)_preprocess', parameter: externalBuffer}, set: {kept_by: matA, replaces: true}}
  - {match: {function: cusparseSDDMM_preprocess, parameter: externalBuffer}, set: {kept_by: matC, replaces: true}}
  - {match: {function: cusparseSpMMOp_createPlan, parameter: 'mat[ABC]'}, set: {kept_by: plan}}
  - {match: {function: cusparseSpMVOp_createDescr, parameter: 'matA|buffer'}, set: {kept_by: desc}, optional: true}
  - {match: {parameter: streamId}, set: {nullable: true}}
  - {match: {function: cusparseSetStream, parameter: streamId}, set: {kept_by: handle, replaces: true}}
  - {match: {function: cusparseLoggerSetCallback, parameter: callback}, set: {scope: forever, nullable: true}}

targets:
  r: {package: cusparse}
  julia: {module: CUSPARSE}
  ada: {root: CUSPARSE}
