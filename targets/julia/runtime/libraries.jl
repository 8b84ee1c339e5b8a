"The library, or one of its symbols, cannot be found, or the library has the wrong version."
struct LibraryError <: Exception
    message::String
end

Base.showerror(io::IO, e::LibraryError) = print(io, "LibraryError: ", e.message)

"How to ask a library for its major version, and the answers that fit the headers."
struct VersionCall
    symbol::String
    form::Symbol
    argument::Cint
    divisor::Int
    majors::Vector{String}
    "Whether no spec asked for it. The answer then counts only if the file's name has it too."
    is_guess::Bool
end

"A shared library, which is looked for when it is first needed."
mutable struct Library
    const name::String
    "The environment variable that may hold its path."
    const variable::String
    const paths::Vector{String}
    const linux::Vector{String}
    const macos::Vector{String}
    const windows::Vector{String}
    const folders::Vector{String}
    const pkg_config::String
    "What may follow `.so.` in its real name; anything, if there is none."
    const abi::Vector{String}
    const major_from::Union{Nothing,VersionCall}
    "A function that gives the path of a JLL's product."
    const product::Any
    "The package's module, and the way from its folder to where relative paths start."
    const package::Module
    const project::String
    chosen::String
    handle::Ptr{Cvoid}
end

Base.show(io::IO, library::Library) = print(io, "Library(", repr(library.name), ')')

const LOADING = ReentrantLock()

"""
    set_library!(library, path)

Load `library` from this file or folder, and look nowhere else. Call it before any C function.
"""
function set_library!(library::Library, path::AbstractString)
    @lock LOADING begin
        if library.handle != C_NULL && !samefile(Libdl.dlpath(library.handle), path)
            loaded = Libdl.dlpath(library.handle)
            throw(LibraryError("$(library.name) has already been loaded from $loaded"))
        end
        library.chosen = path
    end
    return nothing
end

"The file that `library` is loaded from."
library_path(library::Library) = Libdl.dlpath(load!(library, library.name))

"Whether `library` can be loaded."
is_available(library::Library) = library.handle != C_NULL || load!(Search(library)) != C_NULL

version_key(name) = [something(tryparse(Int, m.match), 0) for m in eachmatch(r"\d+", name)]

"The paths under `start` that match `pattern`, in which `*` is any text; highest version first."
function glob(start::String, pattern::String)
    found = [start]
    for part in splitpath(pattern)
        if !occursin('*', part)
            found = joinpath.(found, part)
            continue
        end
        regex = Regex("^\\Q" * replace(part, "*" => "\\E.*\\Q") * "\\E\$")
        folders, found = found, String[]
        for folder in folders
            names = try
                filter!(contains(regex), readdir(folder))
            catch e
                e isa Base.IOError ? String[] : rethrow()
            end
            append!(found, joinpath.(folder, sort!(names; by = version_key, rev = true)))
        end
    end
    return filter!(ispath, found)
end

"The paths that a spec's `patterns` stand for. One that names an unset variable stands for none."
function expand(start::String, patterns::Vector{String})
    variable = r"\$\{(\w+)\}"
    found = String[]
    for pattern in patterns
        any(m -> isempty(get(ENV, m[1], "")), eachmatch(variable, pattern)) && continue
        listed = replace(pattern, variable => name -> ENV[name[3:(end - 1)]])
        for folder in split(listed, Sys.iswindows() ? ';' : ':'; keepempty = false)
            append!(found, glob(start, String(folder)))
        end
    end
    return found
end

function pkg_config(option::String, packages::Vector{String})
    (isempty(packages) || Sys.which("pkg-config") === nothing) && return String[]
    command = pipeline(ignorestatus(Cmd(["pkg-config"; option; packages])); stderr = devnull)
    return String.(Base.shell_split(read(command, String)))
end

function configured_folders!(folders::Vector{String}, file::String, depth::Int = 0)
    (isfile(file) && depth < 8) || return folders
    for line in eachline(file)
        entry = String(strip(first(split(line, '#'))))
        if startswith(entry, "include ")
            for included in sort!(glob(dirname(file), String(strip(entry[9:end]))))
                configured_folders!(folders, included, depth + 1)
            end
        elseif isabspath(entry)
            push!(folders, entry)
        end
    end
    return folders
