# Members that C stores as an address, and that are given as something else: a function, or another record.

"Each member of a record that takes a closure, with the member that holds its user data."
closure_members(::Type) = ()

"`closure(T, Val(name), f)` is the [`Callback`](@ref) for that member."
function closure end

"Whether a `T` that is made of an `X` points at something new."
Base.@assume_effects :foldable function is_indirect(T::Type, X::Type)
    T <: Ptr && return X <: Union{Function,NamedTuple,Record}
    T <: Record && X <: NamedTuple || return false
    for name in fieldnames(X)
        name in member_names(T) && is_indirect(type_of(member(T, name)), fieldtype(X, name)) && return true
    end
    return false
end

"Whether anything must stay alive for a `T` that is made of `x`."
@inline needs_roots(::Type{T}, x) where {T} = !isbits(x) || is_indirect(T, typeof(x))

function with_closures(::Type{T}, x::NamedTuple) where {T}
    takes_one(name) = get(x, name, nothing) isa Function
    any(takes_one ∘ first, closure_members(T)) || return x
    callbacks = map(((name, _),) -> takes_one(name) ? closure(T, Val(name), x[name]) : nothing, closure_members(T))
    data, made = bundle(callbacks...), Pair{Symbol,Any}[]
    for ((name, carrier), callback) in zip(closure_members(T), callbacks)
        callback === nothing && continue
        is_null(get(x, carrier, nothing)) || throw(ArgumentError("$carrier cannot be given, as it leads C to the function in $name"))
        push!(made, name => callback, carrier => data)
    end
    return merge(x, made)
end

# A record that points at its own kind is stored with an untyped pointer, and seen with the exact one.
function lowered_member(::Type{T}, name::Symbol, x) where {T}
    M = type_of(member(T, name))
    M <: Ptr && x isa Function &&
        throw(ArgumentError("$name takes a C function pointer; for a Julia function, the spec must name its `user_data`"))
    M <: Ptr && x isa Union{NamedTuple,Record} || return lowered(M, x)
    P = get(views(T), name, M)
    R = x isa Record ? typeof(x) : pointee(P)
    R <: Record || refuse(P, typeof(x), "the type of the record is not known; make one with its constructor")
    root = admit(P, Ptr{R}, reference(R, x))
    return root, cast(M, address(root))
end

"For each member, what must stay alive and what C stores."
function lowered_members(::Type{T}, given::NamedTuple) where {T}
    x = with_closures(T, given)
    return NamedTuple{keys(x)}(map((name, value) -> lowered_member(T, name, value), keys(x), Tuple(x)))
end

function lowered(::Type{T}, x::NamedTuple) where {T<:Record}
    needs_roots(T, x) || return x, preset(coerce(T, x))
    parts = lowered_members(T, x)
    return map(first, Tuple(parts)), preset(coerce(T, map(last, parts)))
end

"A record that is passed by value, with all that must outlive the call."
@inline function carried(::Type{T}, x) where {T}
    is_indirect(T, typeof(x)) || return rooted(coerce(T, x), x)
    roots, record = lowered(T, x)
    return Rooted(record, roots)
end

"Store these members in a box, which keeps what they point at."
function store_members!(box::Box{T}, given::NamedTuple) where {T}
    is_closure(name) = any(==(name) ∘ first, closure_members(T))
    # The functions of one record share their user data, so the others are made anew too.
    others = [name => root.responder.f for (name, root) in roots_of(box) if root isa Callback && is_closure(name)]
    for (name, carrier) in closure_members(T)
        haskey(given, carrier) && any(==(name) ∘ first, others) && !haskey(given, name) &&
            throw(ArgumentError("$carrier cannot be given, as it leads C to the function in $name"))
    end
    parts = lowered_members(T, any(is_closure, keys(given)) ? merge((; others...), given) : given)
    for (name, (root, value)) in pairs(parts)
        GC.@preserve box setproperty!(pointer(box), name, value)
        root!(box, name, isbits(root) ? nothing : root)
    end
    return box
end
