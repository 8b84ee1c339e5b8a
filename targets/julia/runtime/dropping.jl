# Automatic frees. A finalizer frees at once if that is safe, and otherwise leaves it in a queue.

# What any call may free once C has returned, and what only a task that can afford to wait may.
const POSTPONED = Resource[]
const BLOCKING = Resource[]
# What C has refused to free, or forbids for now. Each collection tries these again.
const DELAYED = Resource[]
const IS_WATCHING = Ref(false)
const HAS_SETTLER = Ref(false)
const IS_EXITING = Ref(false)
# Until this `time_ns`, even a finalizer waits for a package's lock, since it has no later chance.
const EXIT_DEADLINE = Ref(UInt64(0))
# The collection after which `LISTENERS` was last searched.
const LAST_SEARCH = Ref(-1)

# C may bring any number of threads, so some may share a counter, which only delays their frees.
held_back(counters = COMMONS[].held_back) = counters[mod1(Threads.threadid(), length(counters))]

"Call `f` on this thread throughout, as C's locks and contexts demand, with no automatic free there meanwhile."
@inline function holding_back(f::F) where {F}
    task, counter = current_task(), held_back()
    was_sticky, task.sticky = task.sticky, true
    Threads.atomic_add!(counter, 1)
    try
        return f()
    finally
        Threads.atomic_sub!(counter, 1)
        task.sticky = was_sticky
    end
end

is_held_back() = held_back()[] > 0

"Whether a capture, or a call that is ending a context, forbids an automatic free."
is_forbidden(resource::Resource) =
    resource.owned && (is_capturing() && resource.kind.captures && !IS_EXITING[] || COMMONS[].pauses[] > 0)

"""
The queue in which an automatic free of these must wait, or `nothing` if it may be tried now. Every
reason to wait that can be known beforehand belongs here.
"""
function queue_for(order::Vector{Resource}, occasion::Occasion)
    any(is_forbidden, order) && return DELAYED
    # A hook may take a lock. A finalizer cannot wait for that, and a call that takes none must not.
    # At exit it is tried all the same, since there is no later moment.
    has_hook(resource) = resource.kind.check !== nothing && !IS_EXITING[]
    may_block(resource) = resource.owned && (has_hook(resource) || resource.freer !== nothing)
    occasion === HURRIED && any(may_block, order) && return BLOCKING
    # A callback may yield, as it does to print, and a finalizer must not.
    return is_held_back() || GC.in_finalizer() && has_lasting_callbacks() && !IS_EXITING[] ? POSTPONED : nothing
end

# Nothing says which frees call back. One collection may have found both a callback and its holder.
has_lasting_callbacks() = !(isempty(LASTING_CALLBACKS) && isempty(ROOTED_CALLBACKS) && isempty(LISTENERS))

# A collection clears every weak reference before it runs the first finalizer.
is_abandoned(resource::Resource) =
    resource.dropped || resource.automatic && (IS_EXITING[] || resource.wrapper.value === nothing)

"Free `resource`, if it is still abandoned, as soon as that is safe. There is nobody to tell of a failure."
drop(resource::Resource, occasion::Occasion = HURRIED) = (drop_alone(resource, occasion); free_loosened())

function drop_alone(resource::Resource, occasion::Occasion)
    order = @lock BOOKS begin
        resource.owned && is_abandoned(resource) || return nothing
        resource.dropped = true
        freeing_order(is_abandoned, resource)
    end
    queue = queue_for(order, occasion)
    if queue === nothing
        outcome, _ = with_own_errors(() -> free_all(Returns(true), order, occasion))
        outcome isa Unfreed || return nothing
        queue = outcome.queue
    end
    Base.inferencebarrier(postpone)(resource, queue)
    return nothing
end

function finalize_wrapper(x::Wrapper)
    resource = x.resource
    listeners = @lock BOOKS begin
        x isa Handle && unburden!(x)
        # It may have been revived, with another wrapper.
        resource.automatic && resource.owned && something(resource.wrapper.value, x) === x || return nothing
        resource.dropped = true
        abandoned_listeners()
    end
    foreach(drop, listeners)
    drop(resource)
    # No collection will follow, and this may be what another was refused for.
    IS_EXITING[] && retry_delayed()
    return nothing
end

