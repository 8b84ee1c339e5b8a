/* Automatic frees.

   A dropped handle becomes an orphan and joins the session's queue. It leaves that when pkg_may_free() allows, and is
   then freed, unless a holder still needs it: each of those queues it again on letting go. One that C refuses to free,
   or that must wait for a capture, is put off until the next collection or the end of the last capture. */
#include <unistd.h>

#include "runtime-internal.h"

/* Inside a callback, the library is in the middle of something. */
int pkg_may_free(void) {
    return !pkg_state->callbacks;
}

void pkg_queue(pkg_object *orphan) {
    if (orphan->flags & (PKG_IS_QUEUED | PKG_IS_PUT_OFF)) return;
    pkg_push(pkg_state->queue, orphan->self);
    orphan->flags |= PKG_IS_QUEUED;
    pkg_ask_attention();
}

void pkg_queue_put_off(void) {
    for (SEXP list = pkg_state->put_off; CDR(list) != R_NilValue; SETCDR(list, CDDR(list))) {
        pkg_object *object = pkg_object_of(CADR(list));
        object->flags &= ~(unsigned)PKG_IS_PUT_OFF;
        if (object->flags & PKG_IS_ORPHAN) pkg_queue(object);
    }
}

/* R has dropped it, and C's object lives on. So what that holds must too, and so must what it depends on. */
void pkg_leave_to_c(pkg_object *object) {
    object->flags &= ~(unsigned)(PKG_IS_AUTOMATIC | PKG_IS_ORPHAN);
    int is_owned = object->flags & PKG_IS_OWNED;
    pkg_object *parent = object->parent;
    if (!is_owned && parent && (parent->flags & PKG_IS_REGISTERED) && (object->flags & PKG_IS_LINKED)) {
        /* It goes with its parent, which preserving it would keep alive for ever. */
        if (!object->children && !(object->flags & PKG_IS_HOLDER)) pkg_withdraw(object);
        else pkg_set_part(parent, PKG_ITS_WARDS, Rf_cons(object->self, pkg_part(parent, PKG_ITS_WARDS)));
    } else if (object->flags & PKG_IS_NAME) {
        pkg_withdraw(object);
    } else if (object->children || (is_owned && parent) || pkg_keeps_something(object, NULL)) {
        pkg_preserve(object);
    } else {
        pkg_withdraw(object);
    }
}

static int minds_captures(const pkg_object *object) {
    if ((object->flags & PKG_IS_OWNED) && object->handle->minds_captures) return 1;
    for (const pkg_object *child = object->children; child; child = child->next) {
        if (minds_captures(child)) return 1;
    }
    return 0;
}

/* Returns 0 if it has been put off. A forked child has only a copy of what its parent made. */
int pkg_free_orphan(pkg_object *object) {
    if (!(object->flags & PKG_IS_ORPHAN)) return 1;
    if (object->flags & PKG_IS_PUT_OFF) return 0;
    if (object->process != (long)getpid() || !(object->flags & PKG_IS_OWNED)) {
        pkg_leave_to_c(object);
        return 1;
    }
    if (!(pkg_state->open_captures && minds_captures(object)) && pkg_free_now(object, &(pkg_call){0})) return 1;
    pkg_push(pkg_state->put_off, object->self);
    object->flags |= PKG_IS_PUT_OFF;
    return 0;
}

void pkg_free_queued(void) {
    SEXP queue = pkg_state->queue;
    while (CDR(queue) != R_NilValue && pkg_may_free()) {
        pkg_object *object = pkg_object_of(PROTECT(CADR(queue)));
        SETCDR(queue, CDDR(queue));
        object->flags &= ~(unsigned)PKG_IS_QUEUED;
        if (!object->holds) {
            pkg_free_orphan(object);
        } else if (object->flags & PKG_IS_ORPHAN) {
            pkg_preserve(object);
            pkg_free_ring_of(object);
        }
        UNPROTECT(1);
    }
}

void pkg_drop(pkg_object *object) {
    if (!(object->flags & PKG_IS_REGISTERED)) return;
    if ((object->flags & PKG_IS_OWNED) && (object->flags & PKG_IS_AUTOMATIC)) {
        object->flags |= PKG_IS_ORPHAN;
        pkg_queue(object);
        pkg_free_queued();
    } else {
        pkg_leave_to_c(object);
    }
}

/* C has handed out another name for an orphan, which keeps it alive from now on. Another package's orphan cannot be given
   a finalizer here, so that name is refused once it has been freed. */
void pkg_revive(pkg_object *object) {
    for (; object; object = object->parent) {
        if ((object->flags & (PKG_IS_ORPHAN | PKG_IS_GOING | PKG_IS_CLOSED)) != PKG_IS_ORPHAN) continue;
        if (object->module != pkg_this_module || object->module->is_unloaded) continue;
        object->flags &= ~(unsigned)PKG_IS_ORPHAN;
        pkg_watch(object);
        pkg_release(object);
    }
}

void pkg_collect(void) {
    R_gc(); /* which also runs the finalizers */
    pkg_free_rings(0);
}

/* For exit and unloading. One free may be what another was refused for. */
void pkg_free_all_orphans(int is_exit) {
    size_t before;
    do {
        before = pkg_state->object_count;
        pkg_queue_put_off();
        pkg_free_rings(is_exit);
    } while (CDR(pkg_state->put_off) != R_NilValue && pkg_state->object_count < before);
}
