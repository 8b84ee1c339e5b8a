format: 1
extends: [gpu/headers.yaml, gpu/core.yaml]
name: cuda
description: NVIDIA's CUDA driver
headers: [cuda.h]
library_version: '{CUDA_VERSION / 1000}.{CUDA_VERSION % 1000 / 10}'
# The driver installs libcuda.so.1; the toolkit's libcuda.so is a stub.
library:
  name: cuda
  linux: [libcuda.so.1, libcuda.so]
  windows: nvcuda.dll
  folders: /usr/lib/wsl/lib
  # A function that changes gets a new symbol, and the file's real name has the driver's release.
  abi: any

names:
  - {for: ada, strip: [cu, CU, CUDA_, CU_], words: [1D, 2D, 3D, PCI, HtoD, DtoH, DtoD, HtoA, AtoH, AtoD, DtoA, AtoA, P2P, L2]}

errors:
  CUresult: {success: CUDA_SUCCESS, message: cuGetErrorString, out_of_memory: CUDA_ERROR_OUT_OF_MEMORY}

contexts:
  context:
    current: cuCtxGetCurrent
    enter: cuCtxSetCurrent
    ended_by: 'cuCtx(Destroy|Detach)|cuDevicePrimaryCtxReset|cuGreenCtxDestroy'
    found_by: cuCtxFromGreenCtx
    # A device's primary context is the one that the runtime works in.
    retain: cuDevicePrimaryCtxRetain
    release: cuDevicePrimaryCtxRelease
    active: cuDevicePrimaryCtxGetState
    shared_as: cuda_device

capture:
  begun_by: 'cuStreamBeginCapture.*'
  ended_by: cuStreamEndCapture
  calls: 'cu(Mem.*Async|Launch.*|GraphLaunch|EventRecord.*|Stream(Wait|Write|Batch|Attach).*|(Signal|Wait)External.*)'

handles:
  # Other libraries and threads share a context, so only the user knows when it is finished with.
  CUcontext: {free: cuCtxDestroy, automatic: false}
  CUgreenCtx: {free: cuGreenCtxDestroy, automatic: false}
  context_memory: {memory: device, free: [cuMemFree, cuMemFreeAsync], context: context}
  # cuMemFree does not wait for the work that uses stream-ordered memory, so an automatic free does.
  pool_memory: {memory: device, free: [cuMemFree, cuMemFreeAsync], context: context, wait: cuCtxSynchronize}
  ipc_memory: {memory: device, free: cuIpcCloseMemHandle, context: context}
  host_memory: {memory: host, free: cuMemFreeHost, context: context}
  CUstream: {free: cuStreamDestroy, context: context, drain: cuStreamSynchronize}
  CUevent: {free: cuEventDestroy, context: context, marked_by: 'cuEventRecord.*'}
  CUmodule: {free: cuModuleUnload, context: context}
  CUfunction: {parent: CUmodule}
  CUlibrary: {free: cuLibraryUnload}
  CUkernel: {parent: CUlibrary}
  CUlinkState: {free: cuLinkDestroy, context: context}
  CUarray: {free: cuArrayDestroy, context: context}
  CUmipmappedArray: {free: cuMipmappedArrayDestroy, context: context}
  CUtexObject: {free: cuTexObjectDestroy, context: context}
  CUsurfObject: {free: cuSurfObjectDestroy, context: context}
  CUexternalMemory: {free: cuDestroyExternalMemory, context: context}
  CUexternalSemaphore: {free: cuDestroyExternalSemaphore, context: context}
  CUmemoryPool: {free: cuMemPoolDestroy}
  CUmemGenericAllocationHandle: {free: cuMemRelease}
  CUgraph: {free: cuGraphDestroy}
  CUgraphNode: {parent: [CUgraph, CUgraphNode]}
  CUgraphExec: {free: cuGraphExecDestroy, context: context}

