format: 1
extends: [gpu/library.yaml, gpu/shapes.yaml]
name: cusolver
description: NVIDIA's dense and sparse solvers
headers: [cusolverDn.h, cusolverSp.h, cusolverSp_LOWLEVEL_PREVIEW.h, cusolverRf.h]
library:
  name: cusolver
  linux: ['libcusolver.so.*', libcusolver.so]
  windows: 'cusolver64_*.dll'
  abi: '{CUSOLVER_VER_MAJOR}'
  major_from: cusolverGetProperty(MAJOR_VERSION)
# The sparse solvers take cuSPARSE's matrix descriptors.
uses: cusparse
foreign_headers: 'cublas.*|cusparse.*'

names:
  - {for: ada, strip: [cusolver, CUSOLVER_], words: [Dgels, Dgesv, Sgels, Sgesv]}

# cuSOLVER has no function that explains a status.
errors:
  cusolverStatus_t: {success: CUSOLVER_STATUS_SUCCESS, out_of_memory: CUSOLVER_STATUS_ALLOC_FAILED}

handles:
  cusolverDnHandle_t: {free: cusolverDnDestroy, context: device}
  cusolverDnParams_t: {free: cusolverDnDestroyParams}
  cusolverDnIRSParams_t: {free: cusolverDnIRSParamsDestroy}
  cusolverDnIRSInfos_t: {free: cusolverDnIRSInfosDestroy}
  syevjInfo_t: {free: cusolverDnDestroySyevjInfo}
  gesvdjInfo_t: {free: cusolverDnDestroyGesvdjInfo}
  cusolverSpHandle_t: {free: cusolverSpDestroy, context: device}
  csrqrInfo_t: {free: cusolverSpDestroyCsrqrInfo, context: device}
  csrcholInfo_t: {free: cusolverSpDestroyCsrcholInfo, context: device}
  csrluInfoHost_t: {free: cusolverSpDestroyCsrluInfoHost}
  csrqrInfoHost_t: {free: cusolverSpDestroyCsrqrInfoHost}
  csrcholInfoHost_t: {free: cusolverSpDestroyCsrcholInfoHost}
  cusolverRfHandle_t: {free: cusolverRfDestroy, context: device}

type_codes:
  cusolverPrecType_t: {CUSOLVER_R_32F: float, CUSOLVER_R_64F: double, CUSOLVER_C_32F: float _Complex, CUSOLVER_C_64F: double _Complex}

formulas:
  # The jobs 'A' and 'S', in either case, ask for all singular vectors and for the leading ones. No other job stores any.
  vectors(job, all, leading): '(job & ~32) == 65 ? all : (job & ~32) == 83 ? leading : 0'
  wanted(job, size): 'job == CUSOLVER_EIG_MODE_VECTOR ? size : 0'

