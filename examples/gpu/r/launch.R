# Compile kernels, list them, launch them on a stream, and time them.
source("r/common.R")
library(cuda)

kernels <- load_kernels()
functions <- cuModuleEnumerateFunctions(kernels$module)
names <- vapply(functions, function(f) format(cuFuncGetName(f)), "")
cat("loading:", as.character(cuModuleGetLoadingMode()), "\nfunctions:", names, "\n")
check("the module's functions", setequal(names, c("saxpy", format(kernels$fill))))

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
