# The arrays whose last element a call leaves alone, although the wrapper asks for it. Each is a routine, a parameter and a case.

untouched <- rbind(
  # An empty problem is still given its scalars, its reports, its batches, and the operands that are not empty themselves.
  c(".", "^(alpha|beta|c|s|param|h_R_nrmF)$|[iI]nfo|[aA]rray$", "^no_"),
  c("(getr[fi]|matinv|trsm|potrs)Batched", ".", "^no_"),
  c("gels$|gesvd|(or|un)m[qt]r", ".", "^no_"),
  # With a negative step, nothing is scaled.
  c("[sS]cal", "alpha", "^wide"),
  # The end of this vector meets only the zeros outside the band.
  c("gbmv", "x", "trans=T"),
  # Reflectors have an implied diagonal. One fewer than the order is used, so they leave a row or a column alone.
  c("(or|un)mtr", "A", "."),
  c("(or|un)mtr", "C", "uplo=UPPER"),
  c("(or|un)gbr", "tau", "^deep"),
  c("larft", "V", "direct=BACKWARD"),
  # How much of these is scratch space depends on the shape.
  c("gesvd[jpa]", "[UV]$", "jobz=NOVECTOR"),
  # These are read, as the sanitizer shows, and make no difference.
  c("[gG]emm(StridedBatched)?Ex", "^[AB]$", "kind=.*half"),
  c("[CZ]gesvda", "d_S", "."),
  # In CUDA 13.0 this reports success and touches nothing, not even `info`.
  c("sytri", ".", ".")
)

is_expected <- function(rows) {
  matches <- function(it) grepl(it[1], rows$routine) & grepl(it[2], rows$parameter) & grepl(it[3], rows$case)
  Reduce(`|`, apply(untouched, 1, matches, simplify = FALSE))
}
