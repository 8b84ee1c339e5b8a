# Which calls to make. A case is a list of values, from which each argument is picked by its parameter's name.
# Nothing here says how large an array is: the wrappers do.

shape <- function(m, n, k, incx, incy, on_device, aligned = FALSE) {
  list(m = m, n = n, k = k, incx = incx, incy = incy, on_device = on_device, aligned = aligned)
}

# Kernels that load several elements at once are chosen for unit steps and aligned columns, and blocked ones for large matrices.
shapes <- list(
  tall = shape(31, 23, 11, 2, 3, FALSE),
  wide = shape(19, 29, 7, -3, -2, TRUE),
  aligned = shape(61, 35, 13, 1, 1, TRUE, aligned = TRUE),
  deep = shape(17, 17, 21, 3, 2, FALSE),
  large = shape(150, 133, 67, 1, 1, FALSE, aligned = TRUE),
  no_rows = shape(0, 12, 5, 2, 3, FALSE),
  no_columns = shape(12, 0, 0, 2, 3, TRUE)
)

# For a routine with type codes: those of its inputs, its result and its scalars, and what it computes in.
kinds <- list(
  R_32F = c("R_32F", "R_32F", "R_32F", "32F"), R_64F = c("R_64F", "R_64F", "R_64F", "64F"),
  C_32F = c("C_32F", "C_32F", "C_32F", "32F"), C_64F = c("C_64F", "C_64F", "C_64F", "64F"),
  half = c("R_16F", "R_16F", "R_32F", "32F"), half_in = c("R_16F", "R_32F", "R_32F", "32F"),
  all_half = c("R_16F", "R_16F", "R_16F", "16F"), bytes = c("R_8I", "R_32I", "R_32I", "32I")
)

kinds_for <- function(name) {
  if (grepl("^cublasGemm", name)) return(names(kinds))
  if (grepl("^cublasS.*Ex", name) && !grepl("Scal|Swap", name)) return(c("R_32F", "half", "half_in"))
  if (grepl("^cublasC.*Ex", name) && !grepl("Copy", name)) return("C_32F")
  if (grepl("^cublasRotm", name)) return(c("R_32F", "R_64F"))
  c(names(kinds)[1:4], if (grepl("^cublas", name)) "half")
}

# The code of a `void *`, or of the parameter that types it.
code_for <- function(parameter, name, case) {
  if (!is.null(case$codes)) return(case$codes[[parameter]])
  kind <- kinds[[case$kind]]
  what <- sub("^dataType|_?[tT]ype$|_?array$", "", parameter)
  if (what == "W" && !is.null(case$complex_values)) return(if (case$complex_values) sub("R", "C", kind[1]) else kind[1])
  is_real <- what %in% c("W", "S", "Srand", "vl", "vu") || grepl("Nrm2|Asum", name) && what %in% c("result", "execution")
  code <- kind[if (what == "C") 2 else if (what %in% c("alpha", "beta", "execution")) 3 else 1]
  if (is_real) sub("C", "R", code) else code
}

choices_for <- function(name, parameters) {
  both <- function(prefix, ...) paste0(prefix, c(...))
  operation <- both("CUBLAS_OP_", "N", if (grepl("her|unm", name)) "C" else "T")
  job <- both("CUSOLVER_EIG_MODE_", "VECTOR", "NOVECTOR")
  side <- both("CUBLAS_SIDE_", "LEFT", "RIGHT")
  letter <- utf8ToInt(if (grepl("gesvdr", name)) "SN" else "ASON")
  all <- list(
    trans = operation, transa = operation, transb = operation, transc = operation, side = side, mode = side,
    transa_array = operation, transb_array = operation, uplo = both("CUBLAS_FILL_MODE_", "LOWER", "UPPER"),
    jobz = job, jobvl = job, jobvr = job, jobu = letter, jobv = letter, jobvt = letter, econ = 0:1,
    range = both("CUSOLVER_EIG_RANGE_", "ALL", "I", "V"), direct = both("CUBLAS_DIRECT_", "FORWARD", "BACKWARD"),
    storev = both("CUBLAS_STOREV_", "COLUMNWISE", "ROWWISE")
  )
  c(
    all[names(all) %in% parameters],
    if (any(grepl("[tT]ype.|.[tT]ype|irs_params", setdiff(parameters, "itype")))) list(kind = kinds_for(name)),
    if (grepl("geev", name)) list(complex_values = c(FALSE, TRUE))
  )
}

