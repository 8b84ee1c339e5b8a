"""
A C struct or union. `T(; member = value)` makes one whose other members are zero, and
[`with`](@ref) a changed copy. Given `p::Ptr{T}`, `p.member` is the member's address, and
`p.member = value` stores into it. A record that is given a function, or another record to point
at, comes in a [`Box`](@ref), which keeps that alive.
"""
abstract type Record end

"What a function pointer that C hands out points at. A `Ptr` to one is called like any function."
abstract type Code{tag} end

"""
A record that Julia would not lay out as C does: a union, or a struct that is packed, aligned or
has bit-fields. Its one field is its bytes, and its [`members`](@ref) are properties.
"""
abstract type Overlay <: Record end

"A member of type `T`, at an offset in bytes."
struct Member{T}
    offset::Int
end

"A flexible array of `T`, at an offset in bytes."
struct Flexible{T}
    offset::Int
end

"A bit-field of type `T`, with its offset and width in bits."
struct BitField{T}
    offset::Int
    width::Int
end

"What stands in for the address of a bit-field, for `unsafe_load` and `unsafe_store!`."
struct BitPtr{T}
    record::Ptr{UInt8}
    field::BitField{T}
    is_volatile::Bool
end

"The members of an [`Overlay`](@ref), as a named tuple."
function members end

"The members that are read as another type than they are stored as, as a named tuple of types."
views(::Type) = (;)

"`record` with the values that C demands of it, such as its own size."
preset(record) = record

"The alignment that C gives a type. It may be more than Julia's."
alignment(::Type{T}) where {T} = Base.datatype_alignment(T)

member_names(::Type{T}) where {T<:Record} = T <: Overlay ? keys(members(T)) : fieldnames(T)

Base.@assume_effects :foldable function member(::Type{T}, name::Symbol) where {T<:Record}
    if !(name in member_names(T))
        known = join(member_names(T), ", ")
        throw(ArgumentError("$(nameof(T)) has no member $name; its members are $known"))
    end
    T <: Overlay && return members(T)[name]
    return Member{fieldtype(T, name)}(fieldoffset(T, Base.fieldindex(T, name)))
end

type_of(::Union{Member{T},Flexible{T},BitField{T}}) where {T} = T

locate(p::Ptr, m::Union{Member{T},Flexible{T}}) where {T} = Ptr{T}(p + m.offset)
locate(p::Ptr, field::BitField) = BitPtr(Ptr{UInt8}(p), field, false)

load(p::Ptr, m) = unsafe_load(locate(p, m))
load(::Ptr, ::Flexible) = throw(ArgumentError("a flexible array is reached through a pointer"))

store!(p::Ptr, m::Union{Member{T},BitField{T}}, x) where {T} = unsafe_store!(locate(p, m), coerce(T, x))
store!(p::Ptr, m::Flexible, x) = load(p, m)

# Each byte that holds part of a bit-field, and the position of its first bit within the field.
spans(f::BitField) = ((i + 1, 8i - f.offset) for i in (f.offset ÷ 8):((f.offset + f.width - 1) ÷ 8))

function extend(bits::UInt128, f::BitField{T}) where {T}
    unused = 128 - f.width
    top = bits << unused
    return (T <: CEnum ? storage(T) : T) <: Signed ? signed(top) >> unused : top >> unused
end

function Base.unsafe_load(p::BitPtr{T}) where {T}
    p.is_volatile && Threads.atomic_fence()
    bits = UInt128(0)
    for (index, shift) in spans(p.field)
        bits |= UInt128(unsafe_load(p.record, index)) << shift
    end
    return T(extend(bits, p.field))
end

function Base.unsafe_store!(p::BitPtr{T}, x) where {T}
    value = Integer(convert(T, x))
    bits = value % UInt128
    if extend(bits, p.field) != value
        throw(ArgumentError("$value does not fit a bit-field of $(p.field.width) bits"))
    end
    for (index, shift) in spans(p.field)
        mask = (typemax(UInt128) >> (128 - p.field.width) >> shift) % UInt8
        byte = unsafe_load(p.record, index) & ~mask | (bits >> shift) % UInt8 & mask
        unsafe_store!(p.record, byte, index)
    end
    p.is_volatile && Threads.atomic_fence()
    return p
end

address_of(ref::Ref{T}) where {T} = unsafe_convert(Ptr{T}, ref)

"A `T` whose bytes are all zero."
@inline function zeroed(::Type{T}) where {T}
    ref = Ref{T}()
    GC.@preserve ref Libc.memset(address_of(ref), 0, sizeof(T))
    return ref[]
end

"A `T` as C expects to find one that it is to fill in."
blank(::Type{T}) where {T} = preset(zeroed(T))

