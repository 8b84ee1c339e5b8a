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
    kernel = Kernel(f, (Cint, Cfloat, CuPtr{Cfloat}))
    kernel(values...; grid = 1, block = 1, shared = 0, stream = nothing)

A `CUfunction` that is launched by calling it. Each number is converted to its parameter's type, and
one that does not fit is an `ArgumentError`. Device memory, handles and other `isbits` values must
have their parameter's size. Asking for the sizes needs CUDA 12.4's driver.

Unless you state the types, they come from the kernel's mangled name and its module's PTX. Where
those do not settle one, an `Int` or a `Float64` is refused, since `2` and `2.0` are written for
either. Any other number is taken at its word, and so is one in a tuple: `Cint(2)`, `2f0`, `(2.0,)`.
"""
struct Kernel{F}
    f::F
    parameters::Vector{KernelParameter}

    Kernel(f::F) where {F} = new{F}(f, learned_parameters(f))
    Kernel(f::F, types::Union{Tuple,AbstractVector}) where {F} = new{F}(f, stated_parameters(f, types))
end

@noinline function refuse_argument(x, index, wanted::KernelParameter)
    kinds = Dict('i' => " of a signed integer", 'u' => " of an unsigned integer", 'n' => " of an integer",
                 'w' => " of an integer or a device pointer", 'b' => " of a bool", 'p' => " of a device pointer",
                 'f' => " of a floating-point number", '?' => "")
    hint = x isa Ptr ? "; if the device can reach that memory, pass it as a CuPtr" : ""
    throw(ArgumentError("the kernel's argument $index takes $(wanted.size) byte(s)$(kinds[wanted.kind]), " *
                        "which $(repr(x)) does not fit$hint"))
end

@noinline function refuse_to_guess(x, index, size)
    typed = size == 8 ? "(2,) or (2.0,)" : size == 4 ? "Cint(2) or Cfloat(2)" : size == 2 ? "Int16(2) or Float16(2)" :
            size == 1 ? "Int8(2) or true" : "a struct"
    throw(ArgumentError("the type of the kernel's argument $index, of $size byte(s), is not known, and $x does not say. " *
                        "Give it one, as in $typed, or state them all with Kernel(f, (Cint, CuPtr{Cfloat}, ...))"))
end

const KernelNumber = Union{Base.BitInteger64,Bool,Base.IEEEFloat}

@inline function kernel_value(x::KernelNumber, index, wanted)
    x isa Union{Int,Float64} && wanted.kind == '?' && refuse_to_guess(x, index, wanted.size)
    return number_bits(x, index, wanted)
end

@inline kernel_value(x::Tuple{KernelNumber}, index, wanted) = number_bits(x[1], index, wanted)
@inline kernel_value(x::Union{Runtime.CEnum,Runtime.Distinct{<:Integer}}, index, wanted) =
    number_bits(Runtime.number(x), index, wanted)
@inline kernel_value(x::Enum, index, wanted) = number_bits(Integer(x), index, wanted)

# CUDA's hosts are little-endian, so a narrow number is the start of a wide one.
@inline function number_bits(x, index, wanted)
    (; kind, size) = wanted
    if kind == 'f' || kind == '?' && x isa AbstractFloat
        size == 4 && return real_bits(Float32, UInt32, x, index, wanted)
        size == 8 && return real_bits(Float64, UInt64, x, index, wanted)
        size == 2 && return real_bits(Float16, UInt16, x, index, wanted)
    elseif kind != 'p' && size <= 8 && isinteger(x)
        half = UInt64(1) << (8size - 1)
        least = kind == 'u' || kind == 'b' ? 0 : -half % Int64
        most = kind == 'b' ? UInt64(1) : kind == 'i' ? half - 1 : 2half - 1
        least <= x <= most && return x < 0 ? Int64(x) % UInt64 : UInt64(x)
    end
    refuse_argument(x, index, wanted)
end

@inline function real_bits(::Type{T}, ::Type{Bits}, x, index, wanted) where {T,Bits}
    value = T(x)
    isfinite(value) || !isfinite(x) || refuse_argument(x, index, wanted)
    return UInt64(reinterpret(Bits, value))
end

# Such as an Int128, a fraction, or another package's BFloat16.
function kernel_value(x::Real, index, wanted)
    is_exact = isbits(x) && sizeof(x) == wanted.size
    is_exact && (wanted.kind == '?' || x isa Integer && wanted.size == 16) && return x
    wanted.kind == '?' && refuse_to_guess(x, index, wanted.size)
    return number_bits(x, index, wanted)
end

@inline function kernel_value(x, index, wanted)
    value = x isa Union{Runtime.Wrapper,Runtime.View} || x === nothing || isbits(x) ? Runtime.c_value(x) :
            device_address(x, index)
    (; kind, size) = wanted
    # A half may be a struct of the user's, and a CUdeviceptr or a texture is an integer to C++.
    is_wrong = kind == 'f' && size > 2 || kind != '?' && x isa Number || (kind == 'p' || kind == 'w') && is_on_host(x)
    sizeof(value) == size && !is_wrong || refuse_argument(x, index, wanted)
    return value
end

# The device can reach the host memory that the driver allocates, which is a block and no bare pointer.
is_on_host(x) = x isa Union{Ptr,Cstring} && !Runtime.is_null(x)

# Another package's device memory converts, and a host array is refused.
function device_address(x, index)
    try
        return CuPtr{Cvoid}(Runtime.address(Runtime.hold(CuPtr{Cvoid}, x)))
    catch e
        e isa ArgumentError || rethrow()
        throw(ArgumentError("the kernel's argument $index: $(e.msg)"))
    end
end

@noinline function wrong_count(wanted, given)
    throw(ArgumentError("the kernel takes $wanted argument(s), not $given"))
end

@inline function with_arguments(body::F, kernel::Kernel, values::NTuple{N,Any}) where {F,N}
    N == length(kernel.parameters) || wrong_count(length(kernel.parameters), N)
    fitted = map((x, index) -> kernel_value(x, index, kernel.parameters[index]), values, ntuple(identity, Val(N)))
    return GC.@preserve values Runtime.with_addresses(body, fitted...)
end

(kernel::Kernel)(values::Vararg{Any,N}; grid = 1, block = 1, shared = 0, stream = nothing) where {N} = begin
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
