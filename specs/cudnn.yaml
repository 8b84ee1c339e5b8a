format: 1
extends: gpu/library.yaml
name: cudnn
description: NVIDIA's deep neural network primitives
headers: [cudnn.h]
library:
  name: cudnn
  linux: ['libcudnn.so.*', libcudnn.so]
  windows: 'cudnn64_*.dll'
  abi: '{CUDNN_MAJOR}'
  major_from: cudnnGetProperty(MAJOR_VERSION)

names:
  - {for: ada, strip: [cudnn, CUDNN_], words: [2d, 4d, Nd, RNN, LRN, CTC]}

errors:
  cudnnStatus_t:
    success: CUDNN_STATUS_SUCCESS
    message: cudnnGetErrorString
    out_of_memory: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED

handles:
  cudnnHandle_t: {free: cudnnDestroy, context: device}
  cudnnBackendDescriptor_t: {free: cudnnBackendDestroyDescriptor}
  cudnnTensorDescriptor_t: {free: cudnnDestroyTensorDescriptor}
  cudnnTensorTransformDescriptor_t: {free: cudnnDestroyTensorTransformDescriptor}
  cudnnOpTensorDescriptor_t: {free: cudnnDestroyOpTensorDescriptor}
  cudnnReduceTensorDescriptor_t: {free: cudnnDestroyReduceTensorDescriptor}
  cudnnFilterDescriptor_t: {free: cudnnDestroyFilterDescriptor}
  cudnnPoolingDescriptor_t: {free: cudnnDestroyPoolingDescriptor}
  cudnnActivationDescriptor_t: {free: cudnnDestroyActivationDescriptor}
  cudnnLRNDescriptor_t: {free: cudnnDestroyLRNDescriptor}
  cudnnSpatialTransformerDescriptor_t: {free: cudnnDestroySpatialTransformerDescriptor}
  cudnnDropoutDescriptor_t: {free: cudnnDestroyDropoutDescriptor}
  cudnnConvolutionDescriptor_t: {free: cudnnDestroyConvolutionDescriptor}
  cudnnRNNDescriptor_t: {free: cudnnDestroyRNNDescriptor}
  cudnnRNNDataDescriptor_t: {free: cudnnDestroyRNNDataDescriptor}
  cudnnSeqDataDescriptor_t: {free: cudnnDestroySeqDataDescriptor}
  cudnnAttnDescriptor_t: {free: cudnnDestroyAttnDescriptor}
  cudnnCTCLossDescriptor_t: {free: cudnnDestroyCTCLossDescriptor}
  cudnnFusedOpsConstParamPack_t: {free: cudnnDestroyFusedOpsConstParamPack}
  cudnnFusedOpsVariantParamPack_t: {free: cudnnDestroyFusedOpsVariantParamPack}
  cudnnFusedOpsPlan_t: {free: cudnnDestroyFusedOpsPlan}

type_codes:
  cudnnDataType_t:
    CUDNN_DATA_FLOAT: float
    CUDNN_DATA_DOUBLE: double
    CUDNN_DATA_HALF: _Float16
    CUDNN_DATA_INT8: signed char
    CUDNN_DATA_UINT8: unsigned char
    CUDNN_DATA_INT32: int
    CUDNN_DATA_INT64: long long
    CUDNN_DATA_BFLOAT16: char[2]
    CUDNN_DATA_FP8_E4M3: char[1]
    CUDNN_DATA_FP8_E5M2: char[1]
  cudnnBackendAttributeType_t:
    CUDNN_TYPE_INT32: int
    CUDNN_TYPE_INT64: long long
    CUDNN_TYPE_FLOAT: float
    CUDNN_TYPE_DOUBLE: double
    CUDNN_TYPE_CHAR: char
    CUDNN_TYPE_DATA_TYPE: int
    CUDNN_TYPE_HANDLE: void *
    CUDNN_TYPE_VOID_PTR: void *
    CUDNN_TYPE_BACKEND_DESCRIPTOR: void *

formulas:
  scaling(tensor): 'tensor.type == CUDNN_DATA_DOUBLE ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT'
  # A tensor has at most eight dimensions.
  side(sides, i): 'i < nbDims ? sides[i] : 1'
  packed(s): 'side(s, 0) * side(s, 1) * side(s, 2) * side(s, 3) * side(s, 4) * side(s, 5) * side(s, 6) * side(s, 7)'
  reach(i): 'i < nbDims ? (dimA[i] - 1) * strideA[i] : 0'