enums:
  CUctx_flags: {flags: true}
  CUstream_flags: {flags: true}
  CUevent_flags: {flags: true}
  CUmemAttach_flags: {flags: true}
  CUgraphInstantiate_flags: {flags: true}
  CUgraphDebugDot_flags: {flags: true}
  CUmemHostAlloc_flags: {macros: 'CU_MEMHOSTALLOC_.*', flags: true}
  CUmemHostRegister_flags: {macros: 'CU_MEMHOSTREGISTER_.*', flags: true}

type_codes:
  CUmemPool_attribute:
    CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES: int
    CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC: int
    CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES: int
    CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: cuuint64_t
    CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT: cuuint64_t
    CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH: cuuint64_t
    CU_MEMPOOL_ATTR_USED_MEM_CURRENT: cuuint64_t
    CU_MEMPOOL_ATTR_USED_MEM_HIGH: cuuint64_t
  CUgraphMem_attribute:
    CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT: cuuint64_t
    CU_GRAPH_MEM_ATTR_USED_MEM_HIGH: cuuint64_t
    CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT: cuuint64_t
    CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH: cuuint64_t

formulas:
  shareable(kind): 'kind == CU_MEM_HANDLE_TYPE_FABRIC ? sizeof(CUmemFabricHandle) : kind == CU_MEM_HANDLE_TYPE_WIN32 ? sizeof(void *) : sizeof(int)'

