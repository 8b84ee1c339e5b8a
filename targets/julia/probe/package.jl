# Measures the package, and the raw module in it, that the arguments name.

pushfirst!(LOAD_PATH, abspath("package"))
isdir("uses") && append!(LOAD_PATH, abspath.(readdir("uses"; join = true)))
# A copy that is about to be deleted must not displace the user's own cache files.
pushfirst!(DEPOT_PATH, abspath("depot"))

const Package = Base.require(Main, Symbol(ARGS[1]))
const Raw = getglobal(Package, Symbol(ARGS[2]))
const UNDEFINED = "undefined"

# An imported record belongs to the runtime of the package that defines it.
runtime_of(@nospecialize(T)) = parentmodule(supertype(T))

function alignment(@nospecialize(T), ::Int)
    julia, wanted = Base.datatype_alignment(T), runtime_of(T).alignment(T)
    return wanted > julia ? "? Julia aligns it to $julia, not $wanted; only a Box of it is aligned as in C" : julia
end

function offset(@nospecialize(T), name::Symbol)
    T <: runtime_of(T).Overlay && return runtime_of(T).members(T)[name].offset
    return fieldoffset(T, Base.fieldindex(T, name))
end

bit_field(@nospecialize(T), name::Symbol, record::Ptr) = runtime_of(T).locate(record, runtime_of(T).members(T)[name])
