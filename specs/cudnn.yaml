format: 1
extends: gpu/library.yaml
name: cudnn
description: NVIDIA's deep neural network primitives
headers: [cudnn.h]
library: {name: cudnn, linux: ['libcudnn.so.*', libcudnn.so], windows: 'cudnn64_*.dll'}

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
