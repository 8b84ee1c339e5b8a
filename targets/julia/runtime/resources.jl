"""
    Kind{name}(; free, type, errors, refusal, by_reference, automatic, context, wait, drain, captures, lock, check, shim)

How to free one kind of handle or memory: by calling `free` with a `type`, or with its address.
"""
struct Kind{name}
    free::Any
    type::Type
    errors::Union{Nothing,Type}
    "The failures after which it is as it was; see [`is_refusal`](@ref)."
    refusal::Union{Nothing,Symbol,Tuple}
    by_reference::Bool
    automatic::Bool
    "A [`Context`](@ref), of any runtime."
    context::Any
    "What to call first, and what to call with the handle if that keeps anything."
    wait::Union{Nothing,Helper}
    drain::Union{Nothing,Helper}
    "Whether an open capture forbids an automatic free."
    captures::Bool
    "A function that gives the package's lock, which a serialised handle must not take along."
    lock::Any
    "The user's hook around `free`, and the [`Shim`](@ref) that it goes through."
    check::Any
    shim::Union{Nothing,Shim}
end

"The name of a kind, and an address. All memory counts as one kind."
const Key = Tuple{Symbol,UInt64}
const MEMORY = Symbol("#memory")

# What is known of an object that is owned, or may come to be. It is apart from the user's wrapper, so that the registry and
# a parent can refer to it without keeping that wrapper from being collected.
mutable struct Resource
    const key::Key
    const kind::Union{Nothing,Kind}
    const value::Any
    const context::Any
    "In bytes; zero if it is not known."
    const size::Int
    const wrapper::WeakRef
    "Larger for a newer one."
    serial::Int
    parent::Union{Nothing,Resource}
    "The borrowed handle that it was got from, which has it among its children too."
    source::Union{Nothing,Resource}
    children::Union{Nothing,Set{Resource}}
    "It stays so until C has returned from freeing it."
    owned::Bool
    automatic::Bool
    "The user has finished with it, though it may have to wait to be freed."
    dropped::Bool
    "To the user it has been freed, though C still needs it."
    closed::Bool
    "The only thread that may take it from a queue, or zero."
    thread::Int
    "The `objectid` of the queue in which it waits, or zero."
    queue::UInt
    "The task that is freeing it now."
    freer::Union{Nothing,Task}
    "What the spec's `remembers` gave it."
    notes::Vector{Pair{Symbol,Int128}}
    "NULL once it is freed. Julia saves any pointer as NULL, so a serialised copy counts as freed."
    life::Ptr{Cvoid}
end

const ALIVE = Ptr{Cvoid}(1)
const NO_NOTES = Pair{Symbol,Int128}[]
const NOWHERE = (:none, UInt64(0))

function Resource(key::Key, kind, value, context, size::Int = 0; life = ALIVE)
    @nospecialize kind value context
    owned = kind !== nothing
    return Resource(key, kind, value, context, size, WeakRef(), 0, nothing, nothing, nothing, owned,
                    owned && kind.automatic, false, false, 0, 0, nothing, NO_NOTES, life)
end

const UNOWNED = Resource(NOWHERE, nothing, nothing, nothing)
const FREED = Resource(NOWHERE, nothing, nothing, nothing; life = C_NULL)

is_freed(resource::Resource) = resource.life == C_NULL

# Finalizers take this lock, so it must not switch tasks, and C is never called under it.
const BOOKS = Threads.SpinLock()
# By value. Kinds may share one, and a library that counts references can hand one out several times.
const OWNED = Dict{UInt64,Vector{Resource}}()
const LAST_SERIAL = Ref(0)

function register(id::Key, kind::Kind, value, parent::Resource, size::Int)
    @nospecialize kind value
    kind.shim === nothing || Base.inferencebarrier(preload)(kind.shim)
    context = kind.context === nothing ? nothing : current(kind.context)
    resource = Resource(id, kind, value, context, size)
    # Until it has a wrapper, another thread must not take it for one that was collected.
    resource.wrapper.value = resource
    @lock BOOKS begin
        resource.serial = LAST_SERIAL[] += 1
        owners = get!(Vector{Resource}, OWNED, last(id))
        count_owners(id) == 1 && unburden!(only(owners_of(id)))
        push!(owners, resource)
        index_block!(resource)
        attach!(resource, gather_names!(resource, parent))
        weigh!(resource, 1)
    end
    return resource
end

function unregister!(resource::Resource)
    resource.owned = false
    owners = get(OWNED, last(resource.key), nothing)
    index = owners === nothing ? nothing : findlast(==(resource), owners)
    index === nothing && return nothing
    isempty(deleteat!(owners, index)) && delete!(OWNED, last(resource.key))
    unindex_block!(resource)
    weigh!(resource, -1)
    return nothing
end

