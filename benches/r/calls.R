# The cost of a checked call, generated and by hand. The two take turns, and each keeps its best round.
calls <- 1e6L
rounds <- 15L

nanoseconds <- function(f, arguments) {
  loop <- eval(bquote(function() for (i in seq_len(calls)) .(as.call(c(quote(f), arguments)))))
  1e9 * system.time(compiler::cmpfun(loop)())[["user.self"]] / calls
}

row <- function(label, ours, our_arguments, theirs, their_arguments) {
  times <- replicate(rounds, c(nanoseconds(ours, our_arguments), nanoseconds(theirs, their_arguments)))
  best <- apply(times, 1L, min)
  cat(sprintf("| %s | %.0f | %.0f | %.2fx |\n", label, best[[1L]], best[[2L]], best[[1L]] / best[[2L]]))
}

ours <- tank::tank_open("main", 100)
theirs <- byhand::open_tank()
cat("| checked call | generated, ns | by hand, ns | ratio |\n|---|---|---|---|\n")
row("an integer in and out", tank::tank_step, list(0L), byhand::step, list(0L))
row("a handle in, a double out", tank::tank_level, list(ours), byhand::level, list(theirs))
row("a handle and a double in", tank::tank_fill, list(ours, 0), byhand::fill, list(theirs, 0))
