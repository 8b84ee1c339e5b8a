"""
What the generated code builds on: pointer types, records, enums, handles, callbacks and the
search for the library. Packages that use this one share it.
"""
module Runtime

using Base: cconvert, unsafe_convert
using Base.Libc: Libdl

# These files have no `function (f::F)(...)` and no command with `$` in it. Julia has not compiled the parts of its
# parser that read those, and doing so would add seconds to every precompilation.
include("pointers.jl")
include("enums.jl")
include("records.jl")
include("volatile.jl")
include("boxes.jl")
include("long_double.jl")
include("libraries.jl")
include("variables.jl")
include("shim.jl")
include("errors.jl")
include("listening.jl")
include("peers.jl")
include("contexts.jl")
include("resources.jl")
include("handles.jl")
include("names.jl")
include("freeing.jl")
include("giving_up.jl")
include("dropping.jl")
include("weight.jl")
include("keeping.jl")
include("closing.jl")
include("reviving.jl")
include("captures.jl")
include("callbacks.jl")
include("bundles.jl")
include("arguments.jl")
include("members.jl")
include("arrays.jl")
include("formulas.jl")
include("typing.jl")
include("views.jl")
include("conversions.jl")
include("wide.jl")
include("contents.jl")
include("copies.jl")
include("values.jl")
include("macros.jl")
using .Macros

function __init__()
    # Precompiling saves every pointer as NULL.
    UNOWNED.life = ALIVE
    join_peers()
    atexit(() -> isempty(OWNED) || invokelatest(prepare_to_exit))
end

end
