"""
A Julia function that C can call with arguments `A`, for a result `R`. `slot` is the position of
the user-data pointer among those arguments, or zero if there is none. Or it is a tuple: a position, the
function that gives the user data for that argument or `nothing`, and a position in a [`Bundle`](@ref) or zero.
"""
mutable struct Responder{R,A,slot,F,Adapter}
    const f::F
    "Takes `f` and C's arguments, and calls it with Julia's."
    const adapter::Adapter
    const on_error::R
    "One of `:call`, `:once`, `:kept` and `:forever`."
    const life::Symbol
    "The task that waits for C, if it lives for one call."
    const caller::Union{Nothing,Task}
    failed::Bool
end

"A [`Responder`](@ref), and the two addresses that C gets for it."
mutable struct Callback
    const responder::Any
    "What `@cfunction` made. It does not keep the responder alive."
    const entry::Union{Ptr{Cvoid},Base.CFunction}
    const data::Ptr{Cvoid}
    bundle::Any
end

# By their user data: each callback that only C refers to, and how many times it is installed.
const ROOTED_CALLBACKS = Dict{Ptr{Cvoid},Tuple{Callback,Int}}()
# The callbacks that outlast their call, by a hash of their function and of how C calls it.
const LASTING_CALLBACKS = Dict{UInt,WeakRef}()
# Each error that waits to be thrown, after the task that is to throw it, or `nothing` for any.
const CALLBACK_ERRORS = Any[]
# Whether an error or an automatic free is waiting. It is all that a call looks at when none is.
const LOOSE_ENDS = Ref(false)

note_loose_ends!() = LOOSE_ENDS[] = !isempty(CALLBACK_ERRORS) || !isempty(POSTPONED)

"""
Make `f` callable from C. A function pointer or `nothing` is passed as it is.

C may tell callbacks apart by their addresses, so a function that C has already gets the same ones
again. `form` is the same for adapters that do the same.
"""
function callback(adapter::Adapter, f::F, ::Type{R}, ::Type{A}, ::Val{slot};
                  life, form, on_error = 0) where {Adapter,F,R,A,slot}
    f isa Union{Nothing,Ptr,Base.CFunction} && return f
    isempty(methods(f)) && throw(ArgumentError("expected a function, got a $F"))
    MAY_CALL_BACK[] = true
    id = hash(objectid(f), hash(form, hash(on_error, objectid(Responder{R,A,slot}))))
    known = life === :once || is_bundled(slot) ? nothing : @lock BOOKS lasting_callback(id, f)
    known === nothing || return known
    fallback = isprimitivetype(R) ? cast(R, on_error) : zeroed(R)
    responder = Responder{R,A,slot,F,Adapter}(f, adapter, fallback, life, life === :call ? current_task() : nothing, false)
    made = Callback(responder, entry_point(responder), pointer_from_objref(responder), nothing)
    return (life === :kept || life === :forever) && !is_bundled(slot) ? remember(id, f, made) : made
end

function lasting_callback(id::UInt, @nospecialize(f))
    known = haskey(LASTING_CALLBACKS, id) ? LASTING_CALLBACKS[id].value : nothing
    return known isa Callback && known.responder.f === f ? known : nothing
end

function remember(id::UInt, @nospecialize(f), made::Callback)
    reference = WeakRef(made)
    @lock BOOKS begin
        known = lasting_callback(id, f)
        known === nothing || return known
        LASTING_CALLBACKS[id] = reference
    end
    return finalizer(made) do _
        @lock BOOKS get(LASTING_CALLBACKS, id, nothing) === reference && delete!(LASTING_CALLBACKS, id)
    end
end

"Keep a callback alive for C, though nothing else refers to it."
function install(x)
    x isa Callback && @lock BOOKS ROOTED_CALLBACKS[x.data] = (x, last(get(ROOTED_CALLBACKS, x.data, (x, 0))) + 1)
    return nothing
end

"Undo one [`install`](@ref), as C will not call the callback for it again."
uninstall(x) = x isa Callback ? uproot(x.data) : nothing

function uproot(data::Ptr{Cvoid})
    @lock BOOKS if haskey(ROOTED_CALLBACKS, data)
        callback, count = pop!(ROOTED_CALLBACKS, data)
        count > 1 && (ROOTED_CALLBACKS[data] = (callback, count - 1))
    end
    return nothing
end

"The user-data pointer that goes with a callback, as a `T`."
user_data(::Type{T}, x) where {T} = cast(T, x isa Callback ? x.data : C_NULL)

"Finds a responder of type `C` by the user data that C passes."
struct Trampoline{C} end

"Stands for one responder of type `C`, where C passes no user data."
mutable struct Forwarder{C}
    const data::Ptr{Cvoid}
end

(::Trampoline{C})(arguments::Vararg{Any,N}) where {R,A,slot,C<:Responder{R,A,slot},N} =
    respond(responder_at(slot, arguments)::C, arguments)
(forwarder::Forwarder{C})(arguments::Vararg{Any,N}) where {C,N} =
    respond(unsafe_pointer_to_objref(forwarder.data)::C, arguments)

