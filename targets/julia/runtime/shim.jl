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
    "[`preload`](@ref) could not compile it."
    is_broken::Bool
end

function compile(shim::Shim, needed_for::String)
    source = project_folder(shim.package, joinpath("deps", "shim.c"))
    local_folders = readlines(joinpath(dirname(source), "include-folders.txt"))
    folders = [String[project_folder(shim.package, folder) for folder in local_folders];
               expand(project_folder(shim.package, shim.project), shim.folders)]
    libraries = String[library_path(library) for library in shim.libraries if is_available(library)]
    compiler = Base.shell_split(get(ENV, "CC", "cc"))
    flags = [Base.shell_split(get(ENV, "CFLAGS", "")); pkg_config("--cflags", shim.pkg_config)]
    # Nothing is kept between runs, so a shim is never older than the headers.
    output = joinpath(mktempdir(), "shim." * Libdl.dlext)
    command = Cmd(String[compiler; "-shared"; "-fPIC"; "-O1"; "-w"; flags; "-I" .* folders; source; libraries; "-o"; output])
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
    shim.handle == C_NULL || return shim.handle
    GC.in_finalizer() && throw(LibraryError("$needed_for needs the package's C shim, which a finalizer cannot compile"))
    @lock LOADING if shim.handle == C_NULL
        shim.handle = Libdl.dlopen(compile(shim, needed_for))
    end
    return shim.handle
end

"Compile the shim ahead of a finalizer that will need it. A failure is left for an explicit call to report."
function preload(shim::Shim)
    try
        shim.is_broken || load!(shim, "freeing")
    catch e
        e isa LibraryError || rethrow()
        shim.is_broken = true
    end
    return nothing
end

"Call a function through its entry point in the shim. `callee` is null if it has no symbol."
function shim_call(entry::Entry, callee::Ptr{Cvoid}, gc_safe::Bool, ::Type{R}, types::Tuple, arguments...) where {R}
    held = map((T, x) -> cconvert(passed(T), x), types, arguments)
    result = Ref{R}()
    GC.@preserve held result with_addresses(map((T, x) -> unsafe_convert(passed(T), x), types, held)...) do addresses
        address, into = resolve(entry), unsafe_convert(Ptr{Cvoid}, result)
        state = gc_safe ? ccall(:jl_gc_safe_enter, Int8, ()) : Int8(0)
        @ccall $address(callee::Ptr{Cvoid}, into::Ptr{Cvoid}, addresses::Ptr{Ptr{Cvoid}})::Cvoid
        gc_safe && ccall(:jl_gc_safe_leave, Cvoid, (Int8,), state)
    end
    return result[]
end
