"""
A C function reported a failure. Each package has a subtype, with these fields:

  - `call`: the function's name;
  - `code`: the status, as its enum if it has one;
  - `name`: the code's name in C, or `"unknown"`;
  - `message`: the library's own text, which may be empty;
  - `outputs`: a named tuple of what C filled in all the same, where the spec says that it does.
"""
abstract type StatusError <: Exception end

function Base.showerror(io::IO, e::StatusError)
    print(io, nameof(typeof(e)), ": ", e.call, " failed with ", e.name, " (", number(e.code), ')')
    isempty(e.message) || print(io, ": ", e.message)
end

"An integer, an enum or an address, as a number."
number(x::Real) = x
number(x::Bool) = Int(x)
number(x::CEnum) = Integer(x)
number(x) = reinterpret(UInt, x)

"Whether `x` is one of `values`, after C's conversion to its type."
is_among(x, values::Tuple) = any(value -> number(x) == value % typeof(number(x)), values)

"Whether `x`, read as a signed number, is below zero."
is_negative(x) = signed(number(x)) < 0

# Each way of failing is a type `E <: StatusError`, with methods for these functions.

"Whether `status` is a failure."
function failed end

"The code of a failure. `errno` is as C left it."
error_code(::Type{<:StatusError}, status, errno) = status isa CEnum ? status : number(status)

"The names and values of the known codes."
error_names(::Type{<:StatusError}) = ()

"The library's text for a failure, or `nothing`."
error_text(::Type{<:StatusError}, status, code) = nothing

"The text that `describe` gives through its last parameter."
function text_through(describe, arguments...)
    text = Ref(Cstring(C_NULL))
    describe(arguments..., text)
    return copy_string(text[])
end

# The failure matters more than its text, which an old library may have no function for.
function optional_text(describe)
    try
        return describe()
    catch e
        e isa LibraryError ? nothing : rethrow()
    end
end

function exception(call::Symbol, E::Type, status, code, describe, handle)
    @nospecialize
    optional_text(() -> walk_stack(E))
    text = take_heard()
    text !== nothing || is_null(handle) || (text = optional_text(() -> copy_string(describe(handle))))
    text === nothing && (text = optional_text(() -> error_text(E, status, code)))
    name = something(name_in(error_names(E), number(code)), :unknown)
    return E(call, code, String(name), something(text, ""), (;))
end

"`failure`, with these `outputs`."
carrying(failure::E; outputs...) where {E} = E(failure.call, failure.code, failure.name, failure.message, values(outputs))

"A function that gives the text that `describe` has for what `getter` leads to from a handle."
function through(getter::G, describe::D) where {G,D}
    return handle -> (other = getter(handle); is_null(other) ? Ptr{Cchar}(C_NULL) : describe(other))
end

"Throw `failure`, or else a callback's error, which is more likely the cause."
@noinline function raise(@nospecialize(failure))
    rethrow_callback_error()
    throw(failure)
end

"""
    failure(call, E, status, [errno]; answers, detail)

The `E` that describes `status`; `nothing` if that is a success, or its code is among `answers`.
`detail` is a function that gives a better text, and the handle to ask it about.
"""
@inline function failure(call, ::Type{E}, status, errno = nothing; answers = (), detail = (nothing, nothing)) where {E}
    return on_failure(identity, call, E, status, errno, answers, detail)
end

"Throw the [`failure`](@ref), if there is one."
@inline function check(call, ::Type{E}, status, errno = nothing; answers = (), detail = (nothing, nothing)) where {E}
    return on_failure(raise, call, E, status, errno, answers, detail)
end

@inline function on_failure(f::F, call::Symbol, ::Type{E}, status, errno, answers, detail) where {F,E}
    failed(E, status) || return nothing
    code = error_code(E, status, errno)
    return is_among(code, answers) ? nothing : with_exception(f, call, E, status, code, detail[1], detail[2])
end

# All of the cold path is one call, so that the usual one has nothing to root.
@noinline function with_exception(f::F, call::Symbol, ::Type{E}, status, code, describe, handle) where {F,E}
    return f(Base.inferencebarrier(exception)(call, E, status, code, describe, handle)::E)
end

"Whether `status` is a failure with one of these `codes`, which no callback's error explains."
@inline function failed_with(codes::Tuple, ::Type{E}, status, errno = nothing) where {E}
    return failed(E, status) && is_among(error_code(E, status, errno), codes) && !has_callback_error()
end

"Whether `status` is a failure with one of these `codes`, or with `:any` any failure."
@inline function is_refusal(codes, ::Type{E}, status, errno = nothing) where {E}
    return failed(E, status) && (codes === :any || is_among(error_code(E, status, errno), codes))
end

"""
`call`, made through the user's `hook`, which takes a function that calls C and gives the status.
The automatic frees that have been waiting for the hook go first.
"""
@inline function hooked(call::F, hook::H) where {F,H}
    @inline attempt(arguments::Vararg{Any,N}) where {N} = (settle_all(); hook(() -> call(arguments...)))
    return attempt
end

@inline function hooked(call::F, hook::H, status::Ref, ::Type{R}) where {F,H,R}
    @inline function attempt(arguments::Vararg{Any,N}) where {N}
        settle_all()
        result = Ref(zeroed(R))
        status[] = hook(() -> (result[] = call(arguments...); status[]))
        return result[]
    end
    return attempt
end

"`hook`, made to leave `errno` as its last call of C did."
@inline function keeping_errno(hook::H) where {H}
    @inline function attempt(call::F) where {F}
        errno = Ref(Libc.errno())
        status = hook() do
            result = call()
            errno[] = Libc.errno()
            return result
        end
        Libc.errno(errno[])
        return status
    end
    return attempt
end
