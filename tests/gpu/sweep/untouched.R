is_expected <- function(rows) FALSE
