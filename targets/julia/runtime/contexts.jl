# The contexts that handles belong to. A context may be another runtime's, so only its fields are relied on.

"A C function that the runtime calls for itself, with its type of error. A call gives whether it succeeded."
struct Helper
    f::Any
    errors::Union{Nothing,Type}
end

Helper(f) = Helper(f, nothing)

(helper::Helper)(@nospecialize(arguments...)) = begin
    try
        status = helper.f(arguments...)
        return helper.errors === nothing || !failed(helper.errors, status)
    catch e
        e isa LibraryError ? false : rethrow()
    end
end

"""
    Context(name, type; get, set, retain, release, active, answers, shared_as)

A state that handles belong to, such as a thread's current device, with its [`Helper`](@ref)s. Without
`get` and `set` the library has only one. `answers` are the types that `active` writes.
"""
mutable struct Context
    const name::Symbol
    const type::Type
    const get::Union{Nothing,Helper}
    const set::Union{Nothing,Helper}
    const retain::Union{Nothing,Helper}
    const release::Union{Nothing,Helper}
    const active::Union{Nothing,Helper}
    const answers::Tuple
    const shared_as::Union{Nothing,Symbol}
    "For each number, how many references the package has."
    const references::Dict{Int,Int}
end

"The context that is current, or `nothing` if C cannot be asked."
function current(@nospecialize(context))
    value = Ref(zeroed(context.type))
    return context.get === nothing || context.get(value) ? value[] : nothing
end

"The context that `finder` gives for `x`."
function find_context(context::Context, finder::Helper, x)
    value = Ref(zeroed(context.type))
    status, errno = with_errno(into -> finder.f(into, x), value)
    finder.errors === nothing || check(nameof(finder.f), finder.errors, status, errno)
    return value[]
end

"The context of this `number`, or `nothing` if C cannot be asked."
function numbered(@nospecialize(context), number::Int)
    (context.get === nothing || context.retain === nothing) && return number
    value = Ref(zeroed(context.type))
    context.retain(value, number) || return nothing
    context.release(number)
    return value[]
end

"The package has one more reference to the context of this number."
context_retained(context::Context, which = 0) = (count_references(context, Int(number(which)), 1); nothing)

count_references(context::Context, number::Int, change::Int) =
    @lock BOOKS context.references[number] = max(get(context.references, number, 0) + change, 0)

"The package has one less, and the context is gone if nothing else has one."
function context_released(context::Context, which = 0)
    count_references(context, Int(number(which)), -1) > 0 || lives_on(context, which) || number_ended(context, which)
    return nothing
end

function lives_on(context::Context, which)
    context.active === nothing && return false
    answers = Any[Ref(zeroed(T)) for T in context.answers]
    has_answered = context.get === nothing ? context.active(answers...) : context.active(which, answers...)
    return has_answered && !is_zero(last(answers)[])
end

"The context of this number is gone, in every package that shares it."
function number_ended(context::Context, which = 0)
    for other in at_stake(context)
        in_each_runtime(:end_handles, other, invokelatest(numbered, other, Int(number(which))))
    end
end

"The context `which` is gone, and has taken its handles with it."
function context_ended(context::Context, which)
    context.shared_as !== nothing && context.retain === nothing && return number_ended(context, which)
    in_each_runtime(:end_handles, context, identity_of(which))
    return nothing
end

"Some context is gone, so it is no longer safe to free any handle automatically."
context_ended(context::Context) = foreach(other -> in_each_runtime(:end_handles, other, nothing), at_stake(context))

"The context that was noted is gone. It is `nothing` if C could not be asked."
noted_context_ended(context::Context, which) = which === nothing ? context_ended(context) : context_ended(context, which)

"`context` and those that it is shared with, as far as any handle belongs to them."
function at_stake(context::Context)
    found = Base.IdSet{Any}()
    for used in in_each_runtime(:contexts_in_use), other in used
        (other === context || context.shared_as !== nothing && other.shared_as === context.shared_as) && push!(found, other)
    end
    return found
end

contexts_in_use() = @lock BOOKS Base.IdSet{Any}(each.kind.context for each in all_owned() if each.context !== nothing)

# With `nothing` for `which`, any of them may be gone.
function end_handles(@nospecialize(context), @nospecialize(which))
    id, gone = identity_of(which), Resource[]
    @lock BOOKS for resource in all_owned()
        resource.context !== nothing && resource.kind.context === context || continue
        if which === nothing
            unburden!(resource)
            resource.automatic = resource.dropped = false
        elseif identity_of(resource.context) == id
            append!(gone, retire!(resource))
        end
    end
    close_captures(gone)
    free_loosened()
end
