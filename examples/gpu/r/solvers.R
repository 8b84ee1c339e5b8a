# A dense solve, a sparse product and an activation, each with the workspace that it asks for.
source("r/common.R")
library(cusolver)
library(cusparse)
library(cudnn)

n <- 32
x <- runif(n, -1, 1)

a <- matrix(runif(n * n), n) + diag(n, n)
da <- upload(a)
db <- upload(a %*% x)
pivots <- cudaMalloc(4 * n)
info <- cudaMalloc(4)
solver <- cusolverDnCreate()
workspace <- cudaMalloc(8 * cusolverDnDgetrf_bufferSize(solver, n, n, da, n))
cusolverDnDgetrf(solver, n, n, da, n, workspace, pivots, info)
cusolverDnDgetrs(solver, "N", n, 1, da, n, pivots, db, n, info)
check("cuSOLVER's info", download(info, 1, "int") == 0)
check_close("cuSOLVER's solution", download(db, n), x)

# Row i has the value i in column n + 1 - i. Only the descriptors refer to the matrix's arrays.
dx <- upload(x)
dy <- upload(numeric(n))
sparse <- cusparseCreate()
mirror <- cusparseCreateCsr(n, n, n, upload(0:n, "int"), upload((n - 1):0, "int"), upload(1:n),
                            "32I", "32I", "ZERO", "CUDA_R_64F")
vx <- cusparseCreateDnVec(n, dx, "CUDA_R_64F")
vy <- cusparseCreateDnVec(n, dy, "CUDA_R_64F")
invisible(gc())
bytes <- cusparseSpMV_bufferSize(sparse, "NON_TRANSPOSE", 1, mirror, vx, 0, vy, "CUDA_R_64F", CUSPARSE_SPMV_ALG_DEFAULT)
workspace <- cudaMalloc(bytes)
cusparseSpMV(sparse, "NON_TRANSPOSE", 1, mirror, vx, 0, vy, "CUDA_R_64F", CUSPARSE_SPMV_ALG_DEFAULT, workspace)
check_close("cuSPARSE's product", download(dy, n), 1:n * rev(x))

network <- cudnnCreate()
tensor <- cudnnCreateTensorDescriptor()
cudnnSetTensor4dDescriptor(tensor, "NCHW", "DOUBLE", 1, 1, 1, n)
activation <- cudnnCreateActivationDescriptor()
cudnnSetActivationDescriptor(activation, "TANH", CUDNN_PROPAGATE_NAN, 0)
cudnnActivationForward(network, activation, 1, tensor, dx, 0, tensor, dy)
check_close("cuDNN's activation", download(dy, n), tanh(x))
