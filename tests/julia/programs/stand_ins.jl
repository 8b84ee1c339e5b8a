# Small stand-ins for the macros and types that CUDA.jl gives a drop-in file.

for name in (:CuPtr, :PtrOrCuPtr, :CuRef, :RefOrCuRef)
    @eval primitive type $name{T} 64 end
    @eval $name{T}(address::Integer) where {T} = reinterpret($name{T}, UInt(address))
end

abstract type Cenum{T} end
(::Type{E})(x::Integer) where {T,E<:Cenum{T}} = reinterpret(E, T(x))
Base.Integer(x::Cenum{T}) where {T} = reinterpret(T, x)

macro cenum(head, body)
    name, storage = head.args
    pairs = [line.args[1] => line.args[2] for line in body.args if line isa Expr]
    return esc(Expr(:toplevel,
                    :(Base.@__doc__ primitive type $name <: $Cenum{$storage} 8 * sizeof($storage) end),
                    :(enumerators(::Type{$name}) = $pairs),
                    (:(const $enumerator = $name($value)) for (enumerator, value) in pairs)...))
end

const INITIALIZED = Ref(0)
initialize_context() = INITIALIZED[] += 1

function check(call)
    status = call()
    Integer(status) == 0 || error("failed with $(Integer(status))")
    return nothing
end

macro checked(definition)
    head, body = definition.args
    unchecked = Expr(:call, Symbol(:unchecked_, head.args[1]), head.args[2:end]...)
    return esc(quote
        Base.@__doc__ $(Expr(:function, head, :(check(() -> $body))))
        $(Expr(:function, unchecked, body))
    end)
end

macro gcsafe_ccall(call)
    return esc(VERSION >= v"1.12" ? :(@ccall gc_safe=true $call) : :(@ccall $call))
end
