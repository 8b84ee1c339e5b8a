"The package that a pool belongs to, and its number there."
const PoolName = Tuple{Symbol,Int}
"A pool's name, and the key of one part of it."
const Place = Tuple{PoolName,Union{Nothing,UInt64}}

"What one holder keeps alive for one purpose, each with the moment at which it was last kept."
mutable struct Pool
    const holder::Key
    const place::Place
    "The holder's resource when the pool was made, or that of what it is borrowed from."
    owner::Resource
    "The user may free what is in it."
    const is_loose::Bool
    const values::IdDict{Any,Int}
    "Of the handles and memory that are kept."
    const resources::Dict{Resource,Int}
    "The handle whose `burden` has the rest of the values."
    const bearer::WeakRef
end

const KEPT = Dict{Key,Dict{Place,Pool}}()
const HOLDERS = Dict{Resource,Set{Pool}}()
# The pools of the holders that are borrowed from each resource.
const LENT = Dict{Resource,Set{Pool}}()
# For each marker, a holder and a moment.
const MARKS = Dict{Key,Tuple{Key,Int}}()
const LAST_MOMENT = Ref(0)
# The resources whose wrappers bear a closure.
const LISTENERS = Set{Resource}()

"The holder of what no handle keeps."
const PACKAGE = Symbol("#package") => nothing

key((name, x)::Pair{Symbol}) = key(name, x)
part_of(@nospecialize(key)) = key === missing ? nothing : identity_of(key)::UInt64

"What must stay alive for each of `objects` to: for a borrowed handle or a view, what it is borrowed from."
function bases_of(@nospecialize(objects))
    bases = Any[]
    for x in objects
        while x isa View || x isa Wrapper && !x.owner
            x = getfield(x, :anchor)
        end
        isbits(x) || push!(bases, x)
    end
    return bases
end

"""
    keep(pool, kind => holder, objects...; key, replace, is_loose)

Keep `objects` alive for as long as `holder` has them in `pool`, or in the part of it that is under `key`.
"""
function keep(name::PoolName, holder::Pair{Symbol}, objects...; key = missing, replace::Bool = false,
              is_loose::Bool = false)
    @nospecialize holder objects key
    return keep_all(name, holder, objects, part_of(key), replace, is_loose)
end

function keep_all(name::PoolName, holder::Pair{Symbol}, objects, part = nothing, replace::Bool = false,
                  is_loose::Bool = false)
    @nospecialize holder objects
    id = key(holder)::Key
    owner = owner_of(id)
    owner === UNOWNED && (owner = something(nearest(each -> each.kind !== nothing, resource_of(last(holder))), UNOWNED))
    # A handle that kept itself could never be collected.
    bases = filter!(x -> !(x isa Wrapper && x.resource.key == id), bases_of(objects))
    @lock BOOKS begin
        replace && let_go!(name, id, part)
        moment = LAST_MOMENT[] += 1
        for x in bases
            pool = get!(() -> new_pool!(id, (name, part), owner, is_loose), get!(Dict{Place,Pool}, KEPT, id), (name, part))
            note_holder!(pool, x, moment)
            add!(pool, x, moment)
        end
    end
    return free_loosened()
end

function new_pool!(holder::Key, place::Place, owner::Resource, is_loose::Bool)
    pool = Pool(holder, place, owner, is_loose, IdDict{Any,Int}(), Dict{Resource,Int}(), WeakRef())
    owner.kind === nothing || owner.key == holder || push!(get!(Set{Pool}, LENT, owner), pool)
    return pool
end

"Give a pool whose holder was only borrowed to the `owner` that it now has."
function transfer!(pool::Pool, owner::Resource)
    pool.owner.key == owner.key && pool.owner.owned && return nothing
    mergewith!(max, pool.values, burden_of(pool))
    empty!(burden_of(pool))
    remove!(LENT, pool.owner, pool)
    pool.owner = owner
    return nothing
end

function note_holder!(pool::Pool, @nospecialize(x), moment::Int)
    if x isa Union{Wrapper,View}
        resource = nearest(each -> each.kind !== nothing, resource_of(x)::Resource)
        resource === nothing && return nothing
        pool.resources[resource] = moment
        push!(get!(Set{Pool}, HOLDERS, resource), pool)
    elseif x isa Union{Rooted,Box}
        note_holder!(pool, getfield(x, :roots), moment)
    elseif x isa Union{Tuple,NamedTuple,Pair,Array} && !isbitstype(eltype(x))
        foreach(each -> note_holder!(pool, each, moment), x)
    end
    return nothing
end

# A closure or a handle may refer back to its holder, which a global table would then keep for ever. So
# the holder's own wrapper bears those, if collecting it frees the holder. Anything else may have a
# finalizer that knows nothing of the order of frees, and stays in the table.
function add!(pool::Pool, @nospecialize(x), moment::Int)
    owner = pool.owner
    bearer = owner.owned && owner.automatic && count_owners(owner.key) == 1 ? owner.wrapper.value : nothing
    if bearer isa Handle && x isa Union{Wrapper,Callback}
        bear!(bearer, pool, x, moment)
    elseif !(x isa Wrapper && x.resource === owner)
        pool.values[x] = moment
    end
    return nothing
end

function bear!(@nospecialize(bearer::Handle), pool::Pool, @nospecialize(x), moment::Int)
    pool.bearer.value = bearer
    bearer.burden === nothing && (bearer.burden = IdDict{Any,IdDict{Any,Int}}())
    get!(IdDict{Any,Int}, bearer.burden, pool)[x] = moment
    if x isa Callback
        # Julia takes an entry point back in a finalizer, which might run before the holder's.
        pool.values[x.entry] = moment
        push!(LISTENERS, bearer.resource)
    end
    return nothing
