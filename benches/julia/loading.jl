# The CPU time that the packages Whole and DropIn take to precompile and to load: the best of several runs.

const RUNS = parse(Int, ARGS[1])

# User and system seconds of this process's children that have ended.
function children_seconds()
    usage = zeros(Clong, 18)
    @ccall getrusage((-1)::Cint, usage::Ptr{Clong})::Cint
    return usage[1] + usage[3] + (usage[2] + usage[4]) / 1e6
end

function precompile_seconds(name)
    before = children_seconds()
    Base.compilecache(Base.identify_package(name), devnull, devnull)
    return children_seconds() - before
end

function load_milliseconds(name)
    program = """
        now() = (time = zeros(Clong, 2); ccall(:clock_gettime, Cint, (Cint, Ptr{Clong}), 3, time); time[1] * 1e3 + time[2] / 1e6)
        now(); start = now()
        import $name
        print(now() - start)"""
    return parse(Float64, read(`$(Base.julia_cmd()) --startup-file=no -e $program`, String))
end

println("| cuda.h, Julia $VERSION | drop-in file | package | ratio |")
println("|---|---|---|---|")
for (label, measure, runs) in [("precompile, s", precompile_seconds, RUNS), ("load, ms", load_milliseconds, 3RUNS)]
    times = [measure(name) for name in ("DropIn", "Whole"), _ in 1:runs]
    bare, whole = minimum(times; dims = 2)
    println("| $label | $(round(bare; digits = 1)) | $(round(whole; digits = 1)) | $(round(whole / bare; digits = 2))x |")
end
