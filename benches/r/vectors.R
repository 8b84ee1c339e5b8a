# GSL's J0 over a million values: the vectorised wrapper against a C loop. The best processor time of 15 rounds.
library(gsl)
dyn.load("loop.so")

x <- seq(0, 50, length.out = 1e6)
into <- numeric(length(x))
time <- function(code) 1000 * sum(system.time(code)[1:2])
best <- apply(replicate(15, c(time(.Call("loop", x, into)), time(gsl_sf_bessel_J0(x)))), 1, min)
stopifnot(identical(gsl_sf_bessel_J0(x), into))
cat(sprintf("J0 over a million values: %.0f ms in C, %.0f ms generated, %.2f times\n", best[1], best[2], best[2] / best[1]))
