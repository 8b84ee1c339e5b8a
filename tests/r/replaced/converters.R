strokes_to_c <- function(x) nchar(x)
strokes_from_c <- function(x) strrep("|", x)

position_to_c <- function(x) x == "on"
position_from_c <- function(x) if (x) "on" else "off"

hertz_to_c <- function(x) if (x < 440) "LOW" else "HIGH"
hertz_from_c <- function(x) if (x == "LOW") 220 else 880

symbol_to_c <- function(x) paste0(as.character(x), "s")
symbol_from_c <- function(x) as.name(x)

digits_to_c <- function(x) as.numeric(x)

duration_to_c <- function(x) as.numeric(x, units = "secs")
duration_from_c <- function(x) as.difftime(x, units = "secs")

text_to_c <- function(x) utf8ToInt(x)

wrapped_to_c <- function(x) x$ref
wrapped_from_c <- function(x) {
  if (isTRUE(getOption("swap.refuses"))) stop("it cannot be wrapped")
  structure(list(ref = x), class = "wrapped")
}
