# Answers each line of questions.txt. subject.jl defines the module `Raw`, and how to measure its records.

Base.Experimental.@compiler_options compile = min infer = false

include("subject.jl")

# The bits that change the value that is read.
function bits(@nospecialize(T), name::Symbol)
    bytes = zeros(UInt8, sizeof(T))
    found = Int[]
    GC.@preserve bytes begin
        field = bit_field(T, name, pointer(bytes))
        for byte in eachindex(bytes)
            matters(mask) = (bytes[byte] = mask; Integer(unsafe_load(field)) != 0)
            matters(0xff) && append!(found, 8 * (byte - 1) + bit for bit in 0:7 if matters(0x01 << bit))
            bytes[byte] = 0
        end
    end
    return "$(first(found)) $(length(found))"
end

function value(@nospecialize(x))
    x isa String && return bytes2hex(codeunits(x))
    (x isa AbstractFloat || !isprimitivetype(typeof(x))) && return reinterpret(UInt64, Float64(x))
    return applicable(Integer, x) && !(x isa Ptr) ? BigInt(Integer(x)) : reinterpret(UInt, x)
end

function answer(kind, name, detail)
    kind == "elsewhere" && return "? hand-written code defines it"
    kind == "bytes" && return "? it is stored as bytes, as Clang.jl has it"
    isdefined(Raw, name) || return UNDEFINED
    subject = getglobal(Raw, name)
    kind == "size" && return sizeof(subject)
    kind == "alignment" && return alignment(subject, parse(Int, detail))
    kind == "offset" && return offset(subject, Symbol(detail))
    kind == "bits" && return bits(subject, Symbol(detail))
    return value(subject)
end

for (index, line) in enumerate(eachline("questions.txt"))
    kind, name, detail = split(line, ' ')
    println(index - 1, ' ', answer(kind, Symbol(name), detail))
end
