# Compile kernels, list them, launch them on a stream, and time them.
source("r/common.R")
library(cuda)

kernels <- load_kernels()
functions <- cuModuleEnumerateFunctions(kernels$module)
names <- vapply(functions, function(f) format(cuFuncGetName(f)), "")
cat("loading:", as.character(cuModuleGetLoadingMode()), "\nfunctions:", names, "\n")
check("the module's functions", setequal(names, c("saxpy", "scale", "_Z7rescaleifPf", format(kernels$fill))))

fill <- cuModuleGetFunction(kernels$module, kernels$fill)
saxpy <- cuModuleGetFunction(kernels$module, "saxpy")
check("a kernel's module", cuFuncGetModule(saxpy) == kernels$module)

n <- 100000L
x <- runif(n)
dx <- upload(x, "float")
dy <- cuMemAlloc(4 * n)
grid <- grid_dims(ceiling(n / 256))
stream <- cuStreamCreate("NON_BLOCKING")
start <- cuEventCreate(0)
end <- cuEventCreate(0)
cudaDeviceSynchronize()

cuEventRecord(start, stream)
launch_kernel(fill, grid, 256, n, 1.5, dy, stream = stream)
add <- kernel_launcher(saxpy, grid, 256, stream = stream)
add(n, 2, dx, dy)
cuEventRecord(end, stream)
cuEventSynchronize(end)
milliseconds <- cuEventElapsedTime(start, end)
cat(sprintf("%d blocks took %.3f ms\n", grid[["x"]], milliseconds))

check("the time", milliseconds > 0)
check_close("y = 2x + 1.5", download(dy, n, "float"), 2 * x + 1.5, 1e-6)
check("too few arguments are refused", inherits(try(launch_kernel(saxpy, 1, 1, n), silent = TRUE), "try-error"))

# Each argument is converted to its parameter's type.
check_types <- function(what, f) {
  scaled <- function(n, a) {
    values <- upload(1:4, "float")
    launch_kernel(f, 1, 4, n, a, values)
    cuCtxSynchronize()
    download(values, 4, "float")
  }
  check_close(paste0(what, ": 2 for an int"), scaled(2, 2), c(2, 4, 3, 4))
  check_close(paste0(what, ": 2L for a float"), scaled(4L, 2L), c(2, 4, 6, 8))
  check(paste0(what, ": 2.5 for an int is refused"), grepl("argument 1", tryCatch(scaled(2.5, 2), error = conditionMessage)))
}

check_types("a cubin, C++", cuModuleGetFunction(kernels$module, "_Z7rescaleifPf"))
check_types('a cubin, extern "C"', cuModuleGetFunction(kernels$module, "scale"))
tryCatch(CUDA_ERROR_UNSUPPORTED_PTX_VERSION = function(e) cat("not run: the driver is too old for NVRTC's PTX\n"), {
  check_types('PTX, extern "C"', cuModuleGetFunction(cuModuleLoadData(kernels$ptx), "scale"))
  loaded <- cuLibraryLoadData(kernels$ptx, NULL, NULL, 0, NULL, NULL, 0)
  check_types('a library, extern "C"', cuKernelGetFunction(cuLibraryGetKernel(loaded, "scale")))
})
