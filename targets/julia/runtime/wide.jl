# Texts in UTF-16 or UTF-32.

const WideUnit = Union{Int16,UInt16,Int32,UInt32}

"A string as wide characters of the size of `T`, with a final NUL. Anything else stays as it is."
function wide(::Type{T}, x) where {T}
    x isa AbstractString || return x
    '\0' in x && refuse(Ptr{T}, typeof(x), "it contains a NUL")
    return push!(transcode(unsigned(T), String(x)), 0)
end

input_text(x::AbstractVector{T}) where {T<:WideUnit} = transcode(String, x .% unsigned(T))

"A copy of the wide text at `p`, or `nothing` if `p` is NULL."
function copy_wide(::Type{T}, p) where {T}
    is_null(p) && return nothing
    count = 0
    while unsafe_load(cast(Ptr{T}, p), count + 1) != 0
        count += 1
    end
    return input_text(copy_array(T, p, count))
end
