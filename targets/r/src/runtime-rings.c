/* Orphans that keep each other, so that none of them ever runs out of holders. One of a ring has to be freed before its
   holder; all the rest keep their order. */
#include "runtime-internal.h"

/* Every orphan that is held starts a search, so a long chain of them must not be followed to its end. */
#define PKG_MOST_NEARBY 64

typedef struct {
    uint64_t stamp;
    size_t budget; /* how many more objects it may come by */
    SEXP found;    /* its tail has each of them ahead of all that must outlive it */
} search;

static void visit(pkg_object *object, search *it) {
    if (!object || object->stamp == it->stamp || !it->budget) return;
    object->stamp = it->stamp;
    it->budget--;
    visit(object->parent, it);
    PKG_EACH_CELL(kept, pkg_part(object, PKG_ITS_KEPT)) {
        if (!it->budget) break;
        PKG_EACH_CELL(cell, CAR(kept)) visit(pkg_object_of(CAR(cell)), it);
    }
    pkg_push(it->found, object->self);
}

/* Frees those of the orphans that nothing in `lasting` leads to. Both are pairlists. */
static void free_all_but(SEXP orphans, SEXP lasting) {
    search it = {++pkg_state->stamps, SIZE_MAX, PROTECT(Rf_cons(R_NilValue, R_NilValue))};
    PKG_EACH_CELL(cell, lasting) visit(pkg_object_of(CAR(cell)), &it);
    SETCDR(it.found, R_NilValue);
    PKG_EACH_CELL(cell, orphans) visit(pkg_object_of(CAR(cell)), &it);
    PKG_EACH_CELL(cell, CDR(it.found)) pkg_free_orphan(pkg_object_of(CAR(cell)));
    UNPROTECT(1);
    pkg_free_queued();
}

static int is_orphan(const pkg_object *object, const void *unused) {
    (void)unused;
    return (object->flags & PKG_IS_ORPHAN) != 0;
}

/* Finds a small ring without the table. Take away the holds of the orphans nearby, and the rest come from outside. */
void pkg_free_ring_of(pkg_object *orphan) {
    if (!pkg_may_free() || !is_orphan(orphan, NULL)) return;
    search nearby = {++pkg_state->stamps, PKG_MOST_NEARBY, PROTECT(Rf_cons(R_NilValue, R_NilValue))};
    SEXP orphans = PROTECT(Rf_cons(R_NilValue, R_NilValue)), lasting = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    visit(orphan, &nearby);
    PKG_EACH_CELL(cell, nearby.budget ? CDR(nearby.found) : R_NilValue) {
        if (is_orphan(pkg_object_of(CAR(cell)), NULL)) pkg_push(orphans, CAR(cell));
    }
    pkg_count_holds(CDR(orphans), -1);
    PKG_EACH_CELL(cell, CDR(orphans)) {
        if (pkg_object_of(CAR(cell))->holds) pkg_push(lasting, CAR(cell));
    }
    pkg_count_holds(CDR(orphans), +1);
    free_all_but(CDR(orphans), CDR(lasting));
    UNPROTECT(3);
}

/* At exit nothing will let go for an anchor any more, nor for a handle that has been given to C. */
static int is_lasting_holder(const pkg_object *object, const void *is_exit) {
    if (is_orphan(object, NULL) || !pkg_keeps_something(object, NULL)) return 0;
    return !*(const int *)is_exit || (object->flags & PKG_IS_OWNED);
}

/* Frees every orphan that only other orphans hold. */
void pkg_free_rings(int is_exit) {
    pkg_free_queued();
    SEXP orphans = PROTECT(pkg_may_free() ? pkg_select(is_orphan, NULL) : R_NilValue);
    free_all_but(orphans, PROTECT(orphans == R_NilValue ? orphans : pkg_select(is_lasting_holder, &is_exit)));
    UNPROTECT(2);
}
