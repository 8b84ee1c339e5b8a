# HDF5: files, groups, datasets, attributes, dataspaces, datatypes and property lists.
format: 1
name: hdf5
description: The HDF5 data format
headers: [hdf5.h]
search: [/usr/include/hdf5/serial, '${CONDA_PREFIX}/include', /usr/include]
library:
  name: hdf5
  linux: ['libhdf5_serial.so.*', 'libhdf5.so.*']
  folders: '${CONDA_PREFIX}/lib'
  major: '{H5_VERS_MAJOR}'
  major_from: H5get_libversion()

# Only some builds are thread-safe.
lock: true

exclude:
  # For those who write file drivers, filters and kinds of identifier.
  - 'H5(FD|PL|VL|ES)[a-z].*|H5[ZL]register|H5I(register.*|search|.*_verify|.*_type_ref|clear_type|destroy_type)'
  # They would end identifiers behind their owners' backs.
  - 'H5close|H5Idec_ref'

names:
  - {words: [H5A, H5D, H5E, H5F, H5G, H5I, H5L, H5O, H5P, H5R, H5S, H5T, H5Z]}
  - {for: ada, kind: function, rename: {'(H5[A-Z]+)([a-z].*)': '${1}_$2'}}

# HDF5 would print each failure too.
on_load: [H5open(), 'H5Eset_auto2(H5E_DEFAULT, NULL, NULL)']

errors:
  status:
    functions: 'H5[A-Z]*[a-z].*'
    exempt: 'H5(.*get_(storage_size|member_offset|ebias|driver_info|buffer)|Dget_offset|Iget_type|Tfind|(allocate|resize)_memory)'
    failure: negative
    stack: &stack H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, listener(err_desc->desc), NULL)
  size: {functions: 'H5Tget_(size|precision)', failure: 0, stack: *stack}
  text: {functions: 'H5(Tget_(tag|member_name)|Eget_m..or|Pget_class_name)', failure: 'NULL', stack: *stack}

handles:
  hid_t: {}
  file: {type: hid_t, free: H5Fclose}
  group: {type: hid_t, free: H5Gclose}
  dataset: {type: hid_t, free: H5Dclose}
  attribute: {type: hid_t, free: H5Aclose}
  dataspace: {type: hid_t, free: H5Sclose}
  datatype: {type: hid_t, free: H5Tclose}
  property_list: {type: hid_t, free: H5Pclose}
  property_class: {type: hid_t, free: H5Pclose_class}
  error_stack: {type: hid_t, free: H5Eclose_stack}
  # A group, a dataset or a named datatype.
  object: {type: hid_t, free: H5Oclose}

