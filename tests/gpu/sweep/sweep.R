# One of the processes of `run`. It takes groups of cases until none is left, and writes a line for each thing that it checks.
# Both steps call with arrays of exactly the size that the wrapper asks for. `sanitize` leaves the watching to compute-sanitizer.
# `probe` puts guards after the arrays, and tries each one short, on the wrong side, and with another last element.

options(conflicts.policy = list(warn = FALSE), scipen = 20)
library(cudart)
source("cases.R")
source("memory.R")

given <- commandArgs(TRUE)
folder <- given[1]
step <- given[2]
job <- as.integer(given[4])
is_probing <- step == "probe"

say <- function(...) {
  cat(paste(c("@", gsub("\\s+", " ", c(...))), collapse = "\t"), "\n", sep = "")
  flush(stdout())
}
verdict <- function(check, holds, parameter, detail = "") say(if (holds) "held" else "failed", check, parameter, detail)

declared <- read.delim(file.path(folder, "parameters.tsv"), header = FALSE, quote = "",
                       col.names = c("package", "routine", "name", "declaration", "direction", "space"))
routines <- split(declared, declared$routine)

is_swept <- function(routine) {
  name <- routine$routine[1]
  any(routine$space %in% c("device", "either")) && grepl(given[3], name) &&
    !grepl("^cusolver(Sp|Rf)|_bufferSize|SetWork|BitCount", name)
}

too_small <- "^`(\\w+)` (?:has \\d+ bytes, but the call needs (\\d+)|is too small to hold).*"

is_workspace <- function(parameter) grepl("[wW]ork|^buffer|Buffer", parameter)

# What a parameter points at, or NULL if it is given a plain value.
array_for <- function(parameter, name, case) {
  is_scalar <- parameter$name %in% c("alpha", "beta", "c", "s", "y1") && parameter$direction == "in"
  is_plain <- !grepl("[*[]", parameter$declaration) || grepl("_array$|^group_size$|^v[lu]$", parameter$name)
  if (is_plain || is_scalar && (!case$on_device || startsWith(name, "cublasXt"))) return(NULL)
  code <- code_of(parameter$declaration)
  if (is.na(code)) {
    code <- if (is_workspace(parameter$name)) "R_8I" else if (grepl("[GS]et", name)) "R_64F" else code_for(parameter$name, name, case)
  }
  on_device <- if (parameter$space == "either") case$on_device else parameter$space == "device"
  is_batch <- grepl("\\*.*[*[]", parameter$declaration)
  list(code = code, each = if (is_batch) 8 else sizes[[code]], is_batch = is_batch, on_device = on_device)
}

# The values of an array of `count` elements
contents_for <- function(parameter, count, code, arguments, case) {
  if (is_workspace(parameter)) return(raw(count * sizes[[code]]))
  letter <- tolower(sub("^d_?(.)$|^(.)array$", "\\1\\2", parameter))
  lead <- unlist(arguments[paste0(c("ld", "ldd"), letter)])
  values <- if (grepl("[iI]piv|^P$", parameter)) rep_len(seq_len(if (is.null(arguments$k2)) case$n else arguments$k2 - 1), count)
  else if (parameter == "tau") numbers(count, code) / 100 # Larger ones make a product of many reflectors overflow.
  else if (parameter == "param") rep_len(c(-1, 2, 3, 4, 5), count)
  else if (parameter %in% c("d1", "d2", "x1", "y1")) rep(if (parameter == "y1") 2 else 1, count)
  else numbers(count, code, lead, if (is.null(lead)) 0 else if (is.null(arguments$batchSize)) longest(case) else case$n)
  encode(values, code)
}

# The lengths of the workspaces. Asking for them must touch no array, so it is given empty ones.
ask_workspaces <- function(package, name, arguments, empty, case) {
  asker <- paste0(name, "_bufferSize")
  if (is.null(routines[[asker]])) return(list())
  ask <- getExportedValue(package, asker)
  pick <- function(wanted) {
    if (wanted %in% names(empty)) empty[[wanted]] else if (wanted %in% names(arguments)) arguments[[wanted]]
    else argument_for(wanted, name, case)
  }
  answer <- do.call(ask, lapply(names(formals(ask)), pick))
  say("asked", asker)
  if (is.list(answer)) answer else list(lwork = answer, Lwork = answer, lwork_bytes = answer)
}

