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
    held = Any[gensym(:held) for _ in values]
    state, result = gensym(:state), gensym(:result)
    return quote
        $(map((root, T, x) -> :($root = $cconvert($T, $x)), held, types, values)...)
        $(Expr(:gc_preserve, quote
            $(map((name, T, root) -> :($name = $unsafe_convert($T, $root)), names, types, held)...)
            $state = ccall(:jl_gc_safe_enter, Int8, ())
            $result = $call
            ccall(:jl_gc_safe_leave, Cvoid, (Int8,), $state)
            $result
        end, held...))
    end
end

# `@ccall` is slower to expand than `ccall`, so it is used only for what needs it.
function full_call(callee::Expr, result, types::Vector{Any}, values::Vector{Any}, fixed, gc_safe::Bool)
    by_hand = gc_safe && VERSION < v"1.12"
    names = by_hand ? Any[gensym(:argument) for _ in values] : values
    typed = Any[Expr(:(::), name, T) for (name, T) in zip(names, types)]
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
The options are `gc_safe = true`; `since = "version"`, for the message if the symbol is missing;
and `shim = shim.entry`, to call the symbol through that entry point of a [`Shim`](@ref).
"""
macro lazy_ccall(parts...)
    @nospecialize
    gc_safe, since, shim = false, nothing, nothing
    for index in 1:(length(parts) - 1)
        option, value = (parts[index]::Expr).args
        option === :gc_safe ? gc_safe = value::Bool :
        option === :since ? since = value::String :
        option === :shim ? shim = value::Expr : error("@lazy_ccall has no option $option")
    end
    signature = parts[end]::Expr
    call, result = signature.args[1]::Expr, type_named(__module__, signature.args[2])
    entry = entry_named(__module__, call.args[1]::Expr, since)

    arguments, fixed = call.args[2:end], nothing
    if !isempty(arguments) && (arguments[1]::Expr).head === :parameters
        fixed = length(arguments) - 1
        append!(arguments, (popfirst!(arguments)::Expr).args)
    end
    values, declared, types = Any[], Any[], Any[]
    for argument::Expr in arguments
        push!(values, argument.args[1])
        push!(declared, type_named(__module__, argument.args[2]))
        push!(types, passed(declared[end]))
    end

    callee = Expr(:call, resolve, entry)
    body = if entry.source isa Shim
        Expr(:call, shim_call, entry, C_NULL, result, Expr(:tuple, declared...), values...)
    elseif shim !== nothing
        through = entry_named(__module__, shim, nothing)
        Expr(:call, shim_call, through, callee, result, Expr(:tuple, declared...), values...)
    elseif gc_safe || fixed !== nothing
        Base.inferencebarrier(full_call)(callee, result, types, values, fixed, gc_safe)
    else
        Expr(:call, :ccall, callee, result, Expr(:tuple, types...), values...)
    end
    # Inlining keeps a wrapper's `Ref`s off the heap.
    return esc(Expr(:block, Expr(:meta, :inline), body))
end

function entry_named(scope::Module, path::Expr, since::Union{Nothing,String})
    return Entry(getglobal(scope, path.args[1]::Symbol), (path.args[2]::QuoteNode).value::Symbol, since)
end
