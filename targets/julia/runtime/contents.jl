# What an argument leads to: the handles and memory whose addresses are in its bytes.

"A smaller number is taken for no address."
const LEAST_ADDRESS = 4096

# The owned blocks, by the number of bits in their size and by their address without those bits. Few
# programs need this, so it is only kept from the first search on.
const BLOCKS = Dict{Tuple{Int,UInt64},Vector{Resource}}()
const HAS_BLOCKS = Ref(false)
# One bit for each number of bits that `BLOCKS` has seen.
const BLOCK_WIDTHS = Ref(UInt64(0))
# What `standing_for` has been told.
const PROXIES = Dict{UInt64,Vector{Any}}()

function bucket_of(block::Resource)
    width = 64 - leading_zeros(block.size % UInt64)
    return width, last(block.key) >> width
end

function index_block!(block::Resource)
    HAS_BLOCKS[] && block.size > 0 || return nothing
    bucket = bucket_of(block)
    BLOCK_WIDTHS[] |= UInt64(1) << first(bucket)
    push!(get!(Vector{Resource}, BLOCKS, bucket), block)
    return nothing
end

function unindex_block!(block::Resource)
    blocks = HAS_BLOCKS[] && block.size > 0 ? get(BLOCKS, bucket_of(block), nothing) : nothing
    blocks === nothing || isempty(filter!(!=(block), blocks)) && delete!(BLOCKS, bucket_of(block))
    return nothing
end

"This runtime's objects that these addresses lead to."
function objects_at(addresses::Vector{UInt64})
    found = Any[]
    @lock BOOKS begin
        HAS_BLOCKS[] || (HAS_BLOCKS[] = true; foreach(index_block!, all_owned()))
        for target in addresses
            append!(found, get(PROXIES, target, ()))
            foreach(owner -> push!(found, wrapper_of!(owner)), get(OWNED, target, ()))
            for width in 1:63, before in 0:1
                isodd(BLOCK_WIDTHS[] >> width) && for block in get(BLOCKS, (width, (target >> width) - before), ())
                    0 < target - last(block.key) < block.size && push!(found, wrapper_of!(block))
                end
            end
        end
    end
    return found
end

function scan!(found::Vector{Any}, start::UInt, bytes::Int)
    words = UInt64[unsafe_load(Ptr{UInt}(start), index) for index in 1:(iszero(start) ? 0 : bytes ÷ sizeof(UInt))]
    filter!(>=(LEAST_ADDRESS), words)
    isempty(words) || foreach(objects -> append!(found, objects), in_each_runtime(:objects_at, words))
    return found
end

"""
    contents(x, bytes)

The handles and memory that the first `bytes` of a record or of host memory point at, and the
objects that are known to be stored there.
"""
@noinline function contents(@nospecialize(x), bytes)
    found = Any[]
    if x isa Rooted
        return append!(stored!(found, x.roots), contents(x.memory, bytes))
    elseif x isa Union{Record,View,Tuple,NamedTuple,Handle} || x isa Array && !isbitstype(eltype(x))
        return stored!(found, x)
    end
    x isa Box && stored!(found, roots_of(x))
    is_readable(x) || return found
    return GC.@preserve x scan!(found, address(x), min(Int(bytes), something(size_in_bytes(x), typemax(Int))))
end

is_readable(x) = x isa Union{Ptr,PtrOrCuPtr,Box} || x isa Base.RefValue && isbitstype(eltype(x))
is_readable(x::Allocation) = is_readable(x.value)
is_readable(x::AbstractArray) = isbitstype(eltype(x)) && is_host_array(x) && is_contiguous(x)
is_readable(::Foreign{Q}) where {Q} = Q <: Ptr

"The objects among `values`, and the handles and memory that the others point at."
referred(@nospecialize(values...)) = stored!(Any[], values)

function stored!(found::Vector{Any}, @nospecialize(x))
    if x isa Union{Tuple,NamedTuple,Pair} || x isa Array && !isbitstype(eltype(x))
        foreach(part -> stored!(found, part), x)
    elseif x isa Rooted
        stored!(push!(found, x.memory), x.roots)
    elseif x isa View
        stored!(push!(found, x), getfield(x, :value))
    elseif isbits(x)
        cell = Ref(x)
        x isa AbstractFloat || GC.@preserve cell scan!(found, UInt(address_of(cell)), sizeof(x))
    else
        x isa Symbol || push!(found, x)
    end
    return found
end

"""
    standing_for(f, pointer, objects)

Call `f`. Meanwhile, a call that keeps the contents of a record with `pointer` in it keeps `objects`.
"""
function standing_for(f, pointer::Ptr, objects::Vector{Any})
    @lock BOOKS PROXIES[UInt(pointer)] = objects
    try
        return f()
    finally
        @lock BOOKS delete!(PROXIES, UInt(pointer))
    end
end
