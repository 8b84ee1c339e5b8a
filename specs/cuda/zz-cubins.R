# The declarations of the kernels in each cubin that was handed out, for the driver's package to find through an option.
# This file's name puts it after the generated ones, one of whose functions it extends.

.cubin_sources <- new.env()

.cubin_source <- function(cubin) .cubin_sources[[.Call(pkg_cubin_digest, cubin)]]

.cubin_note <- function(cubin, prog) {
  ptx <- tryCatch(nvrtcGetPTX(prog), pkg_error = function(e) "")
  entries <- regmatches(ptx, gregexpr("(?m)^(\\.\\w+ )*\\.entry [^)]*\\)", ptx, perl = TRUE, useBytes = TRUE))[[1L]]
  assign(.Call(pkg_cubin_digest, cubin), paste(entries, collapse = "\n"), .cubin_sources)
  options(bindgen.ptx_of_cubin = .cubin_source)
  cubin
}

body(nvrtcGetCUBIN) <- bquote({
  cubin <- .(body(nvrtcGetCUBIN))
  .cubin_note(cubin, prog)
})
