format: 1
extends: gpu/library.yaml
name: cufft
description: NVIDIA's fast Fourier transforms
headers: [cufft.h, cufftXt.h]
library: {name: cufft, linux: ['libcufft.so.*', libcufft.so], windows: 'cufft64_*.dll'}

names:
  - {for: ada, strip: [cufft, CUFFT_], words: [1d, 2d, 3d, C2C, R2C, C2R, Z2Z, D2Z, Z2D, GPUs]}

# cuFFT has no function that explains a status.
errors:
  cufftResult: {success: CUFFT_SUCCESS, out_of_memory: CUFFT_ALLOC_FAILED}

handles:
  cufftHandle: {free: cufftDestroy, context: device}
  cudaLibXtDesc: {free: cufftXtFree, parent: cufftHandle}

enums:
  cufftDirection: {macros: 'CUFFT_(FORWARD|INVERSE)'}

rules:
  - {match: {const: false, points_at: number}, set: {direction: out, shape: value}}
  - {match: {parameter: 'n|inembed|onembed', pointer: true}, set: {direction: in, shape: array, length: rank}}
  - {match: {parameter: 'inembed|onembed'}, set: {nullable: true}}
  # A plan writes a size for each of its GPUs, and only it knows how many those are. The first is all
  # that a plan for one GPU fills in.
  - match: {function: 'cufft(Xt)?(MakePlan|GetSize).*', parameter: 'workSize|workArea'}
    set: {shape: array, length: MAX_CUDA_DESCRIPTOR_GPUS}

  # A transform may work in place, and one from complex to real numbers overwrites its input.
  - match: {function: 'cufft(Exec.*|XtExec)', pointer: true}
    set: {space: device, direction: inout, shape: array}
  - {match: {function: 'cufft(Exec.*|XtExec)', parameter: 'odata|output'}, set: {direction: out}}
  - {match: {function: 'cufft(Xt)?Exec.*', parameter: direction}, set: {as: cufftDirection}}

  # What a plan keeps
  - {match: {function: cufftSetStream, parameter: stream}, set: {nullable: true, kept_by: plan, replaces: true}}
  - {match: {function: cufftSetWorkArea, parameter: workArea}, set: {space: device, kept_by: plan, replaces: true}}
  - {match: {function: cufftSetAutoAllocation, parameter: autoAllocate}, set: {as: bool}}

  # Several GPUs: descriptors are on the host, and so are the arrays that hold a pointer for each GPU.
  - {match: {pointee: cudaLibXtDesc}, unset: shape, set: {direction: in}}
  - {match: {function: cufftXtMalloc, parameter: descriptor}, set: {direction: out, shape: value}}
  - {match: {function: cufftXtSetGPUs, parameter: whichGPUs}, set: {direction: in, shape: array, length: nGPUs}}
  - {match: {function: cufftXtSetWorkAreaPolicy, parameter: workSize}, set: {direction: in, nullable: true}}
  - {match: {function: '_*cufftXtSet.*', depth: 2}, set: {space: [host, device], direction: in}}
  - {match: {parameter: lto_callback_fatbin}, set: {length: lto_callback_fatbin_size}}
  - {match: {parameter: 'dstPointer|queryStruct'}, set: {direction: out}}
  - {match: {parameter: srcPointer}, set: {direction: in}}

targets:
  r: {package: cufft}
  julia: {module: CUFFT}
  ada: {root: CUFFT, packages: {cufftXt.h: {name: Xt}}}
