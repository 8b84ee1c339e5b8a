# Sizes and types that C would take on trust are converted or refused.
source("r/common.R")
library(cublas)
library(cudnn)

refuses <- function(what, argument, code) {
  message <- tryCatch({ code; "" }, error = conditionMessage)
  check(paste0(what, ": ", message), grepl(paste0("`", argument, "`"), message, fixed = TRUE))
}

n <- 32
x <- runif(n * n)
dx <- upload(x, "float")
dy <- cudaMalloc(4 * n * n)
square <- matrix(x, n) %*% matrix(x, n)

# A bare 1 becomes a float, since the tensor's descriptor says so.
network <- cudnnCreate()
tensor <- cudnnCreateTensorDescriptor()
cudnnSetTensor4dDescriptor(tensor, "NCHW", "FLOAT", 1, 1, n, n)
activation <- cudnnCreateActivationDescriptor()
cudnnSetActivationDescriptor(activation, "TANH", CUDNN_PROPAGATE_NAN, 0)
cudnnActivationForward(network, activation, 1, tensor, dx, 0, tensor, dy)
check_close("an activation of floats", download(dy, n * n, "float"), tanh(x), 1e-5)
refuses("a tensor that starts too late", "y", cudnnActivationForward(network, activation, 1, tensor, dx, 0, tensor, dy + 4))

# Here the type of the computation says so.
blas <- cublasCreate()
real <- "CUDA_R_32F"
cublasGemmEx(blas, "N", "N", n, n, n, 1, dx, real, n, dx, real, n, 0, dy, real, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT)
check_close("a product of floats", download(dy, n * n, "float"), square, 1e-5)
refuses("bytes in place of floats", "C", cublasSgemm(blas, "N", "N", n, n, n, 1, dx, n, dx, n, 0, cudaMalloc(n * n), n))

cublasSetPointerMode(blas, "DEVICE")
refuses("a number in device mode", "alpha", cublasSscal(blas, n * n, 2, dx, 1))
two <- upload(2, "float")
cublasSscal(blas, n * n, two, dx, 1)
check_close("device memory in device mode", download(dx, n * n, "float"), 2 * x, 1e-6)
