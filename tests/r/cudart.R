# NVIDIA's real runtime library, with or without a GPU.
library(cudart)

test("outputs are results", same(cudaRuntimeGetVersion(), CUDART_VERSION))

test("a failure is classed by its code", {
  count <- tryCatch(cudaGetDeviceCount(), cudaErrorInsufficientDriver = identity)
  if (is.numeric(count)) {
    stopifnot(count > 0, nzchar(cudaGetDeviceProperties(0)$name))
  } else {
    same(count$code, 35L)
    fails(stop(count), "cudaGetDeviceCount", "cudaErrorInsufficientDriver", "35", cudaGetErrorString(35))
  }
})

test("sizes", stopifnot(cudart_sizeof()[["struct cudaDeviceProp"]] > 500))
