# Writes src/Makevars, with the places where this machine has the library and its headers.
# In a package for several platforms, some may need neither.
.pkg_build <- list(links = FALSE)
for (file in Sys.glob(file.path("R", "0-platform.R"))) source(file)
source(file.path("R", "runtime-search.R"))
source(file.path("R", "runtime-settings.R"))

# One word for the shell, as make reads it.
quoted <- function(words) gsub("#", "\\#", gsub("$", "$$", shQuote(words, "sh"), fixed = TRUE), fixed = TRUE)

# The system's loader holds the package to the ABI of the file that it is linked with.
link_flags <- function(library, name) {
  searches <- .pkg_searches(library, .pkg_project)
  misfits <- list()
  for (at in seq_along(searches)) {
    files <- Filter(file.exists, searches[[at]]())
    judged <- lapply(files, .pkg_misfit_by_name, library)
    misfits <- c(misfits, judged[lengths(judged) > 0L])
    files <- files[lengths(judged) == 0L]
    if (!length(files)) if (length(misfits) && names(searches)[[at]] == "chosen") break else next
    folder <- normalizePath(dirname(files[[1L]]), "/")
    run_path <- if (.Platform$OS.type == "unix") c("-Xlinker", "-rpath", "-Xlinker", folder)
    return(c(file.path(folder, basename(files[[1L]])), run_path))
  }
  if (length(misfits)) stop(.pkg_misfit_text(name, misfits[[1L]]), ": set ", library$variable, call. = FALSE)
  if (is.null(library$link_name)) stop("cannot find a library to link with: set ", library$variable, call. = FALSE)
  paste0("-l", library$link_name)
}

local_folders <- Filter(dir.exists, readLines(file.path("tools", "include-folders.txt")))
compile <- c(
  sprintf("-isystem%s", normalizePath(local_folders, "/")),
  sprintf("-isystem%s", normalizePath(.pkg_folders(.pkg_build$folders, .pkg_project), "/")),
  unlist(lapply(.pkg_build$pkgconfig, .pkg_ask_pkgconfig, "--cflags"))
)
link <- if (.pkg_build$links) unlist(Map(link_flags, .pkg_libraries, names(.pkg_libraries)))

writeLines(
  c(
    paste(c("PKG_CPPFLAGS =", if (length(compile)) quoted(compile)), collapse = " "),
    paste(c("PKG_LIBS =", if (length(link)) quoted(link)), collapse = " "),
    readLines(file.path("src", "Makevars.in"))
  ),
  file.path("src", "Makevars")
)