# What the manuals forbid, where a library may not check it.
is_allowed <- function(name, case) {
  with(case, {
    is_left <- identical(case$side, "CUBLAS_SIDE_LEFT")
    if (grepl("(or|un)gqr|gesvda", name)) m >= n && n >= k
    else if (grepl("(or|un)mqr", name)) k <= if (is_left) m else n
    else if (grepl("(or|un)gbr", name)) if (is_left) m >= n && n >= min(m, k) else n >= m && m >= min(n, k)
    else if (grepl("gesvdr", name)) k > 0 && k + 3 <= min(m, n)
    else if (grepl("larft", name)) k > 0 && k <= n
    else if (grepl("gesvdjBatched|matinv", name)) max(m, n) <= 32
    else if (grepl("gebrd", name)) m >= n && n > 0 # With no columns, cuSOLVER ends the process.
    else if (grepl("geev", name)) !endsWith(case$jobvl, "_VECTOR")
    else if (grepl("gels|gesvd$", name)) m >= n
    else TRUE
  })
}

every <- function(choices) {
  if (!length(choices)) return(list(list()))
  grid <- expand.grid(choices, stringsAsFactors = FALSE)
  lapply(seq_len(nrow(grid)), function(row) as.list(grid[row, , drop = FALSE]))
}

labelled <- function(choice, ...) {
  c(choice, list(label = paste(names(choice), sub("^CU[A-Z]+_.*_", "", choice), sep = "=", collapse = " ")), ...)
}

matrix_cases <- function(name, parameters, group) {
  if (group == "no_rows" && !any(c("m", "rows", "m_array") %in% parameters)) return(list())
  cases <- lapply(every(choices_for(name, parameters)), labelled, shapes[[group]])
  if (grepl("Grouped", name)) cases <- lapply(cases, modifyList, list(on_device = FALSE))
  cases <- Filter(function(case) is_allowed(name, case), cases)
  if (group == "large" && length(cases) > 8) cases[seq(1, length(cases), length.out = 8)] else cases
}

random_cases <- function(parameters, group) {
  generators <- c(paste0("PSEUDO_", c("XORWOW", "MRG32K3A", "MTGP32", "PHILOX4_32_10")), "QUASI_SOBOL32", "QUASI_SOBOL64")
  methods <- if ("method" %in% parameters) list(method = paste0("CURAND_", c("ITR", "M1", "BINARY_SEARCH", "DISCRETE_GAUSS", "REJECTION")))
  lapply(every(c(list(rng = generators, count = c(37, 5002)), methods)), labelled, on_device = group == "device")
}

fourier_cases <- function(name, planner) {
  is_many <- grepl("Many", planner)
  types <- if (name == "cufftXtExec") c("C2C", "R2C", "C2R", "Z2Z", "D2Z", "Z2D") else sub("cufftExec", "", name)
  choices <- list(
    type = types, rank = if (is_many) 1:3 else as.integer(gsub("\\D", "", planner)), last = c(14, 15),
    layout = c("basic", "in_place", if (is_many) c("advanced", "interleaved", "only_inembed", "only_onembed"))
  )
  if (name == "cufftXtExec" && planner != "cufftXtMakePlanMany") choices[c("last", "layout")] <- list(15, "basic")
  if (name == "cufftXtExec" && planner == "cufftXtMakePlanMany") {
    halves <- every(list(type = c("K2K", "H2K", "K2H"), rank = 1, last = 16, layout = "basic"))
  } else {
    halves <- list()
  }
  code <- c(R = "R_32F", C = "C_32F", D = "R_64F", Z = "C_64F", H = "R_16F", K = "C_16F")
  lapply(c(every(choices), halves), function(choice) {
    ends <- unname(code[strsplit(choice$type, "2")[[1]]])
    labelled(choice, planner = planner, list(codes = list(input = ends[1], output = ends[2])))
  })
}

make_plan <- function(case) {
  n <- c(c(5, 6)[seq_len(case$rank - 1)], case$last)
  is_interleaved <- case$layout == "interleaved"
  given <- list(
    nx = n[1], ny = n[2], nz = n[3], n = n, type = paste0("CUFFT_", case$type), batch = 3,
    inembed = if (case$layout %in% c("advanced", "interleaved", "only_inembed")) n + 1,
    onembed = if (case$layout %in% c("advanced", "interleaved", "only_onembed")) n + 2,
    istride = if (is_interleaved) 3 else 2, idist = if (is_interleaved) 1 else 2 * prod(n + 1) + 4,
    ostride = 3, odist = if (is_interleaved) 1 else 3 * prod(n + 2) + 6,
    inputtype = paste0("CUDA_", case$codes$input), outputtype = paste0("CUDA_", case$codes$output),
    executiontype = sub("R_", "C_", paste0("CUDA_", case$codes$input))
  )
  planner <- getExportedValue("cufft", case$planner)
  if (!"plan" %in% names(formals(planner))) return(do.call(planner, given[names(formals(planner))]))
  given$plan <- cufft::cufftCreate()
  do.call(planner, given[names(formals(planner))])
  given$plan
}

