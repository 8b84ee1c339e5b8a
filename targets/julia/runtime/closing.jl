# Explicit frees of what C still needs: a holder keeps it, or a call that has called back is using it.

# For each thread, what its latest call uses. The first word is the address of its only resource, or how many follow.
const Uses = NTuple{8,UInt}
const USES = zeros(UInt, 8 * 256)
const ANYTHING = UInt(8)
# Until the first callback is made, nothing could look at those.
const MAY_CALL_BACK = Ref(false)
# Those of the calls that are in a callback now.
const CALLERS = Uses[]
# The closed resources that a holder has let go of.
const LOOSENED = Resource[]

@inline own_uses() = pointer(USES) + sizeof(Uses) * ((Threads.threadid() - 1) % UInt8)
@inline token(x) = x isa Union{Wrapper,View} ? UInt(pointer_from_objref(resource_of(x))) : UInt(0)

"The next call of C uses these handles or blocks. Nothing need be undone, since only its callbacks look."
@inline use(all::Vararg{Any,N}) where {N} = MAY_CALL_BACK[] ? rarely(note_uses, all...) : nothing

@inline note_uses(x) = (unsafe_store!(own_uses(), token(x)); nothing)
@inline note_uses(all::Vararg{Any,N}) where {N} =
    (unsafe_store!(Ptr{NTuple{N + 1,UInt}}(own_uses()), (UInt(N), map(token, all)...)); nothing)

"Likewise, if it may use any."
@inline use_any() = unsafe_store!(own_uses(), ANYTHING)

"Call `f`, which is a callback of this thread's latest call, and stays on the thread."
@inline function calling_back(f::F) where {F}
    uses = unsafe_load(Ptr{Uses}(own_uses()))
    iszero(first(uses)) || @lock BOOKS push!(CALLERS, uses)
    try
        return f()
    finally
        iszero(first(uses)) || @lock BOOKS deleteat!(CALLERS, findlast(==(uses), CALLERS)::Int)
        unsafe_store!(Ptr{Uses}(own_uses()), uses)
    end
end

function is_used_by(uses::Uses, resource::Resource)
    count, wanted = first(uses), UInt(pointer_from_objref(resource))
    return count < ANYTHING ? any(index -> uses[index + 1] == wanted, 1:count) : count == ANYTHING || count == wanted
end

"These, and all that die with them."
family_of(roots) = Set(depth_first(each -> collect(Resource, something(each.children, ())), collect(Resource, roots)))

is_in_use(family::Set{Resource}) =
    any(each -> each.freer === current_task() || any(uses -> is_used_by(uses, each), CALLERS), family)

function is_kept(family::Set{Resource}, captures::Vector{Capture}, counts = pool -> !pool.is_loose)
    # Only the free would end such a capture, and no free that waits can run until then.
    any(capture -> capture.lender in family, captures) && return false
    is_recorded(x) = x isa Union{Wrapper,View} && resource_of(x) in family
    any(capture -> is_recorded(capture.lent) || any(is_recorded, capture.kept), captures) && return true
    return any(each -> any(pool -> counts(pool) && !(pool.owner in family), get(HOLDERS, each, ())), family)
end

# It has `BOOKS`, and the captures cannot change.
with_captures(f) = @lock COMMONS[].lock @lock BOOKS f(COMMONS[].captures)

may_be_needed() = !isempty(HOLDERS) || !isempty(CALLERS) || is_capturing() || is_held_back()

"Refuse to free these now if C needs any of them."
function check_unneeded(roots::Set{Resource}, frees_kept::Bool, @nospecialize(x))
    refuse(why) = throw(ArgumentError("$x $why, so this function cannot free it yet: `close` waits"))
    @lock(BOOKS, is_in_use(family_of(roots))) && refuse("is in use by the call that has called back")
    has_holders() = with_captures(captures -> is_kept(family_of(roots), captures))
    !frees_kept && has_holders() || return nothing
    # The holder may have been dropped.
    collect_garbage()
    return has_holders() ? refuse("is still kept by another handle, or by the package") : nothing
end

"""
    put_off_free(kind => x; frees_kept)

Whether C needs `x`. It then counts as freed, and is freed as soon as it is not needed.
"""
function put_off_free((name, x)::Pair{Symbol}; frees_kept::Bool = false)
    @nospecialize
    return may_be_needed() && !is_null(check_open(x)) && put_off_free(own_resource(key(name, x), x), frees_kept)
end

function put_off_free(resource::Resource, frees_kept::Bool)
    resource.owned && may_be_needed() || return false
    is_needed = with_captures() do captures
        resource.children === nothing && !haskey(HOLDERS, resource) && isempty(captures) && isempty(CALLERS) && return false
        family = family_of((resource,))
        has_holders = !frees_kept && is_kept(family, captures)
        has_holders || is_in_use(family) || return false
        for each in family
            each.life, each.closed = C_NULL, true
            each.owned && make_automatic!(each)
        end
        # Between two of its callbacks, only its own thread knows that the call goes on.
        has_holders || (resource.dropped = true; resource.thread = is_foreign_thread() ? 0 : Threads.threadid())
        return true
    end
    is_needed && resource.dropped && postpone(resource, POSTPONED)
    return is_needed
end

# Closed handles that keep each other are left to the collector.
function make_automatic!(resource::Resource)
    wrapper = resource.wrapper.value
    resource.automatic || wrapper === nothing || finalizer(finalize_wrapper, wrapper)
    resource.automatic = true
end

"A pool no longer has `resource`."
loosen!(resource::Resource, pool::Pool) = (remove!(HOLDERS, resource, pool); loosen!(resource))

function loosen!(resource::Resource)
    resource.closed || return nothing
    while resource.parent !== nothing && resource.parent.closed
        resource = resource.parent
    end
    push!(LOOSENED, resource)
    return nothing
end

"Free what has been closed, and has now lost its last holder."
free_loosened() = isempty(LOOSENED) ? nothing : Base.inferencebarrier(drop_loosened)()::Nothing

function drop_loosened()
    while (resource = @lock BOOKS isempty(LOOSENED) ? nothing : pop!(LOOSENED)) !== nothing
        is_due = with_captures(captures -> resource.owned && !is_kept(family_of((resource,)), captures, Returns(true)))
        is_due && (resource.dropped = true; drop_alone(resource, HURRIED))
    end
end
