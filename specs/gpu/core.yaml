# What the driver (cuMemAlloc) and the runtime (cudaMalloc) have in common. They differ in little but spelling.
format: 1
extends: pointers.yaml

groups:
  Graph: 'cu(da)?(Graph[A-Z]|UserObject|Device.*GraphMem).*'
  Graphics: 'cu(da)?(Graphics|(Import|Destroy|Signal|Wait)?External).*'
  Context: 'cu(da)?((Green|Execution|DevicePrimary)?Ctx|Dev(Sm)?Resource).*'
  Device: 'cu(da)?(Device|(Get|Set|SetValid|Choose|Init)Device).*'
  Module: 'cu(da)?(Module|Library|Link).*'
  Function: 'cu(da)?(Func|Kernel|Launch|Param|Occupancy).*'
  Event: 'cu(da)?Event.*'
  Stream: 'cu(da)?(Stream|ThreadExchangeStream).*'
  Texture: 'cu(da)?(Tex|Surf|TensorMap|(Create|Destroy|Get)(Texture|Surface|Channel)).*'
  Memory: 'cu(da)?(Mem|Malloc|Free|Host|Array|(Get)?Mipmapped|Pointer|Ipc|Multicast|GetSymbol).*'

distinct:
  mangled_name: {type: string, doc: "A kernel's or a variable's name as the linker sees it, such as `_Z4fillIfEvPT_`."}

formulas:
  pitched(pitch, width, height): 'width && height ? pitch * (height - 1) + width : 0'

