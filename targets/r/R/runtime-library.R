# Loading the library on first use, and the conditions that its calls raise.

# By position in .pkg_libraries: each one that is open. For each that is not, what was tried, and the first file
# that had the wrong version.
.pkg_state <- new.env(parent = emptyenv())

.pkg_note_tried <- function(index, line) {
  .pkg_state[[paste("tried", index)]] <- unique(c(.pkg_state[[paste("tried", index)]], line))
}

.pkg_forget_tried <- function(index) {
  .pkg_state[[paste("tried", index)]] <- .pkg_state[[paste("misfit", index)]] <- NULL
}

# As .pkg_misfit_by_name, by what the library answers.
# The answer to a call that no spec asked for counts only if the file's name has it too.
.pkg_misfit_by_answer <- function(opened, file, library) {
  call <- library$major_from
  named <- base::sub("[.].*", "", .pkg_version_in_name(file))
  if (is.null(call) || call$is_guess && !length(named)) return(NULL)
  answer <- .Call(.C_ask_version, opened, call$symbol, call$form, call$argument)
  if (is.character(answer)) answer <- as.double(regmatches(answer, base::regexpr("[0-9]+", answer, useBytes = TRUE)))
  if (!length(answer)) return(NULL)
  found <- sprintf("%.0f", answer %/% call$divisor)
  if (!found %in% library$majors && (!call$is_guess || found == named)) list(found = found, needed = library$majors)
}

.pkg_try_files <- function(index, files) {
  library <- .pkg_libraries[[index]]
  for (file in files) {
    misfit <- .pkg_misfit_by_name(file, library)
    if (is.null(misfit)) {
      opened <- .Call(.C_open, file)
      if (is.character(opened)) {
        .pkg_note_tried(index, opened)
        next
      }
      # Only now is it known what the system's loader makes of a bare name.
      loaded <- c(.Call(.C_library_file, opened), file)[[1L]]
      misfit <- .pkg_misfit_by_name(loaded, library)
      if (is.null(misfit)) misfit <- .pkg_misfit_by_answer(opened, loaded, library)
      if (is.null(misfit)) return(.pkg_state[[paste("open", index)]] <- structure(opened, file = file))
      .Call(.C_close_library, opened)
    }
    .pkg_note_tried(index, paste0(file, ": it is version ", misfit$found))
    if (is.null(.pkg_state[[paste("misfit", index)]])) .pkg_state[[paste("misfit", index)]] <- misfit
  }
  NULL
}

# The library, or FALSE if it is missing, or NULL if the package has no such library.
.pkg_open <- function(index) {
  if (!length(.pkg_libraries)) return(if (index == 1L) .Call(.C_open, NULL))
  if (index > length(.pkg_libraries)) return(NULL)
  opened <- .pkg_state[[paste("open", index)]]
  if (!is.null(opened)) return(opened)
  .pkg_forget_tried(index)
  searches <- .pkg_searches(.pkg_libraries[[index]], .pkg_project)
  for (at in seq_along(searches)) {
    opened <- .pkg_try_files(index, searches[[at]]())
    if (!is.null(opened)) return(opened)
    if (names(searches)[[at]] == "chosen" && !is.null(.pkg_state[[paste("misfit", index)]])) break
  }
  FALSE
}

# Raises the condition for a library that cannot be loaded. `absent` is the message if no version of it was found.
.pkg_unloadable <- function(index, start, absent, call, ...) {
  library <- .pkg_libraries[[index]]
  misfit <- .pkg_state[[paste("misfit", index)]]
  problem <- if (is.null(misfit)) absent else paste0(
    .pkg_misfit_text(names(.pkg_libraries)[[index]], misfit), ". Give the path of one that fits in the environment ",
    "variable ", library$variable, " or to pkg_use_library(), or generate the package from the other's headers."
  )
  message <- paste(c(paste0(start, problem), .pkg_state[[paste("tried", index)]]), collapse = "\n  ")
  classes <- c(if (!is.null(misfit)) "pkg_wrong_version", "pkg_missing_library")
  .pkg_raise(classes, message, call, found = misfit$found, needed = misfit$needed, ...)
}

.pkg_not_found <- function(index) {
  library <- .pkg_libraries[[index]]
  places <- c(library$paths, library$folders, "the system's folders")
  paste0(
    "the library ", names(.pkg_libraries)[[index]], " was not found. Install it, or give its path in the environment ",
    "variable ", library$variable, " or to pkg_use_library().\nLooked in: ", paste(places, collapse = ", ")
  )
}

# A package that this one uses. Without it, handles only lack its contexts.
.pkg_load <- function(package) base::requireNamespace(package, quietly = TRUE)

.pkg_raise <- function(classes, message, call, ...) {
  stop(structure(list(message = message, call = call, ...), class = c(classes, "pkg_error", "error", "condition")))
}

# `about` is the C name, the symbol, the version that first had it, and why this platform lacks it.
.pkg_missing <- function(about, index) {
  if (nzchar(about[[4L]])) .pkg_raise("pkg_missing_symbol", about[[4L]], sys.call(-1L), symbol = about[[2L]])
  indices <- if (index) index else seq_along(.pkg_libraries)
  files <- lapply(indices, function(index) attr(.pkg_state[[paste("open", index)]], "file"))
  absent <- indices[vapply(files, is.null, NA)]
  if (length(absent)) {
    start <- paste0("cannot use ", about[[1L]], ": ")
    .pkg_unloadable(absent[[1L]], start, .pkg_not_found(absent[[1L]]), sys.call(-1L), symbol = about[[2L]])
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
  .pkg_forget_tried(index)
  opened <- .pkg_try_files(index, files)
  if (is.null(opened)) .pkg_unloadable(index, "", paste("cannot load a library from", path), sys.call())
  invisible(attr(opened, "file"))
}

pkg_symbol <- function(name) .Call(.C_symbol, name)
