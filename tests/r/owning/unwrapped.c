#include "package-api.h"

/* Rings with no wrapper waiting. */
SEXP ring_by_hand(void) {
    return Rf_ScalarInteger(((int (*)(void))own_r_resolve(&own_r_function_own_ring))());
}
