# What may be passed for a pointer. `ccall` alone would take an array of the wrong type, a view
# with gaps, or `C_NULL` as the value for a `Ref`; and it knows nothing of device memory.

const AnyPointer = Union{Ptr,Cstring,CuPtr,PtrOrCuPtr}
const Byte = Union{Int8,UInt8}

"What `ccall` is told in place of the pointer type `P`, so that `hold` and `address` convert it."
primitive type Argument{P} Sys.WORD_SIZE end

@inline Base.cconvert(::Type{Argument{P}}, x) where {P} = x isa Argument ? x : hold(P, x)
@inline Base.unsafe_convert(::Type{Argument{P}}, x) where {P} = reinterpret(Argument{P}, address(x))
Base.unsafe_convert(::Type{Argument{P}}, x::Argument{P}) where {P} = x

"The type to give `ccall` for a parameter that is declared as a `T`."
Base.@assume_effects :foldable function passed(@nospecialize(T::Type))
    T <: Union{Ref,AnyPointer,CuRef,RefOrCuRef} && return Argument{T}
    # `ccall` extends the sign of integers only.
    return T <: CEnum && sizeof(T) < sizeof(Cint) ? storage(T) : T
end

"`x` as `ccall` converts it for a parameter that is declared as a `T`, for a wrapper that needs that sooner."
@inline function argument(::Type{T}, x) where {T}
    passed(T) <: Argument && return hold(T, check_open(x))
    return T <: Record ? carried(T, x) : cconvert(T, x)
end

pointee(::Type{Cstring}) = Cchar
pointee(::Type{<:Union{Ref{T},CuPtr{T},PtrOrCuPtr{T},CuRef{T},RefOrCuRef{T}}}) where {T} = T
on_host(::Type{P}) where {P} = !(P <: Union{CuPtr,CuRef})
on_device(::Type{P}) where {P} = !(P <: Union{Ref,Cstring})
is_single(::Type{P}) where {P} = P <: Union{Ref,CuRef,RefOrCuRef} && !(P <: Ptr)

"Whether memory that holds `S` will do where C expects `T`."
Base.@assume_effects :foldable function is_compatible(T::Type, S::Type)
    T, S = unqualified(T), unqualified(S)
    (T === S || T === Cvoid) && return true
    S === Cvoid && return true
    T <: Code && S <: Code && return true
    isbitstype(S) && isbitstype(T) || return false
    T <: Tuple && fieldcount(T) > 0 && is_compatible(fieldtype(T, 1), S) && return true
    sizeof(T) == sizeof(S) || return false
    if T <: AnyPointer && S <: AnyPointer
        # A plain `void *` is also what a pointer of unknown space is declared as.
        return T === Ptr{Cvoid} || S === Ptr{Cvoid} || on_host(T) && on_host(S) || on_device(T) && on_device(S)
    end
    return T <: Union{Integer,CEnum} && S <: Union{Integer,CEnum} || T <: Union{Record,Tuple} && S <: Complex
end

@noinline function refuse(::Type{P}, ::Type{X}, reason::String) where {P,X}
    throw(ArgumentError("cannot pass a $X as a $P: $reason"))
end

# Checks that `x`, which is memory that a `Q` points at, will do for a `P`.
@inline function admit(::Type{P}, ::Type{Q}, x::X) where {P,Q,X}
    if !(on_host(P) && on_host(Q) || on_device(P) && on_device(Q))
        refuse(P, X, on_host(P) ? "it is device memory, and C expects host memory" :
                                  "it is host memory, and C expects device memory")
    end
    is_compatible(pointee(P), pointee(Q)) || refuse(P, X, "it holds another type")
    return x
end

"Memory whose contents point into `roots`."
struct Rooted{M}
    memory::M
    roots::Any
end

Base.getindex(x::Rooted) = x.memory[]

# A record that is passed by value must not outlive the handles that it was made of.
@inline rooted(record, given) = isbits(given) ? record : Rooted(record, given isa Rooted ? given.roots : given)
Base.cconvert(::Type{T}, x::Union{NamedTuple,Box{T}}) where {T<:Record} = carried(T, x)
coerce(::Type{T}, x::Box{T}) where {T<:Record} = x[]
Base.cconvert(::Type{T}, x::Rooted{T}) where {T<:Record} = x
Base.unsafe_convert(::Type{T}, x::Rooted{T}) where {T<:Record} = x.memory
coerce(::Type{T}, x::Rooted{T}) where {T<:Record} = x.memory

