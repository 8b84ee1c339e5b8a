# Failures are conditions, dropped memory comes back, and memory in use stays.
source("r/common.R")

collect <- function() invisible(c(gc(), gc()))
available <- function() cudaMemGetInfo()[["free"]]

code <- tryCatch(cudaMalloc(2^50), cudaErrorMemoryAllocation = function(e) e$code)
check("an impossible allocation", code == cudaErrorMemoryAllocation)
check_close("the program goes on", download(upload(1:8), 8), 1:8)

collect()
before <- available()
for (i in 1:10000) cudaMalloc(2^20)
collect()
check("ten thousand dropped buffers are freed", available() == before)

# Only the stream refers to the source and to the buffer in the middle while the copies run.
n <- 2^23
stream <- cudaStreamCreate()
result <- cudart_pointer(cudaMallocHost(8 * n), "double")
local({
  source <- cudart_pointer(cudaMallocHost(8 * n), "double")
  source[] <- as.double(seq_len(n))
  middle <- cudaMalloc(8 * n)
  cudaMemcpyAsync(middle, source, 8 * n, "HostToDevice", stream)
  cudaMemcpyAsync(result, middle, 8 * n, "DeviceToHost", stream)
})
during <- available()
collect()
check("a collection leaves a copy's buffers alone", available() == during)
cudaStreamSynchronize(stream)
check_close("the copy", result[], seq_len(n))
collect()
check("they are freed after it", available() >= during + 8 * n)

stale <- cudaMalloc(2^20)
cudaDeviceReset()
fresh <- upload(1:8)
check("memory from before a reset is refused", inherits(try(cudaMemset(stale, 0, 8), silent = TRUE), "try-error"))
rm(stale)
collect()
check_close("and is not freed again", download(fresh, 8), 1:8)
