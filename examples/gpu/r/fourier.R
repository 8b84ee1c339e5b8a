# cuRAND's numbers go through cuFFT and back.
source("r/common.R")
library(curand)
library(cufft)

n <- 1024
bins <- n / 2 + 1
signal <- cudaMalloc(8 * n)
spectrum <- cudaMalloc(16 * bins)
restored <- cudaMalloc(8 * n)

generator <- curandCreateGenerator("PSEUDO_DEFAULT")
curandSetPseudoRandomGeneratorSeed(generator, 42)
curandGenerateUniformDouble(generator, signal, n)
x <- download(signal, n)
check("the numbers are uniform", all(x > 0 & x <= 1) && abs(mean(x) - 0.5) < 0.05)

forward <- cufftPlan1d(n, "D2Z", 1)
cufftExecD2Z(forward, signal, spectrum)
parts <- matrix(download(spectrum, 2 * bins), 2)
check_close("the spectrum", complex(real = parts[1, ], imaginary = parts[2, ]), fft(x)[seq_len(bins)])

backward <- cufftPlan1d(n, "Z2D", 1)
cufftExecZ2D(backward, spectrum, restored)
check_close("the round trip", download(restored, n) / n, x)
