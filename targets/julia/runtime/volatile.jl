"""
`Ptr{Volatile{T}}` is the address of a `T` that is `volatile` or `_Atomic` in C. `unsafe_load` and
`unsafe_store!` reach memory every time, and are atomic where the processor can be.
"""
struct Volatile{T}
    value::T
end

unqualified(::Type{T}) where {T} = T
unqualified(::Type{Volatile{T}}) where {T} = T

"The names of a record's members that are `volatile` or `_Atomic`."
volatile_members(::Type) = ()

word_for(::Type{T}) where {T} = sizeof(T) == 1 ? UInt8 : sizeof(T) == 2 ? UInt16 : sizeof(T) == 4 ? UInt32 : UInt
is_one_word(p::Ptr{T}) where {T} = sizeof(T) == sizeof(word_for(T)) && iszero(UInt(p) % sizeof(T))

"The `T` at `p` as it is now, even in a loop that does not change it."
@inline function load_afresh(p::Ptr{T}, index::Integer = 1) where {T}
    p += (index - 1) * sizeof(T)
    is_one_word(p) && return bitcast(T, unsafe_load(Ptr{word_for(T)}(p), :sequentially_consistent))
    Threads.atomic_fence()
    return Core.Intrinsics.pointerref(p, 1, 1)
end

@inline function store_at_once!(p::Ptr{T}, value::T) where {T}
    is_one_word(p) && return unsafe_store!(Ptr{word_for(T)}(p), bitcast(word_for(T), value), :sequentially_consistent)
    unsafe_store!(p, value)
    Threads.atomic_fence()
end

Base.unsafe_load(p::Ptr{Volatile{T}}, index::Integer = 1) where {T} = load_afresh(Ptr{T}(p), index)

function Base.unsafe_store!(p::Ptr{Volatile{T}}, x, index::Integer = 1) where {T}
    store_at_once!(Ptr{T}(p) + (index - 1) * sizeof(T), coerce(T, x)::T)
    return p
end

as_volatile(p::Ptr{T}) where {T} = Ptr{Volatile{unqualified(T)}}(p)
as_volatile(p::BitPtr) = BitPtr(p.record, p.field, true)

Base.@constprop :aggressive Base.getproperty(p::Ptr{Volatile{T}}, name::Symbol) where {T<:Record} =
    as_volatile(getproperty(Ptr{T}(p), name))

Base.@constprop :aggressive function Base.setproperty!(p::Ptr{Volatile{T}}, name::Symbol, x) where {T<:Record}
    unsafe_store!(getproperty(p, name), x)
    return x
end
