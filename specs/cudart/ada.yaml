# Gives the Ada package the names of AdaCore's CUDA binding.
format: 1

names:
  - for: ada
    rename:
      cudaExtent: Extent_T
      cudaMemoryType: Memory_Type_T
      'cudaArray(_t|_const_t)?': CUDA_Array$1
    strip: cuda
    words: [CUDA, PCI, P2P, L2]
  - {for: ada, kind: [constant, enumerator], strip: [CUDA_, CUDART_]}
  - for: ada
    kind: parameter
    rename:
      pType: pType
      'ph?([A-Z].*)': $1

enums:
  cudaSurfaceType: {macros: 'cudaSurfaceType.*'}

rules:
  - match: {function: cudaDeviceGetStreamPriorityRange, parameter: '.*Priority'}
    set: {replace: {ada: access Integer}}

targets:
  ada:
    root: CUDA
    device_pointers: both
    files: [cuda-stddef.ads]
    packages:
      cuda_runtime_api.h:
        name: Runtime_Api
        preelaborable: true
        text: {with: [CUDA.Vector_Types, Interfaces.C], spec: registers.ads}
        host: {body: registers-host.adb}
        device: {body: registers-device.adb}
