"A handle or memory that the user gave to a function that frees it."
struct Doomed
    key::Key
    given::Any
    resource::Resource
    "Its owner's wrapper, which must not be collected meanwhile."
    owner::Any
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

"Another task has begun to free a resource."
struct Taken <: Exception end

function claim!(resource::Resource)
    @lock BOOKS begin
        resource.owned && resource.freer === nothing || throw(Taken())
        resource.life, resource.freer = C_NULL, current_task()
    end
end

function free(resource::Resource)
    kind = resource.kind::Kind
    argument, errno = cast(kind.type, resource.value), Ref{Cint}(0)
    # All of this is inside the hook. While that waits for its lock, other tasks run on this thread, and
    # the one that holds the lock may need this resource freed.
    call() = holding_back() do
        previous = enter_context(resource)
        result, errno[] = try
            resource.freer === current_task() || claim!(resource)
            with_errno(kind.free, kind.by_reference ? Ref(argument) : argument)
        finally
            leave_context(previous)
        end
        Libc.errno(errno[])
        return result
    end
    status = try
        kind.check === nothing ? call() : kind.check(call)
    finally
        resource.freer === current_task() && @lock BOOKS retire!(resource)
    end
    E = kind.errors
    E !== nothing && failed(E, status) || return nothing
    throw(exception(nameof(kind.free), E, status, error_code(E, status, errno[]), nothing, nothing))
end

# Returns only when no other task is freeing it either, so that what it depends on can go next.
function free_or_await(resource::Resource)
    while resource.owned && resource.freer !== current_task()
        try
            # Its package may have been loaded after the running code began.
            resource.freer === nothing && return invokelatest(free, resource)
        catch e
            e isa Taken || return e
        end
        GC.in_finalizer() ? GC.safepoint() : yield()
    end
    return nothing
end

"Free these in order, and return the first failure, which does not keep the rest from being freed."
function free_all(order::Vector{Resource})
    failures = Any[free_or_await(resource) for resource in order]
    index = findfirst(!isnothing, failures)
    return index === nothing ? nothing : failures[index]
end

"""
    discard(by, x, [used])

Free what C handed out and the user will not get, `by` its [`Kind`](@ref) or a function. Zero is
what C did not fill in. Of an array, the first `used` elements are freed and cleared.
"""
discard(kind::Kind, x) = is_zero(x) || free_all([Resource(NOWHERE, kind, x, nothing)])
discard(free::Function, p) = is_null(p) || free(cast(Ptr{Cvoid}, p))
discard(kind::Kind, array::Vector) = discard(kind, array, length(array))
discard(free::Function, array::Vector) = discard(free, array, length(array))

function discard(by, array::Vector{T}, used) where {T}
    for index in 1:min(number(used), length(array))
        discard(by, array[index])
        array[index] = zeroed(T)
    end
end

"Free `resource` and its children now, and return the first failure."
function release(resource::Resource)
    resource.owned || return nothing
    return free_all(@lock BOOKS explicit_order(resource))
end

# A holder that has been dropped goes first, where it may.
explicit_order(resource::Resource) = freeing_order(holder -> !is_held_back() && is_abandoned(holder), resource)

function Base.close(x::Wrapper)
    x.owner && isopen(x) || return nothing
    # A finalizer of the user's can no more wait for a lock than ours can.
    failure = GC.in_finalizer() ? drop(x.resource) : release(x.resource)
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

"Refuse to hand C a borrowed handle to free, now or later, since its owner would free it again."
function check_owned((name, given)::Pair{Symbol})
    for x in each_given(given)
        x isa Wrapper && !is_null(check_open(x)) && !own_resource(key(name, x), x).owned || continue
        x isa Allocation && x.anchor isa Allocation && throw(ArgumentError("$x cannot be freed, as it is part of $(x.anchor)"))
        throw(ArgumentError("$x is not yours to free or give away"))
    end
    return nothing
end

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
        resource in resources && throw(ArgumentError("$x cannot be freed twice"))
        resource === UNOWNED || push!(resources, resource)
        push!(doomed, Doomed(id, x, resource, resource.wrapper.value))
    end
    if length(resources) > 1 && !allequal(context_key(each) for each in resources if each.context !== nothing)
        throw(ArgumentError("handles of different contexts cannot be freed in one call"))
    end
    children = Resource[]
    @lock BOOKS begin
        for (; given, resource) in doomed
            (is_freed(resource) || resource.freer !== nothing) && use_after_free(given)
        end
        for resource in resources
            # Its owner has been collected, so its automatic free is on the way.
            is_abandoned(resource) && unregister!(resource)
            # A child that is itself among the arguments is C's to free.
            nearest(in(resources), resource.parent) === nothing || detach!(resource)
        end
        for (; resource) in doomed
            append!(children, filter!(!=(resource), explicit_order(resource)))
        end
    end
    free_all(children)
    return doomed
end

context_key(resource::Resource) = key(resource.kind.context.name, resource.context)

"C has freed these: using one is an error, nothing frees it again, and what it kept is let go."
function mark_freed(doomed::Vector{Doomed})
    for (; key, given, resource) in doomed
        @lock BOOKS resource === UNOWNED ? forget_kept!(key) : retire!(resource)
        given isa Wrapper && (given.resource = FREED)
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
            unburden!(resource)
            unregister!(resource)
            resource.parent === nothing && attach!(resource, resource_of(parent))
        end
        attached && x isa Handle && (x.anchor = parent)
    end
    return nothing
end

function resources_in(context::Context)
    belongs(resource) = resource.context !== nothing && resource.kind.context.name == context.name
    return filter!(belongs, all_owned())
end

"The context `which` is gone, and has taken its handles with it."
function context_ended(context::Context, which)
    id = key(context.name, which)
    @lock BOOKS for resource in resources_in(context)
        context_key(resource) == id && retire!(resource)
    end
end

"Some context is gone, so it is no longer safe to free any handle automatically."
function context_ended(context::Context)
    @lock BOOKS for resource in resources_in(context)
        unburden!(resource)
        resource.automatic = resource.dropped = false
    end
end