rules:
  - {match: {function: 'H5.*', returns: herr_t}, set: {result: hidden}}
  - {match: {function: 'H5.*(iterate|visit).*', returns: herr_t}, set: {result: returned}}
  - {match: {function: 'H5.*', returns: htri_t}, set: {as: bool}}

  # Identifiers
  - {match: {kind: constant, name: 'H5[PE]_DEFAULT|H5S_ALL|H5L_SAME_LOC'}, set: {handle: hid_t}}
  - {match: {function: 'H5F(create|open|reopen)|H5Iget_file_id'}, set: {handle: file, ownership: owned}}
  - {match: {function: 'H5G(create|open).*'}, set: {handle: group}}
  - {match: {function: 'H5D(create|open).*'}, set: {handle: dataset}}
  - {match: {function: 'H5A(create|open).*'}, set: {handle: attribute}}
  - {match: {function: 'H5Oopen.*|H5Rdereference.*'}, set: {handle: object}}
  - {match: {function: 'H5(S[a-z].*|[AD]get_space|Rget_region|Pget_virtual_.*space)', returns: hid_t}, set: {handle: dataspace, ownership: owned}}
  - {match: {function: 'H5(T[a-z].*|[AD]get_type)', returns: hid_t}, set: {handle: datatype, ownership: owned}}
  - {match: {function: 'H5P(create|copy|decode|get_elink_fapl)|H5.get_(create|access)_plist'}, set: {handle: property_list, ownership: owned}}
  - {match: {function: 'H5P(create_class|get_class(_parent)?)'}, set: {handle: property_class, ownership: owned}}
  - {match: {function: 'H5E(create|get_current)_stack'}, set: {handle: error_stack, ownership: owned}}
  - {match: {function: H5Eset_current_stack, position: 1}, set: {handle: error_stack, ownership: freed}}
  - match: {parameter: '.*pl(_id)?|(mem|file)_space_id', type: hid_t, not: {function: 'H5P.*'}}
    set: {default: H5P_DEFAULT}
  - {match: {parameter: '(mem|file)_space_id'}, set: {default: H5S_ALL}}

  # Outputs
  - {match: {function: 'H5.*(get|is|are|fill_value)_.*|H5Inmembers', const: false, points_at: [number, enum, record]}, set: {direction: out}}
  - {match: {function: 'H5[FP]get_mdc_(image_)?config|H5Pget_file_image_callbacks', points_at: record}, set: {direction: inout}}
  - {match: {function: 'H5Tfind|H5Lunpack_elink_val', parameter: 'pcdata|flags|filename|obj_path'}, set: {direction: out}}
  - {match: {function: H5Lunpack_elink_val, parameter: ext_linkval}, set: {length: link_size}}
  - {match: {function: 'H5.*iterate.*', parameter: idx}, set: {value: 'NULL'}}
  - {match: {function: 'H5.*', returns: 'char *'}, set: {free: H5free_memory}}
  # The size that these give leaves out the final NUL, so the caller says how much room there is.
  - match: {function: 'H5.*', type: 'char *', sibling: 'size|buf_?size|name_?(len|size)'}
    set: {direction: out, length: $sibling}

  # Shapes
  - {match: {function: 'H5S(create|set_extent)_simple', points_at: number}, set: {length: rank}}
  - {match: {function: 'H5S(create|set_extent)_simple', parameter: 'max(dims)?'}, set: {nullable: true}}
  - {match: {function: 'H5Pset_chunk|H5Tarray_create2', parameter: dim}, set: {length: ndims}}
  - {match: {function: H5Pget_chunk, parameter: dim}, set: {length: max_ndims, used: return}}
  - {match: {function: 'H5Tget_array_dims[12]', parameter: 'dims|perm'}, set: {length: H5Tget_array_ndims(type_id)}}
  - match: {function: 'H5S(get_(simple_extent_dims|regular_hyperslab|select_bounds)|.*_hyperslab|offset_simple|select_(adjust|intersect_block))', points_at: number, sibling: 'space_?id'}
    set: {length: 'H5Sget_simple_extent_ndims($sibling)'}
  - {match: {function: H5Sget_simple_extent_dims}, set: {result: hidden}}
  - {match: {function: 'H5S(select|combine)_hyperslab', parameter: 'stride|block'}, set: {nullable: true, default: 'NULL'}}
  - {match: {function: H5Sselect_elements, parameter: coord}, set: {length: num_elem * H5Sget_simple_extent_ndims(space_id)}}
  - {match: {function: H5Sget_select_elem_pointlist, parameter: buf}, set: {length: numpoints * H5Sget_simple_extent_ndims(spaceid)}}
  - {match: {function: H5Sget_select_hyper_blocklist, parameter: buf}, set: {length: 2 * numblocks * H5Sget_simple_extent_ndims(spaceid)}}
  - {match: {function: 'H5P(set|modify)_filter', parameter: 'cd?_values'}, set: {length: cd_nelmts}}
  - {match: {function: 'H5Pget_filter.*', parameter: cd_values}, set: {length: cd_nelmts}}
  - {match: {function: 'H5Pget_filter.*', parameter: cd_nelmts}, unset: all}
  - {match: {function: H5Fget_page_buffering_stats, points_at: number}, set: {length: 2}}
  - {match: {function: H5Fget_free_sections, parameter: sect_info}, set: {length: nsects, used: return}}
  - {match: {function: H5Pget_append_flush, parameter: boundary}, set: {length: dims}}
  - {match: {function: H5Fget_obj_ids, parameter: obj_id_list}, set: {length: max_objs, used: return, ownership: borrowed}}
  - {match: {function: 'H5D(get_chunk_info|set_extent|extend)', parameter: 'offset|size', not: {parameter: size, function: H5Dget_chunk_info}}, unset: all, set: {shape: pointer}}
  - {match: {function: H5Pget_mdc_log_options, parameter: location_size}, set: {direction: inout}}

  # Data. A dataset or an attribute knows its number of elements once it has been made here, or asked for its dataspace.
  - {match: {function: 'H5[AD]create.*'}, set: {remembers: {points: H5Sget_simple_extent_npoints(space_id)}}}
  - {match: {function: 'H5[AD]get_space', position: 1}, set: {remembers: {points: H5Sget_simple_extent_npoints(return)}}}
  - {match: {function: 'H5D(set_extent|extend)', position: 1}, set: {remembers: {points: none}}}
  - {match: {function: 'H5A(read|write)', parameter: buf}, set: {at_least: H5Tget_size(type_id) * attr_id.points, nullable: false}}
  - match: {function: 'H5D(read|write)', parameter: buf}
    set:
      nullable: false
      at_least: >-
        H5Tget_size(mem_type_id) * (mem_space_id ? H5Sget_simple_extent_npoints(mem_space_id)
        : file_space_id ? H5Sget_simple_extent_npoints(file_space_id) : dset_id.points)
  - {match: {function: 'H5P[gs]et_fill_value|H5Tenum_(insert|nameof|valueof)', parameter: value, sibling: 'type(_id)?'}, set: {at_least: 'H5Tget_size($sibling)'}}
  - {match: {function: H5Dwrite_chunk, parameter: buf}, set: {length: data_size}}
  - {match: {function: 'H5(Fget|Pset)_file_image', parameter: buf_ptr}, set: {at_least: buf_len}}
  - {match: {function: 'H5Lget_val.*', parameter: buf}, set: {at_least: size}}
  - {match: {function: 'H5[PST]encode', parameter: buf}, set: {direction: out, length: nalloc, query: nalloc}}

  - {match: {function: 'H5[AGLOP](iterate|visit).*', points_at: function, next: {}}, set: {user_data: $next, scope: call, on_error: -1}}

targets:
  r: {package: hdf5}
  julia: {module: HDF5Bindings}
  ada:
    root: HDF5
    packages:
      hdf5.h: {name: Api}
      H5public.h: {name: H5}
      H5Apublic.h: {name: H5A}
      H5Dpublic.h: {name: H5D}
      H5Epublic.h: {name: H5E}
      H5Fpublic.h: {name: H5F}
      H5Gpublic.h: {name: H5G}
      H5Ipublic.h: {name: H5I}
      H5Lpublic.h: {name: H5L}
      H5Opublic.h: {name: H5O}
      H5Ppublic.h: {name: H5P}
      H5Rpublic.h: {name: H5R}
      H5Spublic.h: {name: H5S}
      H5Tpublic.h: {name: H5T}
      H5Zpublic.h: {name: H5Z}
