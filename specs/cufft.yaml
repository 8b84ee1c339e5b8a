format: 1
extends: gpu/library.yaml
name: cufft
description: NVIDIA's fast Fourier transforms
headers: [cufft.h, cufftXt.h]
library:
  name: cufft
  linux: ['libcufft.so.*', libcufft.so]
  windows: 'cufft64_*.dll'
  abi: '{CUFFT_VER_MAJOR}'
  major_from: cufftGetProperty(MAJOR_VERSION)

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

formulas:
  # The bytes of one number that goes into a transform, and of one that comes out
  real_size(type): 'type == CUFFT_R2C || type == CUFFT_C2R || type == CUFFT_C2C ? sizeof(float) : sizeof(double)'
  from_real(type): 'type == CUFFT_R2C || type == CUFFT_D2Z'
  to_real(type): 'type == CUFFT_C2R || type == CUFFT_Z2D'
  in_size(type): 'real_size(type) * (from_real(type) ? 1 : 2)'
  out_size(type): 'real_size(type) * (to_real(type) ? 1 : 2)'
  is_real(code): 'code == CUDA_R_16F || code == CUDA_R_16BF || code == CUDA_R_32F || code == CUDA_R_64F'
  size_of(code): >-
    code == CUDA_C_64F ? 16 : code == CUDA_C_32F || code == CUDA_R_64F ? 8 : code == CUDA_R_16F || code == CUDA_R_16BF ? 2 : 4
  # Opposite real numbers, only half of the last dimension is stored. In place, that half is the larger side, so its
  # check covers the padding of the real one.
  row(points, halved): 'halved ? points / 2 + 1 : points'
  # The numbers that a plan for many transforms reaches, if its last dimension has `last`
  dense(last): 'batch * (rank > 1 ? n[0] : 1) * (rank > 2 ? n[1] : 1) * last'
  last_row(embed): 'rank == 1 ? 0 : rank == 2 ? (n[0] - 1) * embed[1] : ((n[0] - 1) * embed[1] + n[1] - 1) * embed[2]'
  reach(embed, stride, distance, last): >-
    inembed && onembed ? (batch - 1) * distance + (last_row(embed) + last - 1) * stride + 1 : dense(last)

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

  # Sizes. A plan remembers how many bytes it reads and writes.
  - {match: {function: cufftCreate, position: 1}, set: {remembers: &new {gpus: 1, loads: 1, stores: 1}}}
  - {match: {function: cufftXtSetGPUs, position: 1}, set: {remembers: {gpus: nGPUs}}}
  - match: {function: cufftMakePlan1d, parameter: plan}
    set:
      remembers: &line
        input_bytes: 'batch * row(nx, to_real(type)) * in_size(type)'
        output_bytes: 'batch * row(nx, from_real(type)) * out_size(type)'
  - match: {function: cufftMakePlan2d, parameter: plan}
    set:
      remembers: &plane
        input_bytes: 'nx * row(ny, to_real(type)) * in_size(type)'
        output_bytes: 'nx * row(ny, from_real(type)) * out_size(type)'
  - match: {function: cufftMakePlan3d, parameter: plan}
    set:
      remembers: &volume
        input_bytes: 'nx * ny * row(nz, to_real(type)) * in_size(type)'
        output_bytes: 'nx * ny * row(nz, from_real(type)) * out_size(type)'
  - match: {function: 'cufftMakePlanMany(64)?', parameter: plan}
    set:
      remembers: &many
        input_bytes: 'reach(inembed, istride, idist, row(n[rank - 1], to_real(type))) * in_size(type)'
        output_bytes: 'reach(onembed, ostride, odist, row(n[rank - 1], from_real(type))) * out_size(type)'
  - match: {function: cufftXtMakePlanMany, parameter: plan}
    set:
      remembers:
        input_bytes: 'reach(inembed, istride, idist, row(n[rank - 1], is_real(outputtype))) * size_of(inputtype)'
        output_bytes: 'reach(onembed, ostride, odist, row(n[rank - 1], is_real(inputtype))) * size_of(outputtype)'
  - {match: {function: cufftPlan1d, parameter: plan}, set: {remembers: {<<: [*new, *line]}}}
  - {match: {function: cufftPlan2d, parameter: plan}, set: {remembers: {<<: [*new, *plane]}}}
  - {match: {function: cufftPlan3d, parameter: plan}, set: {remembers: {<<: [*new, *volume]}}}
  - {match: {function: cufftPlanMany, parameter: plan}, set: {remembers: {<<: [*new, *many]}}}

  # A callback loads or stores in the plan's place, from memory of any size.
  - match: {function: '_*cufftXtSet(JIT)?Callback.*', parameter: plan, sibling: 'cbType|type'}
    set: {remembers: {loads: 'plan.loads && $sibling >= CUFFT_CB_ST_COMPLEX', stores: 'plan.stores && $sibling < CUFFT_CB_ST_COMPLEX'}}
  - match: {function: cufftXtClearCallback, parameter: plan}
    set: {remembers: {loads: 'plan.loads || cbType < CUFFT_CB_ST_COMPLEX', stores: 'plan.stores || cbType >= CUFFT_CB_ST_COMPLEX'}}
  - {match: {function: 'cufft(Exec.*|XtExec)', parameter: 'idata|input'}, set: {at_least: 'plan.loads ? plan.input_bytes : 0', unit: bytes}}
  - {match: {function: 'cufft(Exec.*|XtExec)', parameter: 'odata|output'}, set: {at_least: 'plan.stores ? plan.output_bytes : 0', unit: bytes}}
  - {match: {function: '_*cufftXtSet.*', depth: 2}, set: {at_least: plan.gpus}}
  - {match: {parameter: queryStruct}, set: {at_least: sizeof(cufftXt1dFactors)}}

targets:
  r: {package: cufft}
  julia: {module: CUFFT}
  ada: {root: CUFFT, packages: {cufftXt.h: {name: Xt}}}
