# Seven jobs with GSL, each checked against an answer that is known without it.
#   bindgen-multi --target r --spec gsl && R CMD INSTALL out/gsl/r && Rscript examples/gsl/tour.R
library(gsl)

near <- function(x, y) isTRUE(all.equal(x, y, tolerance = 1e-7))

# The integral of a closure
rate <- 3
area <- gsl_integration_qags(list(`function` = function(x) exp(-rate * x)), 0, 1, 0, 1e-10, 100, gsl_integration_workspace_alloc(100))
stopifnot(near(area$result, (1 - exp(-rate)) / rate))

# A root. The solver keeps the function.
solver <- gsl_root_fsolver_alloc(gsl_root_fsolver_brent())
gsl_root_fsolver_set(solver, list(`function` = function(x) x^2 - 5), 0, 5)
invisible(gc())
repeat {
  gsl_root_fsolver_iterate(solver)
  if (gsl_root_test_interval(gsl_root_fsolver_x_lower(solver), gsl_root_fsolver_x_upper(solver), 0, 1e-10) == GSL_SUCCESS) break
}
stopifnot(near(gsl_root_fsolver_root(solver), sqrt(5)))

# y'' = -y
spring <- function(t, y, dydt) {
  dydt[1:2] <- c(y[2], -y[1])
  GSL_SUCCESS
}
driver <- gsl_odeiv2_driver_alloc_y_new(list(`function` = spring, dimension = 2), gsl_odeiv2_step_rk8pd(), 1e-3, 1e-10, 0)
moved <- gsl_odeiv2_driver_apply(driver, 0, 1, c(0, 1))
stopifnot(near(moved$y, c(sin(1), cos(1))))

# A decomposition. GSL writes to its first matrix, so that is a record; it only reads `b`.
a <- rbind(c(2, 1, 0), c(4, 3, 1), c(-2, 5, 9))
b <- c(1, 2, 3)
lu <- gsl_as(a, "gsl_matrix")
order <- gsl_permutation_alloc(3)
sign <- gsl_linalg_LU_decomp(lu, order)
x <- gsl_vector_alloc(3)
gsl_linalg_LU_solve(lu, order, b, x)
stopifnot(near(gsl_linalg_LU_det(lu, sign), det(a)), near(as.vector(x), solve(a, b)))

# A view outlives the name of its base.
column <- local({
  base <- gsl_matrix_alloc(3, 3)
  gsl_matrix_memcpy(base, a)
  gsl_matrix_column(base, 1)
})
invisible(gc())
stopifnot(gsl_vector_sum(column$vector) == sum(a[, 2]))

# The C++ standard gives the 10,000th number of this generator.
generator <- gsl_rng_alloc(gsl_rng_mt19937())
gsl_rng_set(generator, 5489)
stopifnot(replicate(10000, gsl_rng_get(generator))[10000] == 4123659995)

# A special function takes a vector, and an error is a condition.
stopifnot(near(gsl_sf_bessel_J0(0:10), besselJ(0:10, 0)))
complaint <- tryCatch(gsl_sf_log(-1), GSL_EDOM = conditionMessage)
writeLines(complaint)
stopifnot(grepl("domain error", complaint))
