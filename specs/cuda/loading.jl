# The driver forgets a module's PTX, so each function that loads one notes its kernels.

# A function has the resource of its module or library, or one under that. Nothing is found by address, since those are used again.
const DECLARED_KINDS = WeakKeyDict{Runtime.Resource,Dict{String,String}}()

function declared_kinds(f, name)
    loaded = Runtime.nearest(each -> haskey(DECLARED_KINDS, each), Runtime.resource_of(f))
    return loaded === nothing ? "" : get(DECLARED_KINDS[loaded], name, "")
end

"The bytes that the driver was given for a `const void *` or a name; if their number is not known, up to a NUL."
function given_bytes(x)
    held = Runtime.hold(Ptr{Cvoid}, x)
    GC.@preserve held begin
        start, size = Ptr{UInt8}(Runtime.address(held)), Runtime.size_in_bytes(held)
        return size === nothing ? unsafe_string(start) : unsafe_string(start, size)
    end
end

before_nul(bytes::String) = String(codeunits(bytes)[1:something(findfirst(iszero, codeunits(bytes)), end + 1)-1])

function note_image(loaded, image)
    bytes = given_bytes(image)
    # A cubin has a NUL in its header. NVRTC's package knows what its own were compiled from.
    ptx = before_nul(bytes)
    for package in Base.loaded_modules_array()
        isdefined(package, :ptx_of_cubin) || continue
        ptx = something(Base.invokelatest(package.ptx_of_cubin, bytes), ptx)
    end
    DECLARED_KINDS[loaded.resource] = ptx_kinds(ptx)
    return loaded
end

# The driver has read the file already, so not being able to read it again is no failure.
function note_file(loaded, name)
    path = before_nul(given_bytes(name))
    bytes = try
        isfile(path) ? read(path) : UInt8[]
    catch e
        e isa Union{SystemError,Base.IOError} || rethrow()
        UInt8[]
    end
    return note_image(loaded, bytes)
end

# The generated methods take anything, so these come first for whatever can be an image or a name.
const Loadable = Union{AbstractString,AbstractArray,Ref,Cstring,Allocation}

for (load, note, count) in ((:cuModuleLoad, note_file, 0), (:cuModuleLoadData, note_image, 0),
                            (:cuModuleLoadDataEx, note_image, 3), (:cuLibraryLoadData, note_image, 6),
                            (:cuLibraryLoadFromFile, note_file, 6))
    isdefined(@__MODULE__, load) || continue
    options = [Symbol(:option, index) for index in 1:count]
    @eval function $load(source::Loadable, $(options...))
        return $note(invoke($load, $(NTuple{count + 1,Any}), source, $(options...)), source)
    end
end
