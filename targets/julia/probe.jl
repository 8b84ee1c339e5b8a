# Answers each line of questions.txt by measuring the package that the arguments name.

Base.Experimental.@compiler_options compile = min infer = false

pushfirst!(LOAD_PATH, abspath("package"))
isdir("uses") && append!(LOAD_PATH, abspath.(readdir("uses"; join = true)))
# A copy that is about to be deleted must not displace the user's own cache files.
pushfirst!(DEPOT_PATH, abspath("depot"))

const Package = Base.require(Main, Symbol(ARGS[1]))
const Raw = getglobal(Package, Symbol(ARGS[2]))
const Runtime = Package.Runtime

# An imported record belongs to the runtime of the package that defines it.
runtime_of(@nospecialize(T)) = parentmodule(supertype(T))

function alignment(@nospecialize(T))
    julia, wanted = Base.datatype_alignment(T), runtime_of(T).alignment(T)
    return wanted > julia ? "? Julia aligns it to $julia, not $wanted; only a Box of it is aligned as in C" : julia
end

function offset(@nospecialize(T), name::Symbol)
    T <: runtime_of(T).Overlay && return runtime_of(T).members(T)[name].offset
    return fieldoffset(T, Base.fieldindex(T, name))
end

# Which bits change the value that the package reads.
function bits(@nospecialize(T), name::Symbol)
    field = runtime_of(T).members(T)[name]
    bytes = zeros(UInt8, sizeof(T))
    GC.@preserve bytes begin
        address = runtime_of(T).locate(pointer(bytes), field)
        nearby = max(field.offset - 64, 0):min(field.offset + field.width + 64, 8 * sizeof(T) - 1)
        found = filter(nearby) do bit
            bytes[bit ÷ 8 + 1] = 1 << (bit % 8)
            matters = Integer(unsafe_load(address)) != 0
            bytes[bit ÷ 8 + 1] = 0
            return matters
        end
    end
    return "$(first(found)) $(length(found))"
end

function value(@nospecialize(x))
    x isa String && return bytes2hex(codeunits(x))
    x isa Union{AbstractFloat,Runtime.LongDouble} && return reinterpret(UInt64, Float64(x))
    return applicable(Integer, x) && !(x isa Ptr) ? BigInt(Integer(x)) : reinterpret(UInt, x)
end

for (index, line) in enumerate(eachline("questions.txt"))
    kind, name, member = split(line, ' ')
    subject = getglobal(Raw, Symbol(name))
    answer = kind == "size" ? sizeof(subject) :
             kind == "alignment" ? alignment(subject) :
             kind == "offset" ? offset(subject, Symbol(member)) :
             kind == "bits" ? bits(subject, Symbol(member)) :
             kind == "value" ? value(subject) : "? the spec replaces it with $subject"
    println(index - 1, ' ', answer)
end
