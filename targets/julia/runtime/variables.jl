"""
An `extern` variable that is stored as a `T`. Read it with `variable[]` and, unless it is `const`,
assign it with `variable[] = value`. `pointer(variable)` is its address.
"""
struct Variable{T,View}
    entry::Entry
    writable::Bool
end

function Variable{T}(source, symbol::Symbol; writable = true, view = nothing, since = nothing,
                     entries = Entry[]) where {T}
    push!(entries, Entry(source, symbol, since))
    return Variable{T,view}(last(entries), writable)
end

Base.pointer(variable::Variable{T}) where {T} = Ptr{T}(resolve(variable.entry))
Base.show(io::IO, variable::Variable{T}) where {T} = print(io, "extern ", variable.entry.symbol, "::", T)

function Base.getindex(variable::Variable{T,View}) where {T,View}
    # A text whose length the header does not give is declared as its first byte.
    View === String && T <: Integer && return copy_string(pointer(variable))
    return viewed(View, load_afresh(pointer(variable)))
end

function Base.setindex!(variable::Variable{T}, x) where {T}
    variable.writable || throw(ArgumentError("$(variable.entry.symbol) is const"))
    unsafe_store!(as_volatile(pointer(variable)), x)
    return variable
end
