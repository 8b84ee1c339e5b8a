# The GNU Scientific Library, in double precision: linear algebra, integration, roots, differential equations,
# interpolation, statistics, random numbers and special functions.
format: 1
name: gsl
description: The GNU Scientific Library
headers:
  [gsl/gsl_errno.h, gsl/gsl_version.h, gsl/gsl_math.h, gsl/gsl_blas.h, gsl/gsl_linalg.h, gsl/gsl_eigen.h,
   gsl/gsl_integration.h, gsl/gsl_deriv.h, gsl/gsl_roots.h, gsl/gsl_min.h, gsl/gsl_odeiv2.h, gsl/gsl_spline.h, gsl/gsl_fit.h,
   gsl/gsl_statistics_double.h, gsl/gsl_rng.h, gsl/gsl_randist.h, gsl/gsl_cdf.h, gsl/gsl_sf.h]
pkg_config: gsl
library:
  name: gsl
  # The numbers after `.so.` of GSL 2.6, 2.7 and 2.8.
  abi: [25, 27, 28]

exclude:
  - 'cblas_.*'
  - 'gsl_(block|vector|matrix)_(u?char|u?short|u?int|u?long|(complex_)?float|complex_long_double)_.*'
  - 'gsl_blas_(s|c|ds|is|ic).*|gsl_linalg_LU_band_.*'
  # They take a FILE *, or would undo the handler below.
  - '.*_f(read|write|scanf|printf)|gsl_(stream_printf|set_stream.*|set_error_handler_off|error)'
  # What GSL only declares for its own use.
  - 'gsl_.*_(type_.*|handler_t)_call'
  - 'gsl_block_.*|gsl_(vector|matrix)(_complex)?_alloc_from_block|gsl_integration_(qk|qcheb)|gsl_sf_mathieu_._coeff'

names:
  - {for: ada, strip: [gsl_, GSL_], kind: [function, constant, enumerator, variable]}

formulas:
  strided(count, stride): 'count > 0 ? (count - 1) * stride + 1 : 0'

# GSL's own handler aborts the program. With this one, any function that reports an error raises it, whatever it returns.
errors:
  status:
    type: int
    functions: 'gsl_.*'
    exempt: '.*_(is(null|pos|neg|nonneg|nan|inf)|equal|sgndet|array_size)|gsl_(finite|fcmp)|gsl_permutation_(next|prev)'
    success: GSL_SUCCESS
    codes: 'GSL_(FAILURE|CONTINUE|E(DOM|RANGE|FAULT|INVAL|FAILED|FACTOR|SANITY|NOMEM|BADFUNC|RUNAWAY|MAXITER|ZERODIV|BADTOL|TOL[FXG]?|UNDRFLW|OVRFLW|LOSS|ROUND|BADLEN|NOTSQR|SING|DIVERGE|UNSUP|UNIMPL|CACHE|TABLE|NOPROGJ?|OF))'
    message: gsl_strerror
    handler: gsl_set_error_handler(listener(reason, gsl_errno))

conversions:
  gsl_vector: {data: data, sizes: size, strides: stride}
  gsl_matrix: {data: data, sizes: [size1, size2], strides: [tda, 1]}

handles:
  gsl_vector: {free: gsl_vector_free}
  gsl_matrix: {free: gsl_matrix_free}
  gsl_vector_complex: {free: gsl_vector_complex_free}
  gsl_matrix_complex: {free: gsl_matrix_complex_free}
  gsl_permutation: {free: gsl_permutation_free}
  gsl_eigen_symm_workspace: {free: gsl_eigen_symm_free}
  gsl_eigen_symmv_workspace: {free: gsl_eigen_symmv_free}
  gsl_eigen_herm_workspace: {free: gsl_eigen_herm_free}
  gsl_eigen_hermv_workspace: {free: gsl_eigen_hermv_free}
  gsl_eigen_francis_workspace: {free: gsl_eigen_francis_free}
  gsl_eigen_nonsymm_workspace: {free: gsl_eigen_nonsymm_free}
  gsl_eigen_nonsymmv_workspace: {free: gsl_eigen_nonsymmv_free}
  gsl_eigen_gensymm_workspace: {free: gsl_eigen_gensymm_free}
  gsl_eigen_gensymmv_workspace: {free: gsl_eigen_gensymmv_free}
  gsl_eigen_genherm_workspace: {free: gsl_eigen_genherm_free}
  gsl_eigen_genhermv_workspace: {free: gsl_eigen_genhermv_free}
  gsl_eigen_gen_workspace: {free: gsl_eigen_gen_free}
  gsl_eigen_genv_workspace: {free: gsl_eigen_genv_free}
  gsl_integration_workspace: {free: gsl_integration_workspace_free}
  gsl_integration_qaws_table: {free: gsl_integration_qaws_table_free}
  gsl_integration_qawo_table: {free: gsl_integration_qawo_table_free}
  gsl_integration_glfixed_table: {free: gsl_integration_glfixed_table_free}
  gsl_integration_cquad_workspace: {free: gsl_integration_cquad_workspace_free}
  gsl_integration_romberg_workspace: {free: gsl_integration_romberg_free}
  gsl_integration_fixed_workspace: {free: gsl_integration_fixed_free}
  gsl_root_fsolver: {free: gsl_root_fsolver_free}
  gsl_root_fdfsolver: {free: gsl_root_fdfsolver_free}
  gsl_min_fminimizer: {free: gsl_min_fminimizer_free}
  gsl_odeiv2_step: {free: gsl_odeiv2_step_free}
  gsl_odeiv2_control: {free: gsl_odeiv2_control_free}
  gsl_odeiv2_evolve: {free: gsl_odeiv2_evolve_free}
  gsl_odeiv2_driver: {free: gsl_odeiv2_driver_free}
  gsl_interp_accel: {free: gsl_interp_accel_free}
  gsl_interp: {free: gsl_interp_free}
  gsl_spline: {free: gsl_spline_free}
  gsl_rng: {free: gsl_rng_free}
  gsl_ran_discrete_t: {free: gsl_ran_discrete_free}
  gsl_sf_mathieu_workspace: {free: gsl_sf_mathieu_free}

