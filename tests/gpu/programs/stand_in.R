# Prints stand_in.txt.
library(cuda)
library(nvrtc)

refused <- function(what, call, text) {
  stopifnot(grepl(text, tryCatch(call, error = conditionMessage)))
  cat("refused: ", what, "\n", sep = "")
}

gone <- character()
note <- function(name) {
  force(name)
  function(x) gone <<- c(gone, name)
}
alias <- function(x, name) {
  other <- if (inherits(x, "CUfunction")) cuda_as(x, "CUfunction") else cuda_offset(x, 0)
  reg.finalizer(other, note(name))
  other
}

cuCtxSetCurrent(cuDevicePrimaryCtxRetain(0))
memory <- cuMemAlloc(64)
kernel <- cuModuleGetFunction(cuModuleLoad("any"), "any")
stopifnot(identical(grid_dims(c(2, 3)), c(x = 2L, y = 3L, z = 1L)))
launch_kernel(kernel, c(2, 3), 32, -7L, 1.5, 0.1, memory, shared = 16)
cuStreamBeginCapture(NULL, "GLOBAL")
kernel_launcher(alias(kernel, "launch's kernel"), 5, c(8, 2), shared = 4)(3L, 0.5, 0.25, alias(memory, "launch's memory"))
captured <- cuStreamEndCapture(NULL)
graph <- cuGraphCreate(0)
node <- kernel_node(alias(kernel, "node's kernel"), 4, c(8, 8), 9L, 2.5, 0.2, alias(memory, "node's memory"))
invisible(cuGraphAddKernelNode(graph, NULL, node))
rm(node)
refused("too few arguments", launch_kernel(kernel, 1, 1, 1L), "takes 4 argument")
refused("an argument of the wrong size", launch_kernel(kernel, 1, 1, memory, 1, 1, memory), "argument 1 takes 4 byte")
refused("a function that the driver lacks", cuModuleGetLoadingMode(), "no symbol cuModuleGetLoadingMode")

cuCtxSetCurrent(cuDevicePrimaryCtxRetain(1))

# Each graph has a name of its own for the memory and the kernel, so what is collected shows what it kept.
collected <- function() {
  on.exit(gone <<- character())
  invisible(c(gc(), gc()))
  sort(gone)
}
rm(memory, kernel)
stopifnot(identical(collected(), character()))
rm(graph)
stopifnot(identical(collected(), c("node's kernel", "node's memory")))
rm(captured)
stopifnot(identical(collected(), c("launch's kernel", "launch's memory")))
stopifnot(cuCtxGetCurrent() == cuDevicePrimaryCtxRetain(1))

nvrtcDestroyProgram(nvrtcCreateProgram("1", "", NULL, NULL))
program <- nvrtcCreateProgram("2", "", NULL, NULL)
rm(program)
invisible(c(gc(), gc()))
