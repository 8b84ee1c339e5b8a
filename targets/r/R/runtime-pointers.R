# Handles, pointers, buffers and records by reference: all are external pointers of one class.

pkg_buffer <- function(type, values = NULL, length = NULL) .Call(.C_buffer, type, values, length)

pkg_pointer <- function(x, type = NULL, length = NULL, space = NULL) .Call(.C_pointer, x, type, length, space)

pkg_offset <- function(x, bytes) .Call(.C_offset, x, bytes, TRUE)

pkg_address <- function(x) .Call(.C_address, x)

pkg_string <- function(x) .Call(.C_string, x)

pkg_about <- function(x) .Call(.C_describe, x)

.pkg_by_rows <- function(x) `dim<-`(base::aperm(x), NULL)

`$.pkg_r_pointer` <- function(x, name) .Call(.C_field, x, name)

`$<-.pkg_r_pointer` <- function(x, name, value) .Call(.C_set_field, x, name, value)

`[[.pkg_r_pointer` <- function(x, i) if (is.character(i)) .Call(.C_field, x, i) else .Call(.C_element, x, i)

`[[<-.pkg_r_pointer` <- function(x, i, value) {
  if (is.character(i)) .Call(.C_set_field, x, i, value) else .Call(.C_write, x, i, list(value))
}

`[.pkg_r_pointer` <- function(x, i) .Call(.C_read, x, if (!missing(i)) c(integer(), i))

`[<-.pkg_r_pointer` <- function(x, i, value) .Call(.C_write, x, if (!missing(i)) c(integer(), i), value)

# A handle, or a pointer of unknown length, is one thing.
length.pkg_r_pointer <- function(x) {
  count <- .Call(.C_describe, x)$length
  if (is.null(count) || is.na(count)) 1L else count
}

names.pkg_r_pointer <- function(x) .Call(.C_describe, x)$fields

as.list.pkg_r_pointer <- function(x, ...) {
  if (length(x) != 1L) return(as.list(x[]))
  if (is.null(names(x))) list(x) else x[1L][[1L]]
}

close.pkg_r_pointer <- function(con, ...) invisible(.Call(.C_close, con))

format.pkg_r_pointer <- function(x, ...) {
  about <- .Call(.C_describe, x)
  label <- class(x)[[1L]]
  if (!is.null(about$problem)) return(paste0("<", label, " that ", about$problem, ">"))
  if (label == "pkg_r_pointer") label <- paste(about$type, "*")
  details <- c(
    if (about$space == "device") "on the device",
    if (!is.na(about$bytes)) sprintf("%.0f bytes", about$bytes),
    if (about$owned) "owned"
  )
  paste0("<", paste(c(paste(label, about$address), details), collapse = ", "), ">")
}

print.pkg_r_pointer <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# A pointer to a C function, which the package's function `caller` calls.
.pkg_callable <- function(pointer, caller) {
  caller <- base::get(caller, base::topenv())
  structure(function(...) caller(pointer, ...), pointer = pointer, class = c("pkg_r_function", "bindgen_function", "function"))
}

format.pkg_r_function <- function(x, ...) format(attr(x, "pointer"))

print.pkg_r_function <- print.pkg_r_pointer
