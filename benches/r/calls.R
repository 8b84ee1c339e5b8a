# The cost of a checked call, generated and by hand. The two take turns in short batches, so that the machine's noise
# falls on both alike, and each is given its median.
calls <- 2e4L
rounds <- 501L

# A function that runs one batch, and gives the nanoseconds of a call.
batch <- function(f, arguments) {
  loop <- compiler::cmpfun(eval(bquote(function() for (i in seq_len(calls)) .(as.call(c(quote(f), arguments))))))
  function() {
    start <- Sys.time()
    loop()
    1e9 * (as.numeric(Sys.time()) - as.numeric(start)) / calls
  }
}

row <- function(label, ours, our_arguments, theirs, their_arguments) {
  batches <- list(batch(ours, our_arguments), batch(theirs, their_arguments))
  times <- matrix(0, rounds, 2L)
  # A fixed order would let R's collections keep step with one of the two.
  for (round in seq_len(rounds)) for (side in sample(2L)) times[round, side] <- batches[[side]]()
  typical <- apply(times, 2L, median)
  cat(sprintf("| %s | %.0f | %.0f | %.2fx |\n", label, typical[[1L]], typical[[2L]], typical[[1L]] / typical[[2L]]))
}

ours <- tank::tank_open("main", 100)
theirs <- byhand::open_tank()
cat("| checked call | generated, ns | by hand, ns | ratio |\n|---|---|---|---|\n")
row("an integer in and out", tank::tank_step, list(0L), byhand::step, list(0L))
row("a handle in, a double out", tank::tank_level, list(ours), byhand::level, list(theirs))
row("a handle and a double in", tank::tank_fill, list(ours, 0), byhand::fill, list(theirs, 0))
