# What every test program starts with. The first failure ends the program.
options(warn = 2L)

# Set to n, it makes each test collect garbage at every nth allocation.
torture <- as.integer(Sys.getenv("TORTURE", "0"))

test <- function(name, body) {
  cat(name, "\n", sep = "")
  gctorture2(torture)
  on.exit(gctorture(FALSE))
  eval(substitute(body), new.env(parent = globalenv()))
  invisible()
}

same <- function(actual, expected) {
  if (!identical(actual, expected)) {
    stop(deparse1(substitute(actual)), " is ", deparse1(actual), ", not ", deparse1(expected), call. = FALSE)
  }
}

# Returns the error, whose message must hold each of the texts.
fails <- function(expression, ...) {
  error <- tryCatch({ expression; NULL }, error = identity)
  if (is.null(error)) stop(deparse1(substitute(expression)), " did not fail", call. = FALSE)
  for (text in c(...)) {
    if (!grepl(text, error$message, fixed = TRUE)) {
      stop(deparse1(substitute(expression)), " failed with \"", error$message, "\", not \"", text, "\"", call. = FALSE)
    }
  }
  invisible(error)
}

# A parent is finalized one collection after the children that held it.
collect <- function() for (round in 1:2) gc()
