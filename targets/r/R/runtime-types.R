# C's types as R objects, and the values of enums and of distinct types. The runtime's classes have an
# `r` after the package's name, since each enum and record of the library is a class too.

.pkg_type <- function(c_type) structure(list(), c_type = c_type, class = "pkg_r_type")

.pkg_constructor <- function(c_type) {
  structure(function(...) .Call(.C_record, c_type, list(...)), c_type = c_type, class = c("pkg_r_type", "function"))
}

.pkg_converter <- function(c_type) {
  structure(function(x) .Call(.C_as, x, c_type), c_type = c_type, class = c("pkg_r_type", "function"))
}

# An anonymous enum has no classes, and is a plain vector.
.pkg_enum <- function(classes, c_type, values, rest = attr(values, "rest")) {
  if (length(classes)) classes <- c(classes, "pkg_r_enum", "bindgen_labelled")
  structure(c(integer(), unlist(values)), c_type = c_type, rest = rest, class = classes)
}

.pkg_labelled <- function(label, value) structure(value, class = c(label, "pkg_r_distinct", "bindgen_labelled"))

.pkg_sentinel <- function(address, to) structure(address, to = to, class = c("pkg_r_sentinel", "bindgen_sentinel"))

pkg_sizeof <- function(type = NULL) {
  if (is.null(type)) return(.Call(.C_sizes))
  if (!is.character(type)) return(.Call(.C_layout, type)$size)
  vapply(type, function(one) .Call(.C_layout, one)$size, 0, USE.NAMES = FALSE)
}

pkg_layout <- function(type) {
  layout <- .Call(.C_layout, type)
  list(size = layout$size, alignment = layout$alignment, fields = list2DF(layout[-(1:2)]))
}

pkg_as <- function(x, type) {
  is_array <- base::is.atomic(x) && !is.character(x) && !is.null(x) && length(.pkg_conversions)
  position <- if (is_array) .pkg_conversion_for(type)
  if (is.null(position)) .Call(.C_as, x, type) else .pkg_lend(x, position, "x", FALSE)
}

pkg_bytes <- function(x, type = NULL) .Call(.C_bytes, x, type)

print.pkg_r_type <- function(x, ...) {
  writeLines(paste0("<C type ", attr(x, "c_type"), ">"))
  layout <- tryCatch(pkg_layout(x), error = function(condition) NULL)
  if (length(layout$fields$field)) print(layout$fields[c("field", "type", "offset")], row.names = FALSE, right = FALSE)
  invisible(x)
}

print.pkg_r_record <- function(x, ...) {
  print(unclass(x)[names(x)], ...)
  invisible(x)
}

# `numbers` with the class of `x`.
.pkg_like <- function(x, numbers) {
  attr(numbers, "class") <- attr(x, "class")
  if (isS4(x)) asS4(numbers) else numbers
}

.pkg_pick <- function(x, i) {
  numbers <- .pkg_near(x)[i]
  if (anyNA(numbers)) stop("there is no such enumerator among ", paste(names(x), collapse = ", "))
  if (any(base::abs(numbers) >= 2^53)) attr(numbers, "rest") <- unname(.pkg_rest(x)[i])
  .pkg_like(x, numbers)
}

`[.pkg_r_enum` <- .pkg_pick

`[[.pkg_r_enum` <- .pkg_pick

c.pkg_r_enum <- function(...) {
  values <- list(...)
  numbers <- unlist(lapply(values, .pkg_near))
  if (length(unique(lapply(values, class))) > 1L) return(numbers)
  if (any(base::abs(numbers) >= 2^53)) attr(numbers, "rest") <- unlist(lapply(values, .pkg_rest), use.names = FALSE)
  .pkg_like(values[[1L]], numbers)
}

# The names of the enumerators; for one set of flags, the name of each.
as.character.pkg_r_enum <- function(x, ...) {
  texts <- if (is.null(names(x))) character(length(x)) else names(x)
  if (length(x) == 1L && grepl("|", texts, fixed = TRUE)) return(strsplit(texts, "|", fixed = TRUE)[[1L]])
  ifelse(nzchar(texts), texts, .Call(.C_decimal, x))
}

# The number, as for any other value, with the enumerator as its name.
format.pkg_r_enum <- function(x, ...) structure(.Call(.C_decimal, x), names = names(x))

print.pkg_r_enum <- function(x, ...) {
  lines <- paste0(format(as.character(names(x))), ifelse(nzchar(names(x)), " = ", "   "), format(x))
  heading <- paste0("<", class(x)[[1L]], ">")
  writeLines(if (length(x) == 1L) paste(heading, trimws(lines)) else c(heading, if (length(x)) lines))
  invisible(x)
}

as.data.frame.pkg_r_enum <- function(x, ..., nm = deparse(substitute(x))) as.data.frame.vector(x, ..., nm = nm)

mtfrm.pkg_r_enum <- mtfrm.pkg_r_int64

mtfrm.pkg_r_distinct <- mtfrm.pkg_r_int64

format.pkg_r_distinct <- function(x, ...) if (is.character(x)) as.vector(unclass(x)) else .Call(.C_decimal, x)

print.pkg_r_distinct <- function(x, ...) {
  writeLines(paste(c(paste0("<", class(x)[[1L]], ">"), format(x)), collapse = " "))
  invisible(x)
}

as.data.frame.pkg_r_distinct <- as.data.frame.pkg_r_enum

format.pkg_r_sentinel <- function(x, ...) .Call(.C_decimal, x)

print.pkg_r_sentinel <- function(x, ...) {
  writeLines(paste0("<constant ", attr(x, "to"), " at ", format(x), ">"))
  invisible(x)
}
