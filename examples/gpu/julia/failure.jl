# Failures are exceptions, dropped memory comes back, and memory in use stays.
include("common.jl")

collect_garbage() = (GC.gc(); GC.gc())
available() = cudaMemGetInfo().free

failure = thrown(() -> cudaMalloc(2^50))
check("an impossible allocation", failure isa CUDARTError && failure.code == cudaErrorMemoryAllocation)
round_trip(values) = download(eltype(values), upload(values), length(values))
check("the program goes on", round_trip([1:8;]) == 1:8)

collect_garbage()
before = available()
foreach(_ -> cudaMalloc(2^20), 1:10_000)
collect_garbage()
check("ten thousand dropped buffers are freed", available() == before)

# Only the stream refers to the source and to the buffer in the middle while the copies run.
view_of(pinned) = unsafe_wrap(Array, Ptr{Float64}(pointer(pinned)), sizeof(pinned) ÷ 8)

function start_copies(result, stream)
    bytes = sizeof(result)
    source, middle = cudaMallocHost(bytes), cudaMalloc(bytes)
    view_of(source) .= 1:(bytes ÷ 8)
    cudaMemcpyAsync(middle, source, bytes, cudaMemcpyHostToDevice, stream)
    cudaMemcpyAsync(result, middle, bytes, cudaMemcpyDeviceToHost, stream)
end

n = 2^23
stream, result = cudaStreamCreate(), cudaMallocHost(8n)
start_copies(result, stream)
during = available()
collect_garbage()
check("a collection leaves a copy's buffers alone", available() == during)
cudaStreamSynchronize(stream)
check("the copy", view_of(result) == 1:n)
collect_garbage()
check("they are freed after it", available() >= during + 8n)

stale = cudaMalloc(2^20)
cudaDeviceReset()
fresh = upload([1:8;])
check("memory from before a reset is refused", thrown(() -> cudaMemset(stale, 0, 8)) isa ArgumentError)
finalize(stale)
check("and is not freed again", download(Int, fresh, 8) == 1:8)
