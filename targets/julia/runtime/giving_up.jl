# The steps of a wrapper whose C function frees an argument, or takes it over.

"A handle or memory that the user gave to a function that frees it."
struct Doomed
    key::Key
    given::Any
    resource::Resource
    "Its owner's wrapper, which must not be collected meanwhile."
    owner::Any
end

own_resource(id::Key, x) = x isa Wrapper && x.resource.key == id && x.resource.owned ? x.resource : owner_of(id)

# One argument, or the `referents` of an array.
each_given(x) = x isa Vector{Any} ? x : (x,)

"Refuse to hand C a borrowed handle to free, now or later, since its owner would free it again."
function check_owned((name, given)::Pair{Symbol})
    for x in each_given(given)
        x isa Wrapper && !is_null(check_open(x)) && !own_resource(key(name, x), x).owned || continue
        x isa Allocation && x.anchor isa Wrapper && throw(ArgumentError("$x cannot be freed, as it is part of $(x.anchor)"))
        throw(ArgumentError("$x is not yours to free or give away"))
    end
    return nothing
end

"""
    prepare_to_free(kind => x, ...; drains, frees_kept)

Free the owned children of what C is about to free, and return a list for [`mark_freed`](@ref).
Anything that C could not free soundly is refused first, with nothing changed. `drains` names the
[`Helper`](@ref) that finishes the work of each kind that has one, for a handle that is not owned here.
"""
function prepare_to_free(arguments::Pair{Symbol}...; drains = (), frees_kept::Bool = false)
    @nospecialize
    doomed, resources = Doomed[], Set{Resource}()
    for (name, given) in arguments, x in each_given(given)
        check_open(x)
        is_null(x) && continue
        id = key(name, x)::Key
        resource = own_resource(id, x)::Resource
        resource in resources && throw(ArgumentError("$x cannot be freed twice"))
        resource === UNOWNED || push!(resources, resource)
        push!(doomed, Doomed(id, x, resource, @lock BOOKS wrapper_of!(resource)))
    end
    if length(resources) > 1 && !allequal(context_key(each) for each in resources if each.context !== nothing)
        throw(ArgumentError("handles of different contexts cannot be freed in one call"))
    end
    isempty(resources) || !may_be_needed() || check_unneeded(resources, frees_kept, first(doomed).given)
    children = Resource[]
    @lock BOOKS begin
        for (; given, resource) in doomed
            (is_freed(resource) || resource.freer !== nothing) && use_after_free(given)
        end
        for (; resource) in doomed
            resource === UNOWNED && continue
            resource.dropped = false
            # A child that is itself among the arguments is C's to free.
            append!(children, filter!(!in(resources), explicit_order(resource)))
        end
    end
    outcome = free_all(child -> nearest(in(resources), child) !== nothing, children, ASKED)
    outcome isa Unfreed && outcome.error !== nothing && throw(outcome.error)
    foreach(each -> drain(each, drains), doomed)
    return doomed
end

function drain((; key, given, resource)::Doomed, @nospecialize(drains))
    kind, index = resource.kind, findfirst(known -> first(known) === first(key), drains)
    helper = kind !== nothing ? kind.drain : index === nothing ? nothing : last(drains[index])
    helper !== nothing && keeps_anything(key, resource) || return nothing
    is_hooked = kind !== nothing && kind.check !== nothing && helper.errors !== nothing
    is_hooked ? Helper(x -> kind.check(() -> helper.f(x)))(given) : helper(given)
    return nothing
end

function enter_context(doomed::Vector{Doomed})
    index = findfirst(each -> each.resource.context !== nothing, doomed)
    return index === nothing ? nothing : enter_context(doomed[index].resource)
end

context_key(resource::Resource) = key(resource.kind.context.name, resource.context)

"C has freed these: using one is an error, nothing frees it again, and what it kept is let go."
function mark_freed(doomed::Vector{Doomed})
    for (; key, given, resource) in doomed
        if resource === UNOWNED
            @lock BOOKS forget_kept!(key)
            close_captures(key, resource)
        else
            close_captures(@lock BOOKS retire!(resource))
        end
        given isa Wrapper && (given.resource = FREED)
    end
    return free_loosened()
end

const FORMER_PARENTS = (Symbol("#former"), 0)

"""
    disown(kind => x; parent)

C has taken `x` over, so it is only borrowed from now on, from `parent`.
"""
function disown((name, given)::Pair{Symbol}; parent = nothing)
    for x in each_given(given)
        resource = own_resource(key(name, x), x)
        resource === UNOWNED && continue
        taker, former = resource_of(parent)::Resource, nearest(each -> each.owned, resource.parent)
        # C's object may still need what it was made from, for as long as its taker has it.
        if former !== nothing && taker.key !== NOWHERE && !descends_from(taker, former)
            holder = something(nearest(each -> each.owned, taker), taker)
            keep_all(FORMER_PARENTS, first(holder.key) => holder.value, (@lock(BOOKS, wrapper_of!(former)),))
        end
        attached = @lock BOOKS begin
            unburden!(resource)
            unregister!(resource)
            list_name!(resource)
            attach!(resource, taker)
        end
        attached && foreach(each -> each isa Wrapper && (each.anchor = parent), (x, resource.wrapper.value))
    end
    return nothing
end
