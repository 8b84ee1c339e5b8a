# What the runtime's functions mean. `cudart` and `cudart-adacore` differ only in how they offer them.
format: 1
extends: [../gpu/toolkit.yaml, ../gpu/core.yaml, ada.yaml]
# The libraries that use this package share the types of the second.
headers: [cuda_runtime_api.h, library_types.h]
library_version: '{CUDART_VERSION / 1000}.{CUDART_VERSION % 1000 / 10}'
library:
  name: cudart
  linux: ['libcudart.so.*', libcudart.so]
  windows: 'cudart64_*.dll'
  abi: '{CUDART_VERSION / 1000}'
  major_from: cudaRuntimeGetVersion() / 1000

errors:
  cudaError_t:
    success: cudaSuccess
    message: cudaGetErrorString
    exempt: [cudaGetLastError, cudaPeekAtLastError]
    out_of_memory: cudaErrorMemoryAllocation

contexts:
  device: {current: cudaGetDevice, enter: cudaSetDevice, ended_by: 'cudaDeviceReset|cudaThreadExit', shared_as: cuda_device}

capture:
  begun_by: 'cudaStreamBeginCapture.*'
  ended_by: cudaStreamEndCapture
  calls: 'cuda(Mem.*Async|Launch.*|GraphLaunch|EventRecord.*|Stream(Wait|Attach).*|(Signal|Wait)External.*)'

handles:
  device_memory: {memory: device, free: [cudaFree, cudaFreeAsync], context: device}
  # cudaFree does not wait for the work that uses stream-ordered memory, so an automatic free does.
  stream_memory: {memory: device, free: [cudaFree, cudaFreeAsync], context: device, wait: cudaDeviceSynchronize}
  shared_memory: {memory: device, free: cudaIpcCloseMemHandle, context: device}
  pinned_memory: {memory: host, free: cudaFreeHost, context: device}
  cudaExecutionContext_t: {free: cudaExecutionCtxDestroy, automatic: false, optional: true}
  cudaStream_t: {free: cudaStreamDestroy, context: device, drain: cudaStreamSynchronize}
  cudaEvent_t: {free: cudaEventDestroy, context: device, marked_by: 'cudaEventRecord.*'}
  cudaArray_t: {free: cudaFreeArray, context: device}
  cudaMipmappedArray_t: {free: cudaFreeMipmappedArray, context: device}
  cudaTextureObject_t: {free: cudaDestroyTextureObject, context: device}
  cudaSurfaceObject_t: {free: cudaDestroySurfaceObject, context: device}
  cudaExternalMemory_t: {free: cudaDestroyExternalMemory, context: device}
  cudaExternalSemaphore_t: {free: cudaDestroyExternalSemaphore, context: device}
  cudaMemPool_t: {free: cudaMemPoolDestroy}
  cudaGraph_t: {free: cudaGraphDestroy}
  cudaGraphNode_t: {parent: [cudaGraph_t, cudaGraphNode_t]}
  cudaGraphExec_t: {free: cudaGraphExecDestroy, context: device}
  cudaLibrary_t: {free: cudaLibraryUnload}
  cudaKernel_t: {parent: cudaLibrary_t}

distinct:
  cudaDevice_t: {type: int, doc: "The number of a device, from zero."}

type_codes:
  cudaMemPoolAttr:
    cudaMemPoolReuseFollowEventDependencies: int
    cudaMemPoolReuseAllowOpportunistic: int
    cudaMemPoolReuseAllowInternalDependencies: int
    cudaMemPoolAttrReleaseThreshold: unsigned long long
    cudaMemPoolAttrReservedMemCurrent: unsigned long long
    cudaMemPoolAttrReservedMemHigh: unsigned long long
    cudaMemPoolAttrUsedMemCurrent: unsigned long long
    cudaMemPoolAttrUsedMemHigh: unsigned long long
  cudaGraphMemAttributeType:
    cudaGraphMemAttrUsedMemCurrent: unsigned long long
    cudaGraphMemAttrUsedMemHigh: unsigned long long
    cudaGraphMemAttrReservedMemCurrent: unsigned long long
    cudaGraphMemAttrReservedMemHigh: unsigned long long

formulas:
  shareable(kind): 'kind == cudaMemHandleTypeFabric ? sizeof(cudaMemFabricHandle_t) : kind == cudaMemHandleTypeWin32 ? sizeof(void *) : sizeof(int)'

