"""
    size_in_bytes(x)

The size of the memory behind an array, a string, a `Ref` or an [`Allocation`](@ref), or `nothing`
if that is not known.
"""
size_in_bytes(x) = is_peers_block(x) && x.size >= 0 ? x.size : nothing
size_in_bytes(x::AbstractArray{T}) where {T} = isbitstype(T) ? length(x) * sizeof(T) : nothing
size_in_bytes(x::AbstractString) = sizeof(String(x))
size_in_bytes(x::Base.RefValue{T}) where {T} = isbitstype(T) ? sizeof(T) : nothing
size_in_bytes(x::Base.RefArray{T}) where {T} = isbitstype(T) && is_contiguous(x.x) ? (lastindex(x.x) - x.i + 1) * sizeof(T) : nothing
size_in_bytes(x::Allocation) = x.size < 0 ? nothing : x.size
size_in_bytes(x::Rooted) = size_in_bytes(x.memory)
size_in_bytes(x::Foreign) = size_in_bytes(x.value)

"How many values of type `T` fit in `x`; `nothing` if it is absent."
count_of(::Type{T}, x) where {T} = x === nothing ? nothing : size_in_bytes(x)::Int ÷ max(sizeof(T), 1)
count_of(::Type{T}, x::Array{T}) where {T} = length(x)

"The one length that several arrays must have. Those that are absent do not count."
function common_length(; lengths...)
    present = filter(!isnothing, Tuple(values(lengths)))
    isempty(present) && return 0
    all(==(first(present)), present) || throw(DimensionMismatch("lengths differ: $(values(lengths))"))
    return first(present)
end

"Check that `x`, unless it is absent, has exactly the `expected` length."
function check_length(name::Symbol, length, expected, formula::String = "")
    (length === nothing || length == expected) && return nothing
    throw(DimensionMismatch(explained("$name has length $length, not $expected", formula)))
end

function gather(::Type{T}, elements) where {T}
    pairs = [lowered(T, element) for element in elements]
    return Rooted(T[value for (_, value) in vec(pairs)], pairs)
end

function is_array_of(::Type{T}, x) where {T}
    x isa AbstractArray && isbitstype(eltype(x)) && is_host_array(x) && is_contiguous(x) || return false
    return T === Cvoid || eltype(x) === T || sizeof(T) == 1 && eltype(x) <: Byte ||
           !(T <: Union{Integer,CEnum}) && is_compatible(T, eltype(x))
end

function check_collection(::Type{T}, x) where {T}
    x isa Allocation && !on_host(typeof(x.value)) && admit(Ptr{T}, typeof(x.value), x)
    is_device_array(x) && admit(Ptr{T}, CuPtr{eltype(x)}, x)
    x isa Union{AbstractArray,Tuple} || refuse(Ptr{T}, typeof(x), "C expects an array")
end

is_sized_block(x) = x isa Allocation && on_host(typeof(x.value)) && x.size >= 0

# An allocator may answer a request for no bytes with NULL.
block_as_array(x::Allocation) = is_null(x[]) ? Nothing[] : x

"The elements of `x` as C reads an array of `T`. They are copied only if they must be converted."
@inline function input_array(::Type{T}, x) where {T}
    x isa AbstractString && T <: Union{Byte,Cvoid} && return String(x)
    is_sized_block(x) && return block_as_array(x)
    is_array_of(T, x) && !has_presets(T) && return x
    check_collection(T, x)
    T === Cvoid && return isbitstype(eltype(x)) ? collect(x) : refuse(Ptr{T}, typeof(x), "C cannot read what it holds")
    return gather(T, x)
end

