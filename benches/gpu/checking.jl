# See checking.R.
using CUDART
import CUBLAS, Trusting

const CALLS = 500

function batch(gemm::F, handle, plain, x, y) where {F}
    cudaDeviceSynchronize()
    return 1e6 / CALLS * @elapsed for _ in 1:CALLS
        gemm(handle, plain, plain, 32, 32, 32, 1f0, x, 32, x, 32, 0f0, y, 32)
    end
end

function main()
    x, y = cudaMalloc(4 * 32 * 32), cudaMalloc(4 * 32 * 32)
    checked, unchecked = CUBLAS.cublasCreate(), Trusting.cublasCreate()
    times = map(1:200) do _
        return (batch(CUBLAS.cublasSgemm, checked, CUBLAS.CUBLAS_OP_N, x, y),
                batch(Trusting.cublasSgemm, unchecked, Trusting.CUBLAS_OP_N, x, y))
    end
    median(values) = round(sort(values)[end ÷ 2 + 1]; digits = 3)
    println(median(first.(times)), ' ', median(last.(times)))
end

main()
