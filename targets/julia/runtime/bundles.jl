"The user data of several callbacks, each of which finds its responder here by its position."
mutable struct Bundle
    const responders::Vector{Any}
end

"One user-data pointer for these, which lives for as long as any of them does."
function bundle(@nospecialize(callbacks...))
    any(x -> x isa Callback, callbacks) || return nothing
    made = Bundle(Any[x isa Callback ? x.responder : nothing for x in callbacks])
    foreach(x -> x isa Callback && (x.bundle = made), callbacks)
    return made
end

user_data(::Type{T}, x::Bundle) where {T} = cast(T, pointer_from_objref(x))

@inline responder_at(position::Int, arguments::Tuple) = unsafe_pointer_to_objref(cast(Ptr{Cvoid}, arguments[position]))

@inline function responder_at((position, finder, member)::Tuple, arguments::Tuple)
    found = responder_at(1, (finder === nothing ? arguments[position] : finder(arguments[position]),))
    return member == 0 ? found : (found::Bundle).responders[member]
end

is_bundled(route) = route isa Tuple && last(route) > 0
