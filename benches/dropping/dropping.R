library(heap)
given <- as.numeric(commandArgs(trailingOnly = TRUE))
for (round in seq_len(given[[1L]])) {
  slab_part(slab_new(given[[2L]]))
  if (round == given[[1L]] %/% 4) print_peak()
}
print_peak()