end

# Julia brings its own libz, libuv and others, which `dlopen` prefers when it is given a bare name.
# They need not match the headers, so the loader's folders are searched by hand.
function loader_folders()
    listed(name) = String.(split(get(ENV, name, ""), Sys.iswindows() ? ';' : ':'; keepempty = false))
    Sys.iswindows() && return filter!(!=(Sys.BINDIR), listed("PATH"))
    Sys.isapple() && return [listed("DYLD_LIBRARY_PATH"); "/opt/homebrew/lib"; "/usr/local/lib"]
    folders = configured_folders!(listed("LD_LIBRARY_PATH"), "/etc/ld.so.conf")
    return push!(folders, "/usr/local/lib", "/usr/lib64", "/lib64", "/usr/lib", "/lib")
end

function is_julias_own(path::String)
    private = Sys.iswindows() ? Sys.BINDIR : joinpath(Sys.BINDIR, Base.PRIVATE_LIBDIR)
    return any(own -> samefile(own, path), glob(private, first(split(basename(path), '.')) * ".*"))
end

"A version that does not fit the headers, and those that do."
struct Misfit
    found::String
    needed::Vector{String}
end

"A search for a library: what has been tried, and each wrong version that was met."
struct Search
    library::Library
    tried::Vector{String}
    misfits::Vector{Misfit}
end

Search(library::Library) = Search(library, String[], Misfit[])

"What follows `.so.` in a file's real name, if that is a version."
function version_in_name(path::String)
    version = match(r"\.so\.(\d.*)", basename(basename(path) != path && ispath(path) ? realpath(path) : path))
    return version === nothing ? "" : String(version[1]::SubString)
end

function misfit_by_name(abi::Vector{String}, path::String)
    found = isempty(abi) ? "" : version_in_name(path)
    isempty(found) && return nothing
    return any(number -> startswith(found * ".", number * "."), abi) ? nothing : Misfit(found, abi)
end

"The number that a library gives as its version. It is negative if the library does not say."
function ask_version(call::VersionCall, handle::Ptr{Cvoid})
    address = Libdl.dlsym(handle, call.symbol; throw_error = false)
    address === nothing && return -1
    call.form === :number && return Int(@ccall $address()::Cint)
    if call.form === :text
        text = @ccall $address()::Cstring
        digits = text == C_NULL ? nothing : match(r"[0-9]+"a, unsafe_string(text))
        return digits === nothing ? -1 : something(tryparse(Int, digits.match), -1)
    end
    answer = Ref{Cint}(-1)
    if call.form === :output
        @ccall $address(answer::Ref{Cint}, 0::Ref{Cint}, 0::Ref{Cint})::Cvoid
    else
        @ccall $address(call.argument::Cint, answer::Ref{Cint})::Cvoid
    end
    return Int(answer[])
end

function misfit_of(library::Library, handle::Ptr{Cvoid})
    # Only now is it known what the system's loader makes of a bare name.
    misfit = isempty(library.abi) ? nothing : misfit_by_name(library.abi, Libdl.dlpath(handle))
    call = library.major_from
    (misfit !== nothing || call === nothing) && return misfit
    named = call.is_guess ? version_in_name(Libdl.dlpath(handle)) : ""
    call.is_guess && isempty(named) && return nothing
    answer = ask_version(call, handle)
    found = string(answer ÷ call.divisor)
    call.is_guess && !startswith(named * ".", found * ".") && return nothing
    return answer < 0 || found in call.majors ? nothing : Misfit(found, call.majors)
end

function try_open(path::String, search::Search)
    misfit = misfit_by_name(search.library.abi, path)
    if misfit === nothing
        handle = try
            Libdl.dlopen(path)
        catch e
            e isa ErrorException || rethrow()
            push!(search.tried, "$path: $(last(split(e.msg, '\n')))")
            return C_NULL
        end
        misfit = misfit_of(search.library, handle)
        misfit === nothing && return handle
        # Otherwise the loader would give it to whatever asks for that name later, as a shim does.
        Libdl.dlclose(handle)
    end
    push!(search.tried, "$path: it is version $(misfit.found)")
    push!(search.misfits, misfit)
    return C_NULL
