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

/* An object on the search's way, and how far it has got in what that keeps. A chain may be too long for C's stack. */
typedef struct {
    const pkg_object *object;
    SEXP bags, rest;
} stop;

/* The next that must outlive it, or NULL. */
static pkg_object *next_kept(stop *at) {
    for (;;) {
        while (at->rest == R_NilValue && at->bags != R_NilValue) at->rest = CAR(at->bags), at->bags = CDR(at->bags);
        if (at->rest == R_NilValue) return NULL;
        pkg_object *kept = pkg_object_of(CAR(at->rest));
        at->rest = CDR(at->rest);
        if (kept) return kept;
    }
}

static void visit(pkg_object *object, search *state) {
    const void *memory = vmaxget();
    stop few[PKG_MOST_NEARBY], *way = few;
    size_t depth = 0, room = PKG_MOST_NEARBY;
    while (state->budget) {
        if (object && object->stamp != state->stamp) {
            if (depth == room) way = memcpy(R_alloc(room *= 2, sizeof *way), way, depth * sizeof *way);
            way[depth++] = (stop){object, pkg_part(object, PKG_ITS_KEPT), R_NilValue};
            object->stamp = state->stamp;
            state->budget--;
            object = object->parent;
        } else if (!depth) {
            break;
        } else if (!(object = next_kept(&way[depth - 1]))) {
            pkg_push(state->found, way[--depth].object->self);
        }
    }
    vmaxset(memory);
}

/* One that is put off still needs what it keeps. */
static int is_due(const pkg_object *object, const void *unused) {
    (void)unused;
    return (object->flags & (PKG_IS_ORPHAN | PKG_IS_PUT_OFF)) == PKG_IS_ORPHAN;
}

/* Where to break a ring. A parent would take all of its children along, though others may still keep some. */
static pkg_object *weakest_link(pkg_object *object) {
    if (!object->children || !object->holds) return object;
    SEXP family = PROTECT(pkg_family_of(Rf_cons(object->self, R_NilValue)));
    int is_tangled = 0;
    pkg_count_holds(family, -1);
    PKG_EACH_CELL(cell, CDR(family)) is_tangled |= pkg_object_of(CAR(cell))->holds != 0;
    pkg_count_holds(family, +1);
    /* Children are listed after their parents. */
    PKG_EACH_CELL(cell, is_tangled ? CDR(family) : R_NilValue) {
        if (is_due(pkg_object_of(CAR(cell)), NULL)) object = pkg_object_of(CAR(cell));
    }
    UNPROTECT(1);
    return object;
}

/* Only the first of a search's finds is sure to be in a ring with its holders, since freeing one may break a ring.
   Returns whether all have gone. If not, they need sorting again, and one that was put off has joined `lasting`. */
static int free_in_order(SEXP found, SEXP lasting) {
    const void *memory = vmaxget();
    size_t *other_holds = (size_t *)R_alloc((size_t)Rf_xlength(found) + 1, sizeof(size_t)), *next = other_holds;
    pkg_count_holds(found, -1);
    PKG_EACH_CELL(cell, found) *next++ = pkg_object_of(CAR(cell))->holds;
    pkg_count_holds(found, +1);
    int have_all_gone = 1, is_first = 1;
    PKG_EACH_CELL(cell, found) {
        pkg_object *object = pkg_object_of(CAR(cell));
        if (object->holds > *other_holds++ && !is_first && is_due(object, NULL)) {
            pkg_free_ring_of(object);
            have_all_gone &= !(object->flags & PKG_IS_ORPHAN);
            continue;
        }
        if (is_first && is_due(object, NULL)) {
            object = weakest_link(object);
            have_all_gone = object->self == CAR(cell);
            is_first = 0;
        }
        if (pkg_free_orphan(object)) continue;
        pkg_push(lasting, object->self);
        have_all_gone = 0;
        break;
    }
    vmaxset(memory);
    return have_all_gone;
}

/* Frees those of the orphans that nothing in the tail of `lasting` leads to. One that is put off joins that. */
static void free_all_but(SEXP orphans, SEXP lasting) {
    SEXP found = PROTECT(pkg_new_list());
    for (int is_settled = 0; !is_settled;) {
        search state = {++pkg_state->stamps, SIZE_MAX, found};
        PKG_EACH_CELL(cell, CDR(lasting)) visit(pkg_object_of(CAR(cell)), &state);
        SETCDR(found, R_NilValue);
        PKG_EACH_CELL(cell, orphans) visit(pkg_object_of(CAR(cell)), &state);
        is_settled = free_in_order(CDR(found), lasting);
    }
    UNPROTECT(1);
}

/* Finds a small ring without the table. Take away the holds of the orphans nearby, and the rest come from outside. */
void pkg_free_ring_of(pkg_object *orphan) {
    if (!orphan->parent && !pkg_keeps_something(orphan, NULL) && !orphan->children) return;
    search nearby = {++pkg_state->stamps, PKG_MOST_NEARBY, PROTECT(pkg_new_list())};
    SEXP orphans = PROTECT(pkg_new_list()), lasting = PROTECT(pkg_new_list());
    visit(orphan, &nearby);
    PKG_EACH_CELL(cell, nearby.budget ? CDR(nearby.found) : R_NilValue) {
        if (is_due(pkg_object_of(CAR(cell)), NULL)) pkg_push(orphans, CAR(cell));
    }
    pkg_count_holds(CDR(orphans), -1);
    PKG_EACH_CELL(cell, CDR(orphans)) {
        if (pkg_object_of(CAR(cell))->holds) pkg_push(lasting, CAR(cell));
    }
    pkg_count_holds(CDR(orphans), +1);
    free_all_but(CDR(orphans), lasting);
    /* The search goes from a holder to what it keeps, so it misses a ring that one of the orphan's children closes. */
    if ((!nearby.budget || orphan->children) && is_due(orphan, NULL)) pkg_state->may_have_rings = 1;
    UNPROTECT(3);
}

/* At exit nothing will let go for an anchor any more, nor for a handle that has been given to C. */
static int is_lasting(const pkg_object *object, const void *is_exit) {
    if (object->flags & PKG_IS_ORPHAN) return !is_due(object, NULL);
    return pkg_keeps_something(object, NULL) && (!*(const int *)is_exit || (object->flags & PKG_IS_OWNED));
}

/* Frees every orphan that only other orphans hold. */
void pkg_free_rings(int is_exit) {
    pkg_free_queued();
    if (!pkg_may_free()) return;
    pkg_state->may_have_rings = 0;
    SEXP orphans = PROTECT(pkg_select(is_due, NULL));
    if (orphans != R_NilValue) {
        free_all_but(orphans, PROTECT(Rf_cons(R_NilValue, pkg_select(is_lasting, &is_exit))));
        UNPROTECT(1);
    }
    UNPROTECT(1);
    pkg_free_queued();
}
