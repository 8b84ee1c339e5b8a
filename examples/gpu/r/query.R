# The runtime, the driver and NVML describe the same device.
source("r/common.R")
library(cuda)
library(nvml)

properties <- cudaGetDeviceProperties(0)
cuInit(0)
device <- cuDeviceGet(0)
nvmlInit()
managed <- nvmlDeviceGetHandleByPciBusId(cudaDeviceGetPCIBusId(0))
cat(sprintf("%s, driver %s, runtime %d\n", properties$name, nvmlSystemGetDriverVersion(), cudaRuntimeGetVersion()))

check("the number of devices", cudaGetDeviceCount() == cuDeviceGetCount())
check("the name", cuDeviceGetName(device) == properties$name && nvmlDeviceGetName(managed) == properties$name)
check("the memory", cuDeviceTotalMem(device) == properties$totalGlobalMem)
check("NVML's memory", nvmlDeviceGetMemoryInfo(managed)$total >= properties$totalGlobalMem)
check("the driver's capability", cuDeviceGetAttribute("COMPUTE_CAPABILITY_MAJOR", device) == properties$major)
check("NVML's capability", nvmlDeviceGetCudaComputeCapability(managed)$major == properties$major)
nvmlShutdown()
