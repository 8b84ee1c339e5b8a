# What a kernel's parameters are. The driver gives their sizes, and each has one of these kinds:
#
#   i  signed       n  an integer of either sign    b  bool              p  a pointer
#   u  unsigned     w  that, or a pointer           f  floating-point    ?  not known, or a struct

struct KernelParameter
    kind::Char
    size::Int
end

function parameter_sizes(f)
    sizes, offset, size = Int[], Ref{Csize_t}(), Ref{Csize_t}()
    while (status = C.cuFuncGetParamInfo(f, length(sizes), offset, size)) != CUDA_ERROR_INVALID_VALUE
        # The checked wrapper turns any other failure into an exception.
        status == CUDA_SUCCESS || cuFuncGetParamInfo(f, length(sizes))
        push!(sizes, size[])
    end
    return sizes
end

function learned_parameters(f)
    sizes, name = parameter_sizes(f), String(cuFuncGetName(f))
    named, declared = fitted_kinds(mangled_kinds(name), sizes), fitted_kinds(declared_kinds(f, name), sizes)
    return [KernelParameter(named[i] == '?' ? declared[i] : named[i], sizes[i]) for i in eachindex(sizes)]
end

function stated_parameters(f, types)
    sizes = parameter_sizes(f)
    length(types) == length(sizes) ||
        throw(ArgumentError("the kernel has $(length(sizes)) parameter(s), not $(length(types))"))
    return map(eachindex(sizes), collect(Any, types)) do index, T
        T isa Type && isbitstype(T) && sizeof(T) == sizes[index] ||
            throw(ArgumentError("the kernel's parameter $index has $(sizes[index]) byte(s), so it is no $T"))
        kind = T === Bool ? 'b' : T <: Signed ? 'i' : T <: Unsigned ? 'u' : T <: Union{Runtime.CEnum,Enum} ? 'n' :
               T <: Base.IEEEFloat ? 'f' : T <: Union{Runtime.AnyPointer,Core.LLVMPtr} || nameof(T) === :CuPtr ? 'p' : '?'
        return KernelParameter(kind, sizes[index])
    end
end

# Kinds that disagree with the driver say nothing.
function fitted_kinds(kinds::String, sizes)
    fits(kind, size) = kind == 'b' ? size == 1 : kind == 'f' ? size in (2, 4, 8) : kind in "pw" ? size == 8 :
                       kind == '?' || size in (1, 2, 4, 8, 16)
    return length(kinds) == length(sizes) && all(splat(fits), zip(kinds, sizes)) ? kinds : '?'^length(sizes)
end

"The kinds of each kernel's parameters in a PTX text, by its name."
function ptx_kinds(ptx::String)
    # The patterns read bytes, since a comment need not be UTF-8.
    bytewise(pattern) = Regex(pattern, Base.PCRE.DOTALL, 0)
    code = replace(ptx, bytewise(raw"\"[^\"\n]*\"|//[^\n]*|/\*.*?\*/|[\x80-\xff]+") => " ")
    entries = eachmatch(r"\.entry\s+([\w$%]+)\s*\(([^)]*)\)", code)
    return Dict{String,String}(entry[1] => join(ptx_kind.(split(entry[2], ','))) for entry in entries)
end

# Compilers write .u32 for either sign, .u64 for pointers too, an array for a struct, and .b32 for anything.
function ptx_kind(parameter)
    for (pattern, kind) in (r"\[" => '?', r"\.ptr\b" => 'p', r"\.f(16|32|64)\b" => 'f', r"\.s(8|16|32|64)\b" => 'i',
                            r"\.u64\b" => 'w', r"\.u(8|16|32)\b" => 'n')
        occursin(pattern, parameter) && return kind
    end
    return '?'
end

# Reads a name of the Itanium C++ ABI. A type is a string of kinds, since a pack stands for several.
module MangledNames

mutable struct Reader
    rest::String
    taken::String
    seen::Vector{String}
    arguments::Vector{String}
    is_template::Bool
end

struct Unreadable <: Exception end

need(holds) = holds || throw(Unreadable())

function take(r::Reader, pattern::Regex)
    found = match(pattern, r.rest)
    found === nothing && return false
    r.taken = found.match
    r.rest = r.rest[ncodeunits(r.taken)+1:end]
    return true
end

note(r::Reader, kinds::String) = last(push!(r.seen, kinds))

"What the `S2_` or `T2_` that was just taken stands for."
function earlier(r::Reader, among, base)
    digits = r.taken[2:end-1]
    index = isempty(digits) ? 1 : parse(Int, digits; base) + 2
    need(index <= length(among))
    return among[index]
end

function identifier(r::Reader)
    need(take(r, r"^\d{1,6}"))
    count = parse(Int, r.taken)
    need(count <= length(r.rest))
    text, r.rest = r.rest[1:count], r.rest[count+1:end]
    return text
end

function until_end(read, r::Reader)
    all = String[]
    while !take(r, r"^E")
        push!(all, read(r))
    end
    return all
end

function argument(r::Reader)::String
    take(r, r"^J") && return join(until_end(argument, r))
    take(r, r"^X(sp)?T\d*_E") && return "?"
    take(r, r"^L") || return type(r)
    type(r)
    need(take(r, r"^[^E]*E"))
    return "?"
end

# Each prefix of a name can be referred to later, and so can the whole of a type's.
function name(r::Reader, is_type::Bool)::String
    is_nested = take(r, r"^N")
    take(r, r"^St")
    while true
        kinds, is_new, has_arguments = "?", true, take(r, r"^I")
        if has_arguments
            given = until_end(argument, r)
            is_type || (r.arguments = given)
        elseif take(r, r"^S[0-9A-Z]{0,6}_")
            kinds, is_new = earlier(r, r.seen, 36), false
        elseif take(r, r"^S[absiod]")
            is_new = false
        elseif take(r, r"^T\d{0,6}_")
            kinds = earlier(r, r.arguments, 10)
        else
            take(r, r"^L")
            identifier(r) == "__half" && (kinds = "f")
            while take(r, r"^B")
                identifier(r)
            end
        end
        is_last = is_nested ? take(r, r"^E") : !startswith(r.rest, 'I')
        is_new && (is_type || !is_last) && note(r, kinds)
        is_type || (r.is_template = has_arguments)
        is_last && return kinds
    end
end

function type(r::Reader)::String
    for (pattern, kind) in (r"^[asilxn]" => "i", r"^([htjmyo]|D[siu])" => "u", r"^[cw]" => "n", r"^b" => "b",
                            r"^([fd]|Dh|DF16_)" => "f", r"^([vegz]|Dn|DF16b)" => "?")
        take(r, pattern) && return kind
    end
    take(r, r"^([rVK]+|Dp)") && return note(r, type(r))
    take(r, r"^[PRO]") && return note(r, 'p'^length(type(r)))
    take(r, r"^(A(\d*|T\d*_)_|C)") && return note(r, '?'^length(type(r)))
    take(r, r"^FY?") || return name(r, true)
    until_end(type, r)
    return note(r, "?")
end

"The kinds of a function's parameters; none for a plain name, or for one with a lambda or an expression in it."
function mangled_kinds(text::String)
    r, kinds = Reader(text, "", String[], String[], false), ""
    try
        need(isascii(text) && take(r, r"^_Z"))
        name(r, false)
        r.is_template && type(r)
        take(r, r"^v$")
        while !isempty(r.rest)
            kinds *= type(r)
        end
        return kinds
    catch e
        e isa Unreadable || rethrow()
        return ""
    end
end

end

using .MangledNames: mangled_kinds
