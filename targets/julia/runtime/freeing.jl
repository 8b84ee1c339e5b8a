# Frees that no wrapper makes: of what is closed or dropped, or whose parent is going.

"""
Make current the context of `resource`, or of what [`prepare_to_free`](@ref) gave. Return what
[`leave_context`](@ref) needs to go back.
"""
function enter_context(resource::Resource)
    resource.context === nothing && return nothing
    context = resource.kind.context
    previous = current(context)
    (previous === nothing || previous == resource.context) && return nothing
    context.set(resource.context)
    return context => previous
end

leave_context(::Nothing) = nothing
leave_context((context, previous)::Pair) = context.set(previous)

# `free` is called through this so that nothing is compiled between its return and the reading of `errno`.
with_errno(free::F, argument) where {F} = (free(argument), Libc.errno())

"Why a free happens: the user asked for it, or it is automatic and can or cannot wait for a lock."
@enum Occasion ASKED PATIENT HURRIED

"Another task has begun to free a resource."
struct Taken <: Exception end

"A resource is as it was. If it was dropped it belongs in `queue`. `error` is C's refusal, if there was one."
struct Unfreed <: Exception
    queue::Vector{Resource}
    error::Any
end

error_of(outcome) = outcome isa Unfreed ? outcome.error : outcome

function claim!(resource::Resource)
    @lock BOOKS begin
        resource.owned && resource.freer === nothing || throw(Taken())
        resource.freer = current_task()
    end
end

"Take a package's lock, and free what has been waiting for it."
@inline function take_lock(lock::ReentrantLock)
    Base.lock(lock)
    isempty(BLOCKING) || rarely(drop_queued, BLOCKING, HURRIED)
    return nothing
end

holds_a_lock() = ccall(:jl_gc_get_finalizers_inhibited, Cint, (Ptr{Cvoid},), C_NULL) > 0

function lock_for_free(lock::ReentrantLock, occasion::Occasion)
    # To wait under another lock might be to take the two in the wrong order.
    (occasion === ASKED || occasion === PATIENT && !holds_a_lock()) && return (Base.lock(lock); true)
    while !trylock(lock)
        time_ns() < EXIT_DEADLINE[] || return false
        give_way()
    end
    return true
end

function free(resource::Resource, occasion::Occasion)
    kind = resource.kind::Kind
    kind.lock === nothing && return free_under_lock(resource, occasion)
    lock = kind.lock()::ReentrantLock
    lock_for_free(lock, occasion) || return Unfreed(BLOCKING, nothing)
    try
        return free_under_lock(resource, occasion)
    finally
        unlock(lock)
    end
end

function free_under_lock(resource::Resource, occasion::Occasion)
    kind, errno, is_refused = resource.kind::Kind, Ref{Cint}(0), Ref(false)
    # All of this is inside the hook. While that waits for its lock, other tasks run on this thread, and
    # the one that holds the lock may need this resource freed.
    call() = holding_back() do
        result, errno[] = call_free(resource, occasion)
        is_refused[] = kind.refusal !== nothing && is_refusal(kind.refusal, kind.errors, result, errno[])
        Libc.errno(errno[])
        return result
    end
    status = try
        kind.check === nothing ? call() : kind.check(call)
    finally
        if resource.freer === current_task()
            is_refused[] ? reinstate(resource) : close_captures(@lock BOOKS retire!(resource))
        end
    end
    E = kind.errors
    E !== nothing && failed(E, status) || return is_refused[] ? Unfreed(DELAYED, nothing) : nothing
    error = exception(nameof(kind.free), E, status, error_code(E, status, errno[]), nothing, nothing)
    return is_refused[] ? Unfreed(DELAYED, error) : error
end

reinstate(resource::Resource) = @lock BOOKS resource.life, resource.freer = resource.closed ? C_NULL : ALIVE, nothing