# Nothing tells which handles a closure refers to, so of those that one collection finds, the ones
# that keep a closure go first.
function abandoned_listeners()
    collection = isempty(LISTENERS) ? LAST_SEARCH[] : Int(Base.gc_num().pause)
    collection == LAST_SEARCH[] && return Resource[]
    LAST_SEARCH[] = collection
    return newest_first(Iterators.filter(is_abandoned, LISTENERS))
end

listeners_first(is_wanted) = [newest_first(filter(is_wanted, LISTENERS)); newest_first(filter!(is_wanted, all_owned()))]

function postpone(resource::Resource, queue::Vector{Resource})
    needs_settler = @lock BOOKS begin
        resource.queue == objectid(queue) || push!(queue, resource)
        resource.queue = objectid(queue)
        note_loose_ends!()
        queue !== DELAYED && !HAS_SETTLER[] && (HAS_SETTLER[] = true)
    end
    IS_EXITING[] && return nothing
    watch_next_collection()
    needs_settler && start_settler()
    return nothing
end

function watch_next_collection()
    @lock BOOKS IS_WATCHING[] ? (return nothing) : (IS_WATCHING[] = true)
    finalizer(Ref(0)) do _
        IS_WATCHING[] = false
        foreach(queue -> drop_queued(queue, HURRIED), (POSTPONED, DELAYED, BLOCKING))
        IS_EXITING[] || all(isempty, (POSTPONED, DELAYED, BLOCKING)) || watch_next_collection()
    end
    return nothing
end

function start_settler()
    task = Task() do
        @lock BOOKS HAS_SETTLER[] = false
        settle_all()
    end
    # On another thread it would call C alongside a program that has only one task. C's own threads run no tasks.
    thread = is_foreign_thread() ? 1 : Threads.threadid()
    ccall(:jl_set_task_tid, Cint, (Any, Cint), task, thread - 1)
    schedule(task)
end

"Do the automatic frees that had to wait, as far as that is safe now and needs no lock of the user's."
@inline settle() = LOOSE_ENDS[] ? rarely(drop_queued, POSTPONED, HURRIED) : nothing

"Likewise, but also those that go through a hook or wait for a lock."
@inline function settle_all()
    settle()
    return isempty(BLOCKING) ? nothing : rarely(drop_queued, BLOCKING, PATIENT)
end

retry_delayed() = drop_queued(DELAYED, HURRIED)

@noinline function drop_queued(queue::Vector{Resource}, occasion::Occasion)
    (isempty(queue) || is_held_back() || occasion === PATIENT && GC.in_finalizer()) && return nothing
    waiting = @lock BOOKS begin
        is_mine(resource) = resource.thread == 0 || resource.thread == Threads.threadid() || IS_EXITING[]
        taken = filter(is_mine, queue)
        filter!(!is_mine, queue)
        foreach(resource -> resource.queue = 0, taken)
        note_loose_ends!()
        taken
    end
    # Through a barrier, so that a wrapper is compiled without all that a free takes.
    foreach(resource -> resource.dropped && Base.inferencebarrier(drop)(resource, occasion), waiting)
    return nothing
end

# Julia runs every finalizer after this, the user's too, and those may still use their handles. So
# only what a finalizer could not free is freed here.
function prepare_to_exit()
    settle_all()
    remaining = @lock BOOKS begin
        IS_EXITING[], LAST_SEARCH[], EXIT_DEADLINE[] = true, -1, time_ns() + 1_000_000_000
        listeners_first(is_abandoned)
    end
    # Nothing will end a capture now but the freeing of its handle.
    foreach(capture -> capture.lender isa Resource && drop(capture.lender, PATIENT), open_captures())
    drop_queued(DELAYED, PATIENT)
    has_callback(pool) = any(x -> x isa Callback, keys(pool.values)) || any(x -> x isa Callback, keys(burden_of(pool)))
    listens(each) = any(has_callback, values(get(KEPT, each.key, ()))) || any(has_callback, get(LENT, each, ()))
    is_heard = @lock BOOKS !isempty(ROOTED_CALLBACKS) || any(has_callback, values(get(KEPT, key(PACKAGE), ())))
    may_call_back(resource) = is_heard || @lock BOOKS nearest(listens, resource) !== nothing
    for resource in remaining
        is_abandoned(resource) || continue
        order = @lock BOOKS freeing_order(is_abandoned, resource)
        any(each -> each.owned && (each.kind.check !== nothing || may_call_back(each)), order) && drop(resource, PATIENT)
    end
    drop_queued(DELAYED, PATIENT)
end
