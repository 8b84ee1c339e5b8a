# The real zlib, from its header alone.
library(zR)

original <- charToRaw(strrep("to and fro ", 1000))

test("the library is the header's", same(zlibVersion(), ZLIB_VERSION))

test("buffers make undecided pointers usable", {
  packed <- zR_buffer("Bytef", length = compressBound(length(original)))
  size <- zR_buffer(uLongf, length(packed))
  same(compress(packed, size, original, length(original)), Z_OK)
  same(memDecompress(packed[seq_len(size[])], "gzip"), original)
})

test("a record that C changes", {
  stream <- z_stream(next_in = zR_buffer("Bytef", memCompress(original, "gzip")))
  stream$avail_in <- length(stream$next_in)
  restored <- zR_buffer("Bytef", length = length(original))
  stream$next_out <- restored
  stream$avail_out <- length(restored)
  same(inflateInit_(stream, ZLIB_VERSION, zR_sizeof(z_stream)), Z_OK)
  collect()
  same(c(inflate(stream, Z_FINISH), inflateEnd(stream)), c(Z_STREAM_END, Z_OK))
  same(list(restored[], stream$total_out, stream$msg), list(original, 11000, NULL))
})
