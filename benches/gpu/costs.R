# See costs.c.
library(cuda)

calls <- 500L
cuInit(0)
cuCtxSetCurrent(cuDevicePrimaryCtxRetain(0))
kernel <- cuModuleGetFunction(cuModuleLoad("nothing.ptx"), "nothing")
memory <- cuMemAlloc(8)

cost <- function(batch) {
  median(replicate(200L, {
    cuCtxSynchronize()
    start <- unclass(Sys.time())
    batch()
    1e6 * (unclass(Sys.time()) - start) / calls
  }))
}

copy <- cost(function() for (call in seq_len(calls)) cuMemcpyHtoD(memory, 1, 8))
launcher <- kernel_launcher(kernel, 1L, 32L)
launch <- if (identical(commandArgs(TRUE), "launch_kernel")) {
  cost(function() for (call in seq_len(calls)) launch_kernel(kernel, 1L, 32L, 1L, 2, memory, memory))
} else {
  cost(function() for (call in seq_len(calls)) launcher(1L, 2, memory, memory))
}
cat(sprintf("%.3f %.3f\n", copy, launch))
