/* Closures that share one user-data pointer, as those in a record's fields do. That pointer is a bundle: a list of them. */
#include "runtime-internal.h"

/* The pointer behind an R function that stands for one of C's; or else `x`. */
SEXP pkg_code_of(SEXP x) {
    return TYPEOF(x) == CLOSXP && Rf_inherits(x, "bindgen_function") ? Rf_getAttrib(x, Rf_install("pointer")) : x;
}

int pkg_takes_as_closure(const pkg_field *field, SEXP x) {
    return field->callback && Rf_isFunction(pkg_code_of(x));
}

void pkg_bundle_slots(pkg_call *call, const pkg_step *step) {
    R_xlen_t count = 0;
    while (step->slots[count] != PKG_NOWHERE) count++;
    SEXP bundle = call->contents[step->slot].carrier = pkg_protect(call, Rf_allocVector(VECSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        SEXP closure = call->contents[step->slots[i]].carrier;
        if (!closure) continue;
        SET_VECTOR_ELT(bundle, i, closure);
        pkg_join_bundle(closure, bundle);
    }
}

/* The bundle that the pointer at `at` in a record is, or R_NilValue. */
SEXP pkg_bundle_at(pkg_object *record, const char *at) {
    SEXP held = pkg_held_at(record, at);
    return TYPEOF(held) == VECSXP && memcmp(at, &held, sizeof held) == 0 ? held : R_NilValue;
}

/* Puts the R function `x` in a new `bundle`, which takes the place of the `earlier` one. C may have a copy of that. */
void pkg_set_closure(const pkg_field *field, SEXP x, char *record, SEXP bundle, SEXP earlier, const pkg_place *place) {
    pkg_place here = {field->name, place, 0, place->keeper};
    char *user_data = record + field->offset + field->user_data;
    SEXP stored;
    memcpy(&stored, user_data, sizeof stored);
    if (!place->keeper) pkg_refuse(&here, "is an R function, which nothing would keep alive: construct the record first");
    if (stored && stored != bundle && stored != earlier) {
        pkg_refuse(&here, "is an R function, which needs the record's user data for itself: leave that NULL");
    }
    pkg_stay_loaded();
    if (field->callback->finder) pkg_resolve(field->callback->finder);
    SET_VECTOR_ELT(bundle, field->callback->member - 1, pkg_new_closure(field->callback, x, &here));
    memcpy(record + field->offset, field->callback->entries, sizeof(pkg_address));
    memcpy(user_data, &bundle, sizeof bundle);
    pkg_hold(place, user_data, bundle);
}
