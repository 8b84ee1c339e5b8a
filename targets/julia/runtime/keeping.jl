"What one holder keeps alive for one purpose."
mutable struct Pool
    const holder::Key
    "The holder's resource when the pool was made."
    const owner::Resource
    const values::Base.IdSet{Any}
    "Of the handles and memory that are kept."
    const resources::Set{Resource}
    "The handle whose `burden` has the rest of the values."
    const bearer::WeakRef
end

const KEPT = Dict{Key,Dict{Any,Pool}}()
const HOLDERS = Dict{Resource,Set{Pool}}()
# The resources whose wrappers bear a closure.
const LISTENERS = Set{Resource}()

"The holder of what no handle keeps."
const PACKAGE = (Symbol("#package"), UInt64(0))

"""
Keep `values` alive for as long as `holder`, a [`key`](@ref), has them in `pool`.

A closure or a handle may refer back to its holder, which a global table would then keep for ever. So
the holder's own wrapper bears those, if collecting it frees the holder. Anything else may have a
finalizer that knows nothing of the order of frees, and stays in the table.
"""
function keep(pool, holder::Key, values...; replace::Bool = false)
    @nospecialize pool values
    owner = owner_of(holder)
    @lock BOOKS begin
        replace && let_go!(pool, holder)
        kept = get!(get!(Dict{Any,Pool}, KEPT, holder), pool) do
            Pool(holder, owner, Base.IdSet{Any}(), Set{Resource}(), WeakRef())
        end
        is_sole_owner = owner.automatic && length(get(OWNED, holder, ())) == 1
        bearer = is_sole_owner ? owner.wrapper.value : nothing
        for value in values
            # A handle that kept itself could never be collected.
            value isa Wrapper && value.resource.key == holder && continue
            note_holder!(kept, value)
            bearer isa Handle && value isa Union{Wrapper,Callback} ? bear!(bearer, kept, value) : push!(kept.values, value)
        end
    end
    return nothing
end

function note_holder!(pool::Pool, @nospecialize(x))
    if x isa Wrapper && x.resource.kind !== nothing
        push!(pool.resources, x.resource)
        push!(get!(Set{Pool}, HOLDERS, x.resource), pool)
    elseif x isa Rooted
        note_holder!(pool, x.roots)
    elseif x isa Union{Tuple,Array} && !isbitstype(eltype(x))
        foreach(each -> note_holder!(pool, each), x)
    end
    return nothing
end

function bear!(@nospecialize(bearer::Handle), pool::Pool, @nospecialize(value))
    pool.bearer.value = bearer
    bearer.burden === nothing && (bearer.burden = IdDict{Any,Base.IdSet{Any}}())
    push!(get!(Base.IdSet{Any}, bearer.burden, pool), value)
    if value isa Callback
        # Julia takes an entry point back in a finalizer, which might run before the holder's.
        push!(pool.values, value.entry)
        push!(LISTENERS, bearer.resource)
    end
    return nothing
end

"Move what a handle bears to the table, since C's object may outlive it."
function unburden!(@nospecialize(x::Handle))
    burden, x.burden = x.burden, nothing
    burden === nothing || foreach(((pool, values),) -> union!((pool::Pool).values, values), burden)
    return nothing
end

function unburden!(resource::Resource)
    x = resource.wrapper.value
    x isa Handle && unburden!(x)
    delete!(LISTENERS, resource)
    return nothing
end

"The resources that C may use `resource` for until they are freed."
function holders_of(resource::Resource)
    holders = Resource[]
    for pool in get(HOLDERS, resource, ())
        append!(holders, get(OWNED, pool.holder, ()))
        # A holder that C has taken over goes with its taker.
        taker = pool.owner.owned ? nothing : nearest(each -> each.owned, pool.owner)
        taker === nothing || push!(holders, taker)
    end
    return newest_first(holders)
end

function discard!(pool::Pool)
    bearer = pool.bearer.value
    bearer === nothing || bearer.burden === nothing || delete!(bearer.burden, pool)
    for resource in pool.resources
        isempty(delete!(HOLDERS[resource], pool)) && delete!(HOLDERS, resource)
    end
end

function let_go!(@nospecialize(pool), holder::Key)
    pools = get(KEPT, holder, nothing)
    pools !== nothing && haskey(pools, pool) || return nothing
    discard!(pop!(pools, pool))
    isempty(pools) && delete!(KEPT, holder)
    return nothing
end

"C has finished with what `holder`, or else every holder, has in `pool`."
function let_go(@nospecialize(pool), holder::Union{Nothing,Key} = nothing)
    @lock BOOKS foreach(id -> let_go!(pool, id), holder === nothing ? collect(keys(KEPT)) : [holder])
    return nothing
end

function forget_kept!(id::Key)
    haskey(KEPT, id) && !haskey(OWNED, id) && foreach(discard!, values(pop!(KEPT, id)))
    return nothing
end
