# A pointer or a record that C returns may point into an argument. Being `isbits`, it cannot keep
# anything alive, and the user has no hold on a copy that the wrapper made.

# The copies of values that have no lifetime of their own, such as a range.
const LASTING_COPIES = Base.IdSet{Any}()

"If one of the `results` points into `copy`, keep that for as long as the `original` that it was made from."
@inline function keep_if_pointed_at(copy, original, results::Vararg{Any,N}) where {N}
    copy === original || copy isa Union{Nothing,AnyPointer,Wrapper} ||
        any(result -> points_into(result, copy), results) && keep_with(copy, original)
    return nothing
end

@noinline function keep_with(@nospecialize(copy), @nospecialize(original))
    memory = underlying(original)
    ismutable(memory) ? finalizer(_ -> Base.donotdelete(copy), memory) : @lock BOOKS push!(LASTING_COPIES, copy)
    return nothing
end

underlying(x) = x
underlying(x::SubString) = x.string
underlying(x::Base.CodeUnits) = underlying(x.s)
underlying(x::AbstractArray) = parent(x) === x ? x : underlying(parent(x))

points_into(results::Vector, copy) = any(result -> points_into(result, copy), results)

# Any word may be an address, since a union does not say which member it holds.
function points_into(result::T, copy) where {T}
    ref, step = Ref(result), min(alignment(T), sizeof(UInt))
    GC.@preserve ref for offset in 0:step:(sizeof(T) - sizeof(UInt))
        encloses(copy, unsafe_load(Ptr{UInt}(address_of(ref) + offset))) && return true
    end
    return false
end

"Whether `target` is in the memory of `x`, or just past its end."
encloses(x, target::UInt) = false
encloses(x::Rooted, target::UInt) = encloses(x.memory, target) || encloses(x.roots, target)
encloses(x::Foreign, target::UInt) = encloses(x.value, target)
encloses(x::Tuple, target::UInt) = any(part -> encloses(part, target), x)
encloses(x::Box{T}, target::UInt) where {T} = target - address(x) <= sizeof(T)

function encloses(x::Union{String,Array,Base.RefValue}, target::UInt)
    bytes = size_in_bytes(x)
    return bytes === nothing ? x isa Array && any(part -> encloses(part, target), x) : target - address(x) <= bytes
end
