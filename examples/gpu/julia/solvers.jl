# A dense solve, a sparse product and an activation, each with the workspace that it asks for.
include("common.jl")
using CUSOLVER, CUSPARSE, CUDNN

n = 32
x = 2rand(n) .- 1

A = [rand() + n * (i == j) for i in 1:n, j in 1:n]
dA, db, pivots, info = upload(A), upload(product(A, x)), cudaMalloc(4n), cudaMalloc(4)
solver = cusolverDnCreate()
workspace = cudaMalloc(8cusolverDnDgetrf_bufferSize(solver, n, n, dA, n))
cusolverDnDgetrf(solver, n, n, dA, n, workspace, pivots, info)
cusolverDnDgetrs(solver, CUBLAS_OP_N, n, 1, dA, n, pivots, db, n, info)
check("cuSOLVER's info", download(Cint, info, 1) == [0])
check_close("cuSOLVER's solution", download(Float64, db, n), x)

# Row i has the value i in column n + 1 - i. Only the descriptors refer to the matrix's arrays.
dx, dy = upload(x), upload(zeros(n))
sparse = cusparseCreate()
mirror = cusparseCreateCsr(n, n, n, upload(Cint[0:n;]), upload(Cint[(n - 1):-1:0;]), upload(Float64[1:n;]),
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F)
vx, vy = cusparseCreateDnVec(n, dx, CUDA_R_64F), cusparseCreateDnVec(n, dy, CUDA_R_64F)
GC.gc()
operands = (sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, Ref(1.0), mirror, vx, Ref(0.0), vy, CUDA_R_64F,
            CUSPARSE_SPMV_ALG_DEFAULT)
workspace = cudaMalloc(cusparseSpMV_bufferSize(operands...))
cusparseSpMV(operands..., workspace)
check_close("cuSPARSE's product", download(Float64, dy, n), (1:n) .* reverse(x))

network, tensor, activation = cudnnCreate(), cudnnCreateTensorDescriptor(), cudnnCreateActivationDescriptor()
cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_DOUBLE, 1, 1, 1, n)
cudnnSetActivationDescriptor(activation, CUDNN_ACTIVATION_TANH, CUDNN_PROPAGATE_NAN, 0)
cudnnActivationForward(network, activation, Ref(1.0), tensor, dx, Ref(0.0), tensor, dy)
check_close("cuDNN's activation", download(Float64, dy, n), tanh.(x))
