# 64-bit integers. Each is the nearest double; from 2^53 on, the attribute "rest" holds what that leaves out.

.pkg_wide <- function(near, rest = NULL) {
  if (!any(base::abs(near) >= 2^53, na.rm = TRUE)) rest <- NULL
  structure(near, rest = rest, class = c("pkg_r_int64", "numeric"))
}

.pkg_near <- function(x) {
  if (inherits(x, "integer64")) x <- pkg_int64(x)
  structure(as.vector(unclass(x)), names = names(x))
}

.pkg_rest <- function(x) {
  if (inherits(x, "integer64")) x <- pkg_int64(x)
  rest <- attr(x, "rest", exact = TRUE)
  structure(if (is.null(rest)) numeric(length(x)) else rest, names = names(x))
}

.pkg_is_wide <- function(x) !is.null(attr(x, "rest", exact = TRUE)) || inherits(x, "integer64")

.pkg_is_whole <- function(x) {
  is.numeric(x) && (.pkg_is_wide(x) || all(.pkg_near(x) %% 1 == 0 & base::abs(.pkg_near(x)) <= 2^53, na.rm = TRUE))
}

# Applies one rearrangement to both halves.
.pkg_rearrange <- function(x, how) .pkg_wide(how(.pkg_near(x)), unname(how(.pkg_rest(x))))

.pkg_combine <- function(values) {
  is_64_bit <- all(vapply(values, is.numeric, NA)) && any(vapply(values, inherits, NA, "pkg_r_int64"))
  if (!is_64_bit) return(unlist(values))
  .pkg_wide(unlist(lapply(values, .pkg_near)), unlist(lapply(values, .pkg_rest), use.names = FALSE))
}

pkg_int64 <- function(x) structure(.Call(.C_int64, x), names = names(x))

pkg_bitor <- function(...) .Call(.C_bits, list(...), FALSE)

pkg_bitand <- function(...) .Call(.C_bits, list(...), TRUE)

as.character.pkg_r_int64 <- function(x, ...) .Call(.C_decimal, x)

format.pkg_r_int64 <- function(x, big.mark = "", width = 0L, ...) {
  digits <- prettyNum(.Call(.C_decimal, x), big.mark = big.mark, preserve.width = "none")
  structure(sprintf("%*s", if (is.null(width)) 0L else as.integer(width), digits), names = names(x), dim = dim(x))
}

print.pkg_r_int64 <- function(x, ...) {
  print(format(x), quote = FALSE, right = TRUE)
  invisible(x)
}

as.double.pkg_r_int64 <- function(x, ...) {
  if (any(.pkg_rest(x) != 0, na.rm = TRUE)) warning("a 64-bit value was rounded to the nearest double", call. = FALSE)
  unname(.pkg_near(x))
}

`[.pkg_r_int64` <- function(x, ...) {
  positions <- structure(seq_along(x), names = names(x), dim = dim(x))[...]
  structure(.pkg_rearrange(x, function(half) half[as.vector(positions)]), dim = dim(positions))
}

`[[.pkg_r_int64` <- function(x, i) .pkg_rearrange(x, function(half) half[[i]])

`[<-.pkg_r_int64` <- function(x, i, value) {
  if (!.pkg_is_whole(value)) return(`[<-`(.pkg_plain(x), i, value))
  near <- .pkg_near(x)
  rest <- .pkg_rest(x)
  near[i] <- .pkg_near(value)
  rest[i] <- .pkg_rest(value)
  .pkg_wide(near, unname(rest))
}

`[[<-.pkg_r_int64` <- `[<-.pkg_r_int64`

c.pkg_r_int64 <- function(...) {
  values <- list(...)
  if (all(vapply(values, .pkg_is_whole, NA))) return(.pkg_combine(values))
  do.call(c, lapply(values, function(x) if (inherits(x, "pkg_r_int64")) as.double(x) else x))
}

# What match() and %in% compare. A complex number holds both halves, and equals a plain one if the rest is zero.
mtfrm.pkg_r_int64 <- function(x) if (.pkg_is_wide(x)) .pkg_near(x) + 1i * .pkg_rest(x) else .pkg_near(x)

rep.pkg_r_int64 <- function(x, ...) .pkg_rearrange(x, function(half) rep(half, ...))

as.list.pkg_r_int64 <- function(x, ...) structure(lapply(seq_along(x), function(i) x[[i]]), names = names(x))

all.equal.pkg_r_int64 <- function(target, current, ...) {
  if (!.pkg_is_wide(target)) return(all.equal(.pkg_near(target), .pkg_near(current), ...))
  if (length(target) == length(current) && all(target == current)) TRUE else "the 64-bit values differ"
}

# The package may have a function of its own called max or sum.
.pkg_base <- function(name, arguments) do.call(name, arguments, envir = baseenv())

# A plain double for arithmetic, with a warning if that loses digits.
.pkg_plain <- function(x) {
  if (.pkg_is_wide(x)) return(structure(as.double.pkg_r_int64(x), names = names(x)))
  if (is.object(x)) .pkg_near(x) else x
}

Math.pkg_r_int64 <- function(x, ...) .pkg_base(.Generic, list(.pkg_plain(x), ...))

Summary.pkg_r_int64 <- function(..., na.rm = FALSE) {
  .pkg_base(.Generic, c(lapply(list(...), .pkg_plain), na.rm = na.rm))
}