end

function open_first(paths::Vector{String}, search::Search)
    for path in paths
        handle = try_open(path, search)
        handle == C_NULL || return handle
    end
    return C_NULL
end

function open_in(folders::Vector{String}, files::Vector{String}, search::Search)
    for folder in folders, file in files
        handle = open_first(glob(folder, file), search)
        handle == C_NULL || return handle
    end
    isempty(folders) || push!(search.tried, "$(join(files, ", ")) in $(join(folders, ", "))")
    return C_NULL
end

project_folder(package::Module, way::String) = joinpath(something(pkgdir(package), "."), way)

# A JLL defines no product on a platform that it has no build for. A lazy product loads its own dependencies.
function product_paths(search::Search)
    try
        product = Base.invokelatest(search.library.product)
        return String[product isa AbstractString ? product : Libdl.dlpath(Libdl.dlopen(product))]
    catch e
        e isa Union{UndefVarError,ErrorException} || rethrow()
        reason = e isa UndefVarError ? "it has no build for this platform" : last(split(e.msg, '\n'))
        push!(search.tried, "the JLL's product: $reason")
        return String[]
    end
end

function open_library(search::Search)
    library = search.library
    files = Sys.iswindows() ? library.windows : Sys.isapple() ? library.macos : library.linux
    chosen = isempty(library.chosen) ? get(ENV, library.variable, "") : library.chosen
    if !isempty(chosen)
        return isdir(chosen) ? open_in([chosen], files, search) : try_open(chosen, search)
    end
    start = project_folder(library.package, library.project)
    paths = String[joinpath(start, path) for path in library.paths]
    library.product === nothing || prepend!(paths, product_paths(search))
    handle = open_first(paths, search)
    handle == C_NULL || return handle
    handle = open_in(expand(start, library.folders), files, search)
    handle == C_NULL || return handle
    flags = pkg_config("--libs-only-L", filter(!isempty, [library.pkg_config]))
    handle = open_in([String[flag[3:end] for flag in flags]; loader_folders()], files, search)
    handle == C_NULL || return handle
    for file in files
        handle = occursin('*', file) ? C_NULL : try_open(file, Search(library, String[], search.misfits))
        handle == C_NULL && continue
        is_julias_own(Libdl.dlpath(handle)) || return handle
        push!(search.tried, "$(Libdl.dlpath(handle)): passed over, as it is Julia's own copy")
    end
    return C_NULL
end

load!(search::Search) = @lock LOADING search.library.handle = open_library(search)

function load!(library::Library, needed_for::String)
    library.handle == C_NULL || return library.handle
    search = Search(library)
    handle = load!(search)
    handle == C_NULL || return handle
    tried = join(unique(search.tried), "\n  ")
    isempty(search.misfits) && throw(LibraryError("""
        $needed_for needs the library $(library.name), which cannot be loaded. Tried:
          $tried
        Install it, or give its path in the environment variable $(library.variable)."""))
    (; found, needed) = first(search.misfits)
    throw(LibraryError("""
        $needed_for needs version $(join(needed, " or ")) of the library $(library.name), but found version $found. Tried:
          $tried
        Give the path of one that fits in the environment variable $(library.variable), or generate the
        package from the other's headers."""))
end

"A symbol, and its address once that has been looked up."
mutable struct Entry
    "A library, a shim, or a tuple of libraries to try in turn; an empty one means the process."
    const source::Any
    const symbol::Symbol
    "The version of the library that first had it, or nothing."
    const since::Union{Nothing,String}
    address::Ptr{Cvoid}
end

Entry(@nospecialize(source), symbol::Symbol, since = nothing) = Entry(source, symbol, since, C_NULL)

@inline function resolve(entry::Entry)
    address = entry.address
    return address == C_NULL ? assume_not_null(rarely(resolve!, entry)) : address
end

