/* Who frees what, and what stays alive until then.

   Owned handles, and the holders of arguments that C keeps, are in a table by address, which all
   generated packages share. The table is weak: an object leaves it when it is freed or finalized. */
#include <stdlib.h>

#include "runtime-internal.h"

#define PKG_SESSION_OWNER "bindgen.multi"
#define PKG_SESSION_NAME "session" PKG_LAYOUT
#define PKG_FIRST_BUCKETS 256

pkg_session *pkg_state;

static SEXP find_session(void *unused) {
    (void)unused;
    pkg_state = (pkg_session *)(uintptr_t)R_GetCCallable(PKG_SESSION_OWNER, PKG_SESSION_NAME);
    return R_NilValue;
}

static SEXP start_session(SEXP condition, void *unused) {
    (void)condition, (void)unused;
    pkg_state = calloc(1, sizeof *pkg_state);
    if (pkg_state) pkg_state->buckets = calloc(PKG_FIRST_BUCKETS, sizeof(pkg_object *));
    if (!pkg_state || !pkg_state->buckets) Rf_error("out of memory");
    pkg_state->bucket_count = PKG_FIRST_BUCKETS;
    R_RegisterCCallable(PKG_SESSION_OWNER, PKG_SESSION_NAME, (DL_FUNC)(uintptr_t)pkg_state);
    return R_NilValue;
}

void pkg_join_session(void) {
    R_tryCatchError(find_session, NULL, start_session, NULL);
}

