format: 1
extends: [gpu/headers.yaml, gpu/pointers.yaml]
name: nvml
description: NVIDIA's management library
headers: [nvml.h]
# The driver installs libnvidia-ml.so.1; the toolkit's libnvidia-ml.so is a stub.
library:
  name: nvidia-ml
  linux: [libnvidia-ml.so.1, libnvidia-ml.so]
  windows: nvml.dll
  folders: /usr/lib/wsl/lib
  # A function that changes gets a new symbol, and the file's real name has the driver's release.
  abi: any

names:
  - {for: ada, strip: [nvml, NVML_]}

errors:
  nvmlReturn_t: {success: NVML_SUCCESS, message: nvmlErrorString}

handles:
  nvmlDevice_t: {}
  nvmlUnit_t: {}
  nvmlEventSet_t: {free: nvmlEventSetFree}
  nvmlGpmSample_t: {free: nvmlGpmSampleFree}
  # These partition a GPU for the whole machine, and are meant to outlive the program.
  nvmlGpuInstance_t: {free: nvmlGpuInstanceDestroy, automatic: false}
  nvmlComputeInstance_t: {free: nvmlComputeInstanceDestroy, automatic: false}

groups:
  Vgpu: 'nvml.*Vgpu.*'
  Instance: 'nvml.*((Gpu|Compute)Instance|Mig).*'
  Device: 'nvmlDevice.*'

rules:
  # Everything is on the host. Getters give results; a setter's record may come back changed.
  - {match: {const: false, points_at: [number, enum, pointer]}, set: {direction: out, shape: value}}
  - {match: {points_at: record}, set: {shape: value}}
  - {match: {function: '.*(Get|Query|EventSetWait).*', const: false, points_at: record}, set: {direction: out}}
  - {match: {function: '.*Get.*', points_at: pointer}, set: {ownership: borrowed}}
  - {match: {parameter: pciInfo}, set: {direction: in}}
  - {match: {function: nvmlDeviceSetTemperatureThreshold, parameter: temp}, set: {direction: inout}}

  # These records hold the question as well as the answer: a sensor, a fan, a nonce, or an array to fill.
  - match:
      pointee:
        - 'nvml(Temperature|FanSpeedInfo|CoolerInfo|ClockOffset|ProcessDetailList|GpmMetricsGet|ConfComputeGpuAttestationReport)_t'
        - 'nvml(.*UtilizationInfo|Vgpu(PlacementList|TypeIdInfo|TypeMaxInstance|CreatablePlacementInfo)|ActiveVgpuInstanceInfo)_t'
        - 'nvml(VgpuScheduler(State|Log)Info(_v2)?|EccSramUniqueUncorrectedErrorCounts|SystemEventSetWaitRequest)_t'
    set: {direction: inout}
  # A record's first field says which version of it this is.
  - {match: {record: '(nvml.*_v\d)_t', field: version}, set: {value: $1}}
  - {match: {record: nvmlGpmMetricsGet_t, field: version}, set: {value: NVML_GPM_METRICS_GET_VERSION}}
  - {match: {record: nvmlGpmSupport_t, field: version}, set: {value: NVML_GPM_SUPPORT_VERSION}}

  # Text. No name or version is longer than 128 bytes, but a process's path may be.
  - {match: {pointee: char, const: true}, set: {nullable: false}}
  - {match: {pointee: char, const: false, next: 'length|size'}, set: {direction: out, shape: string, length: $next}}
  - {match: {parameter: 'length|size', previous: {pointee: char, const: false}}, set: {value: 128}}
  - {match: {function: nvmlSystemGetProcessName, parameter: length}, set: {value: 4096}}
  - match: {function: nvmlDeviceGetGspFirmwareVersion, parameter: version}
    set: {direction: out, shape: string, length: NVML_GSP_FIRMWARE_VERSION_BUF_SIZE}
  - {match: {function: nvmlSystemGetDriverBranch, parameter: length}, set: {value: sizeof}}

  # Lists are asked for their length first.
  - match:
      parameter:
        - 'hwbcEntries|deviceArray|devices|clocksMHz|sessionInfos?|infos|samples|pids|addresses|timestamps'
        - 'vgpuTypeIds|vgpuInstances|utilization(Samples)?|placements'
      sibling: {name: '.*[cC]ount', pointer: true}
    set: {direction: out, shape: array, length: $sibling, query: $sibling, tolerate: NVML_ERROR_INSUFFICIENT_SIZE}
  - {match: {function: 'nvml(UnitGetDevices|SystemGetHicVersion|DeviceGetRetiredPages(_v2)?)', parameter: 'devices|hwbcEntries|addresses|timestamps'}, set: {ask_with_null: false}}
  - match: {function: nvmlDeviceGetPgpuMetadataString, parameter: pgpuMetadata}
    set: {direction: out, shape: string, length: bufferSize, query: bufferSize, tolerate: NVML_ERROR_INSUFFICIENT_SIZE}
  - {match: {parameter: 'nodeSet|cpuSet', previous: '.*Size'}, set: {shape: array, length: $previous}}
  - {match: {parameter: pstates}, set: {shape: array, length: size, unit: bytes}}
  - {match: {parameter: values, previous: valuesCount}, set: {direction: inout, shape: array, length: valuesCount}}

  # Only the caller can know how long these are: an instance's profile says, or the record goes on past its end.
  - {match: {parameter: 'gpuInstances|computeInstances'}, set: {shape: array}}
  - {match: {parameter: '[vp]gpuMetadata', points_at: record}, set: {shape: array}}
  - {match: {function: nvmlGetVgpuCompatibility, parameter: '[vp]gpuMetadata'}, set: {direction: in}}
  - {match: {function: '.*Metadata', parameter: bufferSize}, set: {direction: inout}}
  - {match: {function: '.*EventSetWait'}, set: {blocking: true}}

targets:
  r: {package: nvml}
  julia: {module: NVML}
  ada: {root: NVML}
