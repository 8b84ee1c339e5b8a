format: 1
extends: gpu/library.yaml
name: cusolver
description: NVIDIA's dense and sparse solvers
headers: [cusolverDn.h, cusolverSp.h, cusolverSp_LOWLEVEL_PREVIEW.h, cusolverRf.h]
library: {name: cusolver, linux: ['libcusolver.so.*', libcusolver.so], windows: 'cusolver64_*.dll'}
# The sparse solvers take cuSPARSE's matrix descriptors.
uses: cusparse
foreign_headers: 'cublas.*|cusparse.*'

names:
  - {for: ada, strip: [cusolver, CUSOLVER_]}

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
