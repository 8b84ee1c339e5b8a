# What the examples share.
using CUDART

"A copy of `values` on the device."
function upload(values::Array)
    memory = cudaMalloc(sizeof(values))
    cudaMemcpy(memory, values, sizeof(values), cudaMemcpyHostToDevice)
    return memory
end

function download(T, memory, dims...)
    values = Array{T}(undef, dims...)
    cudaMemcpy(values, memory, sizeof(values), cudaMemcpyDeviceToHost)
    return values
end

check(what, holds) = holds ? println("ok: ", what) : error("wrong: ", what)

function check_close(what, found, expected, tolerance = 1e-10)
    check(what, maximum(abs, found - expected) <= tolerance * maximum(abs, expected))
end

"The exception that `body` throws, or `nothing`."
function thrown(body)
    try
        body()
        return nothing
    catch e
        return e
    end
end

"The matrix product, on the CPU."
product(a, b) = [sum(a[i, :] .* b[:, j]) for i in axes(a, 1), j in axes(b, 2)]
