"""
    Box(value; extra = 0)
    Box{T}(; member = value, ...)

A `Ref` that is aligned as C demands, with `extra` bytes after it for a flexible array. The members
of a record are its properties, and can be assigned. `pointer(box)` is valid while the box lives.
Unlike a record, a box keeps alive the handles, memory, arrays and strings that its members are given.
"""
struct Box{T} <: Ref{T}
    offset::Int
    memory::Vector{UInt8}
    "For each member, what it was last made to point into."
    roots::Vector{Pair{Symbol,Any}}
end

roots_of(box::Box) = getfield(box, :roots)

function empty_box(::Type{T}, bytes::Integer) where {T}
    memory = zeros(UInt8, bytes + alignment(T))
    return Box{T}(-UInt(pointer(memory)) % alignment(T), memory, Pair{Symbol,Any}[])
end

Box(value::T; extra::Integer = 0) where {T} = setindex!(empty_box(T, sizeof(T) + Csize_t(extra)), value)
Box{T}(; members...) where {T<:Record} = setindex!(empty_box(T, sizeof(T)), values(members))

function Base.copy(box::Box{T}) where {T}
    bytes = length(getfield(box, :memory)) - alignment(T)
    other = empty_box(T, bytes)
    GC.@preserve box other Libc.memcpy(pointer(other), pointer(box), bytes)
    append!(roots_of(other), roots_of(box))
    return other
end

Base.deepcopy_internal(box::Box, copies::IdDict) = get!(() -> copy(box), copies, box)::typeof(box)
Base.pointer(box::Box{T}) where {T} = Ptr{T}(pointer(getfield(box, :memory)) + getfield(box, :offset))
Base.unsafe_convert(P::Union{Type{Ptr{T}},Type{Ptr{Cvoid}}}, box::Box{T}) where {T} = P(pointer(box))
Base.getindex(box::Box) = GC.@preserve box unsafe_load(pointer(box))
Base.propertynames(box::Box, ::Bool = false) = propertynames(box[])
Base.@constprop :aggressive Base.getproperty(box::Box, name::Symbol) = getproperty(box[], name)
Base.show(io::IO, box::Box) = print(io, "Box(", repr(box[]), ')')

function Base.setindex!(box::Box{T}, x) where {T}
    if T <: Record && x isa NamedTuple && needs_roots(T, x)
        parts = lowered_members(T, x)
        GC.@preserve parts box[] = map(last, parts)
        append!(empty!(roots_of(box)), Pair{Symbol,Any}[name => first(part) for (name, part) in pairs(parts)])
    else
        GC.@preserve box unsafe_store!(pointer(box), coerce(T, x))
        isbits(x) || root!(box, Symbol("#whole"), x)
    end
    return box
end

Base.@constprop :aggressive function Base.setproperty!(box::Box{T}, name::Symbol, x) where {T}
    if needs_roots(type_of(member(T, name)), x) || any(names -> name in names, closure_members(T))
        store_members!(box, NamedTuple{(name,)}((x,)))
    else
        GC.@preserve box setproperty!(pointer(box), name, x)
        # A bare address may be another place in the same memory.
        is_null(x) && root!(box, name, nothing)
    end
    return x
end

function root!(box::Box, name::Symbol, @nospecialize(root))
    filter!(other -> first(other) !== name, roots_of(box))
    root === nothing || push!(roots_of(box), Pair{Symbol,Any}(name, root))
    return nothing
end
