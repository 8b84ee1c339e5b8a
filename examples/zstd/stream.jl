# Compress a file piece by piece, and check that it comes back the same.
#
#     bindgen-multi --target julia --spec zstd
#     julia --project=out/zstd/julia examples/zstd/stream.jl FILE FILE.zst

using Zstd

function compress(from::IO, to::IO)
    ZSTD_createCCtx() do context
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1)
        while true
            rest = @view read(from, ZSTD_CStreamInSize())[:]
            mode = eof(from) ? ZSTD_e_end : ZSTD_e_continue
            while true
                pending, output, consumed = ZSTD_compressStream2(context, ZSTD_CStreamOutSize(), rest, mode)
                write(to, output)
                rest = @view rest[(consumed + 1):end]
                (mode == ZSTD_e_end ? pending == 0 : isempty(rest)) && break
            end
            mode == ZSTD_e_end && break
        end
    end
end

function decompress(from::IO, to::IO)
    ZSTD_createDCtx() do context
        while !eof(from)
            rest = @view read(from, ZSTD_DStreamInSize())[:]
            while !isempty(rest)
                _, output, consumed = ZSTD_decompressStream(context, ZSTD_DStreamOutSize(), rest)
                write(to, output)
                rest = @view rest[(consumed + 1):end]
            end
        end
    end
end

plain, packed = ARGS
open(from -> open(to -> compress(from, to), packed, "w"), plain)
restored = IOBuffer()
open(from -> decompress(from, restored), packed)
take!(restored) == read(plain) || error("the file did not come back the same")
println("$(filesize(plain)) bytes became $(filesize(packed)), and came back the same")
