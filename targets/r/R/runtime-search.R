# Where a library's files and its headers may be. tools/configure.R uses this too, so it needs nothing else.

# Highest version first: libz.so.10 comes before libz.so.9.
.pkg_by_version <- function(paths) {
  keys <- paths
  digits <- gregexpr("[0-9]+", keys)
  regmatches(keys, digits) <- lapply(regmatches(keys, digits), function(run) sprintf("%020.0f", as.double(run)))
  paths[base::order(keys, decreasing = TRUE, method = "radix")]
}

# Only `*` is a wildcard.
.pkg_glob <- function(pattern) {
  if (!grepl("*", pattern, fixed = TRUE)) return(pattern[file.exists(pattern)])
  .pkg_by_version(Sys.glob(gsub("([][?])", "[\\1]", pattern)))
}

# Paths as the spec wrote them, with ${NAME} expanded, and without those that name an unset variable.
.pkg_expand <- function(paths, project) {
  as.character(unlist(lapply(paths, function(path) {
    uses <- gregexpr("[$][{][^}]+[}]", path)
    values <- vapply(gsub("^..|.$", "", regmatches(path, uses)[[1L]]), Sys.getenv, "")
    if (!all(nzchar(values))) return(NULL)
    regmatches(path, uses) <- list(values)
    if (length(values)) path <- strsplit(path, .Platform$path.sep, fixed = TRUE)[[1L]]
    path <- path[nzchar(path)]
    relative <- !grepl("^([/\\\\~]|[A-Za-z]:)", path)
    path[relative] <- file.path(project, path[relative])
    path.expand(path)
  })))
}

.pkg_folders <- function(folders, project) {
  as.character(unlist(lapply(.pkg_expand(folders, project), .pkg_glob)))
}

.pkg_ask_pkgconfig <- function(package, option) {
  if (is.null(package) || !nzchar(Sys.which("pkg-config"))) return(character())
  answer <- suppressWarnings(system2("pkg-config", c(option, shQuote(package)), stdout = TRUE, stderr = FALSE))
  words <- unlist(strsplit(answer, "(?<!\\\\) +", perl = TRUE))
  gsub("\\\\(.)", "\\1", words[nzchar(words)])
}

.pkg_configured_folders <- function(file) {
  lines <- if (file.exists(file)) trimws(gsub("#.*", "", readLines(file, warn = FALSE))) else character()
  included <- Sys.glob(gsub("^include +", "", lines[startsWith(lines, "include ")]))
  c(lines[startsWith(lines, "/")], unlist(lapply(included, .pkg_configured_folders)))
}

# The loader's own folders. R's come last, since R may bring a private copy that the headers do not describe.
.pkg_system_folders <- function() {
  variables <- Sys.getenv(if (.Platform$OS.type == "windows") "PATH" else c("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"))
  folders <- c(
    unlist(strsplit(variables, .Platform$path.sep, fixed = TRUE), use.names = FALSE),
    .pkg_configured_folders("/etc/ld.so.conf"),
    "/usr/local/lib", "/opt/homebrew/lib", "/usr/lib64", "/usr/lib", "/lib64", "/lib"
  )
  folders <- unique(folders[nzchar(folders) & dir.exists(folders)])
  folders[base::order(startsWith(folders, R.home()))]
}

.pkg_file_names <- function(library) {
  system <- if (.Platform$OS.type == "windows") "windows" else if (grepl("darwin", R.version$os)) "macos" else "linux"
  as.character(library[[system]])
}

.pkg_files_in <- function(folders, library) {
  patterns <- unlist(lapply(folders, file.path, .pkg_file_names(library)))
  as.character(unlist(lapply(patterns, .pkg_glob)))
}

# A path that someone gave, which may be the library's folder.
.pkg_given_files <- function(paths, library) {
  as.character(unlist(lapply(paths, function(path) if (dir.exists(path)) .pkg_files_in(path, library) else path)))
}

# What follows ".so." in a file's real name, if that is a version.
.pkg_version_in_name <- function(file) {
  name <- base::basename(if (base::basename(file) == file) file else normalizePath(file, mustWork = FALSE))
  regmatches(name, base::regexpr("(?<=[.]so[.])[0-9].*", name, perl = TRUE))
}

# That version and those that fit the headers, or NULL if the name shows no misfit.
.pkg_misfit_by_name <- function(file, library) {
  found <- .pkg_version_in_name(file)
  if (!length(found) || !length(library$abi) || any(startsWith(paste0(found, "."), paste0(library$abi, ".")))) return(NULL)
  list(found = found, needed = library$abi)
}

.pkg_misfit_text <- function(name, misfit) {
  needed <- paste(misfit$needed, collapse = " or ")
  paste0("this package needs version ", needed, " of the library ", name, ", but found version ", misfit$found)
}

# The places to look, in order. Each is a function that lists files, so that a later one costs nothing.
# The first is the user's own choice, so a library of the wrong version there ends the search.
.pkg_searches <- function(library, project) {
  variable <- Sys.getenv(library$variable)
  list(
    chosen = function() .pkg_given_files(variable[nzchar(variable)], library),
    function() .pkg_given_files(.pkg_expand(library$paths, project), library),
    function() .pkg_files_in(.pkg_folders(library$folders, project), library),
    function() .pkg_files_in(substring(.pkg_ask_pkgconfig(library$pkgconfig, "--libs-only-L"), 3L), library),
    function() .pkg_files_in(.pkg_system_folders(), library),
    function() grep("*", .pkg_file_names(library), fixed = TRUE, invert = TRUE, value = TRUE)
  )
}
