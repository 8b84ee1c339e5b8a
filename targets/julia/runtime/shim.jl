"""
The C code in `deps/shim.c`, which calls what Julia cannot. It is compiled when it is first
needed, by the compiler that `CC` names and with the flags in `CFLAGS`.
"""
mutable struct Shim
    const package::Module
    const project::String
    const folders::Vector{String}
    const pkg_config::Vector{String}
    const libraries::Tuple
    handle::Ptr{Cvoid}
end

function compile(shim::Shim, needed_for::String)
    source = project_folder(shim.package, joinpath("deps", "shim.c"))
    folders = expand(project_folder(shim.package, shim.project), shim.folders)
    libraries = String[library_path(library) for library in shim.libraries if is_available(library)]
    compiler = Base.shell_split(get(ENV, "CC", "cc"))
    flags = [Base.shell_split(get(ENV, "CFLAGS", "")); pkg_config("--cflags", shim.pkg_config)]
    # Nothing is kept between runs, so a shim is never older than the headers.
    output = joinpath(mktempdir(), "shim." * Libdl.dlext)
    command = `$compiler -shared -fPIC -O1 -w $flags -I$folders $source $libraries -o $output`
    log = IOBuffer()
    found = Sys.which(first(compiler)) !== nothing
    found && success(pipeline(command; stdout = log, stderr = log)) && return output
    throw(LibraryError("""
        $needed_for needs the package's C shim, which cannot be compiled by
          $command
        $(found ? String(take!(log)) : "There is no such compiler.")
        Set CC to a C compiler, and CFLAGS so that it finds the library's headers."""))
end

function load!(shim::Shim, needed_for::String)
    @lock LOADING if shim.handle == C_NULL
        shim.handle = Libdl.dlopen(compile(shim, needed_for))
    end
    return shim.handle
end

"Call a function through its entry point in the shim. `callee` is null if it has no symbol."
function shim_call(entry::Entry, callee::Ptr{Cvoid}, ::Type{R}, types::Tuple, arguments...) where {R}
    held = map((T, x) -> cconvert(passed(T), x), types, arguments)
    result = Ref{R}()
    GC.@preserve held with_addresses(map((T, x) -> unsafe_convert(passed(T), x), types, held)...) do addresses
        @ccall $(resolve(entry))(callee::Ptr{Cvoid}, result::Ptr{Cvoid}, addresses::Ptr{Ptr{Cvoid}})::Cvoid
    end
    return result[]
end
