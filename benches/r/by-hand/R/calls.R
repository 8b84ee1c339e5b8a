open_tank <- function() .Call(C_open_tank)

step <- function(code) .Call(C_step, code)

level <- function(tank) .Call(C_level, tank)

fill <- function(tank, litres) invisible(.Call(C_fill, tank, litres))
