# 64-bit integers. Up to 15 digits they are doubles. A vector with a longer one holds the digits as text, so that
# nothing is rounded where R drops the class, as unlist() does.
#
# Arithmetic works on two halves: the nearest double, and the rest. Enums and addresses are stored in that form.

.pkg_wide <- function(near, rest = NULL) {
  if (!any(base::abs(near) >= 2^53, na.rm = TRUE)) rest <- NULL
  structure(near, rest = rest, class = c("pkg_r_int64", "numeric"))
}

.pkg_digits <- function(text) structure(text, class = c("pkg_r_int64", "numeric"))

# The value may be another package's.
.pkg_is_wide <- function(x) {
  !is.null(attr(x, "rest", exact = TRUE)) || inherits(x, "integer64") || (is.character(x) && inherits(x, "numeric"))
}

.pkg_near <- function(x) {
  structure(if (.pkg_is_wide(x)) .Call(.C_half, x, FALSE) else as.vector(unclass(x)), names = names(x))
}

.pkg_rest <- function(x) {
  structure(if (.pkg_is_wide(x)) .Call(.C_half, x, TRUE) else numeric(length(x)), names = names(x))
}

.pkg_is_whole <- function(x) {
  if (base::is.logical(x)) return(all(is.na(x)))
  is.numeric(x) && (.pkg_is_wide(x) || all(.pkg_near(x) %% 1 == 0 & base::abs(.pkg_near(x)) <= 2^53, na.rm = TRUE))
}

# Applies one rearrangement to the digits, which keep their names and dimensions.
.pkg_rearrange <- function(x, how) pkg_int64(how(.pkg_bare(x)))

.pkg_bare <- function(x) {
  bare <- if (.pkg_is_wide(x)) .Call(.C_decimal, x) else as.vector(unclass(x))
  structure(bare, names = names(x), dim = dim(x), dimnames = base::dimnames(x))
}

.pkg_text <- function(x) `[<-`(.pkg_bare(x), value = .Call(.C_decimal, x))

.pkg_combine <- function(values) {
  is_64_bit <- all(vapply(values, .pkg_is_whole, NA)) && any(vapply(values, inherits, NA, "pkg_r_int64"))
  if (is_64_bit) pkg_int64(unlist(lapply(values, .pkg_text))) else unlist(values)
}

pkg_int64 <- function(x) {
  structure(.Call(.C_int64, x), names = names(x), dim = dim(x), dimnames = base::dimnames(x))
}

pkg_bitor <- function(...) .Call(.C_bits, list(...), FALSE)

pkg_bitand <- function(...) .Call(.C_bits, list(...), TRUE)

is.numeric.pkg_r_int64 <- function(x) TRUE

is.finite.pkg_r_int64 <- function(x) !is.na(x)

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

as.logical.pkg_r_int64 <- function(x, ...) unname(.pkg_near(x) != 0)

as.integer64.pkg_r_int64 <- function(x, ...) {
  largest <- pkg_int64("9223372036854775807")
  if (any(x > largest | x < -largest, na.rm = TRUE)) stop("the value does not fit in an integer64", call. = FALSE)
  structure(base::getExportedValue("bit64", "as.integer64")(.Call(.C_decimal, x)), names = names(x))
}

as.data.frame.pkg_r_int64 <- function(x, ..., nm = deparse(substitute(x))[[1L]]) as.data.frame.vector(x, ..., nm = nm)

`[.pkg_r_int64` <- function(x, ...) .pkg_rearrange(x, function(values) values[...])

`[[.pkg_r_int64` <- function(x, ...) .pkg_rearrange(x, function(values) values[[...]])

`[<-.pkg_r_int64` <- function(x, ..., value) {
  if (!.pkg_is_whole(value)) return(`[<-`(.pkg_plain(x), ..., value = value))
  as_given <- if (.pkg_is_wide(x) || .pkg_is_wide(value)) .pkg_text else .pkg_bare
  pkg_int64(`[<-`(as_given(x), ..., value = as_given(value)))
}