rules:
  # Tensors and workspaces are on the device, and so are the numbers that a pass reads. What describes them is on the host.
  - {match: {points_at: void}, set: {space: device}}
  - {match: {type: cudnnBackendDescriptor_t}, unset: shape, set: {space: host, direction: in}}
  - {match: {parameter: '(work|reserve)[sS]pace|states|indices', sibling: '(?i)${0}Size(InBytes)?'}, set: {at_least: $sibling}}
  - match:
      function: &pass 'cudnn.*(Forward|Backward(Data|Weights)?)(_v8)?'
      points_at: number
      not: {parameter: '(lo|hi)WinIdx'}
    set: {space: device}
  - {match: {record: 'cudnnGnn.*', pointer: true}, set: {space: device}, optional: true}
  - {match: {function: cudnnCTCLoss_v8, parameter: 'labels|labelLengths|inputLengths'}, set: {space: device}}
  # With no `beta` to blend it with, an output's old content is not read.
  - match:
      const: false
      points_at: [void, number]
      not: [{sibling: 'beta.*'}, {parameter: '.*[sS]pace.*|states|dweights'}, {type: cudnnBackendDescriptor_t}, {function: cudnnScaleTensor}]
    set: {direction: out}
  - {match: {parameter: 'resultSave.*|indices', points_at: void}, set: {direction: out}}
  - {match: {function: 'cudnn(B2B)?CausalConv1d.*', parameter: 'd(weight|bias|skip).*'}, set: {direction: inout}, optional: true}

  # A scaling factor is a host `double` for a tensor of doubles, and otherwise a `float`.
  - {match: {parameter: '(alpha|beta).*|valuePtr|paddingFill', points_at: void}, set: {space: host, shape: value}}
  - {match: {function: 'cudnnSet.*', parameter: paddingFill}, set: {direction: in}}

  # New descriptors, sizes and what getters read are results.
  - {match: {const: false, points_at: [number, enum, pointer], not: {function: *pass}}, set: {direction: out, shape: value}}
  - {match: {const: true, points_at: record}, set: {shape: value}, optional: true}
  - {match: {function: 'cudnn(RNN)?Get.*', points_at: pointer}, set: {ownership: borrowed, nullable: true}}
  - {match: {parameter: '[mbw]Addr|states', depth: 2}, set: {space: [host, device]}}

  # Shapes
  - match: {parameter: '.*A|axes', points_at: [number, enum], sibling: {name: 'nbDims|arrayLength', pointer: false}}
    set: {shape: array, length: $sibling}
  - match: {parameter: '.*A|axes', points_at: [number, enum], sibling: '(nbDims|arrayLength)Requested'}
    set: {shape: array, length: $sibling}
  - {match: {parameter: '.*A|axes', pointer: true, sibling: {name: 'nbDims|arrayLength', pointer: true}}, set: {used: $sibling}}
  - {match: {function: cudnnSetTensorTransformDescriptor, points_at: number}, unset: length, set: {nullable: true}}
  - {match: {function: cudnnSetRNNDataDescriptor, parameter: seqLengthArray}, set: {length: batchSize}}
  - {match: {function: cudnnSetSeqDataDescriptor, parameter: seqLengthArray}, set: {length: seqLengthArraySize}}
  - {match: {parameter: seqLengthArray, previous: '.*Requested'}, set: {shape: array, length: $previous}}
  - {match: {parameter: seqLengthArray, sibling: {name: 'batchSize|seqLengthArraySize', pointer: true}}, set: {used: $sibling}}
  - {match: {parameter: perfResults}, set: {direction: out, length: requestedAlgoCount, used: returnedAlgoCount}}

  # An attribute's type depends on which one it is, so the user supplies its memory.
  - {match: {parameter: 'arrayOfElements|param'}, set: {space: host}}
  - {match: {function: '.*VariantParamPackAttribute', parameter: ptr}, set: {space: either}}
  - {match: {function: cudnnSetFusedOpsVariantParamPackAttribute, parameter: ptr}, set: {direction: in, kept_by: varPack}}
  # The library fills in descriptors that the caller has made.
  - {match: {function: '.*Get.*Attribute', parameter: 'arrayOfElements|param'}, set: {direction: inout}}

  # A descriptor remembers its type, and how many elements lie between its first and its last.
  - match: {function: cudnnSetTensor4dDescriptor, position: 1}
    set: {remembers: {type: dataType, channels: c, cells: n * c * h * w}}
  - match: {function: cudnnSetTensor4dDescriptorEx, position: 1}
    set: {remembers: {type: dataType, channels: c, cells: 1 + (n - 1) * nStride + (c - 1) * cStride + (h - 1) * hStride + (w - 1) * wStride}}
  - match: {function: cudnnSetTensorNdDescriptor, position: 1}
    set:
      remembers:
        type: dataType
        channels: side(dimA, 1)
        cells: 1 + reach(0) + reach(1) + reach(2) + reach(3) + reach(4) + reach(5) + reach(6) + reach(7)
  - match: {function: cudnnSetTensorNdDescriptorEx, position: 1}
    set: {remembers: {type: dataType, channels: 'side(dimA, 1)', cells: packed(dimA)}}
  - {match: {function: cudnnSetFilter4dDescriptor, position: 1}, set: {remembers: {type: dataType, cells: k * c * h * w}}}
  - {match: {function: cudnnSetFilterNdDescriptor, position: 1}, set: {remembers: {type: dataType, cells: packed(filterDimA)}}}
  # The library fills these in. Of a normalisation's statistics there is at least one for each channel.
  - match: {function: 'cudnnDerive.*TensorDescriptor', parameter: 'derived.*'}
    set: {remembers: {type: scaling(xDesc), channels: xDesc.channels, cells: xDesc.channels}}
  - match:
      function: 'cudnn(InitTransformDest|GetFolded.*|GetRNNWeightParams|GetMultiHeadAttnWeights)'
      parameter: 'destDesc|folded(Filter|Grad)Desc|paddedDiffDesc|[mbw]Desc'
    set: {remembers: {type: none, channels: none, cells: none}}

  # A tensor follows its descriptor, or shares one.
  - match: {points_at: void, previous: {type: &tensor 'cudnn(Tensor|Filter)Descriptor_t'}, not: {parameter: 'alpha.*|beta.*'}}
    set: {typed_by: cudnnDataType_t($previous.type), at_least: $previous.cells}
  - match: {parameter: 'd?[bB]n.*|estimated.*|result.*|saved.*', points_at: void, sibling: 'd?[bB]nScaleBias.*Desc'}
    set: &shared {typed_by: cudnnDataType_t($sibling.type), at_least: $sibling.cells}
  - {match: {parameter: 'd?[nN]orm(Scale|Bias)(Data)?', sibling: 'd?[nN]ormScaleBiasDesc'}, set: *shared}
  - {match: {parameter: 'estimated.*|result.*|saved.*', sibling: normMeanVarDesc}, set: *shared}
  - {match: {parameter: 'd?([hc])[xy]', sibling: '${1}Desc'}, set: *shared}
  - {match: {function: 'cudnnDivisive.*', parameter: 'means|temp2?|dy', sibling: xDesc}, set: *shared}
  - {match: {parameter: dMeans, sibling: dXdMeansDesc}, set: *shared}
  - {match: {parameter: '(reorderedF|f)ilterData', sibling: filterDesc}, set: *shared}
  - match: {parameter: '(alpha|beta).*', points_at: void, sibling: {type: *tensor}}
    set: {typed_by: cudnnDataType_t(scaling($sibling))}
  - {match: {parameter: valuePtr}, set: {typed_by: cudnnDataType_t(yDesc.type)}}
  - {match: {function: 'cudnnSet.*', parameter: paddingFill}, set: {typed_by: dataType}}
  - {match: {parameter: 'd?weight(s|Space)', sibling: 'weight(SpaceSize|SizeInBytes)'}, set: {at_least: $sibling}}
  - {match: {function: cudnnSetTensorTransformDescriptor, parameter: 'pad.*A'}, set: {at_least: nbDims}}
  - {match: {function: cudnnSetTensorTransformDescriptor, parameter: foldA}, set: {at_least: nbDims - 2}}
  - match: {parameter: arrayOfElements, sibling: {name: '(requestedE|e)lementCount', pointer: false}}
    set: {typed_by: attributeType, at_least: $sibling}

  # Descriptors that may be left out
  - match: {function: '.*(Normalization.*|SetRNNDescriptor_v8|SetAttnDescriptor|RNN(Forward|Backward).*)', parameter: 'activationDesc|d?zDesc|.*[dD]ropoutDesc|cDesc'}
    set: {nullable: true}
  - {match: {function: 'cudnn(GetCTCLossWorkspaceSize|CTCLoss).*', parameter: gradientsDesc}, set: {nullable: true}}

  # What the library keeps
  - {match: {parameter: streamId}, set: {nullable: true}}
  - {match: {function: cudnnSetStream, parameter: streamId}, set: {kept_by: handle, replaces: true}}
  - match: {function: 'cudnn(Set|Restore)DropoutDescriptor', parameter: states}
    set: {at_least: stateSizeInBytes, kept_by: dropoutDesc}
  - {match: {function: 'cudnnSet(RNN|Attn)Descriptor.*', parameter: '.*[dD]ropoutDesc', sibling: {position: 1}}, set: {kept_by: $sibling, replaces: true}}
  - {match: {function: cudnnSetCallback, parameter: udata}, set: {space: host}}
  - {match: {function: cudnnSetCallback, parameter: fptr}, set: {user_data: udata, scope: forever, nullable: true}}
  - {match: {parameter: message}, set: {direction: out, shape: string, length: max_size}}
  - {match: {parameter: max_size}, set: {value: 4096}}

targets:
  r: {package: cudnn}
  julia: {module: CUDNN}
  ada: {root: CUDNN}
