"""
An `extern` variable that is stored as a `T`. Read it with `variable[]` and, unless it is `const`,
assign it with `variable[] = value`. `pointer(variable)` is its address. The elements of an array are
`variable[1]`, `variable[2]` and so on.
"""
struct Variable{T,View,Locator}
    entry::Entry
    writable::Bool
    "It is an array of `T`, whose length the header does not give."
    is_array::Bool
    "For one that is thread-local, the function that gives its address."
    locator::Locator
end

function Variable{T}(source, symbol::Symbol; writable = true, view = nothing, since = nothing,
                     entries = Entry[], is_array = false, locator = nothing) where {T}
    push!(entries, Entry(source, symbol, since))
    return Variable{T,view,typeof(locator)}(last(entries), writable, is_array, locator)
end

function Base.pointer(variable::Variable{T}) where {T}
    return Ptr{T}(variable.locator === nothing ? resolve(variable.entry) : variable.locator())
end

function Base.pointer(variable::Variable{T}, index::Integer) where {T}
    is_sized = T <: Tuple && !variable.is_array
    1 <= index && (variable.is_array || is_sized && index <= fieldcount(T)) || throw(BoundsError(variable, index))
    element = is_sized ? eltype(T) : T
    return Ptr{element}(pointer(variable)) + (index - 1) * sizeof(element)
end

Base.show(io::IO, variable::Variable{T}) where {T} = print(io, "extern ", variable.entry.symbol, "::", T)

function Base.getindex(variable::Variable{T,View}) where {T,View}
    # A text whose length the header does not give is declared as its first byte.
    View === String && T <: Integer && return copy_string(pointer(variable))
    return viewed(View, load_afresh(pointer(variable)))
end

function Base.getindex(variable::Variable, index::Integer)
    element = load_afresh(pointer(variable, index))
    return element isa Cstring ? copy_string(element) : element
end

function Base.setindex!(variable::Variable, x, index::Integer...)
    variable.writable || throw(ArgumentError("$(variable.entry.symbol) is const"))
    unsafe_store!(as_volatile(pointer(variable, index...)), x)
    return variable
end
