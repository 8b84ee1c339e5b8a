"Keep `values` alive for as long as `holder`, a [`key`](@ref), has them in `pool`."
function keep(pool, holder::Key, values...; replace::Bool = false)
    @nospecialize pool values
    @lock BOOKS begin
        kept = get!(Base.IdSet{Any}, get!(Dict{Any,Base.IdSet{Any}}, KEPT, holder), pool)
        replace && empty!(kept)
        for value in values
            # A handle that kept itself could never be collected.
            value isa Wrapper && value.resource.key == holder || push!(kept, value)
        end
    end
    return nothing
end

"The holder of what no handle keeps."
const PACKAGE = (Symbol("#package"), UInt64(0))

"C has finished with what `holder`, or else every holder, has in `pool`."
function let_go(@nospecialize(pool), holder::Union{Nothing,Key} = nothing)
    @lock BOOKS for id in (holder === nothing ? collect(keys(KEPT)) : [holder])
        haskey(KEPT, id) && isempty(delete!(KEPT[id], pool)) && delete!(KEPT, id)
    end
    return nothing
end

forget_kept(id::Key) = @lock BOOKS haskey(OWNED, id) || delete!(KEPT, id)
