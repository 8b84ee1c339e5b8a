# What the device still needs outlives every variable, and what a reset has destroyed is never touched again.
source("r/common.R")
library(cuda)
library(cublas)
library(cusolver)
library(cudnn)
library(cufft)

collect <- function() invisible(c(gc(), gc()))
available <- function() cudaMemGetInfo()[["free"]]
is_refused <- function(call) grepl("has been freed", tryCatch({ call; "" }, error = conditionMessage))

stream <- cudaStreamCreate()

# `make(y)` gives an instantiated graph that adds 1 2 3 4 to `y`, from memory that nothing else refers to.
check_instance <- function(what, make, launch = cuGraphLaunch, synchronize = cuStreamSynchronize) {
  y <- upload(numeric(4), "float")
  instance <- make(y)
  collect()
  decoys <- lapply(1:64, function(i) upload(rep(-9, 4), "float"))
  cudaDeviceSynchronize()
  launch(instance, stream)
  synchronize(stream)
  check_close(what, download(y, 4, "float"), 1:4)
}

saxpy <- function() cuModuleGetFunction(load_kernels()$module, "saxpy")

check_instance("a graph keeps its node's kernel and memory", function(y) {
  graph <- cuGraphCreate(0)
  cuGraphAddKernelNode(graph, NULL, kernel_node(saxpy(), 1, 4, 4L, 1, upload(1:4, "float"), y))
  cuGraphInstantiate(graph, 0)
})

check_instance("a graph keeps what it captured", function(y) {
  kernel <- saxpy()
  x <- upload(1:4, "float")
  cuStreamBeginCapture(stream, "GLOBAL")
  launch_kernel(kernel, 1, 4, 4L, 1, x, y, stream = stream)
  # To free the last check's memory now would spoil the capture.
  collect()
  cuGraphInstantiate(cuStreamEndCapture(stream), 0)
})

check_instance("the runtime's graph keeps cuBLAS's arguments", launch = cudaGraphLaunch,
               synchronize = cudaStreamSynchronize, function(y) {
  handle <- cublasCreate()
  cublasSetStream(handle, stream)
  x <- upload(1:4, "float")
  cudaStreamBeginCapture(stream, "Global")
  cublasSaxpy(handle, 4, 1, x, 1, y, 1)
  cudaGraphInstantiate(cudaStreamEndCapture(stream), 0)
})

size <- 2^26
pool_in_use <- function() {
  bytes <- cudart_buffer("uint64_t")
  cudaMemPoolGetAttribute(cudaDeviceGetDefaultMemPool(0), cudaMemPoolAttrReservedMemCurrent, bytes)
  as.numeric(bytes[])
}
collect()
before <- pool_in_use()
memory <- cudaMallocAsync(size, stream)
cudaStreamSynchronize(stream)
check("stream-ordered memory is in use", pool_in_use() >= before + size)
rm(memory)
collect()
cudaDeviceSynchronize()
check("it comes back when it is dropped", pool_in_use() <= before)

event <- cudaEventCreate()
result <- cudart_pointer(cudaMallocHost(8 * 4), "double")
local({
  source <- cudaMalloc(size)
  cudaMemcpy(source, as.double(1:4), 8 * 4, "HostToDevice")
  cudaMemcpyAsync(result, source, 8 * 4, "DeviceToHost", stream)
})
cudaEventRecord(event, stream)
during <- available()
collect()
check("a copy keeps its buffer", available() < during + size)
cudaEventSynchronize(event)
check_close("the copy", result[], 1:4)
collect()
check("an event's synchronisation lets go of it", available() >= during + size)

handles <- list(
  cuBLAS = cublasCreate(), cuSOLVER = cusolverDnCreate(), cuDNN = cudnnCreate(), cuFFT = cufftPlan1d(64, "C2C", 1),
  driver = cuMemAlloc(size)
)
frees <- list(
  cuBLAS = cublasDestroy, cuSOLVER = cusolverDnDestroy, cuDNN = cudnnDestroy, cuFFT = cufftDestroy, driver = cuMemFree
)
cudaDeviceReset()
fresh <- upload(1:4)
for (name in names(handles)) {
  check(paste("a reset has freed what came from", name), is_refused(frees[[name]](handles[[name]])))
}
rm(handles, stream, event, result)
collect()
check_close("dropping them is harmless", download(fresh, 4), 1:4)