`[[<-.pkg_r_int64` <- `[<-.pkg_r_int64`

`length<-.pkg_r_int64` <- function(x, value) x[base::seq_len(value)]

c.pkg_r_int64 <- function(..., recursive = FALSE, use.names = TRUE) {
  values <- base::Filter(length, list(...))
  if (!length(values)) return(pkg_int64(numeric()))
  if (all(vapply(values, .pkg_is_whole, NA))) return(pkg_int64(unlist(lapply(values, .pkg_text), use.names = use.names)))
  unlist(lapply(values, function(x) if (inherits(x, "pkg_r_int64")) .pkg_plain(x) else x), use.names = use.names)
}

# What match() and %in% compare. Against text, they write a double as R prints it, such as 1e+05, so a value that a
# double holds is written so here too. Only factor() compares with as.character(), which gives plain digits.
mtfrm.pkg_r_int64 <- function(x) {
  if (!.pkg_is_wide(x)) return(.pkg_near(x))
  text <- .Call(.C_decimal, x)
  callers <- lapply(base::pmax(base::sys.nframe() - 2:3, 1L), base::sys.function)
  if (any(vapply(callers, base::identical, NA, base::factor))) return(text)
  near <- .pkg_near(x)
  short <- base::which(base::abs(near) < 2^53 & as.double(as.character(near)) == near)
  `[<-`(text, short, as.character(near[short]))
}

# What order() and sort() compare: each value's place among the others.
xtfrm.pkg_r_int64 <- function(x) {
  if (!.pkg_is_wide(x)) return(unname(.pkg_near(x)))
  digits <- .Call(.C_decimal, x)
  base::match(digits, unique(digits[base::order(.pkg_near(x), .pkg_rest(x), na.last = NA)]))
}

unique.pkg_r_int64 <- function(x, ...) .pkg_rearrange(x, function(values) unique(values, ...))

rep.pkg_r_int64 <- function(x, ...) .pkg_rearrange(x, function(values) rep(values, ...))

diff.pkg_r_int64 <- function(x, lag = 1L, differences = 1L, ...) {
  for (round in base::seq_len(differences)) {
    earlier <- base::seq_len(base::max(length(x) - lag, 0L))
    x <- x[earlier + lag] - x[earlier]
  }
  x
}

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

mean.pkg_r_int64 <- function(x, ...) base::mean(.pkg_plain(x), ...)

.pkg_running_sum <- function(x) {
  if (base::sum(base::abs(.pkg_near(x)), na.rm = TRUE) < 2^53) return(base::cumsum(.pkg_near(x)))
  sums <- as.list(x)
  for (at in seq_along(x)[-1L]) sums[[at]] <- .pkg_add(sums[[at - 1L]], sums[[at]], 1)
  .pkg_combine(sums)
}

Math.pkg_r_int64 <- function(x, ...) {
  if (.Generic %in% c("floor", "ceiling", "trunc")) return(x)
  if (.Generic == "abs") return(`[<-`(x, base::which(x < 0), value = -x[base::which(x < 0)]))
  if (.Generic == "cumsum" && length(x)) return(.pkg_running_sum(x))
  .pkg_base(.Generic, list(.pkg_plain(x), ...))
}

Summary.pkg_r_int64 <- function(..., na.rm = FALSE) {
  x <- c.pkg_r_int64(...)
  if (na.rm) x <- x[!is.na(x)]
  if (!inherits(x, "pkg_r_int64") || !length(x) || anyNA(x)) return(.pkg_base(.Generic, list(.pkg_plain(x))))
  ends <- function() unname(x[base::order(x)[c(1L, length(x))]])
  is_large <- base::sum(base::abs(.pkg_near(x))) >= 2^53
  if (!is_large || .Generic %in% c("prod", "any", "all")) return(.pkg_base(.Generic, list(.pkg_plain(x))))
  base::switch(.Generic, min = ends()[1L], max = ends()[2L], range = ends(), sum = .pkg_running_sum(x)[[length(x)]])
}
