"A thread's current context, such as a device, with the C functions that get and set it."
struct Context
    name::Symbol
    type::Type
    get::Any
    set::Any
end

"The context that is current."
function current(context::Context)
    value = Ref(zeroed(context.type))
    context.get(value)
    return value[]
end

"""
    Kind{name}(; free, type, errors, by_reference, automatic, context)

How to free one kind of handle or memory: by calling `free` with a `type`, or with its address.
"""
struct Kind{name}
    free::Any
    type::Type
    errors::Union{Nothing,Type}
    by_reference::Bool
    automatic::Bool
    context::Union{Nothing,Context}
end

"The name of a kind, and an address. All memory counts as one kind."
const Key = Tuple{Symbol,UInt64}
const MEMORY = Symbol("#memory")

# What is known of an owned object. It is apart from the user's wrapper, so that the registry and
# a parent can refer to it without keeping that wrapper from being collected.
mutable struct Resource
    const key::Key
    const kind::Union{Nothing,Kind}
    const value::Any
    const context::Any
    parent::Union{Nothing,Resource}
    const wrapper::WeakRef
    children::Union{Nothing,Set{Resource}}
    owned::Bool
    automatic::Bool
    freed::Bool
end

const NOWHERE = (:none, UInt64(0))
const UNOWNED = Resource(NOWHERE, nothing, nothing, nothing, nothing, WeakRef(), nothing, false, false, false)
const FREED = Resource(NOWHERE, nothing, nothing, nothing, nothing, WeakRef(), nothing, false, false, true)

function Resource(key::Key, kind::Kind, value, context, parent)
    @nospecialize
    return Resource(key, kind, value, context, parent, WeakRef(), nothing, true, kind.automatic, false)
end

# Finalizers take this lock, so it must not switch tasks, and C is never called under it.
const BOOKS = Threads.SpinLock()
# A library that counts references can hand out one address several times.
const OWNED = Dict{Key,Vector{Resource}}()
const KEPT = Dict{Key,Dict{Any,Base.IdSet{Any}}}()

"A [`Handle`](@ref) or an [`Allocation`](@ref), whose value in C is a `T`."
abstract type Wrapper{T} end

"""
    Handle{name}

An object of the library's. An owned one is freed by `close`, by the library's own function, or
when it is collected; using it afterwards is an error. `close` does nothing to a borrowed one, or
to one that is closed already. `handle[]` is the value that C sees.
"""
mutable struct Handle{name,T} <: Wrapper{T}
    const value::T
    "Its own, or that of what it is borrowed from."
    resource::Resource
    const owner::Bool
    "What must outlive it."
    anchor::Any
end

"""
    Allocation{P}

A block of memory at a pointer of type `P`, which is freed as a [`Handle`](@ref) is. It goes
wherever such a pointer does, and so does `block + bytes`. `sizeof(block)` is its size.
"""
mutable struct Allocation{P} <: Wrapper{P}
    const value::P
    resource::Resource
    const owner::Bool
    const anchor::Any
    "In bytes; negative if it is not known."
    const size::Int
end

kind_name(::Handle{name}) where {name} = name
kind_name(::Allocation) = MEMORY

identity_of(x) = sizeof(x) <= 8 ? bitcast(UInt64, x) : UInt64(objectid(x))
key(name::Symbol, x) = (name, identity_of(x))::Key
key(name::Symbol, x::Wrapper) = key(name, x.value)
key(name::Symbol, x::Integer) = (name, x % UInt64)
key(name::Symbol, ::Nothing) = key(name, 0)

Base.isopen(x::Wrapper) = !x.resource.freed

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
Base.hash(x::Wrapper, seed::UInt) = hash(x.value, seed)
Base.broadcastable(x::Wrapper) = Ref(x)
Base.unsafe_convert(::Type{Ptr{T}}, x::Wrapper{<:Union{Ptr,PtrOrCuPtr}}) where {T} = cast(Ptr{T}, x[])
Base.unsafe_convert(::Type{CuPtr{T}}, x::Allocation{<:Union{CuPtr,PtrOrCuPtr}}) where {T} = cast(CuPtr{T}, x[])
Base.unsafe_convert(P::Type{Core.LLVMPtr{Cvoid,1}}, x::Allocation{<:Union{CuPtr,PtrOrCuPtr}}) = cast(P, x[])
Base.cconvert(::Type{T}, x::Handle{name,T}) where {name,T<:Union{Integer,Record}} = x
Base.unsafe_convert(::Type{T}, x::Handle{name,T}) where {name,T<:Union{Integer,Record}} = x[]

"C's value if `x` is a handle that holds a `T`, and otherwise `x`."
@inline unwrapped(::Type{T}, x) where {T} = x isa Handle && x.value isa T ? x[] : x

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

function register(id::Key, kind::Kind, value, parent::Resource)
    @nospecialize kind value
    context = kind.context === nothing ? nothing : current(kind.context)
    resource = Resource(id, kind, value, context, nothing)
    @lock BOOKS begin
        push!(get!(Vector{Resource}, OWNED, id), resource)
        attach!(resource, parent)
    end
    return resource
end

function attach!(resource::Resource, parent::Resource)
    (parent.kind === nothing || descends_from(parent, resource)) && return false
    resource.parent = parent
    parent.children === nothing && (parent.children = Set{Resource}())
    push!(parent.children, resource)
    return true
end

descends_from(child, ancestor::Resource) = child !== nothing && (child === ancestor || descends_from(child.parent, ancestor))

function adopt(x::Wrapper)
    x.resource.wrapper.value = x
    return x.resource.automatic ? finalizer(finalize_wrapper, x) : x
end

"The newest resource that is owned at this address."
function owner_of(id::Key)
    @lock BOOKS return haskey(OWNED, id) ? last(OWNED[id]) : UNOWNED
end

# What a borrowed handle lives and dies with, and what it must keep alive.
function lender(id::Key, @nospecialize(parent))
    resource = owner_of(id)
    resource === UNOWNED && return resource_of(parent), parent
    return resource, resource.wrapper.value
end

"Wrap a handle that the caller must free."
function owned(kind::Kind{name}, value::T; parent = nothing) where {name,T}
    is_null(value) && return Handle{name,T}(value, UNOWNED, false, nothing)
    resource = register(key(name, value), kind, value, resource_of(parent))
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
    resource = register(key(MEMORY, value), kind, value, resource_of(parent))
    return adopt(Allocation{P}(value, resource, true, parent, number(size)))
end

"Wrap memory that something else frees."
function borrowed_memory(value::P; parent = nothing, size = -1) where {P}
    resource, anchor = lender(key(MEMORY, value), parent)
    return Allocation{P}(value, resource, false, anchor, number(size))
end
