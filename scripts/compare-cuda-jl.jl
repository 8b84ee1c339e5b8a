# For each pair of files: how many top-level definitions are the same once parsed, and which are not.
#
# Comments and docstrings do not count. Nor do the definitions of anonymous types, whose names are numbered, and
# where another definition mentions such a type, any number will do.

const ANONYMOUS = Symbol("<anonymous>")

plain(code) = code
plain(name::Symbol) = occursin(r"^(##Ctag#|__JL_Ctag_)\d+$", string(name)) ? ANONYMOUS : name
plain(::LineNumberNode) = nothing
function plain(code::Expr)
    parts = filter(part -> code.head === :macrocall || !(part isa LineNumberNode), code.args)
    return Expr(code.head, map(plain, parts)...)
end

# Unlike `==`, this tells `1` from `0x01`.
same(a, b) = typeof(a) == typeof(b) && isequal(a, b)
same(a::Expr, b::Expr) = a.head == b.head && length(a.args) == length(b.args) && all(splat(same), zip(a.args, b.args))

function definitions(code)
    code isa Expr || return []
    code.head in (:toplevel, :block) && return reduce(vcat, definitions.(code.args); init = [])
    is_wrapper = code.head === :module || code.head === :macrocall && code.args[1] isa GlobalRef
    return is_wrapper ? definitions(code.args[end]) : Any[code]
end

# What a definition defines.
label(code) = string(code)
function label(code::Expr)
    code.head in (:const, :(=), :(::), :function, :macro, :for, :where) && return label(code.args[1])
    code.head === :struct && return label(code.args[2])
    code.head === :macrocall && return label(code.args[min(3, end)])
    code.head === :call && code.args[1] isa Symbol && return string(code.args[1])
    return code.head === :call ? "$(code.args[1])($(code.args[min(2, end)]))" : first(split(string(code), '\n'))
end

function labelled(file)
    found, counts = Pair{String,Any}[], Dict{String,Int}()
    for code in definitions(plain(Meta.parseall(read(file, String); filename = file)))
        code.head in (:error, :incomplete) && error("$file does not parse: $code")
        name = label(code)
        count = counts[name] = get(counts, name, 0) + 1
        occursin(string(ANONYMOUS), name) || push!(found, (count == 1 ? name : "$name #$count") => code)
    end
    return found
end

# The fewest of `positions` that must move for the rest to rise.
function displaced(positions)
    ends, before = Int[], zeros(Int, length(positions))
    for (index, position) in enumerate(positions)
        place = searchsortedfirst(view(positions, ends), position)
        before[index] = place == 1 ? 0 : ends[place - 1]
        place > length(ends) ? push!(ends, index) : (ends[place] = index)
    end
    rising = Int[]
    index = isempty(ends) ? 0 : last(ends)
    while index != 0
        push!(rising, index)
        index = before[index]
    end
    return setdiff(eachindex(positions), rising)
end

function compare(old_file, new_file)
    old, new = labelled(old_file), labelled(new_file)
    theirs, ours = Dict(old), Dict(new)
    places = Dict(name => place for (place, (name, _)) in enumerate(new))
    shared = filter(in(keys(ours)), first.(old))
    lists = ["different" => filter(name -> !same(theirs[name], ours[name]), shared),
             "missing" => setdiff(first.(old), shared),
             "extra" => setdiff(first.(new), shared),
             "moved" => shared[displaced([places[name] for name in shared])]]
    identical = length(shared) - length(lists[1].second)
    println("$new_file: $identical of $(length(old)) identical ($(floor(100identical / length(old); digits = 2))%)")
    for (heading, names) in lists
        isempty(names) || println("  $(length(names)) $heading: ", join(names, ", "))
    end
    for name in (haskey(ENV, "SHOW") ? lists[1].second : [])
        println("- ", theirs[name], "\n+ ", ours[name])
    end
    return all(isempty ∘ last, lists)
end

exit(all([compare(pair...) for pair in Iterators.partition(ARGS, 2)]) ? 0 : 1)
