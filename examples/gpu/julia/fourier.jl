# cuRAND's numbers go through cuFFT and back.
include("common.jl")
using CURAND, CUFFT

n = 1024
bins = n ÷ 2 + 1
signal, spectrum, restored = cudaMalloc(8n), cudaMalloc(16bins), cudaMalloc(8n)

generator = curandCreateGenerator(CURAND_RNG_PSEUDO_DEFAULT)
curandSetPseudoRandomGeneratorSeed(generator, 42)
curandGenerateUniformDouble(generator, signal, n)
x = download(Float64, signal, n)
check("the numbers are uniform", all(0 .< x .<= 1) && abs(sum(x) / n - 0.5) < 0.05)

forward = cufftPlan1d(n, CUFFT_D2Z, 1)
cufftExecD2Z(forward, signal, spectrum)
expected = [sum(x[j + 1] * cispi(-2j * k / n) for j in 0:(n - 1)) for k in 0:(bins - 1)]
check_close("the spectrum", download(ComplexF64, spectrum, bins), expected)

backward = cufftPlan1d(n, CUFFT_Z2D, 1)
cufftExecZ2D(backward, spectrum, restored)
check_close("the round trip", download(Float64, restored, n) / n, x)
