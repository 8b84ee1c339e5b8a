"""
    CEnum{T}

A C enum that is stored as a `T`. Unlike a `Base.Enum`, it may have several names for a value,
and values with no name. It converts to and from integers, and compares and calculates with them.
"""
abstract type CEnum{T<:Integer} end

"An enum whose values are sets of bits: combine them with `|`, and test them with `in`."
abstract type CFlags{T} <: CEnum{T} end

"The names and values of an enum, in the header's order."
function enumerators end

storage(::Type{<:CEnum{T}}) where {T} = T

(::Type{E})(x::Integer) where {E<:CEnum} = reinterpret(E, convert(storage(E), x))
(::Type{T})(x::CEnum) where {T<:Integer} = T(reinterpret(storage(typeof(x)), x))
Base.convert(::Type{E}, x::Integer) where {E<:CEnum} = E(x)
Base.convert(::Type{T}, x::CEnum) where {T<:Integer} = T(x)
Base.instances(::Type{E}) where {E<:CEnum} = Tuple(unique(E.(last.(enumerators(E)))))
Base.broadcastable(x::CEnum) = Ref(x)

Base.:(==)(x::CEnum, y::Integer) = Integer(x) == y
Base.:(==)(x::Integer, y::CEnum) = x == Integer(y)
Base.hash(x::CEnum, seed::UInt) = hash(Integer(x), seed)
Base.isless(x::E, y::E) where {E<:CEnum} = isless(Integer(x), Integer(y))
Base.iszero(x::CEnum) = iszero(Integer(x))
Base.:~(x::CEnum) = typeof(x)(~Integer(x))
Base.in(x::E, set::E) where {E<:CEnum} = x & set === x

Base.isless(x::CEnum, y::Integer) = isless(Integer(x), y)
Base.isless(x::Integer, y::CEnum) = isless(x, Integer(y))
Base.:-(x::CEnum) = -Integer(x)

# As in C, the result is a number.
for op in (:+, :-, :*, :div, :rem, :mod, :<<, :>>)
    @eval begin
        Base.$op(x::CEnum, y::CEnum) = $op(Integer(x), Integer(y))
        Base.$op(x::CEnum, y::Integer) = $op(Integer(x), y)
        Base.$op(x::Integer, y::CEnum) = $op(x, Integer(y))
    end
end

# Headers do not say which enums are flags, so all of them combine.
for op in (:|, :&, :xor)
    @eval begin
        Base.$op(x::CEnum, y::CEnum) = combine($op, x, y)
        Base.$op(x::CEnum, y::Integer) = typeof(x)($op(Integer(x), y))
        Base.$op(x::Integer, y::CEnum) = $op(y, x)
    end
end
combine(op, x::E, y::E) where {E} = E(op(Integer(x), Integer(y)))
combine(op, x, y) = op(Integer(x), Integer(y))

"The first name that `value` has among `pairs`, or `nothing`."
function name_in(pairs, value)
    index = findfirst(pair -> last(pair) == value, pairs)
    return index === nothing ? nothing : first(pairs[index])
end

Base.Symbol(x::CEnum) = Symbol(string(x))

function Base.show(io::IO, @nospecialize(x::CEnum))
    known = enumerators(typeof(x))
    rest = Integer(x)
    name = name_in(known, rest)
    name === nothing || return print(io, name)
    parts = String[]
    if x isa CFlags
        for (flag, bits) in known
            bits != 0 && rest & bits == bits || continue
            push!(parts, String(flag))
            rest &= ~(bits % typeof(rest))
        end
    end
    (rest != 0 || isempty(parts)) && push!(parts, "$(nameof(typeof(x)))($rest)")
    join(io, parts, " | ")
end