rules:
  # Matrices, pivots, workspaces and `info` are on the device, unless a name says that they are on the host.
  - match: {points_at: [void, number, record], not: [{function: '.*(Host|Logger.*)'}, {parameter: 'h_.*|bufferOnHost'}]}
    set: {space: device}
  - {match: {function: 'cusolver(Dn.*Batched|RfBatch(ResetValues|Solve))', depth: 2}, set: {space: [device, device]}}
  - {match: {function: '.*_bufferSize|cusolverRf(Batch)?(Setup|Reset).*', points_at: [void, number, record, pointer]}, set: {direction: in}}
  - match:
      function: 'cusolverDn.*'
      parameter:
        - 'info|devInfo|d_info|infoArray|(dev|d)?[iI]piv|d_(res_nrm|A_nrmF|rcond)'
        - '(d_)?[SUVW]|VT|V[LR]|[SUV]rand|[dDeEHT]|TAU[QP]?|tau|dX'
      const: false
      points_at: [void, number, record]
      not: {function: '.*(_bufferSize|(or|un)mtr)'}
    set: {direction: out}
  - {match: {function: 'cusolverDn.(or|un)mtr', parameter: 'A|tau'}, set: {direction: in}}
  - {match: {function: 'cusolverDn.(or|un)mtr', parameter: info}, set: {direction: out}}
  - {match: {function: 'cusolverDn.*(gesv|gels|potrsBatched)', parameter: 'dB|A'}, set: {direction: in}}
  - {match: {function: cusolverDnXstedc, parameter: '[DE]'}, set: {direction: inout}, optional: true}
  - {match: {parameter: 'bufferOn(Device|Host)|dWorkspace|pBuffer', next: {name: '.*([iI]nBytes|_bytes).*', pointer: false}}, set: {at_least: $next}}
  - {match: {parameter: '(d_)?[wW]ork(space)?', next: {name: '[lL]work', pointer: false}}, set: {at_least: $next}}

  # New handles, sizes, counts and what getters read are results.
  - {match: {function: '.*(Create|Get[A-Z]).*', const: false, points_at: [enum, pointer]}, set: {direction: out, shape: value}}
  - match: {function: '.*Get[A-Z].*', points_at: number}
    set: &result {space: host, direction: out, shape: value}
  - match:
      parameter: '[lL]work(_bytes)?|.*InBytes(OnDevice|OnHost)?|n?iters?|(h_)?meig(64)?|h_err_sigma'
      pointer: true
    set: *result
  - match: {function: 'cusolver(Sp|Rf).*', parameter: 'issym|singularity|rankA|min_norm|num_eigs|numnz|position|(h_)?nnz(M|L|U)(Ref)?', pointer: true}
    set: *result
  - {match: {function: 'cusolverSp.*', parameter: 'x|mu|p|[PQ]|diag|csr.*[LU]', const: false, not: {function: '.*Setup.*'}}, set: {direction: out}}

  # Exceptions
  - {match: {parameter: 'v[lu]', pointer: true}, set: {space: host, direction: in, shape: value}}
  - {match: {parameter: h_R_nrmF}, set: {direction: out, at_least: batchSize}}
  - {match: {function: cusolverRfBatchZeroPivot, parameter: position}, set: {shape: array}}
  - {match: {function: 'cusolverRf(Access|Extract).*', depth: 2}, set: {direction: out, shape: value}}
  - {match: {function: cusolverRfAccessBundledFactorsDevice, depth: 2}, set: {space: [host, device]}}
  - {match: {function: 'cusolverRf(Batch)?Solve', parameter: '[PQ]'}, set: {direction: in}}
  - {match: {type: cusolverDnParams_t, not: {function: '.*(Destroy|Set).*'}}, set: {nullable: true}}
  - {match: {parameter: streamId}, set: {nullable: true}}
  - {match: {function: '.*SetStream', parameter: streamId}, set: {kept_by: handle, replaces: true}}
  - {match: {function: cusolverDnLoggerSetCallback, parameter: callback}, set: {scope: forever, nullable: true}}

  # The dense routines' types. The refinement solvers have theirs in their parameters.
  - {match: {function: 'cusolverDn.*', points_at: void, previous: 'dataType.*'}, set: {typed_by: $previous}}
  - {match: {function: 'cusolverDn.*', parameter: 'v[lu]', points_at: void}, set: {typed_by: dataTypeW}}
  - {match: {function: 'cusolverDnIRS.*', parameter: params, sibling: solver_main_precision}, set: {remembers: {precision: $sibling}}}
  - match: {function: 'cusolverDnIRSX(gesv|gels)', parameter: 'd[ABX]'}
    set: {typed_by: 'cusolverPrecType_t($1_irs_params.precision)'}

  # Their sizes. Most have one `info`, and a matrix A that is m by n, or n by n.
  - {match: {function: 'cusolverDn.*', parameter: 'info|devInfo|d_info', points_at: number}, set: {at_least: 1}}
  - match:
      function: 'cusolverDn.*(potr[fsi]|lauum|trtri|getrs|sytr[fsi]|(sy|he)(trd|ev|gv)[djx]*|geev|Potr[fs]|Getrs|Syevdx?)'
      parameter: '(d_)?A'
    set: {at_least: 'matrix(n, n, lda)'}
  - {match: {function: 'cusolverDn.?([gG]e(trf|qrf|brd|svd[jpr]?)|(or|un)g[qb]r)', parameter: A}, set: {at_least: 'matrix(m, n, lda)'}}

  # Linear systems
  - {match: {function: 'cusolverDn.*trs', parameter: B}, set: {at_least: 'matrix(n, nrhs, ldb)'}}
  - {match: {function: 'cusolverDn.*(trs|sytr[fi]|gesv)', parameter: '(dev|d)?[iI]piv'}, set: {at_least: n}}
  - {match: {function: 'cusolverDn.*etrf', parameter: 'devIpiv|ipiv'}, set: {at_least: 'min(m, n)'}}
  - {match: {function: 'cusolverDn(.)getrf', parameter: Workspace}, set: {at_least: 'cusolverDn${1}getrf_bufferSize(handle, m, n, A, lda)'}}
  - {match: {function: 'cusolverDn.*gesv', parameter: dA}, set: {at_least: 'matrix(n, n, ldda)'}}
  - {match: {function: 'cusolverDn.*(gesv|gels)', parameter: 'd[BX]', next: 'ldd[bx]'}, set: {at_least: 'matrix(n, nrhs, $next)'}}
  - {match: {function: 'cusolverDn.*gels', parameter: dA}, set: {at_least: 'matrix(m, n, ldda)'}}
  - {match: {function: 'cusolverDn.*gels', parameter: dB}, set: {at_least: 'matrix(m, nrhs, lddb)'}}
  # The pivots are on the device, so a row beyond k2 that one of them names is not checked.
  - {match: {function: 'cusolverDn.laswp', parameter: A}, set: {at_least: 'k2 >= k1 ? matrix(k2, n, lda) : 0'}}
  - {match: {function: 'cusolverDn.laswp', parameter: devIpiv}, set: {at_least: 'n > 0 && k2 >= k1 ? 1 + (k2 - 1) * abs(incx) : 0'}}

  # Reflectors, and the forms that they reduce a matrix to
  - {match: {function: 'cusolverDn.*(eqrf|gebrd)', parameter: 'TAU[QP]?|tau|D'}, set: {at_least: 'min(m, n)'}}
  - {match: {function: 'cusolverDn.gebrd', parameter: E}, set: {at_least: 'min(m, n) - 1'}}
  - {match: {function: 'cusolverDn.(sy|he)trd', parameter: d}, set: {at_least: n}}
  - {match: {function: 'cusolverDn.((sy|he)trd|(or|un)gtr)', parameter: 'e|tau'}, set: {at_least: n - 1}}
  - {match: {function: 'cusolverDn.((or|un)[gm]qr|larft)', parameter: tau}, set: {at_least: k}}
  - {match: {function: 'cusolverDn.(or|un)gbr', parameter: tau}, set: {at_least: 'min(order(side), k)'}}
  # This one also writes the padding after the last column.
  - {match: {function: 'cusolverDn.(or|un)gtr', parameter: A}, set: {at_least: lda * n}}
  - {match: {function: 'cusolverDn.(or|un)mqr', parameter: A}, set: {at_least: 'matrix(order(side), k, lda)'}}
  - {match: {function: 'cusolverDn.(or|un)mtr', parameter: A}, set: {at_least: 'matrix(order(side), order(side), lda)'}}
  - {match: {function: 'cusolverDn.(or|un)mtr', parameter: tau}, set: {at_least: order(side) - 1}}
  - {match: {function: 'cusolverDn.(or|un)m[qt]r', parameter: C}, set: {at_least: 'matrix(m, n, ldc)'}}
  - {match: {function: cusolverDnXlarft, parameter: V}, set: {at_least: 'storev == CUBLAS_STOREV_COLUMNWISE ? matrix(n, k, ldv) : matrix(k, n, ldv)'}}
  - {match: {function: cusolverDnXlarft, parameter: T}, set: {at_least: 'matrix(k, k, ldt)'}}

  # Eigenvalues. If W is real, `geev` stores their real parts and then their imaginary ones.
  - {match: {function: 'cusolverDn.?([sS]y|he)(ev|gv)[djx]+', parameter: '(d_)?W'}, set: {at_least: n}}
  - {match: {function: 'cusolverDn.(sy|he)gv[djx]+', parameter: '(d_)?B'}, set: {at_least: 'matrix(n, n, ldb)'}}
  - {match: {function: cusolverDnXgeev, parameter: W}, set: {at_least: 'dataTypeW == CUDA_R_32F || dataTypeW == CUDA_R_64F ? 2 * n : n'}}
  - {match: {function: cusolverDnXgeev, parameter: VL}, set: {at_least: 'wanted(jobvl, matrix(n, n, ldvl))'}}
  - {match: {function: cusolverDnXgeev, parameter: VR}, set: {at_least: 'wanted(jobvr, matrix(n, n, ldvr))'}}

  # Singular values
  - {match: {function: 'cusolverDn.?[gG]esvd[jp]?', parameter: S}, set: {at_least: 'min(m, n)'}}
  - {match: {function: 'cusolverDn.?[gG]esvd', parameter: U}, set: {at_least: 'matrix(m, vectors(jobu, m, min(m, n)), ldu)'}}
  - {match: {function: 'cusolverDn.?[gG]esvd', parameter: VT}, set: {at_least: 'matrix(vectors(jobvt, n, min(m, n)), n, ldvt)'}}
  - {match: {function: 'cusolverDn.gesvd', parameter: rwork}, set: {at_least: 'min(m, n) - 1'}}
  # The Jacobi, polar and approximate methods write to U and V even when `jobz` asks for no vectors.
  - {match: {function: 'cusolverDn.gesvd[jp]', parameter: U}, set: {at_least: 'matrix(m, econ ? min(m, n) : m, ldu)'}}
  - {match: {function: 'cusolverDn.gesvd[jp]', parameter: V}, set: {at_least: 'matrix(n, econ ? min(m, n) : n, ldv)'}}
  - {match: {function: cusolverDnXgesvdr, parameter: Srand}, set: {at_least: k}}
  - {match: {function: cusolverDnXgesvdr, parameter: Urand}, set: {at_least: 'matrix(m, vectors(jobu, k, k), ldUrand)'}}
  - {match: {function: cusolverDnXgesvdr, parameter: Vrand}, set: {at_least: 'matrix(n, vectors(jobv, k, k), ldVrand)'}}

  # Batches. In an array of pointers, only the pointers can be counted.
  - {match: {function: 'cusolverDn.*Batched', depth: 2}, set: {at_least: batchSize}}
  - {match: {function: 'cusolverDn.*Batched', parameter: 'info|d_info|infoArray', not: {function: '.*potrs.*'}}, set: {at_least: batchSize}}
  - {match: {function: 'cusolverDn.(sy|he)evj?Batched', parameter: A}, set: {at_least: 'matrix(n, n * batchSize, lda)'}}
  - {match: {function: 'cusolverDn.(sy|he)evj?Batched', parameter: W}, set: {at_least: n * batchSize}}
  - {match: {function: &jacobi 'cusolverDn.gesvdjBatched', parameter: A}, set: {at_least: 'matrix(m, n * batchSize, lda)'}}
  - {match: {function: *jacobi, parameter: S}, set: {at_least: 'min(m, n) * batchSize'}}
  - {match: {function: *jacobi, parameter: U}, set: {at_least: 'matrix(m, m * batchSize, ldu)'}}
  - {match: {function: *jacobi, parameter: V}, set: {at_least: 'matrix(n, n * batchSize, ldv)'}}
  - {match: {function: &approximate 'cusolverDn.gesvdaStridedBatched', parameter: d_A}, set: {at_least: 'batch(batchSize, strideA, matrix(m, n, lda))'}}
  - {match: {function: *approximate, parameter: d_S}, set: {at_least: 'batch(batchSize, strideS, rank)'}}
  # The complex ones read as many as there are columns.
  - {match: {function: 'cusolverDn[CZ]gesvdaStridedBatched', parameter: d_S}, set: {at_least: 'batch(batchSize, strideS, rank > 0 ? n : 0)'}}
  - {match: {function: *approximate, parameter: d_U}, set: {at_least: 'batch(batchSize, strideU, matrix(m, rank, ldu))'}}
  - {match: {function: *approximate, parameter: d_V}, set: {at_least: 'batch(batchSize, strideV, matrix(n, rank, ldv))'}}

  # To ask for a workspace's size touches no array.
  - match: {function: 'cusolverDn.*_bufferSize', parameter: '(d_?)?[ABCSUVWXT]|V[TLR]|[SUV]rand|[de]|tau|d?ipiv|dWorkspace'}
    set: {at_least: 0}

targets:
  r: {package: cusolver}
  julia: {module: CUSOLVER}
  ada:
    root: CUSOLVER
    packages:
      cusolverDn.h: {name: Dense}
      cusolverSp.h: {name: Sparse}
      cusolverSp_LOWLEVEL_PREVIEW.h: {name: Sparse_Steps}
      cusolverRf.h: {name: Refactoring}
