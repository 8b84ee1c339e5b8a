/* Explicit frees of what C still needs: a holder keeps it, or a call that has called back is using it. */
#include <unistd.h>

#include "runtime-internal.h"

/* `x` may be any argument. */
static int leads_to(SEXP x, const pkg_object *root) {
    for (R_xlen_t i = 0; TYPEOF(x) == VECSXP && i < XLENGTH(x); i++) {
        if (TYPEOF(VECTOR_ELT(x, i)) != VECSXP && leads_to(VECTOR_ELT(x, i), root)) return 1;
    }
    const pkg_object *given = pkg_object_of(x);
    /* One that the callback has closed has no address, and is still in use. */
    if (!given || !(R_ExternalPtrAddr(x) || (given->flags & (PKG_IS_CLOSED | PKG_IS_FREED)) == PKG_IS_CLOSED)) return 0;
    for (const pkg_object *above = given; above; above = above->parent) {
        for (const pkg_object *name = above; name; name = name->source) {
            if (pkg_is_under(name, root)) return 1;
        }
    }
    return 0;
}

static int is_in_use(SEXP objects) {
    if (!pkg_state->callbacks) return 0;
    for (const pkg_waiter *waiter = pkg_state->waiter.outer; waiter; waiter = waiter->outer) {
        if (!waiter->function) continue;
        for (const pkg_step *step = waiter->function->steps; step->op != PKG_CALL; step++) {
            PKG_EACH_CELL(cell, step->op == PKG_CONVERT ? objects : R_NilValue) {
                if (leads_to(waiter->given[step->argument], pkg_object_of(CAR(cell)))) return 1;
            }
        }
    }
    PKG_EACH_CELL(cell, pkg_family_of(objects)) {
        if (pkg_object_of(CAR(cell))->flags & PKG_IS_GOING) return 1;
    }
    return 0;
}

static int has_firm_holds(SEXP objects) {
    PKG_EACH_CELL(cell, objects) {
        const pkg_object *object = pkg_object_of(CAR(cell));
        if (object->firm_holds && (object->flags & PKG_IS_OWNED)) return 1;
    }
    return 0;
}

/* Only the free would end such a capture, and no free that waits can run until then. */
static int has_a_capture(SEXP objects) {
    PKG_EACH_CELL(capture, CDR(pkg_state->captures)) {
        const pkg_who *on = &pkg_mark_of(pkg_object_of(CAR(capture)))->holder;
        const pkg_object *handle = pkg_holder_at(on->address, on->kind, 0);
        PKG_EACH_CELL(cell, objects) {
            if (pkg_is_under(handle, pkg_object_of(CAR(cell)))) return 1;
        }
    }
    return 0;
}

static int is_kept(SEXP objects) {
    if (!has_firm_holds(objects) || has_a_capture(objects)) return 0;
    SEXP family = pkg_family_of(objects);
    pkg_count_holds(family, -1);
    int has_other_holders = has_firm_holds(objects);
    pkg_count_holds(family, +1);
    return has_other_holders;
}

/* Why C must not free all of a pairlist now, or NULL. */
const char *pkg_why_needed(SEXP objects, int frees_kept) {
    if (is_in_use(objects)) return "is in use by the call that has called back";
    if (frees_kept || !is_kept(objects)) return NULL;
    /* The holder may have been dropped. */
    pkg_collect();
    return is_kept(objects) ? "is still kept by another handle, or by the package" : NULL;
}

/* Returns whether C needs it. It then counts as freed, and is an orphan. */
int pkg_put_off_free(pkg_object *object, int frees_kept) {
    if (!(object->flags & PKG_IS_OWNED) || !(pkg_state->callbacks || object->firm_holds)) return 0;
    SEXP root = PROTECT(Rf_cons(object->self, R_NilValue));
    int is_needed = is_in_use(root) || (!frees_kept && is_kept(root));
    PKG_EACH_CELL(cell, is_needed ? pkg_family_of(root) : R_NilValue) {
        pkg_object *member = pkg_object_of(CAR(cell));
        member->flags |= PKG_IS_CLOSED | (member->flags & PKG_IS_OWNED ? PKG_IS_AUTOMATIC | PKG_IS_ORPHAN : 0);
        member->process = (long)getpid();
        R_ClearExternalPtr(member->self);
    }
    if (is_needed) pkg_queue(object);
    UNPROTECT(1);
    return is_needed;
}
