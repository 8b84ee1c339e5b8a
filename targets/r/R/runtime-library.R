# Loading the library on first use, and the conditions that its calls raise.

# By position in .pkg_libraries: each one that is open, and what was tried for each that is not.
.pkg_state <- new.env(parent = emptyenv())

.pkg_try_files <- function(index, files) {
  for (file in files) {
    opened <- .Call(.C_open, file)
    if (!is.character(opened)) return(.pkg_state[[paste("open", index)]] <- structure(opened, file = file))
    .pkg_state[[paste("tried", index)]] <- unique(c(.pkg_state[[paste("tried", index)]], opened))
  }
  NULL
}

# The library, or FALSE if it is missing, or NULL if the package has no such library.
.pkg_open <- function(index) {
  if (!length(.pkg_libraries)) return(if (index == 1L) .Call(.C_open, NULL))
  if (index > length(.pkg_libraries)) return(NULL)
  opened <- .pkg_state[[paste("open", index)]]
  if (!is.null(opened)) return(opened)
  .pkg_state[[paste("tried", index)]] <- NULL
  for (look in .pkg_searches(.pkg_libraries[[index]], .pkg_project)) {
    opened <- .pkg_try_files(index, look())
    if (!is.null(opened)) return(opened)
  }
  FALSE
}

.pkg_not_found <- function(index) {
  library <- .pkg_libraries[[index]]
  places <- c(library$paths, library$folders, "the system's folders")
  paste0(
    "the library ", names(.pkg_libraries)[[index]], " was not found. Install it, or give its path in the environment ",
    "variable ", library$variable, " or to pkg_use_library().\nLooked in: ", paste(places, collapse = ", "),
    paste(c("", .pkg_state[[paste("tried", index)]]), collapse = "\n  ")
  )
}

# A package that this one uses. Without it, handles only lack its contexts.
.pkg_load <- function(package) base::requireNamespace(package, quietly = TRUE)

.pkg_raise <- function(classes, message, call, ...) {
  stop(structure(list(message = message, call = call, ...), class = c(classes, "pkg_error", "error", "condition")))
}

# `about` is the C name, the symbol, and the version that first had it.
.pkg_missing <- function(about, index) {
  indices <- if (index) index else seq_along(.pkg_libraries)
  files <- lapply(indices, function(index) attr(.pkg_state[[paste("open", index)]], "file"))
  absent <- indices[vapply(files, is.null, NA)]
  if (length(absent)) {
    message <- paste0("cannot use ", about[[1L]], ": ", .pkg_not_found(absent[[1L]]))
    .pkg_raise("pkg_missing_library", message, sys.call(-1L), symbol = about[[2L]])
  }
  where <- if (length(files)) paste(unlist(files), collapse = " or ") else "this process"
  cure <- if (nzchar(about[[3L]])) {
    paste0("It first appeared in version ", about[[3L]], ", so the installed library is probably older.")
  } else {
    "The installed library may be of another version than the headers, or built without it."
  }
  message <- paste0("cannot use ", about[[1L]], ": there is no symbol ", about[[2L]], " in ", where, ". ", cure)
  .pkg_raise("pkg_missing_symbol", message, sys.call(-1L), symbol = about[[2L]])
}

.pkg_fail <- function(routine, code, name, text, outputs = NULL) {
  number <- .Call(.C_decimal, code)
  what <- if (is.null(name)) paste("code", number) else paste0(name, " (", number, ")")
  message <- paste0(routine, " failed with ", what, if (length(text) && nzchar(text)) paste0(": ", text))
  .pkg_raise(name, message, sys.call(-1L), code = code, name = name, routine = routine, text = text, outputs = outputs)
}

pkg_available <- function(name = NULL) {
  if (!is.null(name)) return(vapply(name, function(one) .Call(.C_has, one), NA, USE.NAMES = FALSE))
  all(vapply(seq_along(.pkg_libraries), function(index) !isFALSE(.pkg_open(index)), NA))
}

pkg_use_library <- function(path, library = 1L) {
  if (!is.character(path) || length(path) != 1L || is.na(path)) stop("`path` must be one string")
  index <- if (is.character(library)) base::match(library, names(.pkg_libraries)) else library
  if (length(index) != 1L || !index %in% seq_along(.pkg_libraries)) {
    stop("`library` must be one of: ", paste(names(.pkg_libraries), collapse = ", "))
  }
  files <- .pkg_given_files(path.expand(path), .pkg_libraries[[index]])
  current <- attr(.pkg_state[[paste("open", index)]], "file")
  if (!is.null(current)) {
    if (normalizePath(current, mustWork = FALSE) %in% normalizePath(files, mustWork = FALSE)) return(invisible(current))
    stop("the library is already loaded from ", current, ": restart R to use another")
  }
  .pkg_state[[paste("tried", index)]] <- NULL
  opened <- .pkg_try_files(index, files)
  if (is.null(opened)) {
    lines <- c(paste("cannot load a library from", path), .pkg_state[[paste("tried", index)]])
    .pkg_raise("pkg_missing_library", paste(lines, collapse = "\n  "), sys.call())
  }
  invisible(attr(opened, "file"))
}

pkg_symbol <- function(name) .Call(.C_symbol, name)
