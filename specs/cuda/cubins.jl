# The declarations of the kernels in each cubin that was handed out, by the hash of its bytes.
const CUBIN_SOURCES = Dict{UInt,String}()
const CUBIN_LOCK = ReentrantLock()

# The driver's package looks for a function of this name.
ptx_of_cubin(bytes::String) = @lock CUBIN_LOCK get(CUBIN_SOURCES, hash(bytes), nothing)

# The generated method takes anything, so this comes first.
function nvrtcGetCUBIN(prog::Union{Handle,Ptr})
    cubin = invoke(nvrtcGetCUBIN, Tuple{Any}, prog)
    ptx = try
        nvrtcGetPTX(prog)
    catch e
        e isa StatusError || rethrow()
        ""
    end
    entries = eachmatch(Regex(raw"(?m)^(\.\w+ )*\.entry [^)]*\)", 0, 0), ptx)
    source = join((entry.match for entry in entries), '\n')
    bytes = GC.@preserve cubin unsafe_string(Ptr{UInt8}(pointer(cubin)), sizeof(cubin))
    @lock CUBIN_LOCK CUBIN_SOURCES[hash(bytes)] = source
    return cubin
end