rules:
  # A writable pointer to one thing is a result, unless a count beside it suggests an array.
  - match:
      function: &any 'cu(da)?[A-Z].*'
      const: false
      points_at: [number, enum, pointer]
      not: {sibling: &count 'count|len|p?[nN]um(Dep|Edges|Nodes|Root|Att|Ext|Func|Kern|Ops|Opt|Jit|Par|Pre).*|nb.*'}
    set: &result {direction: out, shape: value}
  - match:
      function: 'cu(da)?([A-Z].*)?(Get|Export|Update|Malloc3D).*'
      const: false
      points_at: record
      not: {sibling: *count}
    set: *result
  - match:
      function: *any
      parameter: 'ph?GraphNode|pctx|module|library|stateOut|phDesc|.*Status_out|id_out|graph_out|failIdx|errorIndex'
      const: false
      points_at: [number, enum, pointer]
    set: *result

  # A description is passed as a value.
  - match: {function: *any, const: true, points_at: record}
    set: &description {direction: in, shape: value}
  - match: {function: *any, parameter: 'location|shareData|ctxCreateParams|callbackData', points_at: record}
    set: *description
  - {match: {function: 'cu(da)?(MemPoolImportPointer|Memcpy(3D)?WithAttributesAsync)', points_at: record}, set: *description}
  - {match: {function: *any, parameter: pResViewDesc, const: true}, set: {nullable: true}}
  - match: {function: *any, parameter: 'nodeParams|instantiateParams', const: false, not: {function: '.*GetParams'}}
    set: &updated {direction: inout, shape: value}
  - {match: {function: '.*NodeSetParams(_v2)?', parameter: nodeParams}, set: *description}
  - {match: {function: 'cu(da)?(ThreadExchangeStreamCaptureMode|DevSmResourceSplitByCount)', parameter: 'mode|nbGroups'}, set: *updated}

  # Arrays take their counts with them.
  - match:
      function: *any
      parameter: 'p?[dD]ependencies|dependencyData|from|to|edgeData'
      sibling: {name: numDependencies, pointer: false}
    set: &array {direction: in, shape: array, length: $sibling}
  - match:
      function: *any
      parameter: 'extSemArray|paramsArray|paramArray|descList|desc|map|mapInfoList|resources|operations|opList|launchParamsList'
      sibling: {name: 'count|numExtSems|numParams|nbResources|numOps|numDevices', pointer: false}
    set: *array
  - {match: {function: *any, parameter: 'p?[dD]ependencies|dependencyData|edgeData'}, set: {nullable: true}}
  - {match: {function: '.*AtomicCapabilities', parameter: capabilities}, set: {direction: out, length: count}, optional: true}
  - match:
      function: 'cu(da)?Graph(Get(Root)?Nodes|GetEdges|NodeGetDepend(encies|entNodes))(_v2)?'
      points_at: [pointer, record]
      sibling: {pointee: size_t}
    set: {direction: out, shape: array, length: $sibling, query: $sibling, nullable: false}
  - match: {function: 'cu(da)?StreamGetCaptureInfo(_v3)?', parameter: 'dependencies_out|edgeData_out'}
    set: {direction: out, shape: slice, length: numDependencies_out}
  - match: {function: '(cu(?:da)?)LibraryEnumerateKernels', parameter: kernels}
    set: {direction: out, length: numKernels, query: '${1}LibraryGetKernelCount'}
  - match: {function: 'cu(da)?Mem(cpy|Prefetch|Discard|DiscardAndPrefetch)BatchAsync', pointer: true, not: {parameter: '.*[sS]tream|failIdx'}}
    set: {direction: in}
  - {match: {function: 'cu(da)?(MemRange|Pointer)GetAttributes', parameter: 'dataSizes|attributes', points_at: [number, enum]}, set: {direction: in, at_least: numAttributes}}
  - {match: {function: 'cu(da)?(MemRange|Pointer)GetAttributes', parameter: data}, set: {direction: in, at_least: numAttributes}}
  # The compiler writes its log's size and its time back into the values, so those stay the user's.
  - match: {function: *any, parameter: '(jit|library)?[oO]ptions'}
    set: {direction: in}

  # Text
  - {match: {function: *any, pointee: char, const: true}, set: {nullable: false}}
  - {match: {function: 'cu(da)?DeviceGet(Name|PCIBusId)', pointee: char}, set: {direction: out, shape: string, length: len}}
  - {match: {function: 'cu(da)?DeviceGet(Name|PCIBusId)', parameter: len}, set: {value: 256}}
  - {match: {function: 'cu(da)?LogsDumpToMemory', parameter: buffer}, set: {direction: out, shape: string, length: size}, optional: true}
  - {match: {function: 'cu(da)?LogsDumpTo.*', parameter: iterator}, set: {direction: inout, shape: pointer}, optional: true}
  - match: {function: 'cu(da)?((Module|Library)Get(Function|Kernel|Global|Managed)|(Func|Kernel)GetName)', parameter: name}
    set: {as: mangled_name}

  # An attribute's type depends on which one it is, so the user supplies its memory.
  - {match: {function: 'cu(da)?[A-Z].*(Get|Export).*', points_at: void, const: false}, set: {direction: out}}
  - {match: {function: 'cu(da)?([A-Z].*)?(Set|Import|HostGet).*', points_at: void}, set: {direction: in}}
  - {match: {function: 'cu(da)?MemRangeGetAttribute', parameter: data}, set: {at_least: dataSize}}
  - {match: {function: *any, parameter: nvSciSyncAttrList}, set: {direction: inout}}

  # A kernel's arguments are an array of the addresses of their values.
  - {match: {function: 'cu(da)?Launch.*', depth: 2}, set: {direction: in, shape: pointer}}

  # Of these addresses nothing is read: they only say which allocation or which object is meant.
  - match:
      function: 'cu(da)?(IpcGetMemHandle|(Mem)?Host(Unregister|Get.*)|MemPool(ExportPointer|ImportFromShareableHandle)|Pointer[GS]etAttributes?|GraphAddMemFreeNode)'
      parameter: 'devPtr|d?ptr|p|pHost|shareableHandle|handle'
      not: {pointee: 'cudaIpc.*'}
    set: {at_least: 0}

  # Ranges, and lists that come with their counts
  - match:
      function: 'cu(da)?(Mem(Prefetch|Advise|RangeGet).*|StreamAttachMemAsync)'
      parameter: 'devPtr|dptr'
      sibling: 'count|length'
    set: {at_least: $sibling}
  - {match: {function: '.*BatchAsync', parameter: 'dptrs|sizes'}, set: {at_least: count}}
  - {match: {function: '.*BatchAsync', parameter: 'attrs(Idxs)?|prefetchLoc(s|Idxs)', sibling: 'numAttrs|numPrefetchLocs'}, set: {at_least: $sibling}}
  - {match: {parameter: 'jitOptions(Values)?'}, set: {at_least: numJitOptions}}
  - {match: {parameter: 'libraryOption(s|Values)'}, set: {at_least: numLibraryOptions}}
  - {match: {function: 'cu(da)?DevSmResourceSplit.*', parameter: 'result|groupParams'}, set: {at_least: nbGroups}, optional: true}
  - {match: {function: 'cu(da)?DevSmResourceSplit.*', parameter: 'remain(ing|der)'}, set: {at_least: 1}, optional: true}
  - {match: {function: 'cu(da)?LogsDumpTo.*', parameter: iterator}, set: {at_least: 1}, optional: true}
  - {match: {function: 'cu(da)?(MemPool[GS]et|Device[GS]etGraphMem)Attribute', parameter: value}, set: {typed_by: attr, at_least: 1}}
  - {match: {function: 'cu(da)?Mem(Pool)?ExportToShareableHandle', position: 1}, set: {at_least: shareable(handleType)}}

  # A failure says what was wrong with the graph.
  - {match: {function: 'cu(da)?GraphExecUpdate', parameter: resultInfo}, set: {even_on_failure: true}}
  - {match: {function: 'cu(da)?GraphInstantiateWithParams', parameter: instantiateParams}, set: {even_on_failure: true}}

  # Getters lend their handles, and NULL is the default stream.
  - {match: {function: 'cu(da)?([A-Z].*)?(Get|Find|Pop).*', points_at: pointer}, set: {ownership: borrowed}}
  - {match: {function: 'cu(da)?ExternalMemoryGetMappedMipmappedArray', parameter: mipmap}, set: {ownership: owned}}
  - {match: {function: 'cu(da)?StreamGetCaptureInfo(_v3)?', parameter: graph_out}, set: {nullable: true}}
  - {match: {function: 'cu(da)?GraphNodeFindInClone', position: 1, sibling: '.*[cC]lonedGraph'}, set: {parent: $sibling}}
  - {match: {function: 'cu(da)?(Get)?MipmappedArray(Get)?Level', position: 1, next: '.*'}, set: {parent: $next}}
  - {match: {function: 'cu(da)?(ArrayGetPlane)', position: 1}, set: {parent: hArray}}
  - {match: {function: 'cu(da)?GraphChildGraphNodeGetGraph', position: 2, previous: '.*'}, set: {parent: $previous}}
  - {match: {type: 'cudaStream_t|CUstream', not: {function: '.*StreamDestroy'}}, set: {nullable: true}}

  # A pointer to a module's variable, or the device's name for host memory, is only good while that is.
  - {match: {function: 'cu(da)?(Module|Library)Get(Global|Managed)', position: 1, sibling: 'hmod|library'}, set: {parent: $sibling}}
  - {match: {function: 'cu(da)?(Mem)?HostGetDevicePointer', position: 1, next: '.*'}, set: {parent: $next}}

  # A graph keeps what its nodes point at. A change to a node replaces what the last change kept.
  - match: {function: 'cu(da)?GraphAdd.*Node.*', parameter: &work '.*Params|dst|src|event|childGraph', sibling: 'hGraph|graph'}
    set: {kept_by: $sibling}
  - match: {function: 'cu(da)?Graph.*NodeSet(Params.*|Event)', parameter: *work, sibling: 'hNode|node'}
    set: {kept_by: $sibling, kept_as: node, replaces: true}
  - match: {function: 'cu(da)?GraphExec.*NodeSet.*', parameter: *work, sibling: 'hNode|node'}
    set: {keyed_by: $sibling}
  - match: {function: 'cu(da)?GraphExec.*NodeSet.*', parameter: *work, sibling: 'hGraphExec|graphExec'}
    set: {kept_by: $sibling, kept_as: changes}
  - match: {function: 'cu(da)?Graph(Add.*Node.*|.*NodeSet(Params.*|Event))', parameter: '.*Params|childGraph'}
    set: {keep: contents}
  # An instance or a clone outlives its graph, and a launch its instance.
  - match: {function: 'cu(da)?Graph(Instantiate.*|Clone)', position: 2, previous: '.*'}
    set: {kept_by: $previous, keep: contents}
  - {match: {function: 'cu(da)?GraphInstantiate.*', position: 2}, set: {keep: both}}
  - {match: {function: 'cu(da)?GraphExecUpdate.*', parameter: hGraph}, set: {kept_by: hGraphExec, keep: contents, replaces: true}}
  - match: {function: 'cu(da)?Create(Texture|Surface)Object|cu(Tex|Surf)ObjectCreate', position: 2, previous: '.*'}
    set: {kept_by: $previous, keep: contents}

  # Host functions run later, on a thread of the driver's. One that a graph captures lasts as long as the graph.
  - {match: {function: *any, points_at: function, next: userData}, set: {user_data: userData, scope: forever}}
  - {match: {function: 'cu(da)?(StreamAddCallback|LaunchHostFunc.*)', points_at: function}, set: {scope: once}}
  - {match: {function: 'cu(da)?UserObjectCreate', parameter: destroy}, set: {user_data: ptr, scope: once}}
  - match: {function: 'cu(da)?(.*Synchronize.*|Memcpy.*|(Mem)?Free.*|(Module|Library)(Load|Unload).*|(Green)?CtxDestroy|Device(PrimaryCtx)?Reset|DevicePrimaryCtxRelease)', not: {function: '.*Async'}}
    set: {blocking: true}

  # Flags that must be zero, and versions, which need no context.
  - {match: {function: 'cu(da)?(StreamAddCallback|.*EnablePeerAccess|(Mem)?HostGetDevicePointer)', parameter: '[fF]lags'}, set: {value: 0}}
  - {match: {function: 'cu(da)?(Init|(Driver|Runtime)GetVersion|GetError(Name|String))'}, set: {initialize: false}}
  - {match: {function: 'cu(da)?MemGetInfo'}, set: {as_vector: true}}
  - {match: {function: 'cu(da)?DeviceCanAccessPeer', parameter: canAccessPeer}, set: {as: bool}}
