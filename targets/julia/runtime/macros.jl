"What runs only while a package is compiled. Interpreting it is quicker than compiling it."
module Macros

Base.Experimental.@compiler_options compile = min infer = false optimize = 0

using Base: cconvert, unsafe_convert
using ..Runtime: Runtime, Argument, CEnum, CFlags, Entry, Record, code_at, passed, resolve, shim_call, unwrapped
using ..Runtime: exact, product, shift_left, shift_right
import ..Runtime: Context, Kind, Library, Shim

export @cenum, @cflags, @exact, @lazy_address, @lazy_ccall, check_layout, check_machine, check_platform

function enum_definition(scope::Module, kind::UnionAll, head::Expr, body::Expr)
    name = esc(head.args[1])
    T = getglobal(scope, head.args[2]::Symbol)::DataType
    known = Any[]
    definition = quote
        Base.@__doc__ primitive type $name <: $(kind{T}) $(8 * sizeof(T)) end
        Runtime.enumerators(::Type{$name}) = $known
    end
    for line in body.args
        line isa Expr || continue
        enumerator, value = line.args[1]::Symbol, line.args[2]
        push!(known, Core.tuple(enumerator, value))
        bits = Expr(:call, Core.bitcast, name, T(value))
        push!(definition.args, Expr(:const, Expr(:(=), esc(enumerator), bits)))
    end
    return Expr(:toplevel, definition.args..., nothing)
end

"""
    @cenum Name::Storage begin
        FIRST = 1
    end

Define a [`CEnum`](@ref) and a constant for each of its names.
"""
macro cenum(head, body)
    return enum_definition(__module__, CEnum, head, body)
end

"Like [`@cenum`](@ref), for a [`CFlags`](@ref)."
macro cflags(head, body)
    return enum_definition(__module__, CFlags, head, body)
end

# Looking a type up is much quicker than `eval`, and a package does it thousands of times.
function type_named(scope::Module, @nospecialize(name))
    name isa Symbol && return getglobal(scope, name)
    name isa Expr && name.head === :curly || return Core.eval(scope, name)
    parts = Any[]
    for part in name.args
        push!(parts, type_named(scope, part))
    end
    return Core.apply_type(parts...)
end

# Julia 1.12 does this itself for `@ccall gc_safe=true`.
function gc_safe_call(call::Expr, types::Vector{Any}, values::Vector{Any}, names::Vector{Any})
    outer, inner, held = Expr(:block), Expr(:block), Any[]
    for index in 1:length(values)
        push!(held, gensym(:held))
        push!(outer.args, :($(held[index]) = $cconvert($(types[index]), $(values[index]))))
        push!(inner.args, :($(names[index]) = $unsafe_convert($(types[index]), $(held[index]))))
    end
    state, result = gensym(:state), gensym(:result)
    push!(inner.args, quote
        $state = ccall(:jl_gc_safe_enter, Int8, ())
        $result = $call
        ccall(:jl_gc_safe_leave, Cvoid, (Int8,), $state)
        $result
    end)
    push!(outer.args, Expr(:gc_preserve, inner, held...))
    return outer
end

# `@ccall` is slower to expand than `ccall`, so it is used only for what needs it.
function full_call(callee::Expr, result, types::Vector{Any}, values::Vector{Any}, fixed, gc_safe::Bool)
    by_hand = gc_safe && VERSION < v"1.12"
    names, typed = Any[], Any[]
    for index in 1:length(values)
        push!(names, by_hand ? gensym(:argument) : values[index])
        push!(typed, Expr(:(::), names[index], types[index]))
    end
    fixed === nothing || (typed = Any[Expr(:parameters, typed[(fixed + 1):end]...); typed[1:fixed]])
    address = gensym(:address)
    signature = Expr(:(::), Expr(:call, Expr(:$, address), typed...), result)
    options = gc_safe && !by_hand ? (:(gc_safe = true),) : ()
    call = Expr(:macrocall, GlobalRef(Base, Symbol("@ccall")), nothing, options..., signature)
    return Expr(:block, :($address = $callee), by_hand ? gc_safe_call(call, types, values, names) : call)
end

