checks <- 0
expect <- function(label, found, value) {
  checks <<- checks + 1
  if (!isTRUE(as.numeric(found) == value)) cat(label, "is", format(found), "\n")
}

CASES
cat(checks, "checks\n")
