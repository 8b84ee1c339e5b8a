# What the examples share.

# Each package has its own objects for the C types that they share, and any of them will do.
options(conflicts.policy = list(warn = FALSE))
library(cudart)

# A copy of `values` on the device, as elements of a C type.
upload <- function(values, type = "double") {
  bytes <- cudart_bytes(values, type)
  memory <- cudaMalloc(length(bytes))
  cudaMemcpy(memory, bytes, length(bytes), "HostToDevice")
  memory
}

download <- function(memory, count, type = "double") {
  host <- cudart_buffer(type, length = count)
  cudaMemcpy(host, memory, count * cudart_sizeof(type), "DeviceToHost")
  host[]
}

check <- function(what, holds) {
  if (!isTRUE(holds)) stop("wrong: ", what, call. = FALSE)
  cat("ok:", what, "\n")
}

check_close <- function(what, found, expected, tolerance = 1e-10) {
  check(what, length(found) == length(expected) && max(abs(found - expected)) <= tolerance * max(abs(expected)))
}

# Makes the runtime's context current for the driver too, and loads kernels.cu into it.
load_kernels <- function() {
  cudaSetDevice(0)
  properties <- cudaGetDeviceProperties(0)
  program <- nvrtc::nvrtcCreateProgram(paste(readLines("kernels.cu"), collapse = "\n"), "kernels.cu", NULL, NULL)
  nvrtc::nvrtcAddNameExpression(program, "fill<float>")
  tryCatch(
    nvrtc::nvrtcCompileProgram(program, paste0("-arch=sm_", properties$major, properties$minor)),
    NVRTC_ERROR_COMPILATION = function(e) stop(nvrtc::nvrtcGetProgramLog(program))
  )
  list(
    module = cuda::cuModuleLoadData(nvrtc::nvrtcGetCUBIN(program)),
    fill = nvrtc::nvrtcGetLoweredName(program, "fill<float>"),
    ptx = nvrtc::nvrtcGetPTX(program)
  )
}
