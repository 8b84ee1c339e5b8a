# Automatic frees. A finalizer frees at once if that is safe, and otherwise leaves it in a queue.

# For each thread, how many callbacks and frees are under way on it. C may bring any number of
# threads, so some may share a counter, which only delays their frees.
const HELD_BACK = [Threads.Atomic{Int}(0) for _ in 1:256]
# What any call may free once C has returned, and what only a task that can afford to wait may.
const POSTPONED = Resource[]
const BLOCKING = Resource[]
const HAS_SETTLER = Ref(false)
const IS_EXITING = Ref(false)
# The collection after which `LISTENERS` was last searched.
const LAST_SEARCH = Ref(-1)

held_back() = HELD_BACK[mod1(Threads.threadid(), length(HELD_BACK))]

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

"""
The queue in which an automatic free of these must wait, or `nothing` if it is safe now. Every
reason to wait belongs here.
"""
function queue_for(order::Vector{Resource}, can_block::Bool)
    # A hook may take a lock. A finalizer cannot wait for that, and a call that takes none must not.
    may_block(resource) = resource.owned && (resource.kind.check !== nothing || resource.freer !== nothing)
    (!can_block || GC.in_finalizer()) && any(may_block, order) && return BLOCKING
    return is_held_back() ? POSTPONED : nothing
end

# A collection clears every weak reference before it runs the first finalizer.
is_abandoned(resource::Resource) =
    resource.dropped || resource.automatic && (IS_EXITING[] || resource.wrapper.value === nothing)

"Free `resource` as soon as that is safe. There is nobody to tell of a failure."
function drop(resource::Resource, can_block::Bool = false)
    order = @lock BOOKS begin
        resource.owned || return nothing
        resource.dropped = true
        freeing_order(is_abandoned, resource)
    end
    queue = queue_for(order, can_block)
    queue === nothing ? free_all(order) : Base.inferencebarrier(postpone)(resource, queue)
    return nothing
end

function finalize_wrapper(x::Wrapper)
    resource = x.resource
    listeners = @lock BOOKS begin
        x isa Handle && unburden!(x)
        resource.automatic && resource.owned || return nothing
        abandoned_listeners()
    end
    foreach(drop, listeners)
    drop(resource)
end

# Nothing tells which handles a closure refers to, so of those that one collection finds, the ones
# that keep a closure go first.
function abandoned_listeners()
    collection = isempty(LISTENERS) ? LAST_SEARCH[] : Int(Base.gc_num().pause)
    collection == LAST_SEARCH[] && return Resource[]
    LAST_SEARCH[] = collection
    return newest_first(Iterators.filter(is_abandoned, LISTENERS))
end

function postpone(resource::Resource, queue::Vector{Resource})
    is_first, needs_settler = @lock BOOKS begin
        push!(queue, resource)
        note_loose_ends!()
        had_settler, HAS_SETTLER[] = HAS_SETTLER[], true
        queue === POSTPONED && length(queue) == 1, !had_settler
    end
    IS_EXITING[] && return nothing
    is_first && settle_after_next_collection()
    needs_settler && start_settler()
    return nothing
end

settle_after_next_collection() = finalizer(_ -> is_held_back() ? settle_after_next_collection() : settle(), Ref(0))

function start_settler()
    task = Task() do
        @lock BOOKS HAS_SETTLER[] = false
        settle_all()
        forget_callback_error()
    end
    # On another thread it would call C alongside a program that has only one task. C's own threads run no tasks.
    thread = is_foreign_thread() ? 1 : Threads.threadid()
    ccall(:jl_set_task_tid, Cint, (Any, Cint), task, thread - 1)
    schedule(task)
end

"Do the automatic frees that had to wait, as far as that is safe now and needs no lock of the user's."
@inline settle() = LOOSE_ENDS[] ? rarely(drop_queued, POSTPONED, false) : nothing

"Likewise, but also those that go through a hook."
@inline function settle_all()
    settle()
    return isempty(BLOCKING) ? nothing : rarely(drop_queued, BLOCKING, true)
end

@noinline function drop_queued(queue::Vector{Resource}, can_block::Bool)
    (is_held_back() || can_block && GC.in_finalizer()) && return nothing
    waiting = @lock BOOKS begin
        taken = splice!(queue, eachindex(queue))
        note_loose_ends!()
        taken
    end
    # Through a barrier, so that a wrapper is compiled without all that a free takes.
    foreach(resource -> resource.dropped && Base.inferencebarrier(drop)(resource, can_block), waiting)
    return nothing
end

# Julia runs every finalizer after this, the user's too, and those may still use their handles. So
# only what a finalizer could not free is freed here.
function prepare_to_exit()
    settle_all()
    remaining = @lock BOOKS begin
        IS_EXITING[], LAST_SEARCH[] = true, -1
        [newest_first(LISTENERS); newest_first(all_owned())]
    end
    for resource in remaining
        is_abandoned(resource) || continue
        order = @lock BOOKS freeing_order(is_abandoned, resource)
        any(each -> each.owned && each.kind.check !== nothing, order) && drop(resource, true)
    end
end