"""
`x`, with the elements of a matrix in C's order, so that C's `a[i][j]` is `x[i + 1, j + 1]`. It must
have the `dimensions` that are known, but may have more rows.
"""
@inline function by_rows(name::Symbol, x, dimensions::Tuple; is_written::Bool = false)
    x isa AbstractArray && ndims(x) > 1 || return x
    fits(axis) = (wanted = dimensions[axis]) === nothing || (axis == 1 ? size(x, 1) >= wanted : size(x, axis) == wanted)
    if ndims(x) != length(dimensions) || !all(fits, 1:ndims(x))
        throw(DimensionMismatch("$name is $(join(size(x), '×')), not $(join(something.(dimensions, "any"), '×'))"))
    end
    x isa PermutedDimsArray{<:Any,2,(2, 1)} && return vec(parent(x))
    is_written && throw(ArgumentError("C writes to $name row by row: pass a flat vector, or " *
        "a = PermutedDimsArray(permutedims(matrix), (2, 1)), and read the result from a"))
    return vec(permutedims(x, ndims(x):-1:1))
end

has_presets(::Type{T}) where {T} = T <: Record && blank(T) !== zeroed(T)

"Like [`input_array`](@ref), with a null pointer after the last element."
terminated_array(::Type{T}, x) where {T} = (check_collection(T, x); gather(T, Any[x..., nothing]))

"`x`, which C changes in place, so that a copy will not do."
function mutable_array(::Type{T}, x) where {T}
    is_sized_block(x) && return block_as_array(x)
    check_collection(T, x)
    is_array_of(T, x) && !(x isa Base.CodeUnits) ||
        refuse(Ptr{T}, typeof(x), "C changes it in place, so it must be a dense array of that type")
    has_presets(T) && eltype(x) === T && map!(preset, x, x)
    return x
end

"A text whose length is passed beside it. Julia ends every `String` with a NUL."
input_text(x::AbstractString) = String(x)
input_text(x::AbstractVector{<:Byte}) = String(UInt8[byte % UInt8 for byte in x])
input_text(x) = refuse(Cstring, typeof(x), "C expects a text")

"A copy of a text, for C to change."
mutable_text(x) = x isa AbstractString ? Vector{UInt8}(String(x)) : mutable_array(UInt8, x)

"`count` as an `Int`, which must not be below zero."
@inline function checked_count(count)
    number(count) < 0 && negative_count(count)
    return Int(number(count))
end

@noinline negative_count(count) = throw(ArgumentError("a length cannot be negative, but is $count"))

"`count`, or zero if it is below that."
nonnegative(count) = max(number(count), zero(number(count)))

"An array for C to fill in."
output_array(::Type{T}, count::Int) where {T} = fill(blank(T), count)

"How many values of type `T` it takes to hold `bytes`."
count_for(::Type{T}, bytes::Int) where {T} = cld(bytes, sizeof(T))

"How many whole values of type `T` there are in `bytes`."
count_in(::Type{T}, bytes) where {T} = number(bytes) ÷ sizeof(T)

"The part of an output that C says it filled."
filled(array::Vector, count) = resize!(array, min(number(count), length(array)))

"The text in `bytes`, up to its first NUL."
function text_of(bytes::AbstractVector{<:Integer})
    count = something(findfirst(iszero, bytes), length(bytes) + 1) - 1
    return input_text(view(bytes, 1:count))
end

"All of `bytes` as a string, but for the NULs at its end."
counted_text(bytes::AbstractVector{<:Integer}) = String(view(bytes, 1:something(findlast(!iszero, bytes), 0)) .% UInt8)

"A copy of the `count` values at `p`, which is empty if `p` is NULL."
function copy_array(::Type{T}, p, count) where {T}
    array = Vector{T}(undef, is_null(p) ? 0 : number(count))
    GC.@preserve array unsafe_copyto!(pointer(array), cast(Ptr{T}, p), length(array))
    return array
end

"The address of an array, for a member of any pointer type."
untyped_pointer(array) = Ptr{Cvoid}(address(array))

"A `Ref` to a `T` whose `members` point into `array`."
span(::Type{T}, array; members...) where {T} = Rooted(boxed(T(; members...)), array)

function check_unmoved(name::Symbol, data, array)
    address(data) == UInt(untyped_pointer(array)) && return nothing
    throw(ArgumentError("C pointed $name at other memory instead of filling it, so it is no output span"))
end

"How many pointers there are at `p` before a null one."
function terminated_length(p)
    count = 0
    while !is_null(p) && unsafe_load(cast(Ptr{Ptr{Cvoid}}, p), count + 1) != C_NULL
        count += 1
    end
    return count
end
