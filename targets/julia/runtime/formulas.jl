# The spec's expressions, and what they read.

"An integer, an enum or a truth, as a number that no size overflows."
@inline exact(x) = Int128(number(x))

@inline function product(a::Int128, b::Int128)
    is_small = a % Int64 == a && b % Int64 == b
    return is_small ? widemul(a % Int64, b % Int64) : rarely(Base.checked_mul, a, b)
end

power_of_two(bits::Int128) = 0 <= bits < 127 ? Int128(1) << bits : throw(OverflowError("cannot shift by $bits bits"))
shift_left(a, bits) = product(a, power_of_two(bits))
shift_right(a, bits) = fld(a, power_of_two(bits))

"`count` as a size, whatever its value."
@inline clamped(count::Int128) = Int(clamp(count, 0, typemax(Int)))

"`count` as the length of `name`."
@inline function checked_length(name::Symbol, count::Int128, formula::String)
    0 <= count <= typemax(Int) || impossible_length(name, count, formula)
    return Int(count)
end

@noinline impossible_length(name, count, formula) = throw(ArgumentError("$name cannot have a length of $count: $formula"))

"The `T` that lies `offset` bytes into the host memory `x`."
function stored(name::Symbol, ::Type{T}, x, offset) where {T}
    size = something(size_in_bytes(check_not_null(name, x)), typemax(Int))
    0 <= offset <= size - sizeof(T) || throw(DimensionMismatch("$name is too short for what a size depends on"))
    return GC.@preserve x unsafe_load(Ptr{T}(address(x) + UInt(offset)))
end

notes_of((kind, x)::Pair{Symbol}) = own_resource(key(kind, x), x).notes

"Whether a handle, given as `kind => x`, remembers something under the name `note`."
remembers(handle::Pair{Symbol}, note::Symbol) = any(known -> first(known) === note, notes_of(handle))

"What it remembers there. An error calls it `name`."
function noted(name::Symbol, handle::Pair{Symbol}, note::Symbol)
    for (known, value) in notes_of(handle)
        known === note && return value
    end
    throw(ArgumentError("$name is not known to have a $note"))
end

"Make an owned handle remember `value`, or with `nothing` forget."
function remember((kind, x)::Pair{Symbol}, note::Symbol, value::Union{Nothing,Int128})
    resource = own_resource(key(kind, x), x)
    resource.kind === nothing && return nothing
    @lock BOOKS begin
        # A new vector, since readers take no lock.
        notes = filter(known -> first(known) !== note, resource.notes)
        resource.notes = value === nothing ? notes : push!(notes, note => value)
    end
    return nothing
end

"In a `catch`: what a library is too old to say is not checked."
unless_missing(e) = e isa LibraryError ? nothing : rethrow()
