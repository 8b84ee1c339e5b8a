"A [`Handle`](@ref) or an [`Allocation`](@ref), whose value in C is a `T`."
abstract type Wrapper{T} end

"""
    Handle{name}

An object of the library's. An owned one is freed by `close`, by the library's own function, or
when it is collected; using it afterwards is an error. `close` does nothing to a borrowed one, to one
that C has taken over, or to one that is closed already. `handle[]` is the value that C sees. `deepcopy` gives the same
handle, and one that has been deserialised counts as freed.
"""
mutable struct Handle{name,T} <: Wrapper{T}
    const value::T
    "Its own, or that of what it is borrowed from."
    resource::Resource
    const owner::Bool
    "What must outlive it."
    anchor::Any
    "What it keeps alive for C; see [`keep`](@ref)."
    burden::Union{Nothing,IdDict{Any,IdDict{Any,Int}}}
end

Handle{name,T}(value, resource, owner, anchor) where {name,T} = Handle{name,T}(value, resource, owner, anchor, nothing)

"""
    Allocation{P}

A block of memory at a pointer of type `P`, which is freed as a [`Handle`](@ref) is. It goes
wherever such a pointer does, and so does `block + bytes`. `sizeof(block)` is its size. A pointer
that C gave into something else is a borrowed one.
"""
mutable struct Allocation{P} <: Wrapper{P}
    const value::P
    resource::Resource
    const owner::Bool
    anchor::Any
    "In bytes; negative if it is not known."
    const size::Int
end

kind_name(::Handle{name}) where {name} = name
kind_name(::Allocation) = MEMORY

"What tells a handle, a number or an address from others, in whatever form it was given."
function identity_of(x)
    # Another runtime's handle.
    ismutable(x) && hasfield(typeof(x), :resource) && return identity_of(x.value)
    is_bare = isbits(x) && sizeof(x) <= 8 && !Base.datatype_haspadding(typeof(x))
    return is_bare ? bitcast(UInt64, x) : UInt64(objectid(x))
end

identity_of(::Nothing) = UInt64(0)
identity_of(x::Wrapper) = identity_of(x.value)
identity_of(x::Union{Integer,CEnum}) = number(x) % UInt64
identity_of(x::AbstractFloat) = identity_of(Int128(x))
identity_of(x::Union{String,AbstractArray,Ref}) = UInt64(address(x))

key(name::Symbol, x) = (name, identity_of(x))::Key

Base.isopen(x::Wrapper) = !is_freed(x.resource)

@noinline use_after_free(x) = throw(ArgumentError("$x cannot be used, as it has been freed"))

"`x`, which must not have been freed."
@inline function check_open(x)
    x isa Wrapper && !isopen(x) && use_after_free(x)
    return x
end

@inline Base.getindex(x::Wrapper) = check_open(x).value

"Whether freeing `x` is up to this wrapper."
is_owned(x::Wrapper) = x.owner && x.resource.owned && isopen(x)

Base.pointer(x::Wrapper) = x[]
Base.UInt(x::Wrapper) = UInt(number(x[]))
Base.:(==)(x::Wrapper, y::Wrapper) = kind_name(x) == kind_name(y) && x.value == y.value
Base.:(==)(x::Allocation, p::Union{Ptr,CuPtr,PtrOrCuPtr}) = number(x.value) == number(p)
Base.:(==)(p::Union{Ptr,CuPtr,PtrOrCuPtr}, x::Allocation) = x == p
Base.hash(x::Wrapper, seed::UInt) = hash(x.value, seed)
Base.broadcastable(x::Wrapper) = Ref(x)
Base.deepcopy_internal(x::Wrapper, ::IdDict) = x
Base.unsafe_convert(::Type{Ptr{T}}, x::Wrapper{<:Union{Ptr,PtrOrCuPtr}}) where {T} = cast(Ptr{T}, x[])
Base.unsafe_convert(::Type{CuPtr{T}}, x::Allocation{<:Union{CuPtr,PtrOrCuPtr}}) where {T} = cast(CuPtr{T}, x[])
Base.unsafe_convert(P::Type{Core.LLVMPtr{Cvoid,1}}, x::Allocation{<:Union{CuPtr,PtrOrCuPtr}}) = cast(P, x[])
Base.cconvert(::Type{T}, x::Handle{name,T}) where {name,T<:Union{Integer,Record}} = x
Base.unsafe_convert(::Type{T}, x::Handle{name,T}) where {name,T<:Union{Integer,Record}} = x[]