"The `T` that starts with the bytes of `x`, followed by zeros if it is larger."
@inline function bitcast(::Type{T}, x) where {T}
    from, to = Ref(x), Ref(zeroed(T))
    GC.@preserve from to begin
        Libc.memcpy(address_of(to), address_of(from), min(sizeof(T), sizeof(x)))
    end
    return to[]
end

"Convert `x` to what C stores as a `T`. This takes more than `convert` does."
coerce(::Type{T}, x) where {T} = convert(T, unwrapped(T, x))
coerce(::Type{T}, x::NamedTuple) where {T<:Record} = changed(blank(T), x)
coerce(::Type{T}, x::Tuple) where {T<:Record} = T(x...)
coerce(::Type{T}, x::Complex) where {T<:Record} = T(real(x), imag(x))
coerce(::Type{VecElement{T}}, x::Number) where {T} = VecElement{T}(x)

function coerce(::Type{T}, x::Union{Tuple,AbstractVector}) where {T<:Tuple}
    x isa T && return x
    count = fieldcount(T)
    length(x) == count || throw(DimensionMismatch("expected $count elements, got $(length(x))"))
    elements = eltype(T)[coerce(eltype(T), element) for element in x]
    return GC.@preserve elements unsafe_load(Ptr{T}(pointer(elements)))
end

function coerce(::Type{T}, text::AbstractString) where {T<:Union{Tuple{Vararg{Int8}},Tuple{Vararg{UInt8}}}}
    bytes = Vector{UInt8}(String(text))
    if length(bytes) >= sizeof(T)
        throw(ArgumentError("$(repr(text)) and its final NUL do not fit in $(sizeof(T)) bytes"))
    end
    append!(bytes, zeros(UInt8, sizeof(T) - length(bytes)))
    return GC.@preserve bytes unsafe_load(Ptr{T}(pointer(bytes)))
end

viewed(::Nothing, x) = x
viewed(::Type{T}, x) where {T} = bitcast(T, x)
viewed(::Type{String}, x::Cstring) = copy_string(x)

function viewed(::Type{String}, x::Tuple)
    ref = Ref(x)
    return text_of(GC.@preserve ref copy_array(UInt8, address_of(ref), sizeof(x)))
end

"""
    with(record; member = value, ...)

A copy of `record` in which these members have other values.
"""
with(record::Record; changes...) = changed(record, values(changes))

@generated function changed(record::T, changes::NamedTuple{names}) where {T,names}
    stores = [:(store!(p, member(T, $name), changes[$name])) for name in QuoteNode.(names)]
    return quote
        ref = Ref(record)
        GC.@preserve ref let p = address_of(ref)
            $(stores...)
        end
        return ref[]
    end
end

(::Type{T})(; members...) where {T<:Record} =
    is_indirect(T, typeof(values(members))) ? Box{T}(; members...) : changed(blank(T), values(members))

"An [`Overlay`](@ref) from the values of its first members, as a C initializer gives them."
function initialized(::Type{T}, values::NTuple{N,Any}) where {T,N}
    names = member_names(T)
    N <= length(names) || throw(ArgumentError("$(nameof(T)) has only $(length(names)) members"))
    return changed(blank(T), NamedTuple{ntuple(i -> names[i], Val(N))}(values))
end

stored(record::Record, name::Symbol) = getfield(record, name)

@inline function stored(record::T, name::Symbol) where {T<:Overlay}
    ref = Ref(record)
    return GC.@preserve ref load(address_of(ref), member(T, name))
end

Base.@constprop :aggressive @inline function Base.getproperty(record::Record, name::Symbol)
    return viewed(get(views(typeof(record)), name, nothing), stored(record, name))
end

Base.@constprop :aggressive @inline function Base.getproperty(p::Ptr{T}, name::Symbol) where {T<:Record}
    V = get(views(T), name, String)
    address = locate(p, member(T, name))
    address = V === String ? address : Ptr{V}(address)
    return name in volatile_members(T) ? as_volatile(address) : address
end

Base.@constprop :aggressive @inline function Base.setproperty!(p::Ptr{T}, name::Symbol, x) where {T<:Record}
    name in volatile_members(T) ? unsafe_store!(as_volatile(locate(p, member(T, name))), x) : store!(p, member(T, name), x)
    return x
end

Base.propertynames(::Union{T,Ptr{T}}, ::Bool = false) where {T<:Record} = member_names(T)
Base.broadcastable(record::Record) = Ref(record)

function Base.show(io::IO, @nospecialize(record::Record))
    T = typeof(record)
    names = filter(name -> !(member(T, name) isa Flexible), collect(member_names(T)))
    print(io, nameof(T), '(')
    for name in names
        name === first(names) || print(io, ", ")
        value = getproperty(record, name)
        print(io, name, " = ")
        show(io, value)
    end
    print(io, ')')
end
