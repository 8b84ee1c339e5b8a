phasor_to_c <- function(x) list(re = Re(x), im = Im(x))

phasor_from_c <- function(x) complex(real = x$re, imaginary = x$im)
