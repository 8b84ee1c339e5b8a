# Launching kernels with ordinary values.

export Kernel, grid_dims, with_kernel_node

"""
    grid_dims(size) -> (; x, y, z)

The size of a grid or a block, from a number, or a tuple or vector of up to three. An axis is
`dims[2]`, `dims.y` or `dims[:y]`.
"""
@inline function grid_dims(size::Union{Integer,Tuple,NamedTuple,AbstractVector})
    1 <= length(size) <= 3 && all(>(0), size) || wrong_dims(size)
    axis(index) = index <= length(size) ? Cuint(size[index]) : Cuint(1)
    return (x = axis(1), y = axis(2), z = axis(3))
end

@noinline wrong_dims(size) = throw(ArgumentError("expected one, two or three positive numbers, got $size"))

"""
    kernel = Kernel(f)
    kernel(values...; grid = 1, block = 1, shared = 0, stream = nothing)

A `CUfunction` that is launched by calling it. An integer is for an integer parameter of any size,
and a floating-point number for a `half`, a `float` or a `double`. Device memory, handles and other
`isbits` values must have their parameter's size. Asking for the sizes needs CUDA 12.4's driver.
"""
struct Kernel{F}
    f::F
    sizes::Vector{Int}
end

function Kernel(f)
    sizes, offset, size = Int[], Ref{Csize_t}(), Ref{Csize_t}()
    while (status = C.cuFuncGetParamInfo(f, length(sizes), offset, size)) != CUDA_ERROR_INVALID_VALUE
        # The checked wrapper turns any other failure into an exception.
        status == CUDA_SUCCESS || cuFuncGetParamInfo(f, length(sizes))
        push!(sizes, size[])
    end
    return Kernel(f, sizes)
end

@noinline function misfit(x, index, size)
    throw(ArgumentError("the kernel's argument $index takes $size byte(s), which $(repr(x)) does not fit"))
end

# CUDA's hosts are little-endian, so a narrow number is the start of a wide one.
@inline function kernel_value(x::Base.BitInteger64, index, size)
    size == 8 || size < 8 && -(1 << (8size - 1)) <= x < 1 << 8size || misfit(x, index, size)
    return x % UInt64
end

@inline function kernel_value(x::Base.IEEEFloat, index, size)
    size == 4 && return UInt64(reinterpret(UInt32, Float32(x)))
    size == 8 && return reinterpret(UInt64, Float64(x))
    size == 2 && return UInt64(reinterpret(UInt16, Float16(x)))
    misfit(x, index, size)
end

@inline function kernel_value(x, index, size)
    value = x isa Union{Runtime.Wrapper,Runtime.View} || x === nothing || isbits(x) ? Runtime.c_value(x) : device_address(x)
    sizeof(value) == size || misfit(x, index, size)
    return value
end

# Another package's device memory converts, and a host array is refused.
device_address(x) = CuPtr{Cvoid}(Runtime.address(Runtime.hold(CuPtr{Cvoid}, x)))

@noinline function wrong_count(wanted, given)
    throw(ArgumentError("the kernel takes $wanted argument(s), not $given"))
end

@inline function with_arguments(body::F, kernel::Kernel, values::NTuple{N,Any}) where {F,N}
    N == length(kernel.sizes) || wrong_count(length(kernel.sizes), N)
    fitted = map((x, index) -> kernel_value(x, index, kernel.sizes[index]), values, ntuple(identity, Val(N)))
    return GC.@preserve values Runtime.with_addresses(body, fitted...)
end

function (kernel::Kernel)(values::Vararg{Any,N}; grid = 1, block = 1, shared = 0, stream = nothing) where {N}
    blocks, threads = grid_dims(grid), grid_dims(block)
    Runtime.is_capturing() && Runtime.record(Runtime.referred(values...)...)
    with_arguments(kernel, values) do addresses
        cuLaunchKernel(kernel.f, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z, shared, stream,
                       addresses, nothing)
    end
end

"""
    with_kernel_node(body, kernel, values...; grid = 1, block = 1, shared = 0)

Call `body` with the `CUDA_KERNEL_NODE_PARAMS` for a launch, as `cuGraphAddKernelNode` takes them. They
are only valid inside `body`. A graph that is given them keeps the kernel, and the handles and memory among `values`.
"""
function with_kernel_node(body, kernel::Kernel, values...; grid = 1, block = 1, shared = 0)
    blocks, threads = grid_dims(grid), grid_dims(block)
    with_arguments(kernel, values) do addresses
        node = CUDA_KERNEL_NODE_PARAMS(; func = kernel.f, sharedMemBytes = shared, kernelParams = addresses,
                                       gridDimX = blocks.x, gridDimY = blocks.y, gridDimZ = blocks.z,
                                       blockDimX = threads.x, blockDimY = threads.y, blockDimZ = threads.z)
        Runtime.standing_for(() -> body(node), addresses, Runtime.referred(kernel.f, values...))
    end
end
