/* A C loop over GSL's J0, into memory that is already there. */
#include <Rinternals.h>
#include <gsl/gsl_sf_bessel.h>

SEXP loop(SEXP x, SEXP into) {
    const double *from = REAL(x);
    double *to = REAL(into);
    for (R_xlen_t i = 0, count = XLENGTH(x); i < count; i++) to[i] = gsl_sf_bessel_J0(from[i]);
    return into;
}