sweep_case <- function(routine, case) {
  package <- routine$package[1]
  name <- routine$routine[1]
  wrapper <- getExportedValue(package, name)
  parameters <- names(formals(wrapper))
  rows <- split(routine, routine$name)[parameters]
  arrays <- Filter(Negate(is.null), lapply(rows, array_for, name, case))
  lengths <- grep("^[lL]work|^workspaceInBytes", parameters, value = TRUE)
  arguments <- sapply(setdiff(parameters, c(names(arrays), lengths)), argument_for, name, case, simplify = FALSE)
  plain <- function(key, number) if (grepl("Complex", rows[[key]]$declaration)) list(x = number, y = 1) else number
  for (key in intersect(names(arguments), c("alpha", "beta", "s"))) arguments[[key]] <- plain(key, arguments[[key]])
  if (package == "cublas" && !startsWith(name, "cublasXt")) {
    cublas::cublasSetPointerMode(handle_for(name), if (case$on_device) "DEVICE" else "HOST")
  }

  # In place, the output is the input's block.
  owner <- stats::setNames(names(arrays), names(arrays))
  if (identical(case$layout, "in_place")) owner[2] <- owner[1]
  blocks <- contents <- list()
  on.exit({
    try(lapply(blocks, free_block), silent = TRUE)
    if (package == "cufft") try(close(arguments$plan), silent = TRUE)
  })
  guard <- if (package == "cusolver") 32768 else 4096
  place <- function(key, bytes, on_device) {
    if (!is.null(blocks[[key]])) free_block(blocks[[key]])
    blocks[[key]] <<- new_block(length(bytes), on_device, if (is_probing || !on_device) guard else 0)
    contents[[key]] <<- bytes
    store(blocks[[key]], c(bytes, raw(blocks[[key]]$guard)))
  }
  # An array of pointers leads to roomy members, of which one is spare.
  member <- function(key, index) {
    address <- cudart_offset(blocks[[paste0("*", key)]]$start, index * length(contents[[paste0("*", key)]]) / (batch + 1))
    cudart_bytes(cudart_address(address), "uint64_t")
  }
  resize <- function(key, size) {
    it <- arrays[[key]]
    bytes <- if (it$is_batch) unlist(lapply(seq_len(size / 8) - 1, member, key = key))
    else contents_for(key, size / it$each, it$code, arguments, case)
    place(key, as.raw(bytes), it$on_device)
  }
  for (key in unique(owner)) {
    if (arrays[[key]]$is_batch) {
      one <- contents_for(key, spacing(case), arrays[[key]]$code, arguments, case)
      other <- encode(rev(numbers(spacing(case), arrays[[key]]$code)), arrays[[key]]$code)
      place(paste0("*", key), c(rep(one, batch), other), TRUE)
    }
    resize(key, if (grepl("Grouped", name)) 8 * batch else 0)
  }
  pointers <- function() lapply(owner, function(key) pointer_to(blocks[[key]]))
  arguments[lengths] <- ask_workspaces(package, name, arguments, pointers(), case)[lengths]

  attempt <- function(instead = list()) {
    all <- c(instead, pointers(), arguments)[parameters]
    do.call(wrapper, lapply(all, function(value) if (is.function(value)) value() else value))
  }
  refusal <- function(instead) {
    tryCatch({
      attempt(instead)
      "it was accepted"
    }, error = conditionMessage)
  }
  # What the call gives, and leaves in the arrays
  outcome <- function(inputs = NULL, filler = 0) {
    for (key in names(inputs)) store(blocks[[key]], c(inputs[[key]], rep(as.raw(filler), blocks[[key]]$guard)))
    result <- attempt()
    cudaDeviceSynchronize()
    beyond <- lapply(blocks, overrun, filler)
    compared <- if (is_probing) blocks[!is_workspace(names(blocks))]
    list(result = result, arrays = lapply(compared, function(block) fetch(block, 0, block$size)), beyond = beyond)
  }

  # Each refusal tells one array's size, until the call goes through.
  before <- NULL
  repeat {
    first <- tryCatch(outcome(), simpleError = identity)
    if (!inherits(first, "error")) break
    told <- regmatches(first$message, regexec(too_small, first$message))[[1]]
    if (!length(told)) stop(first)
    key <- owner[[told[2]]]
    size <- if (nzchar(told[3])) as.numeric(told[3]) else arrays[[key]]$each
    resize(key, size)
    if (blocks[[key]]$size != size || identical(told, before)) stop(first)
    before <- told
  }
  say("ran", paste0(names(blocks), "=", vapply(contents, length, 0), collapse = " "))

  second <- if (is_probing) outcome(contents, filler = 1) else first
  for (key in names(blocks)) {
    beyond <- max(first$beyond[[key]], second$beyond[[key]])
    if (blocks[[key]]$guard > 0) verdict("guard", beyond == 0, key, if (beyond > 0) paste(beyond, "bytes beyond"))
  }
  if (!is_probing) return()
  is_same <- function(one, other) identical(one[c("result", "arrays")], other[c("result", "arrays")])
  is_steady <- is_same(first, second)
  verdict("steady", is_steady, "")

  for (key in parameters[vapply(rows, function(row) row$space == "either", NA) & !startsWith(name, "cublasXt")]) {
    wrong <- new_block(max(16, blocks[[key]]$size), !case$on_device, 0)
    is_number <- case$on_device && rows[[key]]$direction == "in" && key != "param"
    said <- refusal(stats::setNames(list(if (is_number) plain(key, 1) else pointer_to(wrong)), key))
    verdict("side", grepl(paste0("`", key, "` must be in"), said), key, if (!grepl("must be in", said)) said)
    free_block(wrong)
  }

  for (key in Filter(function(key) blocks[[key]]$size > 0 && !grepl("Grouped", name), unique(owner))) {
    it <- arrays[[key]]
    short <- pointer_to(blocks[[key]], blocks[[key]]$size - it$each)
    said <- refusal(lapply(owner[owner == key], function(same) short))
    verdict("short", grepl(too_small, said) && owner[[sub(too_small, "\\1", said)]] == key, key, if (!grepl(too_small, said)) said)
    if (is_workspace(key)) next

    # The last element is touched if the call changes it, or if another value there changes what the call gives.
    last <- blocks[[key]]$size - it$each + seq_len(it$each)
    matters <- function(bytes) {
      inputs <- contents
      inputs[[key]][last] <- bytes
      other <- outcome(inputs)
      if (!identical(other$arrays[[key]][last], bytes)) return(TRUE)
      other$arrays[[key]][last] <- first$arrays[[key]][last]
      is_steady && !is_same(first, other)
    }
    values <- switch(it$code, R_8I = c(1, 100), R_32I = , R_64I = c(1, 2), c(37, 0))
    others <- if (it$is_batch) list(member(key, batch)) else lapply(values, encode, it$code)
    is_written <- !identical(first$arrays[[key]][last], contents[[key]][last])
    verdict("touched", is_written || !is.null(Find(matters, others)), key)
  }
}

