"""
A Julia function that C can call with arguments `A`, for a result `R`. `slot` is the position of
the user-data pointer among those arguments, or zero if there is none.
"""
mutable struct Callback{R,A,slot,F,Adapter}
    const f::F
    "Takes `f` and C's arguments, and calls it with Julia's."
    const adapter::Adapter
    const on_error::R
    "One of `:call`, `:once`, `:kept` and `:forever`."
    const life::Symbol
    const caller::Task
    failed::Bool
    "What `@cfunction` made."
    entry::Union{Ptr{Cvoid},Base.CFunction}
end

const CALLBACK_LOCK = Threads.SpinLock()
const ROOTED_CALLBACKS = Base.IdSet{Any}()
# Each error that waits to be thrown, after the task that is to throw it, or `nothing` for any.
const CALLBACK_ERRORS = Any[]
# All that a call looks at when there is none.
const HAS_CALLBACK_ERRORS = Ref(false)

"Make `f` callable from C. A function pointer or `nothing` is passed as it is."
function callback(adapter::Adapter, f::F, ::Type{R}, ::Type{A}, ::Val{slot}; life, on_error = 0) where {Adapter,F,R,A,slot}
    f isa Union{Nothing,Ptr,Base.CFunction} && return f
    isempty(methods(f)) && throw(ArgumentError("expected a function, got a $F"))
    fallback = isprimitivetype(R) ? cast(R, on_error) : zeroed(R)
    made = Callback{R,A,slot,F,Adapter}(f, adapter, fallback, life, current_task(), false, C_NULL)
    made.entry = entry_point(made)
    return made
end

"Keep a callback alive for C, though nothing else refers to it."
install(x) = x isa Callback && @lock CALLBACK_LOCK push!(ROOTED_CALLBACKS, x)

"C will not call a callback again."
uninstall(x) = x isa Callback && @lock CALLBACK_LOCK delete!(ROOTED_CALLBACKS, x)

"The user-data pointer that goes with a callback, as a `T`."
user_data(::Type{T}, x) where {T} = cast(T, x isa Callback ? pointer_from_objref(x) : C_NULL)

struct Trampoline{C} end

(::Trampoline{C})(arguments::Vararg{Any,N}) where {R,A,slot,C<:Callback{R,A,slot},N} =
    respond(unsafe_pointer_to_objref(cast(Ptr{Cvoid}, arguments[slot]))::C, arguments)
(callback::Callback)(arguments::Vararg{Any,N}) where {N} = respond(callback, arguments)

@generated function entry_point(callback::Callback{R,A,slot}) where {R,A,slot}
    target = slot == 0 ? Expr(:$, :callback) : Trampoline{callback}()
    return :(@cfunction($target, $R, ($(fieldtypes(A)...),)))
end

is_foreign_thread() = Threads.threadid() > Threads.nthreads(:default) + Threads.nthreads(:interactive)

function respond(callback::Callback{R}, arguments::Tuple)::R where {R}
    callback.failed && return callback.on_error
    try
        result = callback.adapter(callback.f, arguments...)
        return R === Cvoid ? nothing : preset(coerce(R, result))
    catch e
        # No exception may unwind through C.
        callback.failed = callback.life === :call
        task = callback.failed ? callback.caller : is_foreign_thread() ? nothing : current_task()
        @lock CALLBACK_LOCK begin
            any(waiting -> first(waiting) === task, CALLBACK_ERRORS) || push!(CALLBACK_ERRORS, task => e)
            HAS_CALLBACK_ERRORS[] = true
        end
        return callback.on_error
    finally
        callback.life === :once && uninstall(callback)
    end
end

"Throw what a callback threw while C was running, if anything, after freeing the `abandoned` results."
@inline function rethrow_callback_error(abandoned::Vararg{Any,N}) where {N}
    HAS_CALLBACK_ERRORS[] && rarely(take_callback_error, abandoned...)
    return nothing
end

is_for_this_task((task, _)::Pair) = task === nothing || task === current_task()

has_callback_error() = HAS_CALLBACK_ERRORS[] && @lock CALLBACK_LOCK any(is_for_this_task, CALLBACK_ERRORS)

abandon(x::Union{Tuple,Vector}) = foreach(abandon, x)
abandon(x) = x isa Wrapper && x.owner && release(x.resource)

@noinline function take_callback_error(@nospecialize(abandoned...))
    taken = @lock CALLBACK_LOCK begin
        index = findfirst(is_for_this_task, CALLBACK_ERRORS)
        waiting = index === nothing ? nothing : popat!(CALLBACK_ERRORS, index)
        HAS_CALLBACK_ERRORS[] = !isempty(CALLBACK_ERRORS)
        waiting
    end
    taken === nothing && return nothing
    Base.inferencebarrier(abandon)(abandoned)
    throw(last(taken))
end
