# Seven jobs with GSL, each checked against an answer that is known without it.
#
#     bindgen-multi --target julia --spec gsl
#     julia --project=out/gsl/julia examples/gsl/tour.jl

using GSL
using LinearAlgebra: det

# The integral of a closure. The field's name is a keyword of Julia's.
integrand(rate) = gsl_function(var"function" = x -> exp(-rate * x))
area = gsl_integration_qags(integrand(3), 0, 1, 0, 1e-10, 100, gsl_integration_workspace_alloc(100))
@assert area.result ≈ (1 - exp(-3)) / 3

# A root. The solver keeps the function.
solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent[])
gsl_root_fsolver_set(solver, gsl_function(var"function" = x -> x^2 - 5), 0, 5)
GC.gc()
while true
    gsl_root_fsolver_iterate(solver)
    lower, upper = gsl_root_fsolver_x_lower(solver), gsl_root_fsolver_x_upper(solver)
    gsl_root_test_interval(lower, upper, 0, 1e-10) == GSL_SUCCESS && break
end
@assert gsl_root_fsolver_root(solver) ≈ sqrt(5)

# y'' = -y
function spring(t, y, dydt)
    y = unsafe_wrap(Array, y, 2)
    unsafe_wrap(Array, dydt, 2) .= (y[2], -y[1])
    return GSL_SUCCESS
end
system = gsl_odeiv2_system(var"function" = spring, dimension = 2)
driver = gsl_odeiv2_driver_alloc_y_new(system, gsl_odeiv2_step_rk8pd[], 1e-3, 1e-10, 0)
state = [0.0, 1.0]
gsl_odeiv2_driver_apply(driver, 0, 1, state)
@assert state ≈ [sin(1), cos(1)]

# A decomposition, in Julia's own arrays
a, b = [2.0 1 0; 4 3 1; -2 5 9], [1, 2, 3]
lu, order, x = copy(a), gsl_permutation_alloc(3), zeros(3)
signum = gsl_linalg_LU_decomp(lu, order)
gsl_linalg_LU_solve(lu, order, b, x)
@assert gsl_linalg_LU_det(lu, signum) ≈ det(a) && x ≈ a \ b

# A view outlives the name of its base.
function second_column(elements)
    base = gsl_matrix_alloc(size(elements)...)
    gsl_matrix_memcpy(base, elements)
    return gsl_matrix_column(base, 1)
end
column = second_column(a)
GC.gc()
@assert Vector(column) == a[:, 2] && gsl_vector_sum(column) == sum(a[:, 2])

# The C++ standard gives the 10,000th number of this generator.
generator = gsl_rng_alloc(gsl_rng_mt19937[])
gsl_rng_set(generator, 5489)
@assert last([gsl_rng_get(generator) for _ in 1:10_000]) == 4123659995

try
    gsl_sf_log(-1)
catch e
    e isa GSLError && e.code == GSL_EDOM || rethrow()
    println(e.message)
end