@generated function entry_point(responder::Responder{R,A,slot}) where {R,A,slot}
    types = :(($(fieldtypes(A)...),))
    slot == 0 || return :(@cfunction($(Trampoline{responder}()), $R, $types))
    HAS_CLOSURES || return :(vacant_door(responder))
    return quote
        forwarder = Forwarder{$responder}(pointer_from_objref(responder))
        @cfunction($(Expr(:$, :forwarder)), $R, $types)
    end
end

"Julia can make a C function of a closure only on these processors. Elsewhere a [`Door`](@ref) stands in."
const HAS_CLOSURES = Sys.ARCH in (:x86_64, :i686)

"The `index`th C function for responders of type `C`. It leads to one responder at a time, and is used again."
struct Door{C,index} end

# For each type of responder: the address of each door, and a weak reference to the responder behind it.
const DOORS = IdDict{Type,Vector{Tuple{Ptr{Cvoid},WeakRef}}}()

(::Door{C,index})(arguments::Vararg{Any,N}) where {C,index,N} =
    respond(last(@lock BOOKS DOORS[C][index]).value::C, arguments)

@generated door_address(door::Door{<:Responder{R,A}}) where {R,A} =
    :(@cfunction($(door.instance), $R, ($(fieldtypes(A)...),)))

function vacant_door(responder::C) where {C}
    doors = @lock BOOKS get!(valtype(DOORS), DOORS, C)
    is_vacant((_, behind)) = behind.value === nothing
    # Each new door is compiled, so garbage is collected before their number doubles.
    @lock(BOOKS, length(doors) >= 16 && ispow2(length(doors)) && !any(is_vacant, doors)) && GC.gc(false)
    return @lock BOOKS begin
        index = findfirst(is_vacant, doors)
        if index === nothing
            push!(doors, (door_address(Door{C,length(doors) + 1}())::Ptr{Cvoid}, WeakRef()))
            index = length(doors)
        end
        doors[index] = (first(doors[index]), WeakRef(responder))
        first(doors[index])
    end
end

is_foreign_thread() = Threads.threadid() > Threads.nthreads(:default) + Threads.nthreads(:interactive)

function respond(responder::Responder{R}, arguments::Tuple)::R where {R}
    responder.failed && return responder.on_error
    return holding_back() do
        try
            result = calling_back(() -> responder.adapter(responder.f, arguments...))
            return R === Cvoid ? nothing : preset(coerce(R, result))
        catch e
            # No exception may unwind through C.
            responder.failed = responder.life === :call
            save_callback_error(responder.failed ? responder.caller : is_foreign_thread() ? nothing : current_task(), e)
            return responder.on_error
        finally
            responder.life === :once && uproot(pointer_from_objref(responder))
        end
    end
end

function save_callback_error(task::Union{Nothing,Task}, @nospecialize(e))
    @lock BOOKS begin
        any(waiting -> first(waiting) === task, CALLBACK_ERRORS) || push!(CALLBACK_ERRORS, task => e)
        note_loose_ends!()
    end
end

"""
Throw what a callback threw while C was running, if anything, after freeing the `abandoned` results.
What was dropped during a callback is freed first.
"""
@inline function rethrow_callback_error(abandoned::Vararg{Any,N}) where {N}
    LOOSE_ENDS[] && rarely(take_callback_error, abandoned...)
    return nothing
end

is_for_this_task((task, _)::Pair) = task === nothing || task === current_task()

has_callback_error() = LOOSE_ENDS[] && @lock BOOKS any(is_for_this_task, CALLBACK_ERRORS)

# Gives the error that was waiting for this task, if any, and leaves `other` in its place.
function exchange_callback_error(other::Union{Nothing,Pair})
    other === nothing && isempty(CALLBACK_ERRORS) && return nothing
    return @lock BOOKS begin
        index = findfirst(waiting -> first(waiting) === current_task(), CALLBACK_ERRORS)
        waiting = index === nothing ? nothing : popat!(CALLBACK_ERRORS, index)
        other === nothing || push!(CALLBACK_ERRORS, other)
        note_loose_ends!()
        waiting
    end
end

"The result of `free`, and the entry for what a callback threw meanwhile, which no later call will throw."
function with_own_errors(@nospecialize(free))
    earlier = exchange_callback_error(nothing)
    outcome = free()
    return outcome, exchange_callback_error(earlier)
end

abandon(x::Union{Tuple,Vector}) = foreach(abandon, x)
abandon(x) = x isa Wrapper && x.owner && release(x.resource)

@noinline function take_callback_error(@nospecialize(abandoned...))
    taken = @lock BOOKS begin
        index = findfirst(is_for_this_task, CALLBACK_ERRORS)
        waiting = index === nothing ? nothing : popat!(CALLBACK_ERRORS, index)
        note_loose_ends!()
        waiting
    end
    settle()
    taken === nothing && return nothing
    Base.inferencebarrier(abandon)(abandoned)
    throw(last(taken))
end
