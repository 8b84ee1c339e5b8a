"""
    View{T}

A record that points into a handle or into memory, and keeps that alive. It has the record's members
and goes wherever the record does, until what it points into is freed. `view[]` is the bare record.
"""
struct View{T}
    value::T
    resource::Resource
    anchor::Any
end

"What a strict signature takes for a record."
const OrView{T} = Union{T,View{T}}

"A pointer or a record that points into `base`."
view_into(base, p::P) where {P<:AnyPointer} = Allocation{P}(p, lifetime_of(base), false, base, room_in(base, p))
view_into(base, record::T) where {T} = View{T}(record, lifetime_of(base), base)

# What is left of `base` from `p` on, or -1 if that is not known.
function room_in(base, p)
    size = base isa Union{Allocation,Array,String,Base.RefValue} && !(base isa Allocation && !isopen(base)) ? size_in_bytes(base) : nothing
    size === nothing && return -1
    offset = address(p) - address(base)
    return offset <= size ? size - Int(offset) : -1
end

lifetime_of(base) = resource_of(base isa Rooted ? base.roots : base)
resource_of(view::View) = getfield(view, :resource)

Base.isopen(view::View) = !is_freed(resource_of(view))
Base.getindex(view::View) = isopen(view) ? getfield(view, :value) : use_after_free(view)
Base.propertynames(view::View, ::Bool = false) = propertynames(getfield(view, :value))
Base.broadcastable(view::View) = Ref(view)
Base.deepcopy_internal(view::View, ::IdDict) = view
Base.cconvert(::Type{T}, view::View{T}) where {T<:Record} = view
Base.unsafe_convert(::Type{T}, view::View{T}) where {T<:Record} = view[]

Base.@constprop :aggressive function Base.getproperty(view::View, name::Symbol)
    member = GC.@preserve view getproperty(view[], name)
    return member isa Record ? view_into(view, member) : member
end

# A freed one's members are not shown, since a string among them would be read.
Base.show(io::IO, view::View{T}) where {T} = print(io, "View(", isopen(view) ? repr(view[]) : "$(nameof(T)), freed", ')')

with(view::View; changes...) = view_into(view, with(view[]; changes...))
coerce(::Type{T}, view::View{T}) where {T<:Record} = view[]
hold(::Type{P}, view::View) where {P} = hold_value(P, view)
c_value(view::View) = view[]

# A box is how a view goes where C may write to the record.
Box(view::View{T}; extra::Integer = 0) where {T} = setindex!(empty_box(T, sizeof(T) + Csize_t(extra)), view)

@inline function hold(::Type{P}, box::Box{T}) where {P,T}
    foreach(((_, root),) -> root isa View && !isopen(root) && use_after_free(root), roots_of(box))
    return admit(P, Ptr{T}, box)
end
