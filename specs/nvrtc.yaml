format: 1
extends: [gpu/toolkit.yaml, gpu/pointers.yaml, cuda/cubins.yaml]
name: nvrtc
description: NVIDIA's run-time compiler for CUDA C++
headers: [nvrtc.h]
library:
  name: nvrtc
  linux: ['libnvrtc.so.*', libnvrtc.so]
  windows: 'nvrtc64_*.dll'
  # The header has no version and no record. Every function that CUDA 12 and 13 share has one signature.
  abi: any

names:
  - {for: ada, strip: [nvrtc, NVRTC_], words: [PTX, CUBIN, LTOIR, OptiX, NVVM, PCH]}

errors:
  nvrtcResult: {success: NVRTC_SUCCESS, message: nvrtcGetErrorString, out_of_memory: NVRTC_ERROR_OUT_OF_MEMORY}

handles:
  nvrtcProgram: {free: nvrtcDestroyProgram}

distinct:
  plain_name: {type: string, doc: "A kernel's or a variable's name as C++ spells it, such as `fill<float>`."}
  mangled_name: {type: string, doc: "A kernel's or a variable's name as the linker sees it, such as `_Z4fillIfEvPT_`."}

rules:
  - {match: {const: false, points_at: [number, pointer]}, set: {direction: out, shape: value}}
  - {match: {parameter: src}, set: {nullable: false}}
  - {match: {parameter: 'headers|includeNames'}, set: {length: numHeaders, nullable: true}}
  - {match: {parameter: options}, set: {length: numOptions, nullable: true}}
  - {match: {parameter: name_expression}, set: {as: plain_name}}
  - {match: {parameter: lowered_name}, set: {as: mangled_name}}

  # Each output has a function that gives its size. PTX and the log are text, and the rest are bytes.
  - {match: {function: '(nvrtcGet.*)', pointee: char, const: false}, set: {direction: out, query: '${1}Size'}}
  - {match: {parameter: 'ptx|log'}, set: {shape: string}}
  - {match: {parameter: supportedArchs}, set: {shape: array, query: nvrtcGetNumSupportedArchs}}

  - {match: {function: nvrtcSetFlowCallback, parameter: payload}, set: {direction: in, kept_by: prog, replaces: true}}
  - match: {function: nvrtcGetPCHCreateStatus}
    set: {answers: [NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED, NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED, NVRTC_ERROR_PCH_CREATE]}
    optional: true
  - {match: {function: nvrtcCompileProgram}, set: {blocking: true}}

targets:
  r: {package: nvrtc}
  julia: {module: NVRTC}
  ada: {root: NVRTC}