end

function burden_of(pool::Pool)
    bearer = pool.bearer.value
    burden = bearer === nothing ? nothing : bearer.burden::Union{Nothing,IdDict{Any,IdDict{Any,Int}}}
    return burden === nothing ? IdDict{Any,Int}() : get(IdDict{Any,Int}, burden, pool)
end

"Move what a handle bears to the table, since C's object may outlive it."
function unburden!(@nospecialize(x::Handle))
    burden, x.burden = x.burden, nothing
    burden === nothing || foreach(((pool, values),) -> mergewith!(max, (pool::Pool).values, values), burden)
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
        append!(holders, owners_of(pool.holder))
        # A holder that is borrowed, or that C has taken over, goes with its lender or taker.
        lender = nearest(each -> each.owned, pool.owner)
        lender === nothing || push!(holders, lender)
    end
    return newest_first(holders)
end

"The pools of a holder, and of those that are borrowed from it or that it has taken over."
function pools_of(holder::Key, resource::Resource)
    pools = haskey(KEPT, holder) ? collect(Pool, values(KEPT[holder])) : Pool[]
    lenders = resource.key == holder ? union!(owners_of(holder), (resource,)) : owners_of(holder)
    for lender in lenders
        append!(pools, get(LENT, lender, ()))
        lender.key == holder || !haskey(KEPT, lender.key) || append!(pools, values(KEPT[lender.key]))
        lender.children === nothing || append!(lenders, Iterators.filter(child -> !child.owned, lender.children))
    end
    return pools
end

keeps_anything(holder::Key, resource::Resource) = @lock BOOKS !isempty(KEPT) && !isempty(pools_of(holder, resource))

"All that a handle keeps, in any pool."
@noinline function kept_by(@nospecialize(holder::Pair{Symbol}))
    found = Any[]
    is_null(check_open(last(holder))) && return found
    id, resource = key(holder)::Key, resource_of(last(holder))::Resource
    @lock BOOKS for pool in pools_of(id, resource)
        append!(found, keys(pool.values), keys(burden_of(pool)))
        append!(found, Any[wrapper_of!(kept) for kept in collect(keys(pool.resources))])
    end
    return found
end

remove!(table::Dict{Resource,Set{Pool}}, resource::Resource, pool::Pool) =
    haskey(table, resource) && isempty(delete!(table[resource], pool)) && delete!(table, resource)

function discard!(pool::Pool)
    bearer = pool.bearer.value
    bearer === nothing || bearer.burden === nothing || delete!(bearer.burden, pool)
    foreach(resource -> loosen!(resource, pool), keys(pool.resources))
    remove!(LENT, pool.owner, pool)
    isempty(delete!(KEPT[pool.holder], pool.place)) && delete!(KEPT, pool.holder)
    return nothing
end

# With `nothing` for `part`, every part.
function pools_in(name::PoolName, holder::Key, part::Union{Nothing,UInt64})
    pools = get(KEPT, holder, nothing)
    pools === nothing && return Pool[]
    part === nothing && return Pool[pool for pool in values(pools) if first(pool.place) == name]
    return haskey(pools, (name, part)) ? [pools[(name, part)]] : Pool[]
end

let_go!(name::PoolName, holder::Key, part) = foreach(discard!, pools_in(name, holder, part))

"""
    let_go(pool, [kind => holder]; key)

C has finished with what `holder`, or else every holder, has in `pool`, or in the part of it that is under `key`.
"""
function let_go(name::PoolName, holder::Union{Nothing,Pair{Symbol}} = nothing; key = missing)
    isempty(KEPT) && return nothing
    part, id = part_of(key), holder === nothing ? nothing : Runtime.key(holder)
    @lock BOOKS id === nothing ? foreach(each -> let_go!(name, each, part), collect(keys(KEPT))) : let_go!(name, id, part)
    return free_loosened()
end

"From now on `marker` stands for all that `holder` has been given to keep."
function mark(marker::Pair{Symbol}, holder::Pair{Symbol})
    id, marked = key(marker), key(holder)
    @lock BOOKS MARKS[id] = (marked, LAST_MOMENT[])
    return nothing
end

"C has finished with as much of a pool as `marker` stands for."
function let_go_marked(name::PoolName, marker::Pair{Symbol})
    id = key(marker)
    @lock BOOKS if haskey(MARKS, id)
        holder, moment = MARKS[id]
        foreach(pool -> let_go_until!(pool, moment), pools_in(name, holder, nothing))
    end
    return free_loosened()
end

function let_go_until!(pool::Pool, moment::Int)
    is_later(entry) = last(entry) > moment
    foreach(entry -> is_later(entry) || loosen!(first(entry), pool), pool.resources)
    left = length(filter!(is_later, pool.resources)) + length(filter!(is_later, pool.values))
    left + length(filter!(is_later, burden_of(pool))) == 0 && discard!(pool)
    return nothing
end

function forget_kept!(id::Key)
    (haskey(KEPT, id) || haskey(MARKS, id)) && count_owners(id) == 0 || return nothing
    haskey(KEPT, id) && foreach(discard!, collect(values(KEPT[id])))
    delete!(MARKS, id)
    return nothing
end

forget_lent!(lender::Resource) = haskey(LENT, lender) ? foreach(discard!, collect(LENT[lender])) : nothing
