format: 1
extends: cudart/runtime.yaml
name: cudart
description: NVIDIA's CUDA runtime

enums:
  cudaStreamFlags: {macros: 'cudaStream(Default|NonBlocking)', flags: true}
  cudaEventFlags: {macros: 'cudaEvent(Default|BlockingSync|DisableTiming|Interprocess)', flags: true}
  cudaHostAllocFlags: {macros: 'cudaHostAlloc.*', flags: true}
  cudaHostRegisterFlags: {macros: 'cudaHostRegister.*', flags: true}
  cudaArrayFlags: {macros: 'cudaArray(Default|Layered|SurfaceLoadStore|Cubemap|TextureGather|ColorAttachment|Sparse|DeferredMapping)', flags: true}
  cudaDeviceFlags: {macros: 'cudaDevice(Schedule(Auto|Spin|Yield|BlockingSync)|MapHost|LmemResizeToMax|SyncMemops)', flags: true}
  cudaGraphInstantiateFlags: {flags: true}
  cudaGraphDebugDotFlags: {flags: true}

rules:
  - {match: {function: 'cuda(Stream(Create.*|GetFlags)|ExecutionCtxStreamCreate)', parameter: flags}, set: {as: cudaStreamFlags}}
  - {match: {function: cudaEventCreateWithFlags, parameter: flags}, set: {as: cudaEventFlags}}
  - {match: {function: 'cudaHost(Alloc|GetFlags)', parameter: 'flags|pFlags'}, set: {as: cudaHostAllocFlags}}
  - {match: {function: cudaHostRegister, parameter: flags}, set: {as: cudaHostRegisterFlags}}
  - {match: {function: 'cuda(Malloc.*Array|ArrayGetInfo)', parameter: flags}, set: {as: cudaArrayFlags}}
  - {match: {function: 'cuda[GS]etDeviceFlags', parameter: flags}, set: {as: cudaDeviceFlags}}
  - {match: {function: 'cudaGraph(Instantiate.*|ExecGetFlags)', parameter: flags}, set: {as: cudaGraphInstantiateFlags}}
  - {match: {function: cudaGraphDebugDotPrint, parameter: flags}, set: {as: cudaGraphDebugDotFlags}}
  - {match: {function: 'cuda(Stream|Event)Query'}, set: {answers: cudaErrorNotReady}}

targets:
  r: {package: cudart}
  julia: {module: CUDART}
