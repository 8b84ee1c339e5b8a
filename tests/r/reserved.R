# A C function may have any name, so the runtime may call only what no package is allowed to define.
called <- function(code) {
  if (!is.call(code) && !is.pairlist(code) && !is.expression(code)) return(NULL)
  inner <- lapply(as.list(code), function(part) if (!missing(part)) called(part))
  c(if (is.call(code) && is.name(code[[1L]])) as.character(code[[1L]]), unlist(inner))
}

test("what the runtime calls is reserved", {
  folder <- Sys.getenv("FOLDER")
  used <- unlist(lapply(Sys.glob(file.path(folder, "R", "*.R")), function(file) called(parse(file))))
  reserved <- scan(file.path(folder, "reserved.txt"), "", comment.char = "#", quiet = TRUE)
  stopifnot("paste0" %in% used)
  same(setdiff(used[used %in% ls(baseenv()) & make.names(used) == used], reserved), character())
})