# Bare numbers for alpha and beta must reach cublasGemmEx in the type that it reads.
check_product <- function(kind) {
  codes <- kinds[[kind]]
  a <- matrix(1:32 %% 5, 8)
  b <- matrix(1:48 %% 3, 4)
  before <- matrix(1:96 %% 4, 8)
  blocks <- Map(function(values, code) {
    block <- new_block(length(values) * sizes[[code]], TRUE, 0)
    store(block, encode(c(values), code))
    block
  }, list(t(a), b, before), codes[c(1, 1, 2)])
  type <- paste0("CUDA_", codes)
  cublas::cublasGemmEx(make_handle("cublas"), "T", "N", 8, 12, 4, 1, blocks[[1]]$start, type[1], 4, blocks[[2]]$start, type[1], 4,
                       2, blocks[[3]]$start, type[2], 8, paste0("CUBLAS_COMPUTE_", codes[4]), "CUBLAS_GEMM_DEFAULT")
  verdict("product", identical(fetch(blocks[[3]], 0, blocks[[3]]$size), encode(c(a %*% b + 2 * before), codes[2])), kind)
}

# An overrun by one element, through a pointer whose size is not known, which the sanitizer must see.
plant_overrun <- function() {
  block <- cudaMalloc(4 * 33)
  cublas::cublasSscal(make_handle("cublas"), 34, 2, cudart_pointer(cudart_address(block), space = "device"), 1)
  cudaDeviceSynchronize()
}

# A library's status is no fault if the device still works. Any other error is one.
guarded <- function(work) {
  tryCatch(work, error = function(e) {
    is_broken <- inherits(try(cudaDeviceSynchronize(), silent = TRUE), "try-error")
    is_status <- any(grepl("^CU(BLAS|FFT|RAND|SOLVER)_", class(e)))
    say(if (is_status && !is_broken) "rejected" else "error", conditionMessage(e))
    if (is_broken) quit(status = 1)
  })
}

take <- function(piece) dir.create(file.path(folder, step, "taken", piece), showWarnings = FALSE)

swept <- Filter(is_swept, routines)
pieces <- do.call(rbind, lapply(swept, function(routine) {
  groups <- groups_for(routine$package[1])
  data.frame(package = routine$package[1], name = routine$routine[1], group = groups, turn = seq_along(groups))
}))
if (take("list")) writeLines(paste(pieces$name, pieces$group), file.path(folder, step, "pieces"))

# Loading kernels is slow under the sanitizer, so each process starts with a library of its own.
favourite <- c("cublas", "cusolver", "cublas", "cusolver", "cufft", "cusolver", "cublas", "curand")[job %% 8 + 1]
for (at in order(pieces$package != favourite, pieces$turn)) {
  name <- pieces$name[at]
  group <- pieces$group[at]
  if (!take(paste(name, group))) next
  is_there <- getExportedValue(pieces$package[at], paste0(pieces$package[at], "_available"))(name)
  if (!is_there) say("absent", name)
  for (case in if (is_there) cases_for(pieces$package[at], name, swept[[name]]$name, group)) {
    say("case", name, group, case$label)
    guarded(sweep_case(swept[[name]], case))
  }
  say("done", name, group, round(proc.time()[["elapsed"]], 1))
}
if (take("controls")) {
  say("case", "control", "", "")
  if (is_probing) for (kind in names(kinds)) guarded(check_product(kind)) else try(plant_overrun(), silent = TRUE)
}
invisible(file.create(file.path(folder, step, paste0("finished-", job))))
