# 64-bit integers. Each is the nearest double; from 2^53 on, the attribute "rest" holds what that leaves out.

.pkg_wide <- function(near, rest = NULL) {
  if (!any(base::abs(near) >= 2^53, na.rm = TRUE)) rest <- NULL
  structure(near, rest = rest, class = c("pkg_int64", "numeric"))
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
  if (!all(vapply(values, is.numeric, NA)) || !any(vapply(values, inherits, NA, "pkg_int64"))) return(unlist(values))
  .pkg_wide(unlist(lapply(values, .pkg_near)), unlist(lapply(values, .pkg_rest), use.names = FALSE))
}

# Sums in two halves of 32 bits, where doubles are exact.
.pkg_add <- function(a, b, sign) {
  high <- function(x) base::floor(.pkg_near(x) / 2^32)
  low <- function(x) .pkg_near(x) - high(x) * 2^32 + .pkg_rest(x)
  top <- (high(a) + sign * high(b)) * 2^32
  bottom <- low(a) + sign * low(b)
  near <- top + bottom
  if (any(bottom %% 1 != 0 | (top - 2^64) + bottom >= 0 | (top + 2^63) + bottom < 0, na.rm = TRUE)) {
    stop("the result is not a 64-bit integer", call. = FALSE)
  }
  .pkg_wide(near, unname((top - near) + bottom))
}

pkg_int64 <- function(x) structure(.Call(.C_int64, x), names = names(x))

pkg_bitor <- function(...) .Call(.C_bits, list(...), FALSE)

pkg_bitand <- function(...) .Call(.C_bits, list(...), TRUE)

as.character.pkg_int64 <- function(x, ...) .Call(.C_decimal, x)

format.pkg_int64 <- function(x, big.mark = "", width = 0L, ...) {
  digits <- prettyNum(.Call(.C_decimal, x), big.mark = big.mark, preserve.width = "none")
  structure(sprintf("%*s", if (is.null(width)) 0L else as.integer(width), digits), names = names(x), dim = dim(x))
}

print.pkg_int64 <- function(x, ...) {
  print(format(x), quote = FALSE, right = TRUE)
  invisible(x)
}

as.double.pkg_int64 <- function(x, ...) {
  if (any(.pkg_rest(x) != 0, na.rm = TRUE)) warning("a 64-bit value was rounded to the nearest double", call. = FALSE)
  unname(.pkg_near(x))
}

`[.pkg_int64` <- function(x, ...) {
  positions <- structure(seq_along(x), names = names(x), dim = dim(x))[...]
  structure(.pkg_rearrange(x, function(half) half[as.vector(positions)]), dim = dim(positions))
}

`[[.pkg_int64` <- function(x, i) .pkg_rearrange(x, function(half) half[[i]])

`[<-.pkg_int64` <- function(x, i, value) {
  if (!.pkg_is_whole(value)) return(`[<-`(.pkg_plain(x), i, value))
  near <- .pkg_near(x)
  rest <- .pkg_rest(x)
  near[i] <- .pkg_near(value)
  rest[i] <- .pkg_rest(value)
  .pkg_wide(near, unname(rest))
}

`[[<-.pkg_int64` <- `[<-.pkg_int64`

c.pkg_int64 <- function(...) {
  values <- list(...)
  if (all(vapply(values, .pkg_is_whole, NA))) return(.pkg_combine(values))
  do.call(c, lapply(values, function(x) if (inherits(x, "pkg_int64")) as.double(x) else x))
}

# What match() and %in% compare. A complex number holds both halves, and equals a plain one if the rest is zero.
mtfrm.pkg_int64 <- function(x) if (.pkg_is_wide(x)) .pkg_near(x) + 1i * .pkg_rest(x) else .pkg_near(x)

rep.pkg_int64 <- function(x, ...) .pkg_rearrange(x, function(half) rep(half, ...))

as.list.pkg_int64 <- function(x, ...) structure(lapply(seq_along(x), function(i) x[[i]]), names = names(x))

all.equal.pkg_int64 <- function(target, current, ...) {
  if (!.pkg_is_wide(target)) return(all.equal(.pkg_near(target), .pkg_near(current), ...))
  if (length(target) == length(current) && all(target == current)) TRUE else "the 64-bit values differ"
}

# A plain double for arithmetic, with a warning if that loses digits.
.pkg_plain <- function(x) {
  if (.pkg_is_wide(x)) structure(as.double.pkg_int64(x), names = names(x)) else if (is.object(x)) .pkg_near(x) else x
}

.pkg_operate <- function(operator, a, b) {
  is_exact <- function(x) is.numeric(x) && all(is.finite(x))
  if (is_exact(a) && is_exact(b)) {
    if (operator %in% c("==", "!=", "<", "<=", ">", ">=")) {
      return(do.call(operator, list((.pkg_near(a) - .pkg_near(b)) + (.pkg_rest(a) - .pkg_rest(b)), 0)))
    }
    is_large <- .pkg_is_wide(a) || .pkg_is_wide(b) || any(base::abs(.pkg_near(a)) + base::abs(.pkg_near(b)) >= 2^53)
    if (operator %in% c("+", "-") && is_large) return(.pkg_add(a, b, if (operator == "+") 1 else -1))
  }
  if (is.character(a) || is.character(b)) return(do.call(operator, list(as.character(a), as.character(b))))
  do.call(operator, list(.pkg_plain(a), .pkg_plain(b)))
}

Ops.pkg_int64 <- function(e1, e2) {
  if (!missing(e2)) return(.pkg_operate(.Generic, e1, e2))
  if (.Generic == "!") e1 == 0 else .pkg_operate(.Generic, 0, e1)
}

Math.pkg_int64 <- function(x, ...) do.call(.Generic, list(.pkg_plain(x), ...))

Summary.pkg_int64 <- function(..., na.rm = FALSE) do.call(.Generic, c(lapply(list(...), .pkg_plain), na.rm = na.rm))