"`x` as a record with its presets, to be passed by value."
@inline by_value(::Type{T}, x) where {T} = is_indirect(T, typeof(x)) ? carried(T, x) : rooted(preset(coerce(T, x)), x)

"What a type of the user's, or of another package's, made of itself to be passed as a `Q`."
struct Foreign{Q,X}
    value::X
end

"Check `x` as an argument of type `P`, and return what must stay alive during the call."
function hold end

hold(::Type, x::Union{Nothing,Callback,Bundle,Rooted,Foreign}) = x
hold(::Type{P}, x::NamedTuple) where {P} = hold_value(P, x)
hold(::Type{P}, x::Wrapper{Q}) where {P,Q} = Q <: AnyPointer ? admit(P, Q, x) : hold_value(P, x)

@inline function hold(::Type{P}, x::AnyPointer) where {P}
    x isa Ptr{Cvoid} && is_null(x) && return x
    is_single(P) && x isa pointee(P) && !is_compatible(pointee(P), pointee(typeof(x))) && return Ref(x)
    return admit(P, typeof(x), x)
end

@inline hold(::Type{P}, x::Ptr) where {P} = invoke(hold, Tuple{Type{P},AnyPointer}, P, x)

@inline function hold(::Type{P}, x::Ref{S}) where {P,S}
    isbitstype(S) || refuse(P, typeof(x), "C cannot read what it holds")
    return admit(P, Ptr{S}, x)
end

function hold(::Type{P}, x::AbstractString) where {P}
    text = admit(P, Ptr{UInt8}, String(x))
    P === Cstring && '\0' in text && refuse(P, typeof(x), "it contains a NUL")
    return text
end

is_host_array(x) = x isa Union{Array,Base.CodeUnits} || is_memory(x) || parent(x) !== x && is_host_array(parent(x))
is_memory(x) = @static isdefined(Core, :Memory) ? x isa Core.Memory : false
is_contiguous(x) = x isa DenseArray || x isa StridedArray && (isempty(x) || strides(x) == Base.size_to_strides(1, size(x)...))

@inline function hold(::Type{P}, x::AbstractArray{S}) where {P,S}
    is_host_array(x) || return hold_foreign(P, x)
    if !isbitstype(S)
        pointee(P) <: AnyPointer || refuse(P, typeof(x), "C cannot read what it holds")
        return admit(P, Ptr{Cvoid}, gather(pointee(P), x))
    end
    admit(P, Ptr{S}, x)
    is_contiguous(x) || refuse(P, typeof(x), "its elements are not next to each other")
    P === Cstring && return any(iszero, x) ? x : push!(collect(vec(x)), zero(S))
    return x
end

hold(::Type{P}, x) where {P} = isbits(x) && is_single(P) ? hold_value(P, x) : hold_foreign(P, x)

@inline function hold_value(::Type{P}, x) where {P}
    is_single(P) || refuse(P, typeof(x), "it is no address")
    on_host(P) || refuse(P, typeof(x), "it is a value on the host, and C expects device memory")
    pointee(P) === Cvoid && x isa Number &&
        refuse(P, typeof(x), "the type that C reads is not known; give it one, as in Ref{Float32}(1)")
    return reference(pointee(P), x)
end

is_device_array(x) = x isa DenseArray && !is_host_array(x) && applicable(unsafe_convert, CuPtr{eltype(x)}, x)

function hold_foreign(::Type{P}, x::X) where {P,X}
    is_device_array(x) && return Foreign{CuPtr{eltype(x)},X}(admit(P, CuPtr{eltype(x)}, x))
    T, device = pointee(P), Core.LLVMPtr{Cvoid,1}
    on_device(P) && applicable(unsafe_convert, device, x) && return Foreign{device,X}(x)
    on_device(P) && applicable(unsafe_convert, CuPtr{T}, x) && return Foreign{CuPtr{T},X}(x)
    on_host(P) && applicable(unsafe_convert, Ptr{T}, cconvert(Ptr{T}, x)) && return foreign(Ptr{T}, x)
    refuse(P, X, "it is no such memory; pass an array, a Ref, a pointer or nothing")
