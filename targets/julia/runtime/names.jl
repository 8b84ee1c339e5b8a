# Borrowed handles, which C may hand over later, as when it unlinks a node from a tree. So that a walk builds no
# chain of parents, one that is got from another has the same parent, and that other is only its source.

# The resources of the handles that are borrowed or that C has taken over, the newest last.
const NAMED = Dict{Key,Vector{Resource}}()
const NAMES_UNTIL_SWEEP = Ref(1024)

"Wrap a handle that something else frees, of a kind that can be owned."
function named(::Type{Handle{name}}, value::T; parent = nothing) where {name,T}
    id = key(name, value)
    owner_of(id) === UNOWNED || return borrowed(Handle{name}, value; parent)
    return @lock BOOKS name_for!(Handle{name,T}, id, value, parent)::Handle{name,T}
end

function name_for!(::Type{H}, id::Key, value, @nospecialize(parent)) where {H}
    from = resource_of(parent)::Resource
    base = nearest(each -> each.owned || each.parent === nothing, from)::Resource
    is_freed(from) && return H(value, FREED, false, parent)
    known = haskey(NAMED, id) ? last(NAMED[id]) : FREED
    x = known.wrapper.value
    # One that has been taken over is under its taker, and that says more than where it was found.
    is_alike = known.kind === nothing ? something(known.parent, UNOWNED) === base : base === UNOWNED || descends_from(known, base)
    if is_alike && !is_freed(known)
        x isa H && return x
        owner = base === UNOWNED ? nearest(each -> each.owned, known) : nothing
        return known.wrapper.value = H(value, known, false, owner === nothing ? parent : wrapper_of!(owner))
    end
    resource = Resource(id, nothing, value, nothing)
    x = resource.wrapper.value = H(value, resource, false, parent)
    attach!(resource, base)
    from === base || add_child!(from, resource)
    from === base || (resource.source = from)
    list_name!(resource)
    return x
end

function list_name!(name::Resource)
    push!(get!(Vector{Resource}, NAMED, name.key), name)
    (NAMES_UNTIL_SWEEP[] -= 1) > 0 || sweep_names!()
    return nothing
end

function is_forgotten(name::Resource)
    (name.owned || is_freed(name) || name.wrapper.value !== nothing) && return false
    (name.children === nothing || isempty(name.children)) || return false
    return name.kind === nothing || !(haskey(KEPT, name.key) || haskey(LENT, name) || haskey(HOLDERS, name))
end

# A handle that is taken and handed over again and again would build a chain of its earlier names.
function shorten_chain!(name::Resource)
    above = name.parent === nothing || name.parent.owned || name.parent.key != name.key ? nothing : name.parent.parent
    (above === nothing || above.key != name.key || is_freed(name)) && return nothing
    attach!(name, above)
    wrapper, anchor = name.wrapper.value, above.wrapper.value
    wrapper === nothing || anchor === nothing || (wrapper.anchor = anchor)
    return nothing
end

function sweep_names!()
    foreach(names -> foreach(shorten_chain!, Iterators.reverse(names)), values(NAMED))
    suspects = Resource[name for names in values(NAMED) for name in names]
    for name in suspects
        is_forgotten(name) || continue
        detach!(name)
        name.life = C_NULL
        foreach(above -> above === nothing || push!(suspects, above), (name.parent, name.source))
    end
    filter!(((_, names),) -> !isempty(filter!(!is_freed, names)), NAMED)
    NAMES_UNTIL_SWEEP[] = 1024 + sum(length, values(NAMED); init = 0)
    return nothing
end

"""
Make a new `owner` the parent of the earlier names for its address. Return its own `parent`, or
what stands for that if it is under one of them.
"""
function gather_names!(owner::Resource, parent::Resource)
    for name in Iterators.reverse(get(NAMED, owner.key, ()))
        is_freed(name) && continue
        # It stays with the first, whether C counts references or has handed this one over again and again.
        name.parent !== nothing && name.parent.key == owner.key && break
        descends_from(parent, name) && (parent = something(name.parent, UNOWNED))
        attach!(name, owner)
    end
    foreach(pool -> transfer!(pool, owner), haskey(KEPT, owner.key) ? values(KEPT[owner.key]) : ())
    return parent
end

"Make the names that [`gather_names!`](@ref) found keep the wrapper of their new owner alive."
function anchor_names(@nospecialize(x::Wrapper))
    @lock BOOKS for name in something(x.resource.children, ())
        wrapper = name.wrapper.value
        wrapper === nothing || (wrapper.anchor = x)
    end
end
