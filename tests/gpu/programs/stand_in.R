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
kernel_signature(kernel) <- c("int", "float", "double", "const float *")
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

local({
  program <- nvrtcCreateProgram("3", "", NULL, NULL)
  ptx <- nvrtcGetPTX(program)
  cubin <- nvrtcGetCUBIN(program)
  nvrtcDestroyProgram(program)
  writeBin(charToRaw(ptx), "stand_in.ptx")
  fails <- function(call, text) stopifnot(grepl(text, tryCatch(call, error = conditionMessage)))

  # Each number is written as the other kind. The grid's size tells the launches apart.
  mixed <- function(f, grid) launch_kernel(f, grid, 1, 2, 3L, 4L, memory)
  typed <- function(module) cuModuleGetFunction(module, "typed")
  module <- cuModuleLoadData(ptx)
  mixed(typed(module), 1)
  mixed(typed(cuModuleLoad("stand_in.ptx")), 2)
  mixed(typed(cuModuleLoadDataEx(c(charToRaw(ptx), as.raw(0)), 0, NULL, NULL)), 3)
  mixed(typed(cuModuleLoadData(cubin)), 4)
  from_data <- cuLibraryLoadData(ptx, NULL, NULL, 0, NULL, NULL, 0)
  mixed(cuKernelGetFunction(cuLibraryGetKernel(from_data, "typed")), 5)
  mixed(typed(cuLibraryGetModule(from_data)), 6)
  from_file <- cuLibraryLoadFromFile("stand_in.ptx", NULL, NULL, 0, NULL, NULL, 0)
  mixed(cuKernelGetFunction(cuLibraryGetKernel(from_file, "typed")), 7)
  f <- typed(module)
  cuGraphAddKernelNode(cuGraphCreate(0), NULL, kernel_node(f, 8, 1, 2, 3L, 4L, memory))
  for (each in cuModuleEnumerateFunctions(module)) mixed(each, 9)
  narrow <- cuModuleGetFunction(module, "_Z6narrowatbm")
  launch_kernel(narrow, 1, 1, -128, 65535, TRUE, 2^40)
  stopifnot(
    identical(kernel_signature(f), c("integer", "float", "double", "void *")),
    identical(kernel_signature(narrow), c("int8_t", "uint16_t", "bool", "uint64_t"))
  )

  refused("a fraction for an int", launch_kernel(f, 1, 1, 2.5, 3, 4, memory), "argument 1.*whole")
  refused("too much for an int", launch_kernel(f, 1, 1, 2^40, 3, 4, memory), "argument 1.*1099511627776")
  refused("too much for a float", kernel_node(f, 1, 1, 2, 1e300, 4, memory), "argument 2.*too large")
  refused("a number for a pointer", launch_kernel(f, 1, 1, 2, 3, 4, 64), "argument 4.*device memory")
  refused("memory for a double", launch_kernel(f, 1, 1, 2, 3, memory, memory), "argument 3.*number")
  refused("too much for a signed char", launch_kernel(narrow, 1, 1, 128, 0, 0, 0), "argument 1.*127")
  refused("a negative number for an unsigned short", launch_kernel(narrow, 1, 1, 0, -1, 0, 0), "argument 2.*from 0")
  refused("2 for a bool", launch_kernel(narrow, 1, 1, 0, 0, 2, 0), "argument 3.*TRUE")
  fails(launch_kernel(f, 1, 1, 2, 3, 4, cuda_buffer("float", 1:4)), "argument 4.*not host memory")
  fails(launch_kernel(f, 1, 1, 2, 3, 4, c(1, 2)), "argument 4.*device memory")
  fails(launch_kernel(f, 1, 1, NA_integer_, 3, 4, memory), "argument 1.*NA")
  fails(launch_kernel(f, 1), '"block" is missing')

  bits <- cuModuleGetFunction(module, "bits")
  stopifnot(identical(kernel_signature(bits), c(NA, NA, NA, "integer or pointer")))
  refused("a signature of the wrong length", kernel_signature(bits) <- "int", "has 4 parameter")
  refused("a signature with the wrong size", kernel_signature(bits) <- c("int", "double", NA, NA), "parameter 2 has 4")
  fails(launch_kernel(bits, 1, 1, 2L, 3, 4, memory), "argument 1.*not known.*cuda_bytes.*kernel_signature")
  fails(launch_kernel(bits, 1, 1, cuda_bytes(2, "int"), 3, 4, memory), "argument 2.*not known")
  launch_kernel(bits, 10, 1, cuda_bytes(2, "int"), cuda_bytes(3, "float"), cuda_bytes(4, "double"), memory)
  kernel_signature(bits) <- c("int", "float", "double", NA)
  mixed(bits, 11)

  # Another cubin takes the module's address, and none of its types.
  invisible(c(gc(), gc()))
  old <- cuModuleLoadData(ptx)
  address <- cuda_address(typed(old))
  cuModuleUnload(old)
  f <- typed(cuModuleLoadData(replace(cubin, 70, as.raw(1))))
  stopifnot(cuda_address(f) == address)
  fails(mixed(f, 1), "not known")
  launch_kernel(f, 12, 1, cuda_bytes(2, "float"), cuda_bytes(3, "int"), cuda_bytes(4, "double"), memory)
})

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