end

function foreign(::Type{Q}, x) where {Q}
    value = cconvert(Q, x)
    return Foreign{Q,typeof(value)}(value)
end

hold(::Type{P}, x::AbstractRange) where {P} = refuse(P, typeof(x), "it has no memory; collect it")

"""
    address(x)

The address that C gets for `x`, as a `UInt`: that of an array's, a string's or a `Ref`'s contents,
or the value of a pointer or a handle. Keep `x` alive while it is in use.
"""
address(::Nothing) = UInt(0)
address(x::Union{Cstring,CuPtr,PtrOrCuPtr}) = reinterpret(UInt, x)
address(x::Ref) = UInt(unsafe_convert(Ptr{Cvoid}, x))
address(x::Union{String,Wrapper}) = reinterpret(UInt, pointer(x))
address(x::Rooted) = address(x.memory)
address(x::Callback) = UInt(unsafe_convert(Ptr{Cvoid}, x.entry))
address(x::Bundle) = UInt(pointer_from_objref(x))
address(x::Foreign{Q}) where {Q} = reinterpret(UInt, unsafe_convert(Q, x.value))

# An empty array may be wrapped around NULL, which to C means that there is no array. Any aligned address will do.
@inline function address(x::AbstractArray)
    start = reinterpret(UInt, pointer(x))
    return iszero(start) ? rarely(Returns(UInt(64))) : start
end

is_null(x) = x === nothing || x isa AnyPointer && iszero(reinterpret(UInt, x))
is_null(x::Wrapper) = is_null(x.value)
is_null(x::Foreign) = iszero(address(x))
identity_of(x::Union{Foreign,Rooted}) = UInt64(address(x))

"Whether `x` is the NULL of a type that is no pointer to Julia, such as an integer."
is_zero(x) = x === zeroed(typeof(x))

"`x`, with NULL as the zero of a type that is no pointer to Julia."
@inline or_zero(::Type{T}, x) where {T} = is_null(x) ? zeroed(T) : x

"The first of its arguments that is a handle, and not a null one."
first_handle(x) = x
first_handle(x, rest...) = x isa Wrapper && !is_null(x) ? x : first_handle(rest...)

# An address that is stored in a record, an array or a `Ref`.
function coerce(::Type{P}, x::Union{Nothing,AnyPointer,Wrapper,Base.CFunction}) where {P<:AnyPointer}
    # Addresses of either space are stored in a plain `void *`.
    x isa Union{AnyPointer,Wrapper} && P === Ptr{Cvoid} && return cast(P, address(x))
    return cast(P, address(hold(P, x)))
end

# What must stay alive while a `T` made of `x` is in use, and that `T`.
function lowered(::Type{T}, x) where {T}
    T <: AnyPointer && !(x isa Union{AnyPointer,Wrapper}) || return x, preset(coerce(T, x))
    root = hold(T, x)
    return root, cast(T, address(root))
end

function coerce(::Type{P}, x::Union{AbstractString,AbstractArray}) where {P<:AnyPointer}
    refuse(P, typeof(x), "nothing would keep it alive; use its `pointer` under `GC.@preserve`, or pass " *
                         "a named tuple where C takes the record by reference, or a Box")
end

"The handle that [`reference`](@ref) was given, or else the value that it holds."
referent(x) = x isa Rooted && x.roots isa Wrapper ? x.roots : x[]
referent(::Nothing) = nothing

"Likewise, each element that [`input_array`](@ref) was given."
referents(x::Rooted) = Any[root for (root, _) in vec(x.roots)]
referents(x::Allocation) = referents(copy_array(Ptr{Cvoid}, x[], count_of(Ptr{Cvoid}, x)))
referents(x::AbstractArray) = collect(Any, vec(x))
referents(::Nothing) = Any[]

"A `Ref` for C to fill in."
@inline output(::Type{T}) where {T} = boxed(blank(T))

"Make an [`output`](@ref) as it was at first."
@inline clear!(cell::Ref{T}) where {T} = setindex!(cell, blank(T))

