# Measures the drop-in file that the arguments name, after the names of its pointer types. What needs
# the including package's own definitions fails to evaluate, and is left undefined.

const Raw = Module(:DropIn)
const UNDEFINED = "? it needs a type of the including package's"

abstract type StandInEnum{T} end
(::Type{E})(x::Integer) where {T,E<:StandInEnum{T}} = reinterpret(E, T(x))
Base.Integer(x::StandInEnum{T}) where {T} = reinterpret(T, x)
(::Type{I})(x::StandInEnum) where {I<:Integer} = I(Integer(x))
Base.:~(x::StandInEnum) = ~Integer(x)
for operator in (:+, :-, :&, :|, :xor, :(==), :<<, :>>),
    (A, B) in ((:StandInEnum, :(Union{Integer,StandInEnum})), (:Integer, :StandInEnum))

    @eval Base.$operator(a::$A, b::$B) = $operator(promote(Integer(a), Integer(b))...)
end

function define(@nospecialize(code))
    code isa Expr || return
    code.head in (:toplevel, :block) && return foreach(define, code.args)
    code.head === :module && return define(code.args[end])
    code.head === :macrocall && code.args[1] isa GlobalRef && return define(code.args[end])
    if code.head === :macrocall && code.args[1] === Symbol("@cenum")
        name, storage = code.args[3].args
        define(:(primitive type $name <: $StandInEnum{$storage} 8 * sizeof($storage) end))
        foreach(line -> line isa Expr && define(:(const $(line.args[1]) = $name($(line.args[2])))), code.args[4].args)
    elseif code.head === :call && code.args[1] === :include
        file = joinpath("package", dirname(ARGS[end]), string(code.args[2]))
        isfile(file) && define(Meta.parseall(read(file, String)))
    elseif !(code.head in (:using, :import))
        try
            Core.eval(Raw, code)
        catch e
            e isa Union{UndefVarError,LoadError} || rethrow()
        end
    end
end

foreach(name -> define(:(primitive type $(Symbol(name)){T} Sys.WORD_SIZE end)), ARGS[1:(end - 1)])
define(Meta.parseall(read(joinpath("package", ARGS[end]), String)))

function alignment(@nospecialize(T), wanted::Int)
    julia = Base.datatype_alignment(T)
    return wanted > julia == 16 ? "? Julia aligns nothing to more than 16" : julia
end

function offset(@nospecialize(T), name::Symbol)
    has_own_properties = which(getproperty, (Ptr{T}, Symbol)).module === Raw
    has_own_properties || return fieldoffset(T, Base.fieldindex(T, name))
    try
        return Int(getproperty(Ptr{T}(0), name))
    catch e
        return e isa UndefVarError ? UNDEFINED : rethrow()
    end
end

# In Clang.jl's style, only a whole record can be asked for a bit-field's value.
struct WholeRecord
    record::Ptr
    name::Symbol
end
Base.unsafe_load(field::WholeRecord) = getproperty(unsafe_load(field.record), field.name)

function bit_field(@nospecialize(T), name::Symbol, record::Ptr)
    field = getproperty(Ptr{T}(record), name)
    return field isa Tuple ? WholeRecord(Ptr{T}(record), name) : field
end
