format: 1
extends: gpu/pointers.yaml
name: hsa
description: The HSA runtime, with AMD's extensions
headers: [hsa/hsa.h, hsa/hsa_ext_image.h, hsa/hsa_ext_amd.h]
search: ['${ROCM_PATH}/include', '${CONDA_PREFIX}/include', /opt/rocm/include, '/opt/rocm-*/include']
library:
  name: hsa-runtime64
  linux: [libhsa-runtime64.so.1, libhsa-runtime64.so]
  abi: 1
  folders: ['${ROCM_PATH}/lib', '${CONDA_PREFIX}/lib', /opt/rocm/lib, '/opt/rocm-*/lib']

names:
  - {for: ada, strip: [hsa_, HSA_]}

errors:
  hsa_status_t: {success: HSA_STATUS_SUCCESS, message: hsa_status_string, out_of_memory: HSA_STATUS_ERROR_OUT_OF_RESOURCES}

# hsa_init counts its calls, and the last hsa_shut_down frees everything.
contexts:
  runtime: {retain: hsa_init, release: hsa_shut_down}

handles:
  hsa_signal_t: {free: hsa_signal_destroy, context: runtime}
  hsa_signal_group_t: {free: hsa_signal_group_destroy, context: runtime}
  hsa_queue_t: {free: hsa_queue_destroy, context: runtime}
  hsa_executable_t: {free: hsa_executable_destroy, context: runtime}
  hsa_executable_symbol_t: {parent: hsa_executable_t}
  hsa_code_object_reader_t: {free: hsa_code_object_reader_destroy, context: runtime}
  hsa_code_object_t: {free: hsa_code_object_destroy, context: runtime}
  # Whether the host may touch an allocation depends on the region or pool that it came from.
  region_memory: {memory: either, free: hsa_memory_free, context: runtime}
  pool_memory: {memory: either, free: hsa_amd_memory_pool_free, context: runtime}

rules:
  - {match: {const: false, points_at: [number, enum, record, pointer]}, set: {direction: out, shape: value}}
  - {match: {const: true, points_at: record}, set: {shape: value}}
  - {match: {pointee: hsa_queue_t}, unset: shape, set: {direction: in}}
  - {match: {function: 'hsa_signal_group_wait_any_.*', parameter: signal}, set: {ownership: borrowed}}
  - {match: {function: hsa_executable_get_symbol_by_name, parameter: agent}, set: {nullable: true}}

  # An attribute's type depends on which one it is, so the user supplies its memory.
  - {match: {parameter: 'value|table', points_at: void}, set: {direction: out}}

  # Arrays
  - match: {parameter: '(?:mapping_)?(consumers|signals|agents|dep_signals)', sibling: 'num_${1}|num_agent|signal_count'}
    set: {direction: in, shape: array, length: $sibling}
  - {match: {parameter: 'consumers|dep_signals'}, set: {nullable: true}}
  - {match: {parameter: 'conds|values', sibling: signal_count}, set: {direction: in, shape: array, length: signal_count}}
  - {match: {parameter: attribute_list}, set: {direction: inout, shape: array, length: attribute_count}}
  # The count beside this one is of bits.
  - {match: {parameter: cu_mask}, set: {shape: array, at_least: num_cu_mask_count / 32}}
  - {match: {parameter: image_layout}, set: {shape: array}}
  - {match: {function: hsa_amd_agents_allow_access, parameter: flags}, set: {value: 'NULL'}}

  # Memory that an agent uses may be the host's or its own.
  - match: {parameter: 'ptr|dst|src|address|image_data|mapped_ptr', points_at: void}
    set: {space: either, direction: in}
  - {match: {parameter: 'dst|dst_memory', points_at: void}, set: {direction: out}}
  - {match: {function: hsa_amd_memory_fill, parameter: ptr}, set: {direction: out}}
  - {match: {parameter: 'dst|src', points_at: void}, set: {at_least: size}}
  - {match: {function: hsa_amd_memory_fill, parameter: ptr}, set: {at_least: 4 * count}}
  - {match: {function: 'hsa_(memory_register|amd_memory_lock.*)', parameter: '(host_)?ptr'}, set: {at_least: size}}
  - {match: {parameter: 'ptr|agent_ptr|mapped_ptr', depth: 2}, set: {space: [host, either]}}
  - {match: {function: hsa_memory_allocate, parameter: ptr}, set: {handle: region_memory, size: size}}
  - {match: {function: hsa_amd_memory_pool_allocate, parameter: ptr}, set: {handle: pool_memory, size: size}}
  - {match: {function: 'hsa_memory_(de)?register', parameter: ptr}, set: {space: host}}
  - {match: {function: hsa_code_object_deserialize, position: 1, next: '.*'}, set: {direction: in, length: $next}}
  - {match: {function: hsa_code_object_reader_create_from_memory, position: 1}, set: {at_least: size, kept_by: code_object_reader}}
  - {match: {function: hsa_amd_pointer_info, parameter: info}, set: {direction: inout}}
  - {match: {record: hsa_amd_pointer_info_t, field: size}, set: {value: sizeof}}

  - {match: {function: 'hsa_executable_load_.*code_object', parameter: 'code_object(_reader)?'}, set: {kept_by: executable}}
  # A copy has finished when its signal is seen to be zero. Its signal must not go before that either.
  - match: {function: 'hsa_amd_memory_async_copy.*', parameter: 'dst|src|dep_signals|completion_signal'}
    set:
      kept_by: package
      kept_as: copying
      keyed_by: completion_signal
      until: [hsa_signal_wait_scacquire, hsa_signal_wait_relaxed, hsa_signal_wait_acquire, hsa_signal_load_scacquire,
              hsa_signal_load_relaxed, hsa_signal_load_acquire, hsa_signal_destroy]
  - {match: {function: 'hsa_amd_memory_async_copy.*', parameter: 'dst|src|dep_signals', points_at: record}, set: {keep: contents}}
  - {match: {function: 'hsa_signal_(wait|load)_.*'}, set: {done_when: 0}}
  - {match: {function: hsa_memory_register, parameter: ptr}, set: {kept_by: package, keyed_by: ptr, until: hsa_memory_deregister}}
  - match: {function: 'hsa_amd_memory_lock.*', parameter: host_ptr}
    set: {kept_by: package, kept_as: locked, keyed_by: host_ptr, until: hsa_amd_memory_unlock}

  # Callbacks. One that iterates may stop early with HSA_STATUS_INFO_BREAK.
  - {match: {points_at: function, next: 'data|arg|user_data'}, set: {user_data: $next, scope: forever}}
  - {match: {function: '.*iterate.*', parameter: callback}, set: {scope: call, on_error: HSA_STATUS_ERROR}}
  - {match: {function: '.*iterate.*'}, set: {answers: HSA_STATUS_INFO_BREAK}}
  - {match: {function: hsa_queue_create, parameter: callback}, set: {nullable: true}}
  - {match: {function: '.*_wait.*'}, set: {blocking: true}}

targets:
  r: {package: hsa}
  julia: {module: HSA}
  ada: {root: HSA}
