# The contents of arrays, and blocks of memory that hold them.

sizes <- c(R_8I = 1, R_16F = 2, C_16F = 4, R_32I = 4, R_32F = 4, R_64I = 8, R_64F = 8, C_32F = 8, C_64F = 16)

# By the parameter's declaration; NA for `void`.
code_of <- function(declared) {
  codes <- c(
    "cuDoubleComplex|cufftDoubleComplex" = "C_64F", Complex = "C_32F", "double|DoubleReal" = "R_64F", "float|Real" = "R_32F",
    "int64_t|long" = "R_64I", char = "R_8I", "\\bint\\b|_int_t" = "R_32I"
  )
  unname(codes[vapply(names(codes), grepl, NA, declared)][1])
}

encode <- function(values, code) {
  if (startsWith(code, "C")) return(encode(c(rbind(Re(values), Im(values))), sub("C", "R", code)))
  switch(code,
    R_32F = , R_64F = writeBin(as.double(values), raw(), size = sizes[[code]]),
    R_16F = if (length(values)) cudart_bytes(values, "_Float16") else raw(),
    writeBin(as.integer(values), raw(), size = sizes[[code]])
  )
}

set.seed(1)
noise <- runif(10007, 0.25, 0.75) * sample(c(-1, 1), 10007, replace = TRUE)

# Given its `lead`, a matrix has a heavy diagonal, so that it is positive definite. So do those that follow it, `order` columns apart.
numbers <- function(count, code, lead = NULL, order = 0) {
  values <- rep_len(noise, count)
  if (endsWith(code, "I")) return(1 + abs(values * 1000) %% 7)
  if (startsWith(code, "C")) values <- complex(real = values, imaginary = rep_len(rev(noise), count))
  if (!is.null(lead) && order > 0) {
    columns <- seq_len(ceiling(count / lead)) - 1
    diagonal <- 1 + columns * lead + columns %% order
    diagonal <- diagonal[diagonal <= count]
    values[diagonal] <- order + 2 + seq_along(diagonal) %% order
  }
  values
}

# C is given `size` bytes, which `guard` more follow.
new_block <- function(size, on_device, guard) {
  if (!on_device) {
    whole <- cudart_buffer("unsigned char", length = size + guard)
    start <- whole
  } else if (size + guard == 0) {
    whole <- cudaMalloc(256)
    start <- cudart_offset(whole, 256)
  } else {
    start <- whole <- cudaMalloc(size + guard)
  }
  list(whole = whole, start = start, size = size, guard = guard, on_device = on_device)
}

pointer_to <- function(block, size = block$size) cudart_pointer(cudart_pointer(block$start, "unsigned char", size), "void")

free_block <- function(block) if (block$on_device) cudaFree(block$whole)

store <- function(block, bytes) {
  if (length(bytes)) cudaMemcpy(block$start, bytes, length(bytes), if (block$on_device) "HostToDevice" else "HostToHost")
}

fetch <- function(block, from, count) {
  if (count == 0) return(raw())
  host <- cudart_buffer("unsigned char", length = count)
  cudaMemcpy(host, cudart_offset(block$start, from), count, if (block$on_device) "DeviceToHost" else "HostToHost")
  host[]
}

# How many bytes into its guard a block was written to
overrun <- function(block, filler) {
  guard <- fetch(block, block$size, block$guard)
  if (identical(guard, rep(as.raw(filler), block$guard))) 0 else max(which(guard != as.raw(filler)))
}
