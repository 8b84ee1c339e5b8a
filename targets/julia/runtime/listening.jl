# The calls that start a library, and the functions through which it describes a failure.

"The calls to make before a wrapper first calls C."
mutable struct Startup{F}
    const run::F
    "NULL until they have been made. Precompiling saves every pointer as NULL."
    done::Ptr{Cvoid}
end

Startup(run) = Startup(run, C_NULL)

@inline function start(startup::Startup)
    startup.done == C_NULL && rarely(start!, startup)
    HEARERS[] > 0 && rarely(take_heard)
    return nothing
end

@noinline function start!(@nospecialize(startup::Startup))
    @lock LOADING if startup.done == C_NULL
        startup.run()
        startup.done = ALIVE
    end
    return nothing
end

"What a task's listeners have been told: each text, and the first code."
struct Heard
    texts::Vector{String}
    code::Int
end

"How many tasks have a [`Heard`](@ref). It is all that a call looks at when none has."
const HEARERS = Threads.Atomic{Int}(0)

function hear(text::Ptr{UInt8}, code::Int)
    heard = get!(task_local_storage(), Heard) do
        Threads.atomic_add!(HEARERS, 1)
        return Heard(String[], code)
    end
    text == C_NULL || push!(heard.texts, unsafe_string(text))
    return nothing
end

has_heard() = HEARERS[] > 0 && haskey(task_local_storage(), Heard)

"The text that this task has heard, which is then forgotten; or `nothing`."
@noinline function take_heard()
    has_heard() || return nothing
    Threads.atomic_sub!(HEARERS, 1)
    texts = (pop!(task_local_storage(), Heard)::Heard).texts
    return isempty(texts) ? nothing : join(texts, "; ")
end

"`places` are the position of the text, its offset if that argument points at a record, and the position of the code."
struct Listener{R,places} end

(::Listener{R,places})(arguments::Vararg{Any,N}) where {R,places,N} = begin
    text, offset, code = places
    start = arguments[text]
    offset === nothing || start == C_NULL || (start = unsafe_load(Ptr{Ptr{Cvoid}}(start + offset)))
    hear(Ptr{UInt8}(start), code === nothing ? -1 : arguments[code] % Int)
    return R === Cvoid ? nothing : zeroed(R)
end

"The entry point of a [`Listener`](@ref) that C calls with arguments `A`, for a result `R`."
@generated function listener(::Type{R}, ::Type{A}, ::Val{places}) where {R,A,places}
    return :(@cfunction($(Listener{R,places}()), $R, ($(fieldtypes(A)...),)))
end

"Have a listener told of the failure that has just happened, if the library must be asked to."
walk_stack(::Type{<:StatusError}) = nothing

"Throw what the library's error handler was told during `call`, if anything, after freeing the `abandoned` results."
@inline function heed(call::Symbol, ::Type{E}, abandoned::Vararg{Any,N}) where {E,N}
    HEARERS[] > 0 && rarely(raise_heard, call, E, abandoned)
    return nothing
end

@noinline function raise_heard(call::Symbol, @nospecialize(E::Type), @nospecialize(abandoned))
    has_heard() || return nothing
    code = task_local_storage(Heard).code
    failure = exception(call, E, code, code, nothing, nothing)
    Base.inferencebarrier(abandon)(abandoned)
    throw(failure)
end
