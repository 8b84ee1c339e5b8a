/* Automatic frees: when R drops a handle, when the package is unloaded, and at exit.

   A dropped handle becomes an orphan and joins the session's queue. It leaves that when pkg_may_free() allows, and is
   then freed, unless a holder still needs it: the last of those to let go queues it again. */
#include <stdlib.h>
#include <unistd.h>

#include "runtime-internal.h"

pkg_module *pkg_this_module;

/* Weak references whose finalizers are in this package, and so must not outlive it. */
static SEXP at_exit, at_next_collection;

/* The one place that says "not now". Inside a callback, the library is in the middle of something. */
int pkg_may_free(void) {
    return !pkg_state->callbacks;
}

void pkg_queue(pkg_object *orphan) {
    pkg_push(pkg_state->queue, orphan->self);
    pkg_ask_attention();
}

/* R has dropped it, and C's object lives on. So what that holds must too, and so must what it depends on. */
static void leave_to_c(pkg_object *object) {
    object->flags &= ~(unsigned)(PKG_IS_AUTOMATIC | PKG_IS_ORPHAN);
    int is_needed = object->children || (object->flags & PKG_IS_OWNED && object->parent);
    if (is_needed || pkg_keeps_something(object, NULL)) pkg_preserve(object);
    else pkg_withdraw(object);
}

/* A forked child has only a copy of what its parent made. */
void pkg_free_orphan(pkg_object *object) {
    if (!(object->flags & PKG_IS_ORPHAN)) return;
    pkg_state->freeing++;
    if (object->process == (long)getpid() && (object->flags & PKG_IS_OWNED)) pkg_free_now(object);
    else leave_to_c(object);
    pkg_state->freeing--;
}

void pkg_free_queued(void) {
    SEXP queue = pkg_state->queue;
    while (CDR(queue) != R_NilValue && pkg_may_free()) {
        pkg_object *object = pkg_object_of(PROTECT(CADR(queue)));
        SETCDR(queue, CDDR(queue));
        if (!object->holds) pkg_free_orphan(object);
        else if (object->flags & PKG_IS_ORPHAN) pkg_preserve(object);
        UNPROTECT(1);
    }
}

static void finalize(SEXP self) {
    pkg_object *object = pkg_object_of(self);
    pkg_set_part(object, PKG_ITS_WATCHER, R_NilValue);
    if (!(object->flags & PKG_IS_REGISTERED)) return;
    if ((object->flags & PKG_IS_OWNED) && (object->flags & PKG_IS_AUTOMATIC)) {
        object->flags |= PKG_IS_ORPHAN;
        pkg_queue(object);
        pkg_free_queued();
        if (object->holds) pkg_free_ring_of(object);
    } else {
        leave_to_c(object);
    }
}

void pkg_watch(pkg_object *object) {
    object->process = (long)getpid();
    pkg_set_part(object, PKG_ITS_WATCHER, R_MakeWeakRefC(object->self, R_NilValue, finalize, TRUE));
}

static void collected(SEXP unused) {
    (void)unused;
    R_ReleaseObject(at_next_collection);
    at_next_collection = NULL;
    pkg_free_rings(0);
}

/* For when no wrapper is about to return. An automatic free goes on to the queue by itself, and R may lose a weak
   reference that is made inside a finalizer. */
void pkg_free_at_next_collection(void) {
    if (at_next_collection || pkg_state->freeing) return;
    SEXP garbage = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_PreserveObject(at_next_collection = R_MakeWeakRefC(garbage, R_NilValue, collected, TRUE));
    UNPROTECT(1);
}

void pkg_collect(void) {
    R_gc(); /* which also runs the finalizers */
    pkg_free_rings(0);
}

/* Exit and unloading */

/* R runs the oldest finalizer last, and this one is older than any handle's. */
static void exiting(SEXP unused) {
    (void)unused;
    if (at_exit) pkg_free_rings(1);
}

void pkg_start_module(void) {
    if (!pkg_this_module || pkg_this_module->is_unloaded) pkg_this_module = calloc(1, sizeof *pkg_this_module);
    if (!pkg_this_module) Rf_error("out of memory");
    if (at_exit) return;
    SEXP key = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_PreserveObject(key);
    R_PreserveObject(at_exit = R_MakeWeakRefC(key, R_NilValue, exiting, TRUE));
    UNPROTECT(1);
}

static int is_ours(const pkg_object *object, const void *unused) {
    (void)unused;
    return object->module == pkg_this_module && object->handle;
}

/* Returns whether an orphan is left. Any other handle stays in the table as an anchor, which needs no types. */
static int drop_every_handle(void) {
    SEXP ours = PROTECT(pkg_select(is_ours, NULL));
    PKG_EACH_CELL(cell, ours) {
        SEXP watcher = pkg_part(pkg_object_of(CAR(cell)), PKG_ITS_WATCHER);
        if (watcher != R_NilValue) R_RunWeakRefFinalizer(watcher);
    }
    /* Another package's holders may have been dropped already. */
    pkg_collect();
    int is_any_left = 0;
    PKG_EACH_CELL(cell, ours) {
        pkg_object *object = pkg_object_of(CAR(cell));
        if (object->flags & PKG_IS_ORPHAN) {
            is_any_left = 1;
        } else if (object->flags & PKG_IS_REGISTERED) {
            object->handle = NULL;
            object->flags &= ~(unsigned)(PKG_IS_OWNED | PKG_HAS_CONTEXT);
        }
    }
    UNPROTECT(1);
    return is_any_left;
}

/* The package's code stays in memory for as long as C or the queue may still lead to it. */
void pkg_end_module(void) {
    if (!pkg_may_free()) {
        pkg_stay_loaded();
        return;
    }
    int is_needed = drop_every_handle() || pkg_has_closures();
    pkg_this_module->is_unloaded = 1;
    if (at_next_collection) R_RunWeakRefFinalizer(at_next_collection);
    if (is_needed) {
        pkg_stay_loaded();
        return;
    }
    SEXP watcher = at_exit;
    at_exit = NULL;
    R_ReleaseObject(R_WeakRefKey(watcher));
    R_RunWeakRefFinalizer(watcher);
    R_ReleaseObject(watcher);
}