"""
    @lazy_ccall [option = value ...] library.symbol(argument::Type, ...)::Result

Like `@ccall`, but the library is looked for at the first call, and pointer arguments are checked.
In the place of `library.symbol` may stand a variable that holds a function pointer. The options are:

  - `gc_safe = true`, so that other threads can collect garbage meanwhile;
  - `clear_errno = true`, to set `errno` to zero once the symbol has been found;
  - `since = "version"`, for the message if the symbol is missing;
  - `shim = shim.entry`, to call the symbol through that entry point of a [`Shim`](@ref).
"""
macro lazy_ccall(parts...)
    @nospecialize
    gc_safe, clear_errno, since, shim = false, false, nothing, nothing
    for index in 1:(length(parts) - 1)
        option, value = (parts[index]::Expr).args
        option === :gc_safe ? gc_safe = value::Bool :
        option === :clear_errno ? clear_errno = value::Bool :
        option === :since ? since = value::String :
        option === :shim ? shim = entry_named(__module__, value::Expr, nothing) :
        error("@lazy_ccall has no option $option")
    end
    signature = parts[end]::Expr
    call, result = signature.args[1]::Expr, type_named(__module__, signature.args[2])
    entry = call.args[1] isa Symbol ? nothing : entry_named(__module__, call.args[1]::Expr, since)

    arguments, fixed = call.args[2:end], nothing
    if !isempty(arguments) && (arguments[1]::Expr).head === :parameters
        fixed = length(arguments) - 1
        append!(arguments, (popfirst!(arguments)::Expr).args)
    end
    values, declared, types, preserved = Any[], Any[], Any[], Any[]
    for argument::Expr in arguments
        value, T = argument.args[1], type_named(__module__, argument.args[2])
        # A type of the user's knows nothing of the handles that hold it.
        if value isa Symbol && !(passed(T) <: Union{Argument,Real,CEnum,Record})
            push!(preserved, value)
            value = Expr(:call, unwrapped, T, value)
        end
        push!(values, value)
        push!(declared, T)
        push!(types, passed(T))
    end

    callee = entry === nothing ? Expr(:call, code_at, call.args[1]) : Expr(:call, resolve, entry)
    body = if entry !== nothing && entry.source isa Shim
        Expr(:call, shim_call, entry, C_NULL, gc_safe, result, Expr(:tuple, declared...), values...)
    elseif shim !== nothing
        Expr(:call, shim_call, shim, callee, gc_safe, result, Expr(:tuple, declared...), values...)
    elseif gc_safe || fixed !== nothing
        Base.inferencebarrier(full_call)(callee, result, types, values, fixed, gc_safe)
    else
        Expr(:call, :ccall, callee, result, Expr(:tuple, types...), values...)
    end
    isempty(preserved) || (body = Expr(:gc_preserve, body, preserved...))
    if clear_errno
        body = Expr(:block, callee, shim === nothing || Expr(:call, resolve, shim), Expr(:call, Libc.errno, 0), body)
    end
    # Inlining keeps a wrapper's `Ref`s off the heap.
    return esc(Expr(:block, Expr(:meta, :inline), body))
end

const EXACT_OPERATORS = (;
    :+ => Base.checked_add, :- => Base.checked_sub, :* => product, :÷ => div, :% => rem,
    :<< => shift_left, :>> => shift_right, :& => &, :| => |, :⊻ => xor, :min => min, :max => max,
    :< => <, :<= => <=, :> => >, :>= => >=, :(==) => ==, :!= => !=)

function exactly(x)
    holds(condition) = :(!$iszero($(exactly(condition))))
    Meta.isexpr(x, :if) && return Expr(:if, holds(x.args[1]), exactly(x.args[2]), exactly(x.args[3]))
    Meta.isexpr(x, (:&&, :||)) && return :($exact($(Expr(x.head, map(holds, x.args)...))))
    operator = Meta.isexpr(x, :call) ? x.args[1] : nothing
    operator === :abs && return :($(Base.checked_abs)($(exactly(x.args[2]))))
    operator isa Symbol && haskey(EXACT_OPERATORS, operator) || return :($exact($(esc(x))))
    return foldl((a, b) -> :($exact($(EXACT_OPERATORS[operator])($a, $b))), map(exactly, x.args[2:end]))
end

"""
    @exact expression

The value of integer arithmetic as an `Int128`, which throws where it would wrap. As in C, any number but zero is true.
"""
macro exact(expression)
    return exactly(expression)
end

"The address of `library.symbol`, which is looked for when this first runs."
macro lazy_address(path)
    return Expr(:call, resolve, entry_named(__module__, path::Expr, nothing))
end

function entry_named(scope::Module, path::Expr, since::Union{Nothing,String})
    entry = Entry(getglobal(scope, path.args[1]::Symbol), (path.args[2]::QuoteNode).value::Symbol, since)
    # Only a package with `link: direct` has this list.
    isdefined(scope, :ENTRIES′) && !(entry.source isa Shim) && push!(getglobal(scope, :ENTRIES′), entry)
    return entry
end

function Library(; package, name, variable, project = ".", product = nothing, paths = String[],
                 linux = String[], macos = String[], windows = String[], folders = String[],
                 pkg_config = "", abi = String[], major_from = nothing)
    return Library(name, variable, paths, linux, macos, windows, folders, pkg_config, abi, major_from,
                   product, package, project, "", C_NULL)
end

function Shim(; package, libraries, project = ".", folders = String[], pkg_config = String[])
    return Shim(package, project, folders, pkg_config, libraries, C_NULL, false)
end

function Context(name::Symbol, type::Type; get = nothing, set = nothing, retain = nothing, release = nothing,
                 active = nothing, answers = (), shared_as = nothing)
    return Context(name, type, get, set, retain, release, active, answers, shared_as, Dict{Int,Int}())
end

function Kind{name}(; free, type, errors = nothing, refusal = nothing, by_reference = false, automatic = true,
                    context = nothing, wait = nothing, drain = nothing, captures = false, lock = nothing,
                    check = nothing, shim = nothing) where {name}
    return Kind{name}(free, type, errors, refusal, by_reference, automatic, context, wait, drain, captures, lock,
                      check, shim)
end

"Refuse to load unless `T` has the size and field offsets that it had in C."
function check_layout(@nospecialize(T::Type), size::Int, offsets::Int...)
    @nospecialize offsets
    same = sizeof(T) == size
    for index in 1:length(offsets)
        same &= fieldoffset(T, index) == offsets[index]::Int
    end
    same || wrong_platform("$T is not laid out as it was in C")
    return nothing
end

"Refuse to load unless one of `found` is true. Each says whether this is one of the platforms `names`."
function check_machine(names::String, found::Bool...)
    any(found) || wrong_platform("they are for $names")
    return nothing
end

"Refuse to load unless `holds`, since the bindings assume it."
check_platform(holds::Bool, assumption::String) = holds || wrong_platform("they assume $assumption")

@noinline function wrong_platform(reason::String)
    error("these bindings do not fit $(Sys.MACHINE): $reason. Add this platform to the spec's `platforms`, and regenerate them.")
end

end