"C's value if `x` is a handle that holds a `T`, and otherwise `x`."
@inline unwrapped(::Type{T}, x) where {T} = x isa Handle && x.value isa T ? x[] : x

Base.unsafe_load(block::Allocation, index::Integer = 1) = GC.@preserve block unsafe_load(block[], index)
Base.unsafe_store!(block::Allocation, x, index::Integer = 1) = (GC.@preserve block unsafe_store!(block[], x, index); block)

function Base.sizeof(block::Allocation)
    block.size < 0 && throw(ArgumentError("the size of $block is not known"))
    return block.size
end

function Base.:+(block::Allocation{P}, bytes::Integer) where {P}
    0 <= bytes && (block.size < 0 || bytes <= block.size) || throw(BoundsError(block, bytes))
    size = block.size < 0 ? -1 : block.size - Int(bytes)
    return Allocation{P}(cast(P, UInt(block) + bytes), block.resource, false, block, size)
end

function Base.show(io::IO, x::Wrapper)
    print(io, x isa Handle ? kind_name(x) : "Allocation", '(')
    show(io, x.value isa Ptr && x isa Handle ? UInt(x.value) : x.value)
    x isa Allocation && x.size >= 0 && print(io, ", ", x.size, " bytes")
    print(io, !isopen(x) ? ", freed)" : is_owned(x) ? ")" : ", borrowed)")
end

resource_of(parent) = parent isa Wrapper ? parent.resource : UNOWNED

function adopt(x::Wrapper)
    x.resource.wrapper.value = x
    x.resource.children === nothing || anchor_names(x)
    x.resource.automatic || return x
    finalizer(finalize_wrapper, x)
    collect_if_heavy()
    return x
end

# What a borrowed handle lives and dies with, and what it must keep alive.
function lender(id::Key, @nospecialize(parent))
    resource = owner_of(id)
    resource === UNOWNED && return resource_of(parent), parent
    return resource, @lock BOOKS wrapper_of!(resource)
end

"Wrap a handle that the caller must free; with `unless_lent`, not if it is one that was lent to a capture."
function owned(kind::Kind{name}, value::T; parent = nothing, unless_lent::Bool = false) where {name,T}
    is_null(value) && return Handle{name,T}(value, UNOWNED, false, nothing)
    capture = unless_lent ? borrower_of(value) : nothing
    capture === nothing || return borrowed(Handle{name}, value; parent = capture.lent)
    resource = register(key(name, value), kind, value, resource_of(parent), 0)
    return adopt(Handle{name,T}(value, resource, true, parent))
end

"Wrap a handle that something else frees."
@inline function borrowed(::Type{Handle{name}}, value::T; parent = nothing) where {name,T}
    resource, anchor = lender(key(name, value), parent)
    return Handle{name,T}(value, resource, false, anchor)
end

"Wrap memory that the caller must free."
function owned_memory(kind::Kind, value::P; parent = nothing, size = -1) where {P}
    iszero(number(value)) && return Allocation{P}(value, UNOWNED, false, nothing, 0)
    resource = register(key(MEMORY, value), kind, value, resource_of(parent), Int(nonnegative(size)))
    return adopt(Allocation{P}(value, resource, true, parent, number(size)))
end

"Wrap memory that something else frees."
function borrowed_memory(value::P; parent = nothing, size = -1) where {P}
    resource, anchor = lender(key(MEMORY, value), parent)
    return Allocation{P}(value, resource, false, anchor, number(size))
end
