# Sums up the logs of `run`, and fails if a check did, or if any work was left undone.

folder <- commandArgs(TRUE)[1]
source("untouched.R")

# A row for each line of a step's logs, with the case that it belongs to. A sanitizer's finding counts once in a case.
read_log <- function(path) {
  lines <- sub("^=+ (Invalid .*|.*(misaligned|Fatal|Error:).*)", "@\tfailed\tsanitizer\t\t\\1", readLines(path, warn = FALSE))
  fields <- strsplit(lines[startsWith(lines, "@\t")], "\t")
  field <- function(at) vapply(fields, function(line) if (at <= length(line)) line[at] else "", "")
  rows <- data.frame(what = field(2), check = field(3), parameter = field(4), detail = field(5))
  start <- cummax(seq_len(nrow(rows)) * (rows$what == "case"))
  start[start == 0] <- NA
  rows <- cbind(rows, routine = rows$check[start], case = paste(rows$parameter[start], rows$detail[start]))
  rows[rows$check != "sanitizer" | !duplicated(paste(start, rows$check)), ]
}

library_of <- function(routine) {
  factor(sub("^(cublas|cufft|curand|cusolver).*", "\\1", routine), c("cublas", "cufft", "curand", "cusolver"))
}

is_sound <- TRUE
complain <- function(...) {
  cat("FAILED:", ..., "\n")
  is_sound <<- FALSE
}

for (step in intersect(c("probe", "sanitize"), dir(folder))) {
  rows <- do.call(rbind, lapply(dir(file.path(folder, step), "\\.log$", full.names = TRUE), read_log))
  is_control <- rows$routine %in% "control"
  rows$what[rows$what == "failed" & rows$check == "touched" & is_expected(rows)] <- "expected"
  count <- function(chosen) table(library_of(rows$routine[chosen]))
  distinct <- function(names) table(library_of(unique(names)))
  pieces <- readLines(file.path(folder, step, "pieces"))
  ran <- rows$routine[rows$what == "ran"]
  absent <- unique(rows$check[rows$what == "absent"])
  figures <- list(
    routines = distinct(sub(" .*", "", pieces)), "routines that ran" = distinct(ran),
    "size queries that ran" = distinct(rows$check[rows$what == "asked"]),
    "cases that ran" = count(rows$what == "ran"), "cases that the library rejected" = count(rows$what == "rejected")
  )
  for (check in c("guard", "steady", "short", "side", "touched", "sanitizer")) {
    for (what in c("held", "expected", "failed")) {
      chosen <- rows$check == check & rows$what == what & !is_control
      if (any(chosen)) figures[[paste0(check, ": ", what)]] <- count(chosen)
    }
  }
  cat("\n==", step, "\n")
  print(do.call(rbind, figures))
  cat("Not in the library:", absent, "\n")
  cat("Rejected in every case:", setdiff(rows$routine[rows$what == "rejected"], ran), "\n")

  undone <- setdiff(pieces, paste(rows$check, rows$parameter)[rows$what == "done"])
  if (length(undone)) complain(length(undone), "groups of cases were not finished:", toString(head(undone, 10)))
  is_planted <- is_control & rows$check == "sanitizer"
  if (step == "sanitize" && !any(is_planted)) complain("the sanitizer missed the planted overrun")
  if (step == "probe") cat("Products with bare numbers:", sum(rows$check == "product" & rows$what == "held"), "held\n")
  faults <- rows[rows$what %in% c("failed", "error") & !is_planted, ]
  for (same in split(faults, paste(faults$check, faults$routine, faults$parameter))) {
    complain(same$check[1], same$routine[1], same$parameter[1], "in", nrow(same), "cases, such as", same$case[1], same$detail[1])
  }
}
quit(status = if (is_sound) 0 else 1)