@inline boxed(value::T) where {T} = alignment(T) > Base.datatype_alignment(T) ? Box(value) : Ref(value)

"A `Ref` that holds `x` as a `T`. One that the user made is used as it is."
@inline function reference(::Type{T}, x) where {T}
    if T <: Record && x isa Union{Nothing,Ptr}
        is_null(x) && refuse(Ref{T}, typeof(x), "it is NULL")
        x isa Ptr{T} && return boxed(preset(unsafe_load(x)))
    end
    x isa Ref{T} && !(x isa Ptr) && return setindex!(x, preset(x[]))
    root, value = lowered(T, x)
    return isbits(root) ? boxed(value) : Rooted(boxed(value), root)
end

"C's number, as a `T`, for an index that counts from `first`."
@inline function index_to_c(name::Symbol, ::Type{T}, x, first::Int) where {T}
    index = convert(T, x)
    index >= first || index_too_low(name, index, first)
    return index - T(first)
end

@noinline index_too_low(name, index, first) = throw(ArgumentError("$name counts from $first, so it cannot be $index"))

"C's `index`, counted from `first`. If its type cannot hold that, the results that are `abandoned` are freed."
@inline function index_from_c(name::Symbol, index::T, first::Int, abandoned...) where {T}
    index <= typemax(T) - T(first) || index_too_high(name, first, abandoned)
    return index + T(first)
end

@noinline function index_too_high(name, first, @nospecialize(abandoned))
    Base.inferencebarrier(abandon)(abandoned)
    throw(OverflowError("$name is too large to count from $first"))
end

"The function that `x` points at, for `ccall`."
@inline code_at(x) = Ptr{Cvoid}(address(hold(Ptr{Cvoid}, check_not_null(:callee, x))))

"`x`, which must not be NULL."
@inline function check_not_null(name::Symbol, x)
    is_null(x) && (x isa Wrapper && !isopen(x) ? use_after_free(x) : null_argument(name))
    return x
end

@noinline null_argument(name::Symbol) = throw(ArgumentError("$name must not be NULL"))

"`x`, which C writes to, so that a plain value will not do."
@inline function check_writable(name::Symbol, x)
    x isa Union{Number,CEnum,Record,View,Tuple} && throw(ArgumentError("C writes to $name: pass a Ref or a Box"))
    return x
end

"`x`, which must be a handle of this kind, C's own value for one, or NULL."
@inline function check_handle(kind::Symbol, x)
    is_wrong = x isa Wrapper ? kind_name(x) !== kind : x isa Union{AbstractArray,AbstractString,Base.RefValue}
    is_wrong && wrong_handle(kind, x)
    return x
end

"Check that `x` is not known to be one that another function frees than `kind`'s."
@inline function check_kind(name::Symbol, kind::Kind, x)
    x isa Handle && x.resource.kind !== nothing && x.resource.kind.free !== kind.free && wrong_kind(name, kind, x)
    return nothing
end

# A borrowed handle has the resource of its lender.
@noinline function wrong_kind(name::Symbol, @nospecialize(kind::Kind), @nospecialize(x::Handle))
    x.resource.key == key(kind_name(x), x) || return nothing
    throw(ArgumentError("$name must be a handle that $(nameof(kind.free)) frees, but this one takes $(nameof(x.resource.kind.free))"))
end

@noinline wrong_handle(kind::Symbol, x) = throw(ArgumentError("expected a $kind, got $(x isa Wrapper ? x : typeof(x))"))

"Check that `x` is not known to be shorter than `bytes`, which `formula` gave."
@inline function check_room(name::Symbol, x, bytes, formula::String = "")
    # An array of handles or strings becomes one of addresses.
    size = x isa AbstractArray && !isbitstype(eltype(x)) ? length(x) * sizeof(Ptr) : size_in_bytes(x)
    size === nothing || size >= bytes || too_short(name, size, bytes, formula)
    return nothing
end

@noinline too_short(name, size, bytes, formula) =
    throw(DimensionMismatch(explained("$name has $size bytes, but the call needs $bytes", formula)))

explained(complaint::String, formula::String) = isempty(formula) ? complaint : "$complaint: $formula"
