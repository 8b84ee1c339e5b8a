# Stands in for AdaCore's CUDA binding, so that programs written for that one build unedited. It is for Ada only.
format: 1
extends: cudart/runtime.yaml
name: cudart_adacore
description: NVIDIA's CUDA runtime, in the shape of AdaCore's binding

search:
  - ['${CUDA_ROOT}/include', '${CUDA_ROOT}/targets/*/include']

# The compiler registers and launches kernels through the linker's copy of the runtime, so every call must go there.
link: direct

targets:
  ada:
    device_pointers: address
    owners: false
    exception_prefix: Error_
    files:
      - cudart/cuda-stddef.ads
      - cudart/adacore/cuda-internal.ads
      - cudart/adacore/cuda-internal.adb
      - cudart/adacore/cuda-device_atomic_functions.ads
      - cudart/adacore/cuda-device_atomic_functions.adb
    project_files:
      - cudart/adacore/cuda_api_host.gpr
      - cudart/adacore/cuda-storage_models.ads
      - cudart/adacore/cuda-storage_models-12.ads
      - cudart/adacore/cuda-storage_models.adb
    packages:
      cuda_runtime_api.h:
        gcc_unit: ucuda_runtime_api_h
        host: {spec: cudart/adacore/registers-host.ads, body: cudart/adacore/registers-host.adb}
      device_types.h: {gcc_unit: udevice_types_h}
      driver_types.h: {gcc_unit: udriver_types_h}
      surface_types.h: {gcc_unit: usurface_types_h}
      texture_types.h: {gcc_unit: utexture_types_h}
      vector_types.h: {gcc_unit: uvector_types_h}
