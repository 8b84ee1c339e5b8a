# What the device still needs outlives a collection, what is dropped comes back, and a reset ends everything.
include("common.jl")
include("compile.jl")
using CUBLAS, CUSOLVER, CUDNN, CUFFT

# What one collection lets go of is only found by the next.
collect_garbage() = foreach(_ -> GC.gc(), 1:3)

"Call `f` in a frame of its own, so that only its result is left."
@noinline apart(f, arguments...) = Base.invokelatest(f, arguments...)

numbers() = upload(Float32[1, 2, 3, 4])
saxpy() = Kernel(cuModuleGetFunction(first(load_kernels()), "saxpy"))

"Check that the instance which `make` gives still puts 1 2 3 4 in its argument, when all else has been dropped."
function check_instance(make, what, launch)
    result = upload(zeros(Float32, 4))
    instance = apart(make, result)
    collect_garbage()
    litter = [upload(fill(-9f0, 4)) for _ in 1:64]
    GC.@preserve litter begin
        launch(instance, nothing)
        cudaDeviceSynchronize()
    end
    check(what, download(Float32, result, 4) == 1:4)
end

cudaSetDevice(0)

check_instance("a graph of nodes keeps its kernel and its memory", cuGraphLaunch) do result
    graph = cuGraphCreate(0)
    with_kernel_node(node -> cuGraphAddKernelNode(graph, nothing, node), saxpy(), 4, 1.0, numbers(), result; block = 4)
    cuGraphInstantiate(graph, 0)
end

check_instance("so does a captured one", cuGraphLaunch) do result
    kernel, source, stream = saxpy(), numbers(), cuStreamCreate(0)
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL)
    kernel(4, 1.0, source, result; block = 4, stream)
    collect_garbage()
    cuGraphInstantiate(cuStreamEndCapture(stream), 0)
end

check_instance("and a call of cuBLAS that the runtime captured", cudaGraphLaunch) do result
    handle, source, stream = cublasCreate(), numbers(), cudaStreamCreate()
    cublasSetStream(handle, stream)
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal)
    cublasScopy(handle, 4, source, 1, result, 1)
    collect_garbage()
    cudaGraphInstantiate(cudaStreamEndCapture(stream), 0)
end

function pooled_bytes()
    bytes = Ref(UInt64(0))
    cudaDeviceSynchronize()
    cudaMemPoolGetAttribute(cudaDeviceGetDefaultMemPool(0), cudaMemPoolAttrReservedMemCurrent, bytes)
    return bytes[]
end

stream = cudaStreamCreate()
before = pooled_bytes()
during = apart() do
    blocks = [cudaMallocAsync(2^24, stream) for _ in 1:8]
    GC.@preserve blocks pooled_bytes()
end
collect_garbage()
check("dropped stream-ordered memory comes back", during >= before + 2^27 && pooled_bytes() == before)

event, target = cudaEventCreate(), cudaMalloc(16)
buffer = apart() do
    source = cudaMallocHost(16)
    unsafe_wrap(Array, Ptr{Float32}(pointer(source)), 4) .= 1:4
    cudaMemcpyAsync(target, source, 16, cudaMemcpyHostToDevice, stream)
    WeakRef(source)
end
is_kept() = (collect_garbage(); apart(() -> buffer.value !== nothing))
cudaEventRecord(event, stream)
check("a stream keeps a copy's buffer", is_kept())
cudaEventSynchronize(event)
check("until an event after it is waited for", !is_kept() && download(Float32, target, 4) == 1:4)

apart() do
    handles = [cublasCreate(), cusolverDnCreate(), cudnnCreate(), cufftPlan1d(64, CUFFT_C2C, 1), cuMemAlloc(64)]
    cudaDeviceReset()
    check("a reset ends every library's handles, and the driver's memory", !any(isopen, handles))
    check("they are refused", thrown(() -> cublasSetStream(handles[1], nothing)) isa ArgumentError)
end
fresh = numbers()
collect_garbage()
check("and dropping them is harmless", download(Float32, fresh, 4) == 1:4)
