# Reports the facts in facts.R as the package sees them. It is not attached, so it masks nothing here.
.libPaths(c("library", .libPaths()))
package <- loadNamespace(commandArgs(TRUE))

whole <- function(x) unname(format(package$pkg_int64(x)))

real <- function(x) whole(package$pkg_pointer(package$pkg_buffer("double", x), "uint64_t")[])

text <- function(x) paste(if (is.raw(x)) x else charToRaw(x), collapse = "")

# R's constant, unless the converter in C has another value for that name.
enumerator <- function(x, name, type) {
  converted <- whole(package$pkg_as(name, type))
  if (converted == whole(x)) converted else paste(whole(x), "in R but", converted, "in its converter")
}

size_of <- function(type) whole(package$pkg_sizeof(type))

alignment_of <- function(type) whole(package$pkg_layout(type)$alignment)

field_of <- function(type, name) {
  fields <- package$pkg_layout(type)$fields
  lapply(fields, `[`, match(name, fields$field))
}

offset_of <- function(type, name) whole(field_of(type, name)$offset)

bits_of <- function(type, name) with(field_of(type, name), paste(whole(8 * offset + bit), width))

report <- function(position, value) {
  cat(position, " ", tryCatch(value, error = function(e) paste("failed:", conditionMessage(e))), "\n", sep = "")
}

for (fact in parse("facts.R", keep.source = FALSE)) eval(fact)
