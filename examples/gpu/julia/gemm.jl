# A matrix product by cuBLAS, on the runtime's memory and stream.
include("common.jl")
using CUBLAS

m, n, k = 60, 50, 40
A, B = rand(Float32, m, k), rand(Float32, k, n)
dA, dB, dC = upload(A), upload(B), cudaMalloc(4m * n)

handle, stream = cublasCreate(), cudaStreamCreate()
cublasSetStream(handle, stream)
gemm(A) = cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, 2f0, A, m, dB, k, 0f0, dC, m)
gemm(dA)
cudaStreamSynchronize(stream)
check_close("C = 2AB", download(Float32, dC, m, n), 2product(A, B), 1e-5)
check("a host matrix is refused", thrown(() -> gemm(A)) isa ArgumentError)
