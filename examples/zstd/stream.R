# Compresses a file piece by piece, and restores it the same way.
#   bindgen-multi --target r --spec zstd && R CMD INSTALL out/zstd/r && Rscript examples/zstd/stream.R [FILE]
library(zstd)

# Feeds `from` to `step` in pieces, and writes what comes out to `to`.
pump <- function(from, to, step) {
  input <- file(from, "rb")
  output <- file(to, "wb")
  on.exit(lapply(list(input, output), close))
  repeat {
    piece <- readBin(input, raw(), 65536L)
    at_end <- length(piece) == 0L
    repeat {
      done <- step(piece, at_end)
      writeBin(done$output, output)
      piece <- tail(piece, length(piece) - done$consumed)
      if (length(piece) == 0L && (!at_end || length(done$output) == 0L || done$value == 0)) break
    }
    if (at_end) break
  }
}

original <- commandArgs(TRUE)[1L]
if (is.na(original)) writeLines(format(sqrt(1:50000)), original <- tempfile())
packed <- tempfile(fileext = ".zst")
restored <- tempfile()

compressor <- ZSTD_createCCtx()
ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, 9)
pump(original, packed, function(piece, at_end) {
  ZSTD_compressStream2(compressor, ZSTD_CStreamOutSize(), piece, if (at_end) ZSTD_e_end else ZSTD_e_continue)
})

decompressor <- ZSTD_createDCtx()
pump(packed, restored, function(piece, at_end) ZSTD_decompressStream(decompressor, ZSTD_DStreamOutSize(), piece))

cat(file.size(original), "bytes became", file.size(packed), "\n")
stopifnot(tools::md5sum(original) == tools::md5sum(restored))
