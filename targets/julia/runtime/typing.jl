# Pointers whose type, or whose side, another argument decides.

"The type that each code stands for. One that no number converts to is a tuple of bytes."
const TypeCodes = Dict{Int128,DataType}

"The size of the type that `code` stands for, or zero."
size_for(codes::TypeCodes, code::Int128) = sizeof(get(codes, code, Nothing))

element_of(x) = is_peers_block(x) ? only(typeof(x.value).parameters) : Cvoid
element_of(::AbstractArray{T}) where {T} = T
element_of(x::Union{Ref,CuPtr,PtrOrCuPtr}) = pointee(typeof(x))
element_of(x::Allocation) = element_of(x.value)

part_of(T::Type) = T <: Complex ? real(T) : T <: Tuple && fieldcount(T) > 0 ? part_of(fieldtype(T, 1)) : T

# Bytes stand for anything, pairs of reals for complex numbers, and integers for a type that Julia cannot convert to.
function holds_another_type(wanted::Type, given::Type)
    part, given = part_of(wanted), part_of(given)
    given <: Union{Base.BitInteger,Base.IEEEFloat} && isconcretetype(given) && sizeof(given) > 1 || return false
    wanted <: Tuple && return given <: Union{Float32,Float64} && sizeof(wanted) % sizeof(given) != 0
    return sizeof(part) != sizeof(given) || (part <: Integer) != (given <: Integer) && sizeof(part) > 2
end

"`x`, for a `void *` to the type that `code` stands for. With `value`, a number is put in a `Ref` of that type."
function typed(name::Symbol, x, codes::TypeCodes, code::Int128; value::Bool = false)
    T = get(codes, code, Nothing)
    T === Nothing && return x
    if holds_another_type(T, element_of(x))
        throw(ArgumentError("$name holds $(element_of(x)), but the call's type code names $T"))
    end
    value && x isa Number && T <: Number || return x
    converted = try
        convert(T, x)
    catch e
        e isa InexactError ? nothing : rethrow()
    end
    converted !== nothing && (isfinite(converted) || !isfinite(x)) || throw(ArgumentError("$name is $x, which is no $T"))
    return Ref(converted)
end

is_julias(x) = x isa Union{Number,CEnum,Record,Tuple,NamedTuple,Rooted,AbstractString} ||
               x isa Ref && !(x isa Ptr) || x isa AbstractArray && is_host_array(x)
is_on_device(x) = x isa Union{CuPtr,Allocation{<:CuPtr},Foreign{<:CuPtr}} && !is_null(x) || is_device_array(x)

"Check that no argument is known to be on the other side than C will look on."
@inline function check_side(on_device::Int128, formula::String; arguments...)
    is_wrong = values(map(x -> iszero(on_device) ? is_on_device(x) : is_julias(x), values(arguments)))
    any(is_wrong) && wrong_side(keys(arguments)[findfirst(is_wrong)], !iszero(on_device), formula)
    return nothing
end

@noinline function wrong_side(name::Symbol, on_device::Bool, formula::String)
    throw(ArgumentError("$name must be in $(on_device ? "device" : "host") memory, since $formula is $on_device"))
end
