/* What C still points at, and so what must stay alive.

   A holder has a pairlist of bags. A bag is a pairlist of everything that one call or one field needs, and its tag is
   its pool. */
#include "runtime-internal.h"

/* R finalizes in no useful order, so each object counts the holders that must be freed before it. */
static void count_holds(const pkg_object *holder, SEXP bag, int change) {
    for (; bag != R_NilValue; bag = CDR(bag)) {
        for (pkg_object *held = pkg_object_of(CAR(bag)); held && held != holder; held = held->parent) {
            held->holds += (size_t)change;
            if (!held->holds && (held->flags & PKG_IS_ORPHAN)) pkg_queue(held);
        }
    }
}

void pkg_count_holds(SEXP holders, int change) {
    PKG_EACH_CELL(cell, holders) {
        const pkg_object *holder = pkg_object_of(CAR(cell));
        PKG_EACH_CELL(kept, pkg_part(holder, PKG_ITS_KEPT)) count_holds(holder, CAR(kept), change);
    }
}

/* Gives a parent to an object that may be held already, which makes its holders hold the parent too. */
void pkg_move_holds(pkg_object *object, pkg_object *parent) {
    SEXP holders = PROTECT(object->holds ? pkg_select(pkg_keeps_something, NULL) : R_NilValue);
    pkg_count_holds(holders, -1);
    pkg_set_parent(object, parent);
    pkg_count_holds(holders, +1);
    UNPROTECT(1);
}

/* Lets go of the holder's bags in one pool, or in all of them. */
void pkg_drop_bags(pkg_object *holder, SEXP pool) {
    SEXP staying = PROTECT(Rf_cons(R_NilValue, pkg_part(holder, PKG_ITS_KEPT)));
    SEXP leaving = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    for (SEXP before = staying, cell; (cell = CDR(before)) != R_NilValue;) {
        if (pool && TAG(cell) != pool) {
            before = cell;
            continue;
        }
        SETCDR(before, CDR(cell));
        SETCDR(cell, CDR(leaving));
        SETCDR(leaving, cell);
    }
    pkg_set_part(holder, PKG_ITS_KEPT, CDR(staying));
    for (SEXP cell = CDR(leaving); cell != R_NilValue; cell = CDR(cell)) count_holds(holder, CAR(cell), -1);
    UNPROTECT(2);
}

/* A holder that R does not own is stood in for by an anchor: an object with only an address. */
pkg_object *pkg_holder_at(uint64_t address, int anchors_only, int create) {
    pkg_object *found = NULL;
    for (pkg_object *it = pkg_objects_at(address); it; it = it->next_in_bucket) {
        if (it->address == address && (!it->handle || (!anchors_only && !found))) found = it;
    }
    if (found || !create) return found;
    found = pkg_new_object(&pkg_type_void, NULL, address, 0);
    PROTECT(found->self);
    pkg_preserve(found);
    pkg_enrol(found);
    UNPROTECT(1);
    return found;
}

static SEXP pool_symbol(int pool) {
    char name[256];
    snprintf(name, sizeof name, "%.200s pool %d", pkg_package, pool);
    return Rf_install(name);
}

static void add_once(SEXP x, SEXP *last, uint64_t stamp) {
    pkg_object *object = pkg_object_of(x);
    if (!object || object->stamp == stamp) return;
    object->stamp = stamp;
    *last = SETCDR(*last, Rf_cons(x, R_NilValue));
}

/* Lengthens a bag with what its records and views point at, since the holder depends on those as well. */
static void complete(SEXP bag) {
    uint64_t stamp = ++pkg_state->stamps;
    SEXP last = bag;
    PKG_EACH_CELL(cell, bag) last = cell;
    PKG_EACH_CELL(cell, bag) {
        for (pkg_object *object = pkg_object_of(CAR(cell)); object; object = object->parent) {
            SEXP pointees = pkg_part(object, PKG_ITS_POINTEES);
            for (R_xlen_t i = 0; i < Rf_xlength(pointees); i++) add_once(VECTOR_ELT(pointees, i), &last, stamp);
            PKG_EACH_CELL(base, pkg_part(object, PKG_ITS_BASES)) add_once(CAR(base), &last, stamp);
        }
    }
}

