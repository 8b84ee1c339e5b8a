# The runtime, the driver and NVML describe the same device.
include("common.jl")
using CUDADriver, NVML

properties = cudaGetDeviceProperties(0)
cuInit(0)
device = cuDeviceGet(0)
nvmlInit()
managed = nvmlDeviceGetHandleByPciBusId(cudaDeviceGetPCIBusId(0))
println(properties.name, ", driver ", nvmlSystemGetDriverVersion(), ", runtime ", cudaRuntimeGetVersion())

check("the number of devices", cudaGetDeviceCount() == cuDeviceGetCount())
check("the name", cuDeviceGetName(device) == nvmlDeviceGetName(managed) == properties.name)
check("the memory", cuDeviceTotalMem(device) == properties.totalGlobalMem)
check("NVML's memory", nvmlDeviceGetMemoryInfo(managed).total >= properties.totalGlobalMem)
check("the driver's capability",
      cuDeviceGetAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) == properties.major)
check("NVML's capability", nvmlDeviceGetCudaComputeCapability(managed).major == properties.major)
nvmlShutdown()
