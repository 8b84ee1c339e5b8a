# For each pair of a table and a drop-in file: compare their pointer types, and load the file.

const STAND_INS = joinpath(@__DIR__, "..", "tests", "julia", "programs", "stand_ins.jl")

# The parameter types of each foreign call under `code`, by the function's name.
function signatures!(found, code)
    code isa Expr || return found
    if code.head === :macrocall && code.args[1] === Symbol("@gcsafe_ccall")
        callee, arguments... = code.args[end].args[1].args
        found[string(callee.args[2].value)] = [replace(string(it.args[2]), ' ' => "") for it in arguments]
    end
    foreach(part -> signatures!(found, part), code.args)
    return found
end

# What the including package would define. Each is as wide as a pointer, which is enough to load.
function load(file, defined = Symbol[])
    scope = Module()
    Base.include(scope, STAND_INS)
    foreach(name -> Core.eval(scope, :(const $name = Ptr{Cvoid})), defined)
    try
        Base.include(scope, abspath(file))
        return defined
    catch e
        e isa LoadError && e.error isa UndefVarError || rethrow()
        return load(file, [defined; e.error.var])
    end
end

failed = false
for (table, file) in Iterators.partition(ARGS, 2)
    ours = signatures!(Dict{String,Vector{String}}(), Meta.parseall(read(file, String)))
    rows = split.(readlines(table)[2:end], '\t')
    present = filter(row -> haskey(ours, row[1]), rows)
    different = filter(row -> get(ours[row[1]], parse(Int, row[2]), "") != row[5], present)
    absent = unique(first.(setdiff(rows, present)))
    println("$file: $(length(present) - length(different)) of $(length(present)) pointer types are equal")
    println("  loads, given: ", join(load(file), ", "))
    isempty(absent) || println("  $(length(absent)) functions are not in these headers: ", join(absent, " "))
    for (name, position, _, _, type) in different
        println("  $name, parameter $position: $(get(ours[name], parse(Int, position), "none")), not $type")
    end
    global failed |= !isempty(different)
end
exit(failed)