static void keep(pkg_object *holder, SEXP pool, int replaces, SEXP bag) {
    PROTECT(holder->self);
    PROTECT(bag);
    complete(bag);
    count_holds(holder, bag, +1);
    if (replaces) pkg_drop_bags(holder, pool);
    if (bag != R_NilValue) {
        SEXP kept = Rf_cons(bag, pkg_part(holder, PKG_ITS_KEPT));
        SET_TAG(kept, pool);
        pkg_set_part(holder, PKG_ITS_KEPT, kept);
    }
    UNPROTECT(2);
}

void pkg_keep_bag(uint64_t address, int number, int replaces, SEXP bag) {
    SEXP pool = pool_symbol(number);
    keep(pkg_holder_at(address, 0, 1), pool, replaces, bag);
}

int pkg_keeps_something(const pkg_object *object, const void *unused) {
    (void)unused;
    return pkg_part(object, PKG_ITS_KEPT) != R_NilValue;
}

void pkg_let_go(const uint64_t *address, int pool) {
    pkg_object *holder = address ? pkg_holder_at(*address, 0, 0) : NULL;
    if (address && !(holder && pkg_keeps_something(holder, NULL))) return;
    SEXP holders = PROTECT(holder ? Rf_cons(holder->self, R_NilValue) : pkg_select(pkg_keeps_something, NULL));
    for (SEXP it = holders; it != R_NilValue; it = CDR(it)) pkg_drop_bags(pkg_object_of(CAR(it)), pool_symbol(pool));
    UNPROTECT(1);
}

/* What a pointer stored in memory points at. A buffer keeps these in a list with a place for each
   pointer that it could hold; C's own memory keeps each in a pool of its own. */

static pkg_object *buffer_around(pkg_object *object, uintptr_t at) {
    while (object && !((object->flags & PKG_IS_IN_R) && at - object->address < object->size)) object = object->parent;
    return object;
}

/* For a field of an owned handle that is the handle, and otherwise an anchor at the pointer's address. */
static pkg_object *holder_of_pointer(pkg_object *object, uintptr_t at, int create, SEXP *pool) {
    for (; object; object = object->parent) {
        if (object->handle && (object->flags & PKG_IS_REGISTERED) && at - object->address < object->to->size) break;
    }
    char name[64];
    snprintf(name, sizeof name, "pointer at %llu", (unsigned long long)(object ? at - object->address : 0));
    *pool = Rf_install(name);
    return object ? object : pkg_holder_at(at, 1, create);
}

void pkg_hold(const pkg_place *place, const void *at, SEXP x) {
    const pkg_keeper *keeper = place->keeper;
    if (!keeper) return;
    if (Rf_isVector(x)) MARK_NOT_MUTABLE(x);
    if (!keeper->owner) {
        if (x != R_NilValue) SETCDR(keeper->bag, Rf_cons(x, CDR(keeper->bag)));
        return;
    }
    uintptr_t address = (uintptr_t)at + keeper->shift;
    pkg_object *buffer = buffer_around(keeper->owner, address);
    if (!buffer) {
        SEXP pool, bag = PROTECT(x == R_NilValue ? x : Rf_cons(x, R_NilValue));
        pkg_object *holder = holder_of_pointer(keeper->owner, address, x != R_NilValue, &pool);
        if (holder) keep(holder, pool, 1, bag);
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
    SEXP pool;
    const pkg_object *holder = holder_of_pointer(owner, (uintptr_t)at, 0, &pool);
    PKG_EACH_CELL(kept, holder ? pkg_part(holder, PKG_ITS_KEPT) : R_NilValue) {
        if (TAG(kept) == pool) return CAAR(kept);
    }
    return R_NilValue;
}