rules:
  - {match: {function: gsl_set_error_handler}, set: {skip: the package has its own handler}}
  - {match: {function: '.*_(is(null|pos|neg|nonneg|nan)|equal)|gsl_finite'}, set: {as: bool}}
  - {match: {function: 'gsl_(root|min)_test_.*'}, set: {answers: GSL_CONTINUE}}
  - {match: {function: 'gsl_odeiv2_control_hadjust'}, set: {answers: [GSL_ODEIV_HADJ_INC, GSL_ODEIV_HADJ_DEC]}}
  - {match: {function: 'gsl_(sf|cdf)_.*|gsl_ran_.*_pdf', returns: double}, set: {vectorize: true}}
  - {match: {type: gsl_mode_t}, set: {default: GSL_PREC_DOUBLE}}
  - {match: {pointee: 'gsl_.*_type'}, set: {at_least: 1, nullable: false}}
  - {match: {pointee: gsl_interp_accel, function: '.*_eval.*'}, set: {nullable: true, default: 'NULL'}}

  # Outputs. A `double *` is one value unless a rule below makes it an array.
  - match: {kind: parameter, const: false, pointee: 'double|int|unsigned int|size_t|gsl_sf_result(_e10)?|gsl_complex'}
    set: {direction: out}
  - match: {function: 'gsl_(sf_angle_restrict_.*|blas_drotm?g|linalg_householder_transform2)', parameter: 'theta|a|b|d1|d2|b1|alpha', pointer: true}
    set: {direction: inout}
  - {match: {function: 'gsl_(odeiv2_.*|min_find_bracket)', parameter: 't|h|[xf]_(minimum|lower|upper)', pointer: true}, set: {direction: inout}}
  - {match: {function: gsl_schur_solve_equation_z, parameter: z}, set: {direction: in, shape: value}}
  - {match: {function: 'gsl_blas_drotmg?', parameter: P}, set: {length: 5}}

  # Views point into their base, which they keep alive.
  - {match: {function: 'gsl_(vector|matrix)(_complex)?(_const)?_view_array.*'}, set: {skip: pass the array itself where a vector or a matrix is wanted}}
  - {match: {function: 'gsl_vector(_complex)?_(const_)?(subvector.*|ptr|real|imag|alloc_from_vector)|gsl_matrix.*_view_vector.*'}, set: {parent: v}}
  - {match: {function: 'gsl_vector_complex_(const_)?subvector'}, set: {parent: base}}
  - match: {function: 'gsl_matrix(_complex)?_(const_)?(submatrix|(sub)?row|(sub)?column|.*diagonal|ptr|alloc_from_matrix)|gsl_vector.*_from_matrix', not: {returns: int}}
    set: {parent: m}
  - {match: {function: gsl_matrix_complex_alloc_from_matrix}, set: {parent: b}}
  - {match: {function: 'gsl_permutation_data'}, set: {length: p->size}}
  - {match: {function: 'gsl_integration_fixed_(nodes|weights)'}, set: {length: w->n}}
  - {match: {function: gsl_rng_state}, set: {parent: r}}

  # Functions of yours
  - {match: {record: 'gsl_(function(_fdf|_vec)?_struct|odeiv2_system)', points_at: function}, set: {user_data: params}}
  - {match: {record: gsl_odeiv2_system, points_at: function}, set: {on_error: GSL_EBADFUNC}}
  - {match: {kind: parameter, pointee: 'gsl_(function(_fdf)?|odeiv2_system)'}, set: {direction: in, shape: value}}
  - match: {function: 'gsl_(root|min)_f.*_set.*', parameter: 'f|fdf', pointer: true}
    set: {kept_by: s, keep: both, kept_as: function, replaces: true}
  - {match: {function: 'gsl_odeiv2_driver_alloc.*', parameter: sys}, set: {kept_by: return, keep: both}}
  - {match: {function: 'gsl_odeiv2_.*_set_driver', parameter: d, previous: {}}, set: {kept_by: $previous}}
  - {match: {function: gsl_linalg_invnorm1, parameter: Ainvx}, set: {user_data: params, scope: call, on_error: GSL_EBADFUNC}}
  - {match: {function: gsl_linalg_invnorm1, callback: Ainvx, parameter: x}, set: {ownership: borrowed}, optional: true}

  # Differential equations
  - {match: {function: 'gsl_odeiv2_driver_alloc.*'}, set: {remembers: {dimension: sys->dimension}}}
  - {match: {function: 'gsl_odeiv2_driver_apply.*', parameter: y}, unset: all, set: {direction: inout, length: d.dimension}}
  - {match: {function: 'gsl_odeiv2_evolve_apply.*', parameter: y}, unset: all, set: {direction: inout, length: dydt->dimension}}
  - {match: {function: gsl_odeiv2_evolve_apply, parameter: con}, set: {nullable: true}}
  - {match: {function: gsl_odeiv2_step_apply, parameter: 'y|yerr|dydt_(in|out)'}, unset: all, set: {at_least: dydt->dimension}}
  - {match: {function: gsl_odeiv2_control_hadjust, parameter: 'y|yerr|dydt'}, set: {length: s->dimension}}
  - {match: {function: gsl_odeiv2_control_scaled_new, parameter: scale_abs}, set: {length: dim}}
  - {match: {function: gsl_odeiv2_driver_alloc_scaled_new, parameter: scale_abs}, set: {length: sys->dimension}}

  # Arrays
  - {match: {function: gsl_integration_qagp, parameter: pts}, set: {direction: in, length: npts}}
  - {match: {function: 'gsl_(spline|interp)_init|gsl_interp_accel_find', parameter: '[xy]a|x_array'}, set: {length: size}}
  - {match: {function: 'gsl_interp_eval.*', parameter: '[xy]a'}, set: {length: obj->size}}
  - {match: {function: gsl_interp_bsearch, parameter: x_array}, set: {at_least: index_hi + 1}}
  - match: {function: 'gsl_(fit|stats)_.*', pointee: double, next: '.*stride.*', sibling: n}
    unset: all
    set: {at_least: 'strided(n, $next)', nullable: false}
  - {match: {function: 'gsl_stats_(pvariance|ttest)', parameter: 'data([12])'}, set: {at_least: 'strided(n${1}, stride${1})', nullable: false}}
  - {match: {function: 'gsl_stats_.*', parameter: work}, unset: all, set: {at_least: n, nullable: false}}
  - {match: {function: gsl_stats_spearman, parameter: work}, set: {at_least: 2 * n}}
  - {match: {function: 'gsl_stats_Qn.*', parameter: work}, set: {at_least: 3 * n}}
  - {match: {function: 'gsl_stats_Qn.*', parameter: work_int}, unset: all, set: {at_least: 5 * n, nullable: false}}
  - {match: {function: 'gsl_ran_(dirichlet|multinomial|discrete_preproc).*', pointee: 'double|unsigned int'}, set: {length: K}}
  - {match: {function: 'gsl_ran_(poisson_array|dir_nd)', parameter: 'array|x'}, set: {length: n}}
  - {match: {function: gsl_ran_shuffle, parameter: base}, set: {at_least: nmembm * size, nullable: false}}
  - {match: {function: 'gsl_ran_(choose|sample)', parameter: dest}, set: {at_least: k * size, nullable: false}}
  - {match: {function: 'gsl_ran_(choose|sample)', parameter: src}, set: {at_least: n * size, nullable: false}}

  # The special functions that give a value for each order
  - {match: {function: 'gsl_sf_.*', parameter: '.*_array|cl', sibling: '[lnk]max'}, set: {length: $sibling + 1}}
  - {match: {function: 'gsl_sf_.*', parameter: result_array, sibling: mmax}, set: {length: mmax + 1}}
  - {match: {function: 'gsl_sf_.*', parameter: result_array, sibling: nmin}, set: {length: nmax - nmin + 1}}
  - {match: {function: 'gsl_sf_mathieu_[ab]_array', parameter: result_array}, set: {length: order_max - order_min + 1}}
  - {match: {function: 'gsl_sf_legendre_(sph)?Plm.*_array', parameter: '.*_array'}, set: {length: lmax - m + 1}}
  - {match: {function: 'gsl_sf_legendre_(deriv2?_(alt_)?)?array(_e)?', parameter: '.*_array'}, set: {length: gsl_sf_legendre_array_n(lmax)}}
  - {match: {function: 'gsl_sf_hermite.*_series.*', parameter: a}, set: {length: n + 1}}
  - {match: {function: gsl_sf_bessel_sequence_Jnu_e, parameter: v}, set: {direction: inout, length: size}}

targets:
  r: {package: gsl}
  julia: {module: GSL}
  ada: {root: GSL}
