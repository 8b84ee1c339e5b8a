# Records that describe an array, from Julia's arrays and back.

"The members of a record that hold an array's address, and for each dimension its size and any stride."
struct Layout{E,N}
    data::Symbol
    sizes::NTuple{N,Symbol}
    strides::NTuple{N,Union{Nothing,Symbol}}
    "Whether the first index varies fastest, as in Julia."
    by_columns::Bool
end

Layout(::Type{E}, data, sizes::NTuple{N,Symbol}, strides, by_columns) where {E,N} = Layout{E,N}(data, sizes, strides, by_columns)

layout_of(::Type{T}) where {T} = throw(ArgumentError("the spec has no conversion between $T and an array"))

fastest_first(layout::Layout{E,N}) where {E,N} = ntuple(axis -> layout.by_columns ? axis : N + 1 - axis, N)

"The strides of an array of these `sizes`. Those that have a member are `given(axis, packed)`."
function strides_in(given, layout::Layout, sizes::Tuple)
    strides, packed = collect(Int, sizes), 1
    for axis in fastest_first(layout)
        strides[axis] = layout.strides[axis] === nothing ? packed : given(axis, packed)
        packed = strides[axis] * max(sizes[axis], 1)
    end
    return Tuple(strides)
end

function serves_in_place(layout::Layout{E}, x) where {E}
    x isa StridedArray{E} && is_host_array(x) || return false
    return strides_in((axis, packed) -> max(stride(x, axis), packed), layout, size(x)) == strides(x)
end

const LENT_COPY = Symbol("#lent")

"If `x` is an array, a `T` that describes it or a copy of it. With `lasts`, C uses it after the call."
@inline function lend(name::Symbol, ::Type{T}, x; is_written::Bool = false, lasts::Bool = false) where {T}
    x isa Union{Record,View} && return boxed_as(T, x)
    return x isa AbstractArray{<:Number} ? describe(name, T, layout_of(T), x, is_written, lasts) : x
end

# A library may wrap the record in another that has nothing else, as GSL does its views.
unwrap(x::Union{Record,View}) = length(propertynames(x)) == 1 && getproperty(x, only(propertynames(x))) isa Union{Record,View} ?
                                unwrap(getproperty(x, only(propertynames(x)))) : x

boxed_as(::Type{T}, x) where {T} = unwrap(x) isa OrView{T} ? Box(unwrap(x)) : x

function describe(name::Symbol, ::Type{T}, layout::Layout{E,N}, x, is_written::Bool, lasts::Bool) where {T,E,N}
    ndims(x) == N || throw(DimensionMismatch("$name must have $N dimension(s), not $(ndims(x))"))
    data = x
    if !serves_in_place(layout, x)
        is_written && eltype(x) !== E && throw(ArgumentError("C writes to $name, so it must hold $E, not $(eltype(x))"))
        is_written && x isa AbstractRange && throw(ArgumentError("C writes to $name: collect it"))
        lasts && throw(ArgumentError("C goes on using $name, whose elements are not in C's order: pass a $(nameof(T))"))
        data = PermutedDimsArray(permutedims(Array{E}(x), fastest_first(layout)), fastest_first(layout))
    end
    box = Box(blank(T))
    root!(box, layout.data, data)
    is_written && data !== x && root!(box, LENT_COPY, x => data)
    GC.@preserve box begin
        setproperty!(pointer(box), layout.data, untyped_pointer(data === x ? x : parent(data)))
        for axis in 1:N
            setproperty!(pointer(box), layout.sizes[axis], size(x, axis))
            layout.strides[axis] === nothing || setproperty!(pointer(box), layout.strides[axis], max(stride(data, axis), 1))
        end
    end
    return box
end

"If [`lend`](@ref) gave C a copy, put what that now holds in the user's array."
take_back(x) = nothing
take_back(x::Rooted) = take_back(x.roots)
take_back(box::Box) = foreach(((name, root),) -> name === LENT_COPY && copyto!(first(root), last(root)), roots_of(box))

record_in(x::Record) = unwrap(x)
record_in(x::Union{View,Box,Wrapper}) = record_in(x[])
record_in(p::Ptr{<:Record}) = unsafe_load(check_not_null(:pointer, p))

const Described = Union{Record,View,Box{<:Record},Ptr{<:Record},Wrapper{<:Ptr{<:Record}}}

"A copy of the array that a record describes, if the spec has a conversion for it."
Base.Array(x::Described) = GC.@preserve x elements_of(record_in(x), layout_of(typeof(record_in(x))))
Base.Vector(x::Described) = Vector(Array(x))
Base.Matrix(x::Described) = Matrix(Array(x))

function elements_of(record::Record, layout::Layout{E}) where {E}
    sizes = map(name -> Int(getproperty(record, name)), layout.sizes)
    steps = strides_in((axis, _) -> Int(getproperty(record, layout.strides[axis])), layout, sizes)
    start = cast(Ptr{E}, getproperty(record, layout.data))
    return E[unsafe_load(start, 1 + sum((Tuple(index) .- 1) .* steps)) for index in CartesianIndices(sizes)]
end
