"A handle or memory that the user gave to a function that frees it."
struct Doomed
    key::Key
    given::Any
    resource::Resource
end

function unregister!(resource::Resource)
    resource.owned = false
    owners = get(OWNED, resource.key, nothing)
    owners === nothing || isempty(filter!(!=(resource), owners)) && delete!(OWNED, resource.key)
end

# Marks `resource` and all under it as freed, and lists those that C must free, children first.
function retire!(doomed::Vector{Resource}, resource::Resource)
    resource.freed && return doomed
    resource.freed = true
    retire_children!(doomed, resource)
    resource.owned && push!(doomed, resource)
    unregister!(resource)
    detach!(resource)
    return doomed
end

function detach!(resource::Resource)
    siblings = resource.parent === nothing ? nothing : resource.parent.children
    siblings === nothing || delete!(siblings, resource)
    return nothing
end

function retire_children!(doomed::Vector{Resource}, resource::Resource)
    children, resource.children = resource.children, nothing
    children === nothing || foreach(child -> retire!(doomed, child), children)
    return doomed
end

"""
Make current the context of `resource`, or of what [`prepare_to_free`](@ref) gave. Return what
[`leave_context`](@ref) needs to go back.
"""
function enter_context(resource::Resource)
    resource.context === nothing && return nothing
    context = resource.kind.context
    previous = current(context)
    previous == resource.context && return nothing
    context.set(resource.context)
    return context => previous
end

function enter_context(doomed::Vector{Doomed})
    index = findfirst(each -> each.resource.context !== nothing, doomed)
    return index === nothing ? nothing : enter_context(doomed[index].resource)
end

leave_context(::Nothing) = nothing
leave_context((context, previous)::Pair) = context.set(previous)

# `free` is called through this so that nothing is compiled between its return and the reading of `errno`.
with_errno(free::F, argument) where {F} = (free(argument), Libc.errno())

function free(kind::Kind, value)
    @nospecialize
    argument = cast(kind.type, value)
    status, errno = with_errno(kind.free, kind.by_reference ? Ref(argument) : argument)
    E = kind.errors
    E !== nothing && failed(E, status) || return nothing
    throw(exception(nameof(kind.free), E, status, error_code(E, status, errno), nothing, nothing))
end

# One failure does not keep the rest from being freed.
function free_all(doomed::Vector{Resource})
    failure = nothing
    for resource in doomed
        try
            previous = enter_context(resource)
            try
                free(resource.kind, resource.value)
            finally
                leave_context(previous)
            end
        catch e
            failure = something(failure, e)
        end
        forget_kept(resource.key)
    end
    return failure
end

"""
    discard(by, x, [used])

Free what C handed out and the user will not get, `by` its [`Kind`](@ref) or a function. Zero is
what C did not fill in. Of an array, the first `used` elements are freed and cleared.
"""
discard(kind::Kind, x) = is_zero(x) || free_all([Resource(NOWHERE, kind, x, nothing, nothing)])
discard(free::Function, p) = is_null(p) || free(cast(Ptr{Cvoid}, p))
discard(kind::Kind, array::Vector) = discard(kind, array, length(array))
discard(free::Function, array::Vector) = discard(free, array, length(array))

function discard(by, array::Vector{T}, used) where {T}
    for index in 1:min(number(used), length(array))
        discard(by, array[index])
        array[index] = zeroed(T)
    end
end

"Free whatever has been dropped. What a finalizer lets go of is only found by a second collection."
collect_garbage() = foreach(_ -> GC.gc(true), 1:2)

release(resource::Resource) = free_all(@lock BOOKS resource.owned ? retire!(Resource[], resource) : Resource[])

finalize_wrapper(x::Wrapper) = x.resource.automatic && release(x.resource)

function Base.close(x::Wrapper)
    failure = x.owner ? release(x.resource) : nothing
    failure === nothing || throw(failure)
    return nothing
end

"Call `body` with `x`, and close `x` afterwards."
function closing(body, x)
    try
        return body(x)
    finally
        x === nothing || close(x)
    end
end

own_resource(id::Key, x) = x isa Wrapper && x.resource.key == id ? x.resource : owner_of(id)

# One argument, or the `referents` of an array.
each_given(x) = x isa Vector{Any} ? x : (x,)

"""
    prepare_to_free(kind => x, ...)

Free the owned children of what C is about to free, and return a list for [`mark_freed`](@ref).
Anything that C could not free soundly is refused first, with nothing changed.
"""
function prepare_to_free(arguments::Pair{Symbol}...)
    @nospecialize
    doomed, resources = Doomed[], Set{Resource}()
    for (name, given) in arguments, x in each_given(given)
        check_open(x)
        is_null(x) && continue
        id = key(name, x)::Key
        resource = own_resource(id, x)::Resource
        if resource === UNOWNED && x isa Allocation && x.anchor isa Allocation
            throw(ArgumentError("$x cannot be freed, as it is part of $(x.anchor)"))
        end
        resource in resources && throw(ArgumentError("$x cannot be freed twice"))
        resource === UNOWNED || push!(resources, resource)
        push!(doomed, Doomed(id, x, resource))
    end
    if length(resources) > 1 && !allequal(context_key(each) for each in resources if each.context !== nothing)
        throw(ArgumentError("handles of different contexts cannot be freed in one call"))
    end
    children = Resource[]
    @lock BOOKS begin
        # A child that is itself among the arguments is C's to free.
        for resource in resources
            has_ancestor_in(resources, resource) && detach!(resource)
        end
        foreach(each -> each.resource === UNOWNED || retire_children!(children, each.resource), doomed)
    end
    free_all(children)
    return doomed
end

context_key(resource::Resource) = key(resource.kind.context.name, resource.context)

function has_ancestor_in(resources::Set{Resource}, resource::Resource)
    parent = resource.parent
    return parent !== nothing && (parent in resources || has_ancestor_in(resources, parent))
end

"C has freed these: using one is an error, nothing frees it again, and what it kept is let go."
function mark_freed(doomed::Vector{Doomed})
    for (; key, given, resource) in doomed
        resource === UNOWNED || @lock BOOKS retire!(Resource[], resource)
        given isa Wrapper && (given.resource = FREED)
        forget_kept(key)
    end
    return nothing
end

"""
    disown(kind => x; parent)

C has taken `x` over, so it is only borrowed from now on: from `parent`, unless it has one already.
"""
function disown((name, given)::Pair{Symbol}; parent = nothing)
    for x in each_given(given)
        resource = own_resource(key(name, x), x)
        resource === UNOWNED && continue
        attached = @lock BOOKS begin
            unregister!(resource)
            resource.parent === nothing && attach!(resource, resource_of(parent))
        end
        attached && x isa Handle && (x.anchor = parent)
    end
    return nothing
end

function resources_in(context::Context)
    belongs(resource) = resource.context !== nothing && resource.kind.context.name == context.name
    return Resource[resource for owners in values(OWNED) for resource in owners if belongs(resource)]
end

"The context `which` is gone, and has taken its handles with it."
function context_ended(context::Context, which)
    id = key(context.name, which)
    gone = Resource[]
    @lock BOOKS for resource in resources_in(context)
        context_key(resource) == id && retire!(gone, resource)
    end
    foreach(resource -> forget_kept(resource.key), gone)
end

"Some context is gone, so it is no longer safe to free any handle automatically."
function context_ended(context::Context)
    @lock BOOKS foreach(resource -> resource.automatic = false, resources_in(context))
end