static pkg_object **bucket_of(uint64_t address) {
    return &pkg_state->buckets[(address * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (pkg_state->bucket_count - 1)];
}

static void put_in_bucket(pkg_object *object) {
    pkg_object **bucket = bucket_of(object->address);
    object->next_in_bucket = *bucket;
    *bucket = object;
}

static void grow_table(void) {
    pkg_object **old = pkg_state->buckets, **larger = calloc(4 * pkg_state->bucket_count, sizeof *larger);
    if (!larger) return;
    size_t count = pkg_state->bucket_count;
    pkg_state->buckets = larger;
    pkg_state->bucket_count *= 4;
    for (size_t i = 0; i < count; i++) {
        for (pkg_object *object = old[i], *next; object; object = next) {
            next = object->next_in_bucket;
            put_in_bucket(object);
        }
    }
    free(old);
}

static void enrol(pkg_object *object) {
    if (++pkg_state->object_count > 2 * pkg_state->bucket_count) grow_table();
    put_in_bucket(object);
    object->flags |= PKG_IS_REGISTERED;
}

static void preserve(pkg_object *object) {
    if (!(object->flags & PKG_IS_PRESERVED)) R_PreserveObject(object->self);
    object->flags |= PKG_IS_PRESERVED;
}

/* Takes it out of the table and out of its parent's children. */
static void withdraw(pkg_object *object) {
    if (object->flags & PKG_IS_REGISTERED) {
        pkg_object **link = bucket_of(object->address);
        while (*link != object) link = &(*link)->next_in_bucket;
        *link = object->next_in_bucket;
        pkg_state->object_count--;
    }
    if (object->flags & PKG_IS_LINKED) {
        *(object->previous ? &object->previous->next : &object->parent->children) = object->next;
        if (object->next) object->next->previous = object->previous;
    }
    if (object->flags & PKG_IS_PRESERVED) R_ReleaseObject(object->self);
    object->flags &= ~(unsigned)(PKG_IS_REGISTERED | PKG_IS_LINKED | PKG_IS_PRESERVED);
}

/* The registered objects that pass a test, in a pairlist, since acting on one may withdraw others. */
static SEXP select_objects(int (*test)(const pkg_object *, const void *), const void *data) {
    SEXP found = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    for (size_t i = 0; i < pkg_state->bucket_count; i++) {
        for (pkg_object *object = pkg_state->buckets[i]; object; object = object->next_in_bucket) {
            if (test(object, data)) SETCDR(found, Rf_cons(object->self, CDR(found)));
        }
    }
    UNPROTECT(1);
    return CDR(found);
}

pkg_object *pkg_owner_of(uint64_t address, const pkg_type *to, const pkg_handle *handle) {
    int is_address = !handle || !handle->by_value || handle->is_memory;
    for (pkg_object *it = *bucket_of(address); it; it = it->next_in_bucket) {
        if (it->address != address || !it->handle) continue;
        if (it->handle->is_memory ? is_address && (!handle || handle->is_memory) : !strcmp(it->to->name, to->name)) {
            return it;
        }
    }
    return NULL;
}

/* What C keeps. A bag is a pairlist of everything that one argument needs; its tag is its pool. */

static SEXP part_of(const pkg_object *object, int part) {
    return VECTOR_ELT(R_ExternalPtrProtected(object->self), part);
}

static void set_part(const pkg_object *object, int part, SEXP value) {
    SET_VECTOR_ELT(R_ExternalPtrProtected(object->self), part, value);
}

/* R finalizes in no useful order, so each object counts the holders that must be freed before it. */
static void count_holds(const pkg_object *holder, SEXP bag, int change) {
    for (; bag != R_NilValue; bag = CDR(bag)) {
        for (pkg_object *held = pkg_object_of(CAR(bag)); held && held != holder; held = held->parent) {
            held->holds += (size_t)change;
            if (!held->holds && (held->flags & PKG_IS_ORPHAN)) pkg_free_now(held);
        }
    }
}

/* Lets go of the holder's bags in one pool, or in all of them. */
static void drop_bags(pkg_object *holder, SEXP pool) {
    SEXP staying = PROTECT(Rf_cons(R_NilValue, part_of(holder, PKG_ITS_KEPT)));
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
    set_part(holder, PKG_ITS_KEPT, CDR(staying));
    for (SEXP cell = CDR(leaving); cell != R_NilValue; cell = CDR(cell)) count_holds(holder, CAR(cell), -1);
    UNPROTECT(2);
}

/* A holder that R does not own is stood in for by an anchor: an object with only an address. */
static pkg_object *holder_at(uint64_t address, int anchors_only, int create) {
    pkg_object *found = NULL;
    for (pkg_object *it = *bucket_of(address); it; it = it->next_in_bucket) {
        if (it->address == address && (!it->handle || (!anchors_only && !found))) found = it;
    }
    if (found || !create) return found;
    found = pkg_new_object(&pkg_type_void, NULL, address, 0);
    PROTECT(found->self);
    preserve(found);
    enrol(found);
    UNPROTECT(1);
    return found;
}

static SEXP pool_symbol(int pool) {
    char name[256];
    snprintf(name, sizeof name, "%.200s pool %d", pkg_package, pool);
    return Rf_install(name);
}

void pkg_keep_bag(uint64_t address, int number, int replaces, SEXP bag) {
    SEXP pool = pool_symbol(number);
    pkg_object *holder = holder_at(address, 0, 1);
    PROTECT(holder->self);
    count_holds(holder, bag, +1);
    if (replaces) drop_bags(holder, pool);
    SEXP kept = Rf_cons(bag, part_of(holder, PKG_ITS_KEPT));
    SET_TAG(kept, pool);
    set_part(holder, PKG_ITS_KEPT, kept);
    UNPROTECT(1);
}

static int keeps_something(const pkg_object *object, const void *unused) {
    (void)unused;
    return part_of(object, PKG_ITS_KEPT) != R_NilValue;
}

void pkg_let_go(const uint64_t *address, int pool) {
    pkg_object *holder = address ? holder_at(*address, 0, 0) : NULL;
    if (address && !(holder && keeps_something(holder, NULL))) return;
    SEXP holders = PROTECT(holder ? Rf_cons(holder->self, R_NilValue) : select_objects(keeps_something, NULL));
    for (SEXP it = holders; it != R_NilValue; it = CDR(it)) drop_bags(pkg_object_of(CAR(it)), pool_symbol(pool));
    UNPROTECT(1);
}

/* What a pointer stored in memory points at. A buffer keeps these in a list with a place for each
   pointer that it could hold; for C's own memory, an anchor at the pointer's address does. */

static pkg_object *buffer_around(pkg_object *object, uintptr_t at) {
    while (object && !((object->flags & PKG_IS_IN_R) && at - object->address < object->size)) object = object->parent;
    return object;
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
        pkg_object *anchor = holder_at(address, 1, x != R_NilValue);
        if (anchor) set_part(anchor, PKG_ITS_POINTEES, x);
        return;
    }
    if (part_of(buffer, PKG_ITS_POINTEES) == R_NilValue) {
        if (x == R_NilValue) return;
        set_part(buffer, PKG_ITS_POINTEES, Rf_allocVector(VECSXP, (R_xlen_t)(buffer->size / sizeof(void *) + 1)));
    }
    SET_VECTOR_ELT(part_of(buffer, PKG_ITS_POINTEES), (R_xlen_t)((address - buffer->address) / sizeof(void *)), x);
}

