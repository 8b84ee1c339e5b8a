# The microseconds of a small cublasSgemm, with its checks and without. The two take turns.
suppressMessages(library(cudart))

calls <- 500L
x <- cudaMalloc(4 * 32 * 32)
y <- cudaMalloc(4 * 32 * 32)
plain <- cublas::CUBLAS_OP_N

batch <- function(gemm, handle) {
  cudaDeviceSynchronize()
  start <- unclass(Sys.time())
  for (call in seq_len(calls)) gemm(handle, plain, plain, 32L, 32L, 32L, 1, x, 32L, x, 32L, 0, y, 32L)
  1e6 * (unclass(Sys.time()) - start) / calls
}

checked <- cublas::cublasCreate()
unchecked <- trusting::cublasCreate()
times <- replicate(200L, c(batch(cublas::cublasSgemm, checked), batch(trusting::cublasSgemm, unchecked)))
cat(sprintf("%.3f %.3f\n", median(times[1, ]), median(times[2, ])))
