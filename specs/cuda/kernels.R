# Launching kernels with ordinary values. The checks and conversions are in kernels.c.

grid_dims <- function(x) .Call(pkg_kernel_dims, x)

# Passing the arguments on would cost a third as much as the launch. The empty function leads C to this frame instead.
launch_kernel <- function(f, grid, block, ..., shared = 0L, stream = NULL) {
  invisible(.Call(pkg_kernel_launch, function() NULL))
}

# Most of what is left is R's matching of arguments, so a loop is quicker with fewer.
kernel_launcher <- function(f, grid, block, shared = 0L, stream = NULL) {
  plan <- list(f, grid, block, shared, stream)
  function(...) invisible(.Call(pkg_kernel_launch_planned, plan, function() NULL))
}

kernel_node <- function(f, grid, block, ..., shared = 0L) {
  grid <- grid_dims(grid)
  block <- grid_dims(block)
  values <- list(...)
  cells <- lapply(.Call(pkg_kernel_bytes, f, values), pkg_buffer, type = "unsigned char")
  CUDA_KERNEL_NODE_PARAMS(
    func = f,
    gridDimX = grid[["x"]], gridDimY = grid[["y"]], gridDimZ = grid[["z"]],
    blockDimX = block[["x"]], blockDimY = block[["y"]], blockDimZ = block[["z"]],
    sharedMemBytes = shared,
    kernelParams = if (length(values)) .Call(pkg_kernel_parameters, pkg_buffer("void *", cells), values)
  )
}
