# Records that describe an array, from R's vectors and matrices and back. A package that has any replaces this list.
.pkg_conversions <- list()

# The position of the conversion for a type, or NULL.
.pkg_conversion_for <- function(type) {
  name <- if (is.character(type)) type else attr(type, "c_type")
  base::Position(function(how) name %in% how$names, .pkg_conversions, nomatch = NULL)
}

# The dimensions from the one whose index varies fastest.
.pkg_fastest_first <- function(how) if (how$by_columns) base::seq_along(how$sizes) else base::rev(base::seq_along(how$sizes))

# A record with a copy of `x`, which messages call `name`.
.pkg_lend <- function(x, position, name, is_written) {
  how <- .pkg_conversions[[position]]
  type <- names(.pkg_conversions)[[position]]
  # The fields themselves, as in a view that C returned by value.
  if (is.list(x)) return(.Call(.C_record, type, x))
  sizes <- if (is.null(base::dim(x))) length(x) else base::dim(x)
  if (is_written) {
    stop("C may write to `", name, "`, so a plain vector will not do: make a record with pkg_as(), and read that with as.array()", call. = FALSE)
  }
  if (length(sizes) != length(how$sizes)) {
    stop("`", name, "` must have ", length(how$sizes), " dimension(s), not ", length(sizes), call. = FALSE)
  }
  order <- .pkg_fastest_first(how)
  strides <- base::cumprod(c(1, sizes[order]))[base::order(order)]
  if (length(sizes) > 1L && !how$by_columns) x <- base::aperm(x)
  has_stride <- !is.na(how$strides)
  fields <- c(list(.Call(.C_buffer, how$element, `dim<-`(x, NULL), NULL)), as.list(c(sizes, base::pmax(strides, 1)[has_stride])))
  .Call(.C_record, type, structure(fields, names = c(how$data, how$sizes, how$strides[has_stride])))
}

as.array.pkg_r_pointer <- function(x, ...) {
  about <- .Call(.C_describe, x)
  # Reading one that has been freed raises the error that says so.
  how <- if (is.null(about$problem)) .pkg_conversions[[about$type]]
  if (is.null(how)) return(base::as.array(x[]))
  number <- function(field) as.numeric(.Call(.C_field, x, field))
  sizes <- vapply(how$sizes, number, 0, USE.NAMES = FALSE)
  strides <- numeric(length(sizes))
  packed <- 1
  for (at in .pkg_fastest_first(how)) {
    strides[[at]] <- if (is.na(how$strides[[at]])) packed else number(how$strides[[at]])
    packed <- strides[[at]] * sizes[[at]]
  }
  offsets <- 0
  for (at in base::seq_along(sizes)) offsets <- base::outer(offsets, (base::seq_len(sizes[[at]]) - 1) * strides[[at]], `+`)
  values <- if (length(offsets)) .Call(.C_read, .Call(.C_field, x, how$data), c(offsets) + 1) else numeric()
  `dim<-`(values, sizes)
}

as.matrix.pkg_r_pointer <- function(x, ...) base::as.matrix(as.array.pkg_r_pointer(x))

as.vector.pkg_r_pointer <- function(x, mode = "any") base::as.vector(as.array.pkg_r_pointer(x), mode)