# Without this, `ccall` tests every address a second time.
@inline function assume_not_null(address::Ptr{Cvoid})
    address == C_NULL && Base.llvmcall("unreachable", Cvoid, Tuple{})
    return address
end

@noinline resolve!(entry::Entry) = entry.address = Base.inferencebarrier(find_symbol)(entry)::Ptr{Cvoid}

"The loaded libraries that may hold a symbol."
function handles_for(entry::Entry)
    sources = entry.source isa Tuple ? Any[entry.source...] : Any[entry.source]
    isempty(sources) && return [process_handle()]
    # A finalizer cannot wait for a search, and the call that made its handle has done one.
    is_present(library) = GC.in_finalizer() ? library.handle != C_NULL : is_available(library)
    present = length(sources) > 1 ? filter(is_present, sources) : sources
    return Ptr{Cvoid}[load!(source, String(entry.symbol)) for source in (isempty(present) ? sources : present)]
end

"`name@VERSION` is that version of a symbol."
function symbol_in(handle::Ptr{Cvoid}, symbol::String)
    Sys.iswindows() && return symbol_in_imports(handle, symbol)
    Sys.islinux() && '@' in symbol || return Libdl.dlsym(handle, symbol; throw_error = false)
    name, version = split(symbol, '@'; limit = 2)
    address = ccall(:dlvsym, Ptr{Cvoid}, (Ptr{Cvoid}, Cstring, Cstring), handle, name, version)
    return address == C_NULL ? nothing : address
end

"""
Like `dlsym` elsewhere, this goes on to the DLLs that a library imports. So `free` is that of the library's own
C runtime, which need not be Julia's.
"""
function symbol_in_imports(handle::Ptr{Cvoid}, symbol::String)
    found = Libdl.dlsym(handle, symbol; throw_error = false)
    found === nothing && handle != process_handle() || return found
    for name in imported_dlls(handle)
        imported = Libdl.dlopen(name; throw_error = false)
        found = imported === nothing ? nothing : Libdl.dlsym(imported, symbol; throw_error = false)
        found === nothing || break
    end
    return found
end

"The names in the import table of the DLL that is loaded at `start`."
function imported_dlls(start::Ptr{Cvoid})
    at(offset) = unsafe_load(Ptr{UInt32}(start + offset))
    # The table's place is in the second data directory, and each of its entries has 20 bytes.
    names, entry = String[], at(at(0x3c) + (Sys.WORD_SIZE == 64 ? 144 : 128))
    while entry != 0 && at(entry + 12) != 0
        push!(names, unsafe_string(Ptr{UInt8}(start + at(entry + 12))))
        entry += UInt32(20)
    end
    return names
end

function lookup(entry::Entry)
    for handle in handles_for(entry)
        address = symbol_in(handle, String(entry.symbol))
        address === nothing || return address
    end
    return C_NULL
end

place(entry::Entry) = entry.source === () ? "this process" : join(Libdl.dlpath.(handles_for(entry)), " or ")

function find_symbol(entry::Entry)
    address = lookup(entry)
    address == C_NULL || return address
    advice = entry.since === nothing ? "The library may be older or newer than its headers." :
             "It first appeared in version $(entry.since) of the library."
    throw(LibraryError("$(entry.symbol) is not in $(place(entry)). $advice"))
end

"Load the libraries and bind every symbol, as a linker does. One error lists all that are missing."
function bind_all(@nospecialize(libraries::Tuple), entries::Vector{Entry})
    foreach(library_path, libraries)
    foreach(entry -> entry.address = lookup(entry), entries)
    absent = filter(entry -> entry.address == C_NULL, entries)
    isempty(absent) && return nothing
    places = map(place, absent)
    lists = map(unique(places)) do path
        symbols = sort!(unique(entry.symbol for entry in absent[places .== path]))
        "these are not in $path:\n  $(join(symbols, ", "))"
    end
    throw(LibraryError("""
        $(join(lists, '\n'))
        The library may be older or newer than its headers. Add them to the spec's `exclude`, or set
        `link: runtime` so that each is only needed when it is used."""))
end

process_handle() = unsafe_load(cglobal(:jl_RTLD_DEFAULT_handle, Ptr{Cvoid}))
