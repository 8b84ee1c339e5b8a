negated <- function(colour) .Call(negate_colour, colour)

pair_to_c <- function(x) list(re = Re(x), im = Im(x))

pair_from_c <- function(x) complex(real = x$re, imaginary = x$im)
