# An address can lead to a resource whose wrapper has been collected, but which has not been freed yet.
# Then it is needed after all, and gets a new wrapper.

is_revivable(resource::Resource) =
    resource.wrapper.value === nothing && resource.kind !== nothing && !is_freed(resource) && resource.freer === nothing

"What keeps `resource` from being freed automatically; `nothing` if it is too late for that."
wrapper_of!(resource::Resource) =
    is_revivable(resource) ? Base.inferencebarrier(revive!)(resource) : resource.wrapper.value

function rewrap!(resource::Resource)
    x = Handle{first(resource.key),typeof(resource.value)}(resource.value, resource, true, nothing)
    resource.wrapper.value, resource.dropped = x, false
    return resource.automatic ? finalizer(finalize_wrapper, x) : x
end

# Its parent and what it keeps may have been found by the same collection.
function revive!(root::Resource)
    revived = Any[rewrap!(root)]
    renewed(resource) = is_revivable(resource) ? last(push!(revived, rewrap!(resource))) : resource.wrapper.value
    for x in revived
        resource = x.resource::Resource
        resource.parent === nothing || (x.anchor = renewed(resource.parent))
        for pool in pools_of(resource.key, resource), (kept, moment) in pool.resources
            is_revivable(kept) && add!(pool, renewed(kept), moment)
        end
    end
    return first(revived)
end