SEXP pkg_held_at(pkg_object *owner, const void *at) {
    pkg_object *buffer = buffer_around(owner, (uintptr_t)at),
               *holder = buffer ? buffer : holder_at((uintptr_t)at, 1, 0);
    SEXP held = holder ? part_of(holder, PKG_ITS_POINTEES) : R_NilValue;
    if (!buffer || held == R_NilValue) return held;
    return VECTOR_ELT(held, (R_xlen_t)(((uintptr_t)at - buffer->address) / sizeof(void *)));
}

/* Contexts */

int pkg_current_context(const pkg_context *context, uint64_t *current) {
    pkg_scalar value = {.bytes = {0}};
    void *address = &value;
    uint64_t status;
    if (!pkg_call_plainly(context->current, &address, NULL, &status)) return 0;
    *current = pkg_load(context->type, &value);
    return !context->current->errors || !pkg_is_failure(context->current, status);
}

/* Returns whether it had to change the current context, which is then in `previous`. */
int pkg_enter_context_of(const pkg_object *object, uint64_t *previous) {
    if (!object || !(object->flags & PKG_HAS_CONTEXT)) return 0;
    const pkg_context *context = object->handle->context;
    if (!pkg_current_context(context, previous) || *previous == object->context) return 0;
    return pkg_call_with_integer(context->enter, object->context, NULL, &(uint64_t){0});
}

void pkg_leave_context_of(const pkg_object *object, uint64_t previous) {
    pkg_call_with_integer(object->handle->context->enter, previous, NULL, &(uint64_t){0});
}

/* Freeing */

void pkg_mark_freed(pkg_object *object) {
    PROTECT(object->self);
    object->flags = (object->flags | PKG_IS_FREED) & ~(unsigned)(PKG_IS_OWNED | PKG_IS_ORPHAN);
    R_ClearExternalPtr(object->self);
    withdraw(object);
    while (object->children) pkg_mark_freed(object->children);
    if (keeps_something(object, NULL)) drop_bags(object, NULL);
    pkg_object *anchor = holder_at(object->address, 1, 0);
    if (anchor && object->address) pkg_mark_freed(anchor);
    UNPROTECT(1);
}

/* `value` is where a handle that is no address lies. */
void pkg_call_free(const pkg_handle *handle, uint64_t address, void *value) {
    void *pointer = (void *)(uintptr_t)address;
    if (handle->free->slots->storage == PKG_CELL) {
        pkg_call_with_integer(handle->free, (uintptr_t)(handle->by_value ? value : &pointer), NULL, &(uint64_t){0});
    } else if (handle->by_value) {
        pkg_call_plainly(handle->free, value, NULL, &(uint64_t){0});
    } else {
        pkg_call_with_integer(handle->free, address, NULL, &(uint64_t){0});
    }
}