all_owned() = Resource[resource for owners in values(OWNED) for resource in owners]
owners_of(id::Key) = Resource[owner for owner in get(OWNED, last(id), ()) if owner.key == id]
count_owners(id::Key) = count(owner -> owner.key == id, get(OWNED, last(id), ()))

"The newest resource that is owned at this address."
function owner_of(id::Key)
    @lock BOOKS begin
        owners = get(OWNED, last(id), nothing)
        index = owners === nothing ? nothing : findlast(owner -> owner.key == id && (owner.closed || !is_freed(owner)), owners)
        return index === nothing ? UNOWNED : owners[index]
    end
end

function attach!(resource::Resource, parent::Resource)
    parent.key === NOWHERE && return false
    (parent === resource || resource.children !== nothing && descends_from(parent, resource)) && return false
    detach!(resource)
    resource.parent, resource.source = parent, nothing
    add_child!(parent, resource)
    return true
end

function add_child!(parent::Resource, child::Resource)
    parent.children === nothing && (parent.children = Set{Resource}())
    push!(parent.children, child)
end

function detach!(resource::Resource)
    for above in (resource.parent, resource.source)
        above === nothing || above.children === nothing || delete!(above.children, resource)
    end
end

"The first of `resource` and its ancestors that `is_wanted`, or `nothing`."
function nearest(is_wanted, resource::Union{Nothing,Resource})
    while resource !== nothing && !is_wanted(resource)
        resource = resource.parent
    end
    return resource
end

function ancestors_of(resource::Resource)
    found = Resource[]
    while resource.parent !== nothing
        resource = resource.parent
        push!(found, resource)
    end
    return found
end

descends_from(child::Resource, ancestor::Resource) = nearest(==(ancestor), child) !== nothing

# The default algorithm takes far longer to compile.
newest_first(resources) = sort!(collect(Resource, resources), QuickSort, Base.Order.By(resource -> -resource.serial))
children_of(resource::Resource) = resource.children === nothing ? Resource[] : newest_first(resource.children)

"C has freed `resource`, and with it whatever is still under it. Return them all."
function retire!(resource::Resource)
    gone = [resource]
    for each in gone
        detach!(each)
        each.life, each.freer = C_NULL, nothing
        each.children === nothing || append!(gone, each.children)
        each.children = nothing
        each.kind === nothing && continue
        unregister!(each)
        delete!(LISTENERS, each)
        forget_lent!(each)
        forget_kept!(each.key)
    end
    return gone
end

# Lists each of `roots` after all that `before` gives for it, as far as there is no cycle. A chain
# may be longer than the stack is deep.
function depth_first(@nospecialize(before), roots::Vector{Resource})
    order, seen = Resource[], Set{Resource}()
    stack = [(root, false) for root in Iterators.reverse(roots)]
    while !isempty(stack)
        resource, is_ready = pop!(stack)
        is_ready && push!(order, resource)
        resource in seen && continue
        push!(seen, resource)
        push!(stack, (resource, true))
        foreach(earlier -> push!(stack, (earlier, false)), Iterators.reverse(before(resource)::Vector{Resource}))
    end
    return order
end

"""
`root` and all that must be freed before it, in order: its children, and those holders of any of
them that are going too. Where the two orders conflict, a child still goes before its parent.
"""
function freeing_order(goes_too, root::Resource)
    root.children === nothing && !haskey(HOLDERS, root) && return [root]
    return Base.inferencebarrier(dependants_first)(goes_too, root)::Vector{Resource}
end

function dependants_first(@nospecialize(goes_too), root::Resource)
    is_going(holder) = goes_too(holder)::Bool || descends_from(holder, root)
    order, placed = Resource[], Set{Resource}()
    is_left(resource) = !(resource in placed)
    place!(resource) = (push!(order, resource); push!(placed, resource))
    before(resource) = filter!(is_left, [filter!(is_going, holders_of(resource)); children_of(resource)])
    children_left(resource) = filter!(is_left, children_of(resource))
    left = [root]
    while !isempty(left)
        left = depth_first(before, left)
        for resource in left
            isempty(children_left(resource)) ? place!(resource) : break
        end
        isempty(filter!(is_left, left)) && break
        # A ring has put a parent before its child. Break one at a child instead, and sort the rest again.
        place!(first(depth_first(children_left, [in_first_ring(before, left)])))
        filter!(is_left, left)
    end
    return order
end

"One of `resources` that nothing has to go `before`, unless it is in a ring with that."
function in_first_ring(@nospecialize(before), resources::Vector{Resource})
    after = Dict{Resource,Vector{Resource}}(resource => Resource[] for resource in resources)
    for resource in resources, earlier in before(resource)::Vector{Resource}
        push!(after[earlier], resource)
    end
    return last(depth_first(resource -> after[resource], resources))
end