function call_free(resource::Resource, occasion::Occasion)
    kind, freeing, previous = resource.kind::Kind, COMMONS[].freeing, nothing
    # Counted before looking, so that a thread which forbids it either is seen or waits for it.
    is_counted = occasion !== ASKED && (kind.captures || resource.context !== nothing)
    is_counted && Threads.atomic_add!(freeing, 1)
    try
        is_first = resource.freer !== current_task()
        is_first && is_counted && is_forbidden(resource) && throw(Unfreed(DELAYED, nothing))
        is_first && claim!(resource)
        previous = enter_context(resource)
        is_first && kind.wait !== nothing && kind.wait()
        is_first && kind.drain !== nothing && keeps_anything(resource.key, resource) && kind.drain(resource.value)
        resource.life = C_NULL
        argument = cast(kind.type, resource.value)
        return with_errno(kind.free, kind.by_reference ? Ref(argument) : argument)
    finally
        leave_context(previous)
        is_counted && Threads.atomic_sub!(freeing, 1)
    end
end

# Returns only when no other task is freeing it either, so that what it depends on can go next.
function free_or_await(resource::Resource, occasion::Occasion)
    while resource.owned && resource.freer !== current_task()
        try
            # Its package may have been loaded after the running code began.
            resource.freer === nothing && return invokelatest(free, resource, occasion)
        catch e
            e isa Taken || return e
        end
        give_way()
    end
    return nothing
end

"""
Free these in order. Stop with an [`Unfreed`](@ref) at one that stays and `is_needed`. Otherwise return
the first failure, which does not keep the rest from being freed.
"""
function free_all(@nospecialize(is_needed), order::Vector{Resource}, occasion::Occasion)
    failure, stuck = nothing, nothing
    for resource in order
        stuck !== nothing && resource in stuck && continue
        outcome = free_or_await(resource, occasion)
        if outcome isa Unfreed
            is_needed(resource) && return outcome
            stuck = union!(something(stuck, Set{Resource}()), ancestors_of(resource))
        elseif failure === nothing
            failure = outcome
        end
    end
    return failure
end

"""
    discard(by, x, [used])

Free what C handed out and the user will not get, `by` its [`Kind`](@ref) or a function. Zero is
what C did not fill in. Of an array, the first `used` elements are freed and cleared.
"""
discard(kind::Kind, x) = is_zero(x) || free_or_await(Resource(NOWHERE, kind, x, nothing), ASKED)
discard(free::Function, p) = is_null(p) || free(cast(Ptr{Cvoid}, p))
discard(kind::Kind, array::Vector) = discard(kind, array, length(array))
discard(free::Function, array::Vector) = discard(free, array, length(array))

function discard(by, array::Vector{T}, used) where {T}
    for index in 1:min(number(used), length(array))
        discard(by, array[index])
        array[index] = zeroed(T)
    end
end

"Free `resource` and its children now, and return a callback's error or else the first failure."
function release(resource::Resource)
    resource.owned || return nothing
    free_now() = free_all(each -> descends_from(each, resource), @lock(BOOKS, explicit_order(resource)), ASKED)
    # Under the lock, so that no child is made meanwhile.
    free_locked() = resource.kind.lock === nothing ? free_now() : lock(free_now, resource.kind.lock()::ReentrantLock)
    outcome, thrown = with_own_errors(free_locked)
    free_loosened()
    return thrown === nothing ? error_of(outcome) : last(thrown)
end

# A holder that has been dropped goes first, where it may.
explicit_order(resource::Resource) =
    freeing_order(holder -> is_abandoned(holder) && !is_held_back() && !is_forbidden(holder), resource)

function Base.close(x::Wrapper)
    x.owner && isopen(x) && !put_off_free(x.resource, false) || return nothing
    # A finalizer of the user's can no more wait for a lock than ours can.
    failure = GC.in_finalizer() ? (x.resource.dropped = true; drop(x.resource)) : release(x.resource)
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
