/* What a pointer stored in memory points at. A buffer keeps these in a list with a place for each pointer that it could
   hold; C's own memory keeps each in a bag of its own. */
#include "runtime-internal.h"

static pkg_object *buffer_around(pkg_object *object, uintptr_t at) {
    while (object && !((object->flags & PKG_IS_IN_R) && at - object->address < object->size)) object = object->parent;
    return object;
}

/* For a field of an owned handle that is the handle, and otherwise an anchor at the pointer's address. */
static pkg_object *holder_of_pointer(pkg_object *object, uintptr_t at, int create, pkg_pocket *pocket) {
    for (; object; object = object->parent) {
        if (object->handle && (object->flags & PKG_IS_REGISTERED) && at - object->address < object->to->size) break;
    }
    *pocket = (pkg_pocket){.pool = Rf_install("stored pointers"), .through = at};
    pkg_who who = object ? pkg_who_is(object) : (pkg_who){at, NULL, at};
    return pkg_holder_at(who.address, who.kind, create);
}

void pkg_hold(const pkg_place *place, const void *at, SEXP x) {
    const pkg_keeper *keeper = place->keeper;
    if (!keeper) return;
    if (Rf_isVector(x)) MARK_NOT_MUTABLE(x);
    if (!keeper->owner) {
        if (x != R_NilValue) pkg_push(keeper->bag, x);
        return;
    }
    uintptr_t address = (uintptr_t)at + keeper->shift;
    pkg_object *buffer = buffer_around(keeper->owner, address);
    if (!buffer) {
        SEXP bag = PROTECT(x == R_NilValue ? x : Rf_cons(x, R_NilValue));
        pkg_complete(bag);
        pkg_pocket pocket;
        pkg_object *holder = holder_of_pointer(keeper->owner, address, x != R_NilValue, &pocket);
        if (holder) pkg_keep(holder, pocket, 1, bag);
        UNPROTECT(1);
        return;
    }
    if (pkg_part(buffer, PKG_ITS_POINTEES) == R_NilValue) {
        if (x == R_NilValue) return;
        pkg_set_part(buffer, PKG_ITS_POINTEES, Rf_allocVector(VECSXP, (R_xlen_t)(buffer->size / sizeof(void *) + 1)));
    }
    SET_VECTOR_ELT(pkg_part(buffer, PKG_ITS_POINTEES), (R_xlen_t)((address - buffer->address) / sizeof(void *)), x);
}

SEXP pkg_held_at(pkg_object *owner, const void *at) {
    pkg_object *buffer = buffer_around(owner, (uintptr_t)at);
    if (buffer) {
        SEXP held = pkg_part(buffer, PKG_ITS_POINTEES);
        if (held == R_NilValue) return held;
        return VECTOR_ELT(held, (R_xlen_t)(((uintptr_t)at - buffer->address) / sizeof(void *)));
    }
    pkg_pocket pocket;
    const pkg_object *holder = holder_of_pointer(owner, (uintptr_t)at, 0, &pocket);
    SEXP kept = holder ? pkg_find_bag(holder, &pocket) : R_NilValue;
    return kept == R_NilValue ? kept : CAAR(kept);
}
