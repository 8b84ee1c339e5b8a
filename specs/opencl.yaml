# OpenCL: platforms, devices, programs, kernels, buffers, queues and events.
format: 1
name: opencl
description: The OpenCL parallel computing API
headers: [CL/cl.h]
defines: [CL_TARGET_OPENCL_VERSION=300]
library:
  name: OpenCL
  macos: /System/Library/Frameworks/OpenCL.framework/OpenCL
  abi: 1

groups:
  queries: 'clGet.*'
  commands: 'clEnqueue.*'

names:
  - {for: ada, strip: [cl, cl_, CL_], words: [IDs, ND, SVM, IL], kind: [function, constant, enumerator]}
  - {for: ada, kind: type, rename: {'cl_(platform_id|device_id|context|command_queue|mem|program|kernel|event|sampler)': $1_t}}

errors:
  cl_int:
    parameter: errcode_ret
    success: CL_SUCCESS
    codes:
      - 'CL_(INVALID|OUT_OF)_.*'
      - 'CL_(DEVICE_NOT_FOUND|.*_NOT_AVAILABLE|.*_FAILURE|DEVICE_PARTITION_FAILED|MEM_COPY_OVERLAP)'
      - 'CL_(IMAGE_FORMAT_(MISMATCH|NOT_SUPPORTED)|MISALIGNED_SUB_BUFFER_OFFSET|EXEC_STATUS_ERROR_.*|.*_EXCEEDED)'
    out_of_memory: [CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY]

# OpenCL counts references, so a child keeps its parent alive by itself.
handles:
  cl_platform_id: {}
  cl_device_id: {}
  cl_context: {free: clReleaseContext}
  cl_command_queue: {free: clReleaseCommandQueue, drain: clFinish}
  cl_mem: {free: clReleaseMemObject}
  cl_program: {free: clReleaseProgram}
  cl_kernel: {free: clReleaseKernel}
  cl_event: {free: clReleaseEvent}
  cl_sampler: {free: clReleaseSampler}

enums:
  cl_device_kind: {macros: 'CL_DEVICE_TYPE_.*', flags: true}
  cl_memory_flags: {macros: 'CL_MEM_(READ_WRITE|(READ|WRITE)_ONLY|.*_HOST_PTR|HOST_(.*_ONLY|NO_ACCESS))', flags: true}

# These functions pass a value of any type through `void *`, with its size.
forms:
  clSetKernelArgMem: {function: clSetKernelArg, parameters: {arg_value: const cl_mem *}}
  clSetKernelArgInt: {function: clSetKernelArg, parameters: {arg_value: const cl_int *}}
  clSetKernelArgFloat: {function: clSetKernelArg, parameters: {arg_value: const cl_float *}}
  clSetKernelArgDouble: {function: clSetKernelArg, parameters: {arg_value: const cl_double *}}
  clGetDeviceInfoString: {function: clGetDeviceInfo, parameters: {param_value: char *}}
  clGetProgramBuildInfoString: {function: clGetProgramBuildInfo, parameters: {param_value: char *}}

