# Hand-written, on the generated functions of all three libraries.

device_names <- function() {
  cuInit(0)
  vapply(seq_len(cudaGetDeviceCount()) - 1L, function(index) cuDeviceGetName(cuDeviceGet(index)), "")
}

# a %*% b, with the runtime's memory, cuBLAS's product and the driver's copy back.
device_product <- function(a, b) {
  stopifnot(is.matrix(a), is.matrix(b), ncol(a) == nrow(b))
  upload <- function(x) {
    memory <- cudaMalloc(8 * length(x))
    cudaMemcpy(memory, as.double(x), 8 * length(x), "HostToDevice")
    memory
  }
  count <- nrow(a) * ncol(b)
  product <- cudaMalloc(8 * count)
  handle <- cublasCreate()
  on.exit(close(handle))
  cublasDgemm(handle, "N", "N", nrow(a), ncol(b), ncol(a), 1, upload(a), nrow(a), upload(b), nrow(b), 0, product, nrow(a))
  result <- gathered_buffer("double", length = count)
  cuMemcpyDtoH(result, product, 8 * count)
  matrix(result[], nrow(a))
}