rules:
  # Device memory. Under unified addressing a copy, and a question about a pointer, take memory of either kind.
  - {match: {function: 'cuda.*', parameter: 'devPtr|dptr', depth: 1}, set: {space: device, direction: in}}
  - {match: {function: 'cudaMemPoolExportPointer', parameter: ptr}, set: {space: device, direction: in}}
  - {match: {function: 'cuda(Memset.*)', parameter: devPtr}, set: {direction: out}}
  - {match: {function: 'cuda.*Memcpy.*', parameter: 'dst|src', points_at: void}, set: {space: either}}
  - {match: {function: 'cuda.*Memcpy.*', parameter: dst, points_at: void}, set: {direction: out}}
  - {match: {function: 'cudaMemcpyPeer(Async)?', parameter: 'dst|src'}, set: {space: device}}
  - {match: {function: cudaMemcpyBatchAsync, parameter: 'dsts|srcs'}, set: {space: [host, either]}}
  - {match: {function: 'cudaMem(Prefetch|Discard).*', parameter: dptrs}, set: {space: [host, either]}, optional: true}
  - match: {function: 'cuda(PointerGetAttributes|Mem(Prefetch|Advise|RangeGet).*|StreamAttachMemAsync)', parameter: 'ptr|devPtr'}
    set: {space: either}
  - match: {function: 'cuda.*Mem(cpy|set).*', parameter: 'dst|src|devPtr', points_at: void, sibling: count}
    set: {at_least: count}
  - {match: {record: 'cuda(PitchedPtr|Memcpy3DOperand.*)', field: ptr, pointer: true}, set: {space: either}}
  - {match: {record: 'cuda.*', field: 'dst|devPtr|dptr|base_ptr|devicePointer', points_at: void}, set: {space: device}}

  # Allocations
  - {match: {function: 'cuda.*', parameter: 'devPtr|dptr|pDevice', depth: 2}, set: {space: [host, device]}}
  - match: {function: 'cudaMalloc(Managed|Pitch)?|cudaExternalMemoryGetMappedBuffer', parameter: devPtr}
    set: {handle: device_memory, ownership: owned}
  - match: {function: 'cudaMalloc(FromPool)?Async|cudaMemPoolImportPointer', position: 1}
    set: {space: [host, device], handle: stream_memory}
  - {match: {function: cudaIpcOpenMemHandle, position: 1}, set: {handle: shared_memory}}
  - {match: {function: 'cudaMallocHost|cudaHostAlloc', position: 1}, set: {handle: pinned_memory}}
  - {match: {function: 'cudaMalloc.*|cudaHostAlloc', position: 1, next: size}, set: {size: size}}
  - {match: {function: cudaMallocPitch, position: 1}, set: {size: pitch * height}}

  # A kernel or a variable is named by an address that is only looked up. The runtime checks a variable's size itself.
  - {match: {parameter: 'func|symbol(Ptr)?|entryFuncAddr', points_at: void}, set: {at_least: 0}}
  - match: {function: 'cudaMem(cpy|set)2D.*', points_at: void, next: '[ds]?pitch'}
    set: {at_least: 'pitched($next, width, height)'}
  - {match: {function: cudaGraphMemFreeNodeGetParams, parameter: dptr_out}, set: {at_least: sizeof(void *)}}

  # What the device goes on using after a call
  - match: {function: 'cudaMem(cpy|set).*Async', parameter: 'dsts?|srcs?|devPtr|p|opList|pitchedDevPtr'}
    set: {kept_by: stream, kept_as: queued}
  - match: {function: cudaGraphLaunch, parameter: graphExec}
    set:
      kept_by: stream
      kept_as: queued
      keep: contents
      free_while_kept: true
      until: [cudaStreamSynchronize, cudaStreamQuery, cudaEventSynchronize, cudaEventQuery, cudaDeviceSynchronize]
  - {match: {function: cudaFreeAsync, position: 1}, set: {free_while_kept: true}}
  - {match: {function: 'cudaMem(cpy|set).*Async', parameter: 'p|opList|pitchedDevPtr'}, set: {keep: contents}}
  - {match: {function: cudaMemcpyBatchAsync, parameter: 'dsts|srcs'}, set: {keep: both, at_least: count}}
  - match: {function: cudaHostRegister, parameter: ptr}
    set: {at_least: size, kept_by: package, keyed_by: ptr, until: cudaHostUnregister}
  - {match: {function: cudaHostUnregister, parameter: ptr}, set: {direction: in}}
  - {match: {function: cudaDeviceSetMemPool, parameter: memPool}, set: {kept_by: package, keyed_by: device, replaces: true}}
  - {match: {function: cudaLibraryLoadData, parameter: code}, set: {kept_by: library}}

  # Types
  - {match: {function: 'cuda.*', parameter: 'device|(src|dst|peer)Device', not: {function: 'cudaMem(Advise|PrefetchAsync)'}}, set: {as: cudaDevice_t}}
  - {match: {function: cudaSetValidDevices, parameter: device_arr}, set: {direction: in, length: len, as: cudaDevice_t}}

  # Exceptions
  - {match: {function: cudaDeviceGetStreamPriorityRange}, set: {results: cudaStreamPriorityRange_t}}
  - {match: {function: cudaDeviceGetStreamPriorityRange, parameter: leastPriority}, set: {name: {ada: Least}}}
  - {match: {function: cudaDeviceGetStreamPriorityRange, parameter: greatestPriority}, set: {name: {ada: Greatest}}}
  - {match: {function: 'cudaSetDoubleFor.*', parameter: d}, set: {direction: inout}, optional: true}
  - {match: {function: cudaMemGetLocationInfo, parameter: location_out}, set: {shape: array}, optional: true}
  - {match: {function: 'cudaGetKernel', position: 1}, set: {parent: none}}