/* Never raises: a failure to free is of no use to anyone by now. */
void pkg_free_now(pkg_object *object) {
    if (object->flags & PKG_IS_FREED) return;
    PROTECT(object->self);
    int is_owned = object->flags & PKG_IS_OWNED && !pkg_why_dead(object->self);
    object->flags &= ~(unsigned)PKG_IS_ORPHAN;
    while (object->children) pkg_free_now(object->children);
    if (is_owned && object->handle->free) {
        uint64_t previous;
        int entered = pkg_enter_context_of(object, &previous);
        pkg_call_free(object->handle, object->address, object + 1);
        if (entered) pkg_leave_context_of(object, previous);
    }
    pkg_mark_freed(object);
    UNPROTECT(1);
}

static void finalize(SEXP self) {
    pkg_object *object = pkg_object_of(self);
    if (object->flags & PKG_IS_FREED) return;
    if ((object->flags & PKG_IS_OWNED) && (object->flags & PKG_IS_AUTOMATIC)) {
        if (!object->holds) {
            pkg_free_now(object);
            return;
        }
        object->flags |= PKG_IS_ORPHAN;
        preserve(object);
    } else if (keeps_something(object, NULL) || object->children || (object->flags & PKG_IS_OWNED && object->parent)) {
        /* C's object lives on, so what it holds must too, and so must what it depends on. */
        preserve(object);
    } else {
        withdraw(object);
    }
}

static void link_to_parent(pkg_object *object) {
    /* A child of a borrowed name for a handle is the child of the handle itself. */
    while (object->parent && !(object->parent->flags & PKG_IS_REGISTERED) && object->parent->parent) {
        pkg_set_parent(object, object->parent->parent);
    }
    if (object->parent) {
        object->next = object->parent->children;
        if (object->next) object->next->previous = object;
        object->parent->children = object;
        object->flags |= PKG_IS_LINKED;
    }
}

/* The object's parent, if it has one, is already set. */
void pkg_own(pkg_object *object) {
    const pkg_handle *handle = object->handle;
    R_RegisterCFinalizerEx(object->self, finalize, TRUE);
    object->flags |= PKG_IS_OWNED | (handle->automatic ? PKG_IS_AUTOMATIC : 0);
    enrol(object);
    link_to_parent(object);
    if (handle->context && pkg_current_context(handle->context, &object->context)) object->flags |= PKG_HAS_CONTEXT;
    /* Another package may be the one to free it, and cannot look in this one's library. */
    pkg_find(&handle->free->symbol);
    if (handle->context) pkg_find(&handle->context->enter->symbol);
}

/* `taker` may be NULL. It becomes the parent of an object that has none. */
void pkg_disown(pkg_object *object, pkg_object *taker) {
    object->flags = (object->flags & ~(unsigned)PKG_IS_OWNED) | PKG_IS_BORROWED;
    for (const pkg_object *above = taker; above; above = above->parent) {
        if (above == object) return;
    }
    if (!taker || object->parent) return;
    pkg_set_parent(object, taker);
    /* Only one that has a finalizer leaves its parent's list in time. */
    if (object->flags & PKG_IS_REGISTERED) link_to_parent(object);
}

typedef struct {
    const pkg_context *context;
    const uint64_t *which;
} ending;

static int belongs_to(const pkg_object *object, const void *data) {
    const ending *end = data;
    return (object->flags & PKG_HAS_CONTEXT) && strcmp(object->handle->context->name, end->context->name) == 0 &&
           (!end->which || *end->which == object->context);
}

/* Without `which`, nobody can tell whose handles are gone, so none is freed automatically any more. */
void pkg_end_context(const pkg_context *context, const uint64_t *which) {
    SEXP objects = PROTECT(select_objects(belongs_to, &(ending){context, which}));
    for (SEXP it = objects; it != R_NilValue; it = CDR(it)) {
        pkg_object_of(CAR(it))->flags &= ~(unsigned)(PKG_IS_AUTOMATIC | PKG_IS_ORPHAN);
    }
    for (SEXP it = objects; which && it != R_NilValue; it = CDR(it)) pkg_mark_freed(pkg_object_of(CAR(it)));
    UNPROTECT(1);
}
