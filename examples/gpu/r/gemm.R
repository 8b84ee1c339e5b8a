# A matrix product by cuBLAS, on the runtime's memory and stream.
source("r/common.R")
library(cublas)

m <- 60
n <- 50
k <- 40
a <- matrix(runif(m * k), m)
b <- matrix(runif(k * n), k)
da <- upload(a, "float")
db <- upload(b, "float")
dc <- cudaMalloc(4 * m * n)

handle <- cublasCreate()
stream <- cudaStreamCreate()
cublasSetStream(handle, stream)
cublasSgemm(handle, "N", "N", m, n, k, 2, da, m, db, k, 0, dc, m)
cudaStreamSynchronize(stream)
check_close("C = 2AB", download(dc, m * n, "float"), 2 * a %*% b, 1e-5)

refused <- try(cublasSgemm(handle, "N", "N", m, n, k, 2, a, m, db, k, 0, dc, m), silent = TRUE)
check("a host matrix is refused", inherits(refused, "try-error"))
