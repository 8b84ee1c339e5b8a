"""
A type that keeps one meaning of a `T` apart from others. `x[]` is the `T`. A function that takes
one also takes a plain `T`, but no other distinct type.
"""
abstract type Distinct{T} end

Base.getindex(x::Distinct) = x.value
Base.:(==)(x::D, y::D) where {D<:Distinct} = x[] == y[]
Base.:(==)(x::Distinct{T}, y::Union{Integer,AbstractString}) where {T} = x[] == y
Base.:(==)(x::Union{Integer,AbstractString}, y::Distinct) = y == x
Base.hash(x::Distinct, seed::UInt) = hash(x[], seed)
Base.broadcastable(x::Distinct) = Ref(x)
Base.print(io::IO, x::Distinct) = print(io, x[])
Base.show(io::IO, x::Distinct) = print(io, nameof(typeof(x)), '(', repr(x[]), ')')
Base.String(x::Distinct{String}) = x[]
(::Type{T})(x::Distinct{<:Integer}) where {T<:Integer} = T(x[])
Base.convert(::Type{T}, x::Distinct{<:Integer}) where {T<:Integer} = T(x[])
number(x::Distinct) = x[]

"The plain value of `x`, which must be a `D` or no distinct type at all."
@inline function plain(::Type{D}, x) where {D<:Distinct}
    x isa Distinct || return x
    # Packages that share a runtime each define the type.
    nameof(typeof(x)) === nameof(D) || throw(ArgumentError("expected a $(nameof(D)), got a $(nameof(typeof(x)))"))
    return x[]
end

"C's cast between integers, enums and addresses."
@inline function cast(::Type{T}, x) where {T}
    x isa T && return x
    T <: Integer && return number(x) % T
    T <: CEnum && return T(number(x) % storage(T))
    T <: AbstractFloat && return T(x)
    return isprimitivetype(T) ? reinterpret(T, number(x) % UInt) : bitcast(T, x)
end

"`x` as an `E`, for a parameter that C declares as a plain `T`."
@inline function enum_bits(::Type{T}, ::Type{E}, x) where {T,E}
    value = convert(E, x)
    return sizeof(T) == sizeof(E) ? cast(T, value) : convert(T, number(value))
end

"Whether C's integer means true."
is_true(x) = !iszero(x)

"`f(x)`, or `nothing` if `x` is absent."
@inline maybe(f::F, x) where {F} = x === nothing ? nothing : f(x)

"A copy of the text at `p`, or `nothing` if `p` is NULL."
copy_string(p) = is_null(p) ? nothing : unsafe_string(cast(Ptr{UInt8}, p))

"`copy`, once the memory at `p` that it was made from has been given to `free`."
then_free(copy, free, p) = (discard(free, p); copy)

"""
    c_value(x)

The bits that C sees for `x`: a handle's or an allocation's own value, a distinct type's plain one,
and any other `isbits` value as it is.
"""
function c_value(x)
    x isa Union{Wrapper,Distinct{<:Integer}} && return x[]
    x === nothing && return C_NULL
    isbits(x) || throw(ArgumentError("a $(typeof(x)) cannot be passed by value"))
    return x
end

"""
    with_addresses(f, values...)

Call `f` with a `void **` that holds the address of each value's [`c_value`](@ref), as a function
that launches a kernel takes its arguments. The values stay alive until `f` returns.
"""
@inline function with_addresses(f::F, values::Vararg{Any,N}) where {F,N}
    cells = map(x -> Ref(c_value(x)), values)
    GC.@preserve values cells begin
        addresses = Ref((map(cell -> unsafe_convert(Ptr{Cvoid}, cell), cells)..., C_NULL))
        return GC.@preserve addresses f(Ptr{Ptr{Cvoid}}(address_of(addresses)))
    end
end

"`f(arguments...)`, with a hint to the compiler to keep that call off the usual path."
@inline function rarely(f::F, arguments::Vararg{Any,N}) where {F,N}
    # Julia has no `cold`, but LLVM honours it on an empty piece of assembly.
    Base.llvmcall("call void asm sideeffect \"\", \"\"() cold\nret void", Cvoid, Tuple{})
    return f(arguments...)
end
