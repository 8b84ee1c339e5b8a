library(@PACKAGE@)

failure <- function(call) tryCatch(call, error = conditionMessage)
writeLines(c(from_file(), @PATCHED@(), failure(@REMOVED@), failure(@ADDED@)))