rules:
  - {match: {type: cl_bool}, set: {as: bool}}
  - {match: {type: cl_device_type}, set: {as: cl_device_kind}}
  - {match: {type: cl_mem_flags}, set: {as: cl_memory_flags}}

  # Lists
  - match: {parameter: 'devices|device_list|event_list|event_wait_list|mem_objects|input_programs', const: true, previous: 'num_.*'}
    set: {length: $previous}
  - {match: {parameter: 'device_list|event_wait_list'}, set: {nullable: true}}
  - match: {const: false, previous: 'num_(entries|kernels|devices)', next: {type: 'cl_uint *'}}
    set: {direction: out, length: $previous, query: $next}
  - match: {parameter: param_value, next: param_value_size_ret}
    set: {direction: out, length: param_value_size, query: $next}
  - {match: {function: clGetPlatformInfo, parameter: param_value}, set: {shape: string}}

  # Programs and kernels
  - {match: {function: clCreateProgramWithSource, parameter: strings}, set: {direction: in, length: count}}
  - {match: {function: clCreateProgramWithSource, parameter: lengths}, set: {value: 'NULL'}}
  - {match: {function: clCreateProgramWithIL, parameter: il}, set: {length: length}}
  - {match: {function: 'cl(Build|Compile|Link)Program|clCreateContext(FromType)?', parameter: 'pfn_notify|user_data'}, set: {value: 'NULL'}}
  - {match: {function: clSetKernelArg, parameter: arg_value, pointee: void}, set: {at_least: arg_size}}
  - {match: {function: clSetKernelArg, parameter: arg_value, not: {pointee: void}}, set: {shape: value}}
  - {match: {function: clSetKernelArg, parameter: arg_size, next: {not: {pointee: void}}}, set: {value: sizeof}}
  # A kernel does not count a reference to its arguments, nor a part of a buffer to the host's array.
  - match: {function: clSetKernelArg, parameter: arg_value}
    set: {kept_by: kernel, keep: contents, kept_as: arguments, keyed_by: arg_index, replaces: true}
  - {match: {function: clSetKernelArgSVMPointer, parameter: arg_value}, set: {kept_by: kernel, kept_as: arguments, keyed_by: arg_index, replaces: true}}
  - {match: {function: clCloneKernel, parameter: source_kernel}, set: {kept_by: return, keep: contents}}
  - {match: {function: clCreateSubBuffer, parameter: buffer}, set: {kept_by: return, keep: both}}
  - {match: {function: clCreateImage, parameter: image_desc}, set: {kept_by: return, keep: contents}}
  - match: {function: clEnqueueNDRangeKernel, parameter: '.*_work_(offset|size)'}
    set: {length: work_dim, nullable: true}
  - {match: {function: clEnqueueNDRangeKernel, parameter: global_work_size}, set: {nullable: false}}
  - {match: {parameter: '(device|host)_timestamp'}, set: {direction: out}}

  # Each command gives an event.
  - {match: {function: 'clEnqueue.*', parameter: event, pointer: true, depth: 2}, set: {direction: out}}
  - {match: {function: 'clFinish|clWaitForEvents|clBuildProgram|clEnqueue(Read|Write)Buffer'}, set: {blocking: true}}

  # These two block, so that the host's array need not outlive the call.
  - {match: {function: 'clEnqueue(Read|Write)Buffer', parameter: 'blocking_.*'}, set: {value: CL_TRUE}}
  - {match: {function: 'clEnqueue(Read|Write)Buffer', parameter: event}, set: {value: 'NULL'}}
  - {match: {function: 'clEnqueue(Read|Write)Buffer', parameter: ptr}, set: {at_least: size, space: host}}
  # The other copies may finish later.
  - match: {function: 'clEnqueue(Read|Write)(BufferRect|Image)', parameter: ptr}
    set: {kept_by: command_queue, kept_as: queued, until: clFinish}
  # With CL_MEM_USE_HOST_PTR, the buffer is the host's array.
  - {match: {parameter: host_ptr}, set: {space: host, kept_by: return}}
  - {match: {parameter: host_ptr, sibling: size}, set: {at_least: size}}

  # How much of the host's memory the rest touch
  - {match: {parameter: '(.*_)?origin|region'}, set: {at_least: 3}}
  - {match: {parameter: 'image_(format|desc)|image_(row|slice)_pitch', pointer: true}, set: {at_least: 1}}
  - {match: {parameter: '(pattern|input_value)', sibling: '${1}_size'}, set: {at_least: $sibling}}
  - {match: {function: clSetKernelExecInfo, parameter: param_value}, set: {at_least: param_value_size}}
  - {match: {parameter: spec_value}, set: {at_least: spec_size}}
  - {match: {function: clCreateProgramWithBinary, parameter: 'lengths|binaries|binary_status'}, set: {at_least: num_devices}}
  - {match: {parameter: 'input_headers|header_include_names'}, set: {at_least: num_input_headers}}
  - {match: {parameter: 'svm_pointers|sizes'}, set: {at_least: num_svm_pointers}}
  - match: {function: clEnqueueSVMMemcpy, parameter: '(dst|src)_ptr'}
    set: {at_least: size, kept_by: command_queue, kept_as: queued, until: clFinish}

  - match: {function: clSetEventCallback, parameter: pfn_notify}
    set: {user_data: user_data, scope: once}

targets:
  r: {package: opencl}
  julia: {module: OpenCLBindings}
  ada: {root: OpenCL}
