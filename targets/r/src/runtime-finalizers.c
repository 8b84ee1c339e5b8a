/* How the runtime hears from R: that a handle has been dropped, of each collection, of unloading, and of exit.

   R keeps its weak references in a list, the newest first, and takes each off it before running its finalizer. If that
   finalizer makes a new one and the next in the list is due as well, R loses the new one. So what needs a weak reference
   during a finalizer is held until the pulse: a finalizer that runs after each collection, and is followed in the list
   by a guard that is not due. */
#include <stdlib.h>

#include "runtime-internal.h"

#include <R_ext/GraphicsEngine.h> /* for R_interrupts_suspended */

#define PKG_MOST_LAST_ROUNDS 16

pkg_module *pkg_this_module;

/* Weak references whose finalizers are in this package, and so must not outlive it. */
static SEXP at_exit, pulse;

/* Its head is the key of the pulse's guard, and its tail is the handles and closures that wait for the pulse. */
static SEXP waiting;

/* Returns whether `x` has to wait. R has no other sign of a finalizer than that it suspends interrupts. */
int pkg_wait_for_pulse(SEXP x) {
    if (R_interrupts_suspended) pkg_push(waiting, x);
    return R_interrupts_suspended;
}

static void finalize(SEXP self) {
    pkg_object *object = pkg_object_of(self);
    pkg_set_part(object, PKG_ITS_WATCHER, R_NilValue);
    pkg_drop(object);
}

static void watch_now(pkg_object *object) {
    pkg_set_part(object, PKG_ITS_WATCHER, R_MakeWeakRefC(object->self, R_NilValue, finalize, TRUE));
}

void pkg_watch(pkg_object *object) {
    if (!pkg_wait_for_pulse(object->self)) watch_now(object);
}

static void stop_waiting(void (*treat)(pkg_object *)) {
    while (CDR(waiting) != R_NilValue) {
        SEXP x = PROTECT(CADR(waiting));
        SETCDR(waiting, CDDR(waiting));
        pkg_object *object = pkg_object_of(x);
        if (!object) pkg_refer_to_closure(x);
        else if (object->flags & PKG_IS_REGISTERED) treat(object);
        UNPROTECT(1);
    }
}

static void beat(SEXP unused);

/* Returns the key of the new guard, not protected. */
static SEXP await_collection(void) {
    SEXP guard = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    SEXP garbage = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_MakeWeakRef(guard, R_NilValue, R_NilValue, FALSE);
    pulse = R_MakeWeakRefC(garbage, R_NilValue, beat, FALSE);
    UNPROTECT(2);
    return guard;
}

static void beat(SEXP unused) {
    (void)unused;
    if (!pulse) return;
    SEXP guard = PROTECT(await_collection());
    stop_waiting(watch_now);
    pkg_sweep_closures();
    pkg_queue_put_off();
    pkg_free_queued();
    if (pkg_state->may_have_rings) pkg_free_rings(0);
    /* Last, so that no collection finds the old guard due before R has passed it. */
    SETCAR(waiting, guard);
    UNPROTECT(1);
}

/* R runs the oldest finalizer last, and this one is older than any handle's. */
static void exiting(SEXP unused) {
    (void)unused;
    if (!at_exit || !pkg_may_free()) return;
    /* A free may call back, and so make more handles. */
    for (int round = 0; round < PKG_MOST_LAST_ROUNDS && (!round || CDR(waiting) != R_NilValue); round++) {
        stop_waiting(pkg_drop);
        pkg_abandon_captures();
        pkg_free_all_orphans(1);
    }
}

void pkg_start_module(void) {
    if (!pkg_this_module || pkg_this_module->is_unloaded) pkg_this_module = calloc(1, sizeof *pkg_this_module);
    if (!pkg_this_module) Rf_error("out of memory");
    pkg_offer_contexts();
    if (at_exit) return;
    SEXP key = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_PreserveObject(key);
    R_PreserveObject(at_exit = R_MakeWeakRefC(key, R_NilValue, exiting, TRUE));
    R_PreserveObject(waiting = pkg_new_list());
    SETCAR(waiting, await_collection());
    UNPROTECT(1);
}

static int is_ours(const pkg_object *object, const void *unused) {
    (void)unused;
    return object->module == pkg_this_module && object->handle;
}

/* Returns whether an orphan is left. Any other handle stays in the table as an anchor, which needs no types. */
static int drop_every_handle(void) {
    stop_waiting(pkg_drop);
    SEXP ours = PROTECT(pkg_select(is_ours, NULL));
    PKG_EACH_CELL(cell, ours) {
        SEXP watcher = pkg_part(pkg_object_of(CAR(cell)), PKG_ITS_WATCHER);
        if (watcher != R_NilValue) R_RunWeakRefFinalizer(watcher);
    }
    /* Another package's holders may have been dropped already. */
    R_gc();
    pkg_free_all_orphans(0);
    int is_any_left = 0;
    PKG_EACH_CELL(cell, ours) {
        pkg_object *object = pkg_object_of(CAR(cell));
        if (object->flags & PKG_IS_ORPHAN) {
            is_any_left = 1;
        } else if (object->flags & PKG_IS_REGISTERED) {
            object->handle = NULL;
            object->context = NULL;
            object->flags &= ~(unsigned)PKG_IS_OWNED;
        }
    }
    UNPROTECT(1);
    return is_any_left;
}

/* The package's code stays in memory for as long as C, the queue or another package's handles may still lead to it. */
void pkg_end_module(void) {
    if (!pkg_may_free()) {
        pkg_stay_loaded();
        return;
    }
    int is_needed = drop_every_handle() || pkg_has_closures() || pkg_are_contexts_in_use();
    pkg_this_module->is_unloaded = 1;
    if (is_needed || CDR(waiting) != R_NilValue) {
        pkg_stay_loaded();
        return;
    }
    pkg_withdraw_contexts();
    SEXP last_pulse = pulse, watcher = at_exit;
    at_exit = pulse = NULL;
    R_RunWeakRefFinalizer(last_pulse);
    R_ReleaseObject(waiting);
    R_ReleaseObject(R_WeakRefKey(watcher));
    R_RunWeakRefFinalizer(watcher);
    R_ReleaseObject(watcher);
}
