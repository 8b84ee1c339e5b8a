/* Who frees what, and how.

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
    R_PreserveObject(pkg_state->queue = Rf_cons(R_NilValue, R_NilValue));
    R_PreserveObject(pkg_state->preserved = Rf_cons(R_NilValue, R_NilValue));
    R_RegisterCCallable(PKG_SESSION_OWNER, PKG_SESSION_NAME, (DL_FUNC)(uintptr_t)pkg_state);
    return R_NilValue;
}

void pkg_join_session(void) {
    R_tryCatchError(find_session, NULL, start_session, NULL);
}

static pkg_object **bucket_of(uint64_t address) {
    return &pkg_state->buckets[(address * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (pkg_state->bucket_count - 1)];
}

/* The first of a chain that has every object at the address, and perhaps others. */
pkg_object *pkg_objects_at(uint64_t address) {
    return *bucket_of(address);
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

void pkg_enrol(pkg_object *object) {
    if (++pkg_state->object_count > 2 * pkg_state->bucket_count) grow_table();
    put_in_bucket(object);
    object->flags |= PKG_IS_REGISTERED;
}

/* R_ReleaseObject() searches a list, which would make a collection of many held handles quadratic. */
void pkg_preserve(pkg_object *object) {
    if (object->cell) return;
    pkg_push(pkg_state->preserved, object->self);
    object->cell = CDR(pkg_state->preserved);
    SET_TAG(object->cell, pkg_state->preserved);
    if (CDR(object->cell) != R_NilValue) SET_TAG(CDR(object->cell), object->cell);
}

static void release(pkg_object *object) {
    SETCDR(TAG(object->cell), CDR(object->cell));
    if (CDR(object->cell) != R_NilValue) SET_TAG(CDR(object->cell), TAG(object->cell));
    object->cell = NULL;
}

/* Takes it out of the table and out of its parent's children. */
void pkg_withdraw(pkg_object *object) {
    if (object->flags & PKG_IS_REGISTERED) {
        pkg_object **link = bucket_of(object->address);
        while (*link != object) link = &(*link)->next_in_bucket;
        *link = object->next_in_bucket;
        pkg_state->object_count--;
        pkg_state->scales.known_bytes -= object->weight;
    }
    if (object->flags & PKG_IS_LINKED) {
        *(object->previous ? &object->previous->next : &object->parent->children) = object->next;
        if (object->next) object->next->previous = object->previous;
    }
    if (object->cell) release(object);
    object->flags &= ~(unsigned)(PKG_IS_REGISTERED | PKG_IS_LINKED);
    /* Unloading finds the finalizers through the table, so none may be left outside it. */
    SEXP watcher = pkg_part(object, PKG_ITS_WATCHER);
    if (watcher != R_NilValue) R_RunWeakRefFinalizer(watcher);
}

/* The registered objects that pass a test, in a pairlist, since acting on one may withdraw others. */
SEXP pkg_select(int (*test)(const pkg_object *, const void *), const void *data) {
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
    pkg_withdraw(object);
    while (object->children) pkg_mark_freed(object->children);
    if (pkg_keeps_something(object, NULL)) pkg_drop_bags(object, NULL);
    pkg_object *anchor = pkg_holder_at(object->address, 1, 0);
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

/* Holders go before the siblings that they keep. A child whose stamp is `spared` stays, unless that is 0. */
void pkg_free_children(pkg_object *parent, uint64_t spared) {
    for (;;) {
        pkg_object *chosen = NULL;
        for (pkg_object *child = parent->children; child && (!chosen || chosen->holds); child = child->next) {
            if ((!spared || child->stamp != spared) && (!chosen || child->holds < chosen->holds)) chosen = child;
        }
        if (!chosen) return;
        pkg_free_now(chosen);
    }
}

/* Never raises: a failure to free is of no use to anyone by now. */
void pkg_free_now(pkg_object *object) {
    if (object->flags & PKG_IS_FREED) return;
    PROTECT(object->self);
    int is_owned = object->flags & PKG_IS_OWNED && !pkg_is_gone(object);
    object->flags &= ~(unsigned)PKG_IS_ORPHAN;
    pkg_free_children(object, 0);
    if (is_owned && object->handle->free) {
        uint64_t previous;
        int entered = pkg_enter_context_of(object, &previous);
        pkg_call_free(object->handle, object->address, object + 1);
        if (entered) pkg_leave_context_of(object, previous);
    }
    pkg_mark_freed(object);
    UNPROTECT(1);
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
    pkg_watch(object);
    object->flags |= PKG_IS_OWNED | (handle->automatic ? PKG_IS_AUTOMATIC : 0);
    pkg_enrol(object);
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
    pkg_move_holds(object, taker);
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
    SEXP objects = PROTECT(pkg_select(belongs_to, &(ending){context, which}));
    for (SEXP it = objects; it != R_NilValue; it = CDR(it)) {
        pkg_object_of(CAR(it))->flags &= ~(unsigned)(PKG_IS_AUTOMATIC | PKG_IS_ORPHAN);
    }
    for (SEXP it = objects; which && it != R_NilValue; it = CDR(it)) pkg_mark_freed(pkg_object_of(CAR(it)));
    UNPROTECT(1);
}
