# Sizes and types that C would take on trust are converted or refused.
include("common.jl")
using CUBLAS, CUDNN

function refuses(body, what, argument)
    error = thrown(body)
    check("$what: $error", error isa Union{ArgumentError,DimensionMismatch} && startswith(error.msg, "$argument "))
end

n = 32
x = rand(Float32, n, n)
dx, dy = upload(x), cudaMalloc(4n * n)

# A bare 1 becomes a Float32, since the tensor's descriptor says so.
network, tensor, activation = cudnnCreate(), cudnnCreateTensorDescriptor(), cudnnCreateActivationDescriptor()
cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, n, n)
cudnnSetActivationDescriptor(activation, CUDNN_ACTIVATION_TANH, CUDNN_PROPAGATE_NAN, 0)
cudnnActivationForward(network, activation, 1, tensor, dx, 0, tensor, dy)
check_close("an activation of floats", download(Float32, dy, n, n), tanh.(x), 1e-5)
refuses("a tensor that starts too late", "y") do
    cudnnActivationForward(network, activation, 1, tensor, dx, 0, tensor, dy + 4)
end

# Here the type of the computation says so.
blas = cublasCreate()
cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, 1, dx, CUDA_R_32F, n, dx, CUDA_R_32F, n, 0, dy, CUDA_R_32F, n,
             CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT)
check_close("a product of floats", download(Float32, dy, n, n), product(x, x), 1e-5)
refuses("bytes in place of floats", "C_") do
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, 1, dx, n, dx, n, 0, cudaMalloc(n * n), n)
end

cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE)
refuses(() -> cublasSscal(blas, n * n, 2, dx, 1), "a number in device mode", "alpha")
two = upload([2f0])
cublasSscal(blas, n * n, two, dx, 1)
check_close("device memory in device mode", download(Float32, dx, n, n), 2x, 1e-6)