rules:
  # Device memory has a type of its own, with few exceptions.
  - {match: {kind: typedef, name: 'CUdeviceptr(_v2)?'}, set: {space: device}}
  - {match: {function: 'cu(Memcpy((WithAttributes)?Async)?|PointerGetAttributes?)', type: CUdeviceptr}, set: {space: either}}
  - {match: {function: cuMemcpyBatchAsync, parameter: 'dsts|srcs'}, set: {space: [host, either]}}
  - {match: {function: 'cu(TensorMap.*|MemRetainAllocationHandle|LogicalEndpointBindAddr)', points_at: void}, set: {space: device, direction: in}}
  - {match: {record: 'CU(accessPolicyWindow|memDecompressParams)', pointer: true}, set: {space: device}}
  - {match: {function: 'cuMem(cpy|set).*', parameter: 'dst(Device|Host)?'}, set: {direction: out}}
  - {match: {function: 'cuMemcpy.*', parameter: '(dst|src)(Device|Host)?', sibling: ByteCount}, set: {at_least: ByteCount}}
  - {match: {function: 'cuMemsetD(8|16|32)(?:Async)?', parameter: dstDevice}, set: {at_least: 'N * (${1} / 8)'}}
  - match: {function: 'cuMemsetD2D(8|16|32)(?:Async)?', parameter: dstDevice}
    set: {at_least: 'pitched(dstPitch, Width * (${1} / 8), Height)'}
  - {match: {function: 'cuStream(?:Wait|Write)Value(32|64)', parameter: addr}, set: {at_least: '${1} / 8'}}
  - match:
      function: 'cu(Mem(GetHandleForAddressRange|AddressFree|Map|Unmap|SetAccess)|MulticastBindAddr.*|TexRefSetAddress)'
      type: CUdeviceptr
      next: 'size|bytes'
    set: {at_least: $next}
  - {match: {function: cuTexRefSetAddress2D, parameter: dptr}, set: {at_least: 'pitched(Pitch, desc->Width, desc->Height)'}}
  - match:
      function: 'cuMem(GetAddressRange|AddressReserve|GetAccess|ImportFromShareableHandle|RetainAllocationHandle)'
      type: 'CUdeviceptr|void \*'
    set: {at_least: 0}

  # Allocations
  - match: {function: 'cuMemAlloc(Managed|Pitch)?|cuExternalMemoryGetMappedBuffer', position: 1}
    set: {handle: context_memory, ownership: owned}
  - {match: {function: 'cuMemAlloc(FromPool)?Async|cuMemPoolImportPointer', position: 1}, set: {handle: pool_memory}}
  - {match: {function: cuIpcOpenMemHandle, position: 1}, set: {handle: ipc_memory}}
  - {match: {function: 'cuMem(AllocHost|HostAlloc)', position: 1}, set: {handle: host_memory}}
  - {match: {function: 'cuMem(Host)?Alloc.*', position: 1, next: bytesize}, set: {size: bytesize}}
  - {match: {function: cuMemAllocPitch, position: 1}, set: {size: pPitch * Height}}

  # Contexts that are someone else's, or that may be none
  - {match: {function: 'cu(DevicePrimaryCtxRetain|CtxAttach|CtxFromGreenCtx)', position: 1}, set: {ownership: borrowed}}
  - {match: {function: 'cu(Ctx(GetCurrent|PopCurrent)|StreamGet(Green)?Ctx.*)', points_at: pointer}, set: {nullable: true}}
  - {match: {function: 'cuCtx(SetCurrent|GetId|GetApiVersion|(GetDevice|Synchronize)_v2)', type: CUcontext}, set: {nullable: true}}
  - {match: {function: 'cuCtxCreate.*', parameter: 'ctxCreateParams|paramsArray'}, set: {nullable: true}}

  # Modules
  - {match: {function: cuModuleEnumerateFunctions, parameter: functions}, set: {direction: out, length: numFunctions, query: cuModuleGetFunctionCount}}
  - {match: {function: 'cu(LibraryGetModule|KernelGetFunction)', position: 1, next: '.*'}, set: {parent: $next}}
  - {match: {function: cuLinkAddData, parameter: data}, set: {at_least: size}}
  - {match: {parameter: 'option(s|Values)', sibling: numOptions}, set: {at_least: numOptions}}
  - {match: {function: cuLinkAddData, parameter: name}, set: {nullable: true}}
  - {match: {function: cuLinkComplete, parameter: cubinOut}, set: {shape: slice, length: sizeOut}}

  # What the driver goes on using after a call
  - match: {function: 'cuMem(cpy|set).*Async', parameter: '(dst|src)(Device|Host|Array|s)?|pCopy|opList'}
    set: {kept_by: hStream, kept_as: queued}
  - match: {function: cuGraphLaunch, parameter: hGraphExec}
    set:
      kept_by: hStream
      kept_as: queued
      keep: contents
      free_while_kept: true
      until: [cuStreamSynchronize, cuStreamQuery, cuEventSynchronize, cuEventQuery, cuCtxSynchronize]
  - {match: {function: 'cuMemFreeAsync|cuCtxDestroy', position: 1}, set: {free_while_kept: true}}
  - {match: {function: 'cuMemcpy.*Async', parameter: 'dsts|srcs|pCopy|opList'}, set: {keep: contents}}
  - {match: {function: cuMemcpyBatchAsync, parameter: 'dsts|srcs'}, set: {keep: both, at_least: count}}
  # Only CUDA 13 has this function. Any rule that has the same `kept_as` can add to what lets go.
  - match: {function: cuMemcpyBatchAsync, parameter: dsts, not: {sibling: failIdx}}
    set: {until: cuCtxSynchronize_v2}
    optional: true
  - match: {function: cuMemHostRegister, parameter: p}
    set: {at_least: bytesize, kept_by: package, keyed_by: p, until: cuMemHostUnregister}
  - {match: {function: 'cu(MemHostUnregister|LinkAddData)', points_at: void}, set: {direction: in}}
  - {match: {function: cuLinkCreate, parameter: optionValues}, set: {kept_by: stateOut}}
  - {match: {function: cuLibraryLoadData, parameter: code}, set: {kept_by: library}}
  - {match: {function: cuDeviceSetMemPool, parameter: pool}, set: {kept_by: package, keyed_by: dev, replaces: true}}

  # Flags
  - {match: {function: 'cu(Ctx(Create|[GS]etFlags).*|DevicePrimaryCtx(SetFlags|GetState))', parameter: flags}, set: {as: CUctx_flags}}
  - {match: {function: 'cu(GreenCtx)?Stream(Create.*|GetFlags)', parameter: '[fF]lags'}, set: {as: CUstream_flags}}
  - {match: {function: cuEventCreate, parameter: Flags}, set: {as: CUevent_flags}}
  - {match: {function: 'cu(MemAllocManaged|StreamAttachMemAsync)', parameter: flags}, set: {as: CUmemAttach_flags}}
  - {match: {function: 'cuMemHost(Alloc|GetFlags)', parameter: 'p?Flags'}, set: {as: CUmemHostAlloc_flags}}
  - {match: {function: cuMemHostRegister, parameter: Flags}, set: {as: CUmemHostRegister_flags}}
  - {match: {function: 'cuGraph(Instantiate|ExecGetFlags)', parameter: flags}, set: {as: CUgraphInstantiate_flags}}
  - {match: {function: cuGraphDebugDotPrint, parameter: flags}, set: {as: CUgraphDebugDot_flags}}

  # Exceptions
  - {match: {function: 'cu(Stream|Event)Query'}, set: {answers: CUDA_ERROR_NOT_READY}}
  - {match: {function: cuDevicePrimaryCtxGetState, parameter: active}, set: {as: bool}}
  - {match: {function: cuDeviceGetLuid, parameter: luid}, set: {direction: out, length: 8}}
  - {match: {function: cuTexRefGetBorderColor, parameter: pBorderColor}, set: {shape: array, length: 4}}
  - {match: {function: cuTexRefSetBorderColor, parameter: pBorderColor}, set: {direction: in, shape: array, length: 4}}
  - {match: {function: cuParamSetv, parameter: ptr}, set: {at_least: numbytes}}
  - {match: {function: 'cuCoredump[GS]etAttribute.*', parameter: size}, set: {direction: inout}}
  - {match: {function: 'cuCoredump[GS]etAttribute.*', parameter: value}, set: {at_least: size}}
  - {match: {function: cuMemGetHandleForAddressRange, parameter: handle}, set: {at_least: sizeof(int)}}
  - {match: {function: 'cuCheckpointProcess.*', parameter: args}, set: {direction: in, shape: value, nullable: true}}
  - {match: {function: 'cuOccupancyMaxPotentialBlockSize.*', points_at: function}, set: {scope: call, nullable: true}}
  - {match: {function: 'cuTensorMapEncode.*', parameter: tensorMap}, set: {direction: out}}
  - {match: {function: 'cuTensorMap.*', parameter: tensorMap}, set: {at_least: 1}}
  - {match: {function: 'cuTensorMap.*', parameter: 'globalDim|boxDim|elementStrides'}, set: {at_least: tensorRank}}
  - {match: {function: 'cuTensorMap.*', parameter: globalStrides}, set: {at_least: tensorRank - 1}}
  - {match: {function: 'cuTensorMap.*', parameter: 'pixelBox.*Corner'}, set: {at_least: tensorRank - 2}}
  - {match: {function: 'cu(MemGetLocationInfo|DeviceGetCliqueInfo)', points_at: record}, set: {direction: out, shape: array}, optional: true}
  - {match: {function: cuDeviceGetCliqueInfo, parameter: count}, set: {direction: inout}, optional: true}
  - {match: {function: cuLogicalEndpointIdReserve, position: 1}, set: {direction: out, shape: value}, optional: true}
  - {match: {function: cuLogicalEndpointQuery, parameter: queryStatus}, set: {direction: out, at_least: count}, optional: true}

targets:
  r:
    package: cuda
    files: [cuda/kernels.R, cuda/signatures.R, cuda/zz-loading.R, cuda/kernels.c, cuda/kernels.Rd]
    exports: [grid_dims, launch_kernel, kernel_launcher, kernel_node, kernel_signature, kernel_signature<-]
  julia: {module: CUDADriver, files: [cuda/signatures.jl, cuda/loading.jl, cuda/kernels.jl]}
  ada:
    root: CUDA_Driver
    files:
      - cuda/cuda_driver-kernels.ads
      - cuda/cuda_driver-kernels.adb
      - cuda/cuda_driver-signatures.ads
      - cuda/cuda_driver-signatures.adb
      - cuda/cuda_driver-images.ads
      - cuda/cuda_driver-images.adb
    # So that it watches the loading of modules from the first call on.
    packages: {cuda.h: {text: {body_with: [CUDA_Driver.Images]}}}