# The cases of a routine come in groups, each of which one process takes.
groups_for <- function(package) {
  switch(package,
    curand = c("device", "host"),
    cufft = paste0("cufft", c(outer(c("Plan", "MakePlan"), c("1d", "2d", "3d", "Many"), paste0), "MakePlanMany64", "XtMakePlanMany")),
    names(shapes)
  )
}

cases_for <- function(package, name, parameters, group) {
  switch(package, curand = random_cases(parameters, group), cufft = fourier_cases(name, group), matrix_cases(name, parameters, group))
}

batch <- 3
longest <- function(case) max(case$m, case$n, case$k) + 1

# Each matrix of a call has another one.
leading <- function(parameter, case) {
  turn <- utf8ToInt(tolower(substring(parameter, nchar(parameter)))) %% 4
  if (case$aligned) 8 * (longest(case) %/% 8 + 1 + turn) else longest(case) + turn
}

# Room enough for one matrix or vector of a batch
spacing <- function(case) 8 * (longest(case) %/% 8 + 5) * longest(case) + if (case$aligned) 0 else 7

make_handle <- function(name) {
  if (startsWith(name, "cusolver")) return(cusolver::cusolverDnCreate())
  if (!startsWith(name, "cublasXt")) return(cublas::cublasCreate())
  handle <- cublas::cublasXtCreate()
  cublas::cublasXtDeviceSelect(handle, 0)
  cublas::cublasXtSetBlockDim(handle, 64)
  handle
}

handles <- new.env()
handle_for <- function(name) {
  key <- regmatches(name, regexpr("^cublasXt|^cublas|^cusolver", name))
  if (is.null(handles[[key]])) handles[[key]] <- make_handle(name)
  handles[[key]]
}

make_options <- function(name, case) {
  if (grepl("evj|gvj", name)) return(cusolver::cusolverDnCreateSyevjInfo())
  if (grepl("svdj", name)) return(cusolver::cusolverDnCreateGesvdjInfo())
  if (!grepl("IRS", name)) return(cusolver::cusolverDnCreateParams())
  options <- cusolver::cusolverDnIRSParamsCreate()
  precision <- paste0("CUSOLVER_", case$kind)
  cusolver::cusolverDnIRSParamsSetSolverPrecisions(options, precision, sub("64", "32", precision))
  cusolver::cusolverDnIRSParamsSetRefinementSolver(options, "CUSOLVER_IRS_REFINE_CLASSICAL")
  options
}

make_generator <- function(case) {
  create <- if (case$on_device) curand::curandCreateGenerator else curand::curandCreateGeneratorHost
  create(paste0("CURAND_RNG_", case$rng))
}

# An argument that is no array. A function stands for one that is made anew for each call.
argument_for <- function(parameter, name, case) {
  if (endsWith(parameter, "_array")) {
    return(rep(if (is.null(case[[parameter]])) argument_for(sub("_array", "", parameter), name, case) else case[[parameter]], 2))
  }
  if (!is.null(case[[parameter]])) return(case[[parameter]])
  if (startsWith(parameter, "ld")) return(leading(parameter, case))
  if (startsWith(parameter, "stride")) return(spacing(case))
  if (parameter == "computeType" && startsWith(name, "cublas")) return(paste0("CUBLAS_COMPUTE_", kinds[[case$kind]][4]))
  if (parameter != "itype" && grepl("[tT]ype", parameter)) return(paste0("CUDA_", code_for(parameter, name, case)))
  switch(parameter,
    handle = handle_for(name), plan = make_plan(case), generator = function() make_generator(case),
    params = , gesv_irs_params = , gels_irs_params = make_options(name, case),
    gesv_irs_infos = , gels_irs_infos = cusolver::cusolverDnIRSInfosCreate,
    stream = NULL, diag = "CUBLAS_DIAG_NON_UNIT", algo = "CUBLAS_GEMM_DEFAULT", itype = "CUSOLVER_EIG_TYPE_1",
    direction = if (case$type %in% c("C2R", "Z2D", "K2H")) "CUFFT_INVERSE" else "CUFFT_FORWARD",
    rows = case$m, cols = case$n, rank = case$k, num = , n = case$count, elemSize = 8,
    batchCount = , batchSize = batch, group_count = 2, group_size = c(1, batch - 1),
    nrhs = if (grepl("potrsBatched", name)) 1 else 5, kl = 3, ku = 5, k1 = 2, k2 = 6,
    il = min(2, max(case$n, 1)), iu = min(5, case$n), vl = 0, vu = 1000, p = if (startsWith(name, "curand")) 0.5 else 3,
    niters = , alpha = , y1 = 2, beta = 3, c = , s = 0.5, lambda = 40, mean = , A_bias = , B_bias = , C_bias = 0,
    stddev = , C_mult = 1, C_shift = 4,
    stop("no argument is known for `", parameter, "`")
  )
}
