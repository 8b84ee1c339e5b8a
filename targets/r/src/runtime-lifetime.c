/* Who owns a handle, and how one is freed when no wrapper does it. */
#include <errno.h>
#include <unistd.h>

#include "runtime-internal.h"

/* What it kept is let go, unless C counts references and R owns another to the same thing. */
static void stop_holding(pkg_object *object) {
    SEXP kind = pkg_kind_of(object);
    if (pkg_keeps_something(object, NULL)) {
        pkg_object *twin = pkg_holder_at(object->address, kind, 0);
        if (twin && (twin->flags & PKG_IS_OWNED)) pkg_move_bags(object, twin, NULL);
        else pkg_drop_bags(object, NULL);
    }
    if (pkg_state->open_captures && kind) pkg_end_captures_of(object->address, kind);
    /* An anchor with no kind stands for a pointer that is stored at the start of the object's memory. */
    int has_memory = !object->handle || !object->handle->by_value || object->handle->is_memory;
    for (pkg_object *anchor = pkg_objects_at(object->address); anchor; anchor = anchor->next_in_bucket) {
        if (anchor->handle || anchor->address != object->address) continue;
        if (anchor->kind ? anchor->kind != kind : !has_memory || !object->address) continue;
        pkg_mark_freed(anchor);
        stop_holding(object);
        return;
    }
}

/* What held the former parent through this one no longer does. */
static void leave_parent(pkg_object *object, pkg_object *next_parent) {
    for (pkg_object *above = object->holds ? object->parent : NULL; above; above = above->parent) {
        if (above->flags & PKG_IS_ORPHAN) pkg_queue(above);
    }
    pkg_unlink(object);
    pkg_move_holds(object, next_parent);
}

/* Deals with all but the names that were got from it. */
static void bury(pkg_object *object) {
    if (object->flags & PKG_IS_FREED) return;
    PROTECT(object->self);
    object->flags = (object->flags | PKG_IS_FREED) & ~(unsigned)(PKG_IS_OWNED | PKG_IS_ORPHAN);
    R_ClearExternalPtr(object->self);
    pkg_withdraw(object);
    const pkg_object *parent = object->parent;
    if (object->firm_holds && parent && parent->firm_holds && !(parent->flags & PKG_IS_FREED)) leave_parent(object, NULL);
    while (object->children) pkg_mark_freed(object->children);
    pkg_set_part(object, PKG_ITS_WARDS, R_NilValue);
    stop_holding(object);
    UNPROTECT(1);
}

/* A chain of names may be too long for C's stack, so they go from its far end. */
void pkg_mark_freed(pkg_object *object) {
    PROTECT(object->self);
    for (pkg_object *last = object; object->derived;) {
        while (last->derived) last = last->derived;
        pkg_object *source = last->source;
        bury(last);
        last = source->flags & PKG_IS_FREED ? object : source;
    }
    bury(object);
    UNPROTECT(1);
}

/* Calls a function that takes just the handle or its address. `value` is where a handle that is no address lies. */
uint64_t pkg_call_on(pkg_function *function, const pkg_handle *handle, uint64_t address, void *value) {
    void *pointer = (void *)(uintptr_t)address;
    uint64_t status = 0;
    if (function->slots->storage == PKG_CELL) {
        pkg_call_with_integer(function, (uintptr_t)(handle->by_value ? value : &pointer), NULL, &status);
    } else if (handle->by_value) {
        pkg_call_plainly(function, value, NULL, &status);
    } else {
        pkg_call_with_integer(function, address, NULL, &status);
    }
    return status;
}

void pkg_drain(pkg_object *object) {
    if (!object->handle || !pkg_is_found(object->handle->drain)) return;
    const pkg_object *holder = pkg_holder_at(object->address, pkg_kind_of(object), 0);
    if (holder && pkg_keeps_something(holder, NULL)) {
        pkg_call_on(object->handle->drain, object->handle, object->address, object + 1);
    }
}

void pkg_wait_for(const pkg_object *object) {
    if (pkg_is_found(object->handle->wait)) pkg_call_plainly(object->handle->wait, NULL, NULL, &(uint64_t){0});
}

/* Whether the wrapper of the function would have left the handle as it was. */
static int is_refusal(const pkg_call *outcome) {
    const pkg_step *step = outcome->function->steps;
    while (step->op != PKG_WHEN_ACCEPTED && step->op != PKG_RETURN) step++;
    return step->op == PKG_WHEN_ACCEPTED && pkg_is_refused(outcome, step->codes);
}

static int is_freed_by_c(pkg_object *object, pkg_call *outcome) {
    pkg_function *free = object->handle->free;
    if (!pkg_is_found(free)) return 1;
    uint64_t previous;
    int entered = pkg_enter_context_of(object, &previous);
    pkg_wait_for(object);
    pkg_drain(object);
    errno = 0;
    uint64_t status = pkg_call_on(free, object->handle, object->address, object + 1);
    *outcome = (pkg_call){.function = free, .status = status, .saved_errno = errno};
    int is_refused = is_refusal(outcome);
    if (entered) pkg_leave_context_of(object, previous);
    return !is_refused;
}

/* A borrowed child is passed through, since it must stay usable if C refuses to free its parent. */
static void list_owned_children(const pkg_object *parent, uint64_t spared, SEXP *last) {
    for (const pkg_object *child = parent->children; child; child = child->next) {
        if (spared && child->stamp == spared) continue;
        if (child->flags & PKG_IS_OWNED) *last = SETCDR(*last, Rf_cons(child->self, R_NilValue));
        else list_owned_children(child, spared, last);
    }
}

/* Likewise for the names that were got from what has since become its own, and have another parent. */
static void list_derived_children(const pkg_object *parent, uint64_t spared, SEXP *last) {
    const pkg_object *child = parent->children;
    while (child && (child->flags & PKG_IS_OWNED)) child = child->next;
    if (!child) return;
    PKG_EACH_CELL(cell, PROTECT(pkg_family_of(Rf_cons(parent->self, R_NilValue)))) {
        const pkg_object *name = pkg_object_of(CAR(cell));
        if (name->source && !pkg_is_under(name, parent)) list_owned_children(name, spared, last);
    }
    UNPROTECT(1);
}

/* The fewest holds that any of them has; or SIZE_MAX if none can be holding another, so that any order will do. */
static size_t fewest_holds(SEXP objects) {
    size_t fewest = SIZE_MAX;
    int may_hold = 0;
    PKG_EACH_CELL(cell, objects) {
        const pkg_object *object = pkg_object_of(CAR(cell));
        if (object->holds < fewest) fewest = object->holds;
        may_hold |= object->children || pkg_keeps_something(object, NULL);
    }
    return may_hold ? fewest : SIZE_MAX;
}

/* Holders go before the siblings that they keep. A child whose stamp is `spared` stays, unless that is 0. The result and
   `outcome` are as for pkg_free_now(). */
int pkg_free_children(pkg_object *parent, uint64_t spared, pkg_call *outcome) {
    if (!parent->children) return 1;
    SEXP left = PROTECT(pkg_new_list()), last = left;
    list_owned_children(parent, spared, &last);
    list_derived_children(parent, spared, &last);
    int is_accepted = 1;
    while (is_accepted && CDR(left) != R_NilValue) {
        size_t most = fewest_holds(CDR(left));
        for (SEXP before = left, cell; is_accepted && (cell = CDR(before)) != R_NilValue;) {
            pkg_object *child = pkg_object_of(CAR(cell));
            if (child->holds > most) {
                before = cell;
                continue;
            }
            is_accepted = pkg_free_now(child, outcome);
            SETCDR(before, CDR(cell));
            /* That has opened a ring, whose others can now keep their order. */
            if (most != SIZE_MAX) most = 0;
        }
    }
    UNPROTECT(1);
    return is_accepted;
}

/* Never raises. Returns 0 if C refused to free it or a child, and `outcome` then describes that call. There was no such
   call if the object is being freed already, by a function that has called back. */
int pkg_free_now(pkg_object *object, pkg_call *outcome) {
    if (object->flags & PKG_IS_FREED) return 1;
    outcome->function = NULL;
    if (object->flags & PKG_IS_GOING) return 0;
    PROTECT(object->self);
    int is_owned = object->flags & PKG_IS_OWNED;
    for (const pkg_object *above = object; above; above = above->parent) is_owned &= !(above->flags & PKG_IS_FREED);
    object->flags |= PKG_IS_GOING;
    int is_accepted = pkg_free_children(object, 0, outcome) && (!is_owned || is_freed_by_c(object, outcome));
    object->flags &= ~(unsigned)PKG_IS_GOING;
    if (is_accepted) pkg_mark_freed(object);
    UNPROTECT(1);
    return is_accepted;
}

void pkg_link_to_parent(pkg_object *object) {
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
    pkg_handle *handle = object->handle;
    object->kind = pkg_kind_of(object);
    pkg_object *stand_in = pkg_holder_at(object->address, object->kind, 0);
    object->process = (long)getpid();
    pkg_watch(object);
    object->flags |= PKG_IS_OWNED | (handle->automatic ? PKG_IS_AUTOMATIC : 0);
    pkg_enrol(object);
    pkg_gather_names(object);
    pkg_link_to_parent(object);
    /* It was given things to keep while it was only borrowed. */
    if (stand_in && !(stand_in->flags & PKG_IS_OWNED)) {
        pkg_move_bags(stand_in, object, NULL);
        if (!stand_in->handle) pkg_withdraw(stand_in);
    }
    /* Another package may be the one to free it, and cannot look in this one's library. */
    if (!handle->is_studied) {
        pkg_find_helper(handle->free);
        pkg_find_helper(handle->drain);
        pkg_find_helper(handle->wait);
        handle->is_studied = 1;
    }
    if (handle->context) pkg_note_context_of(object);
}

void pkg_move_under(pkg_object *object, pkg_object *parent) {
    while (!(parent->flags & PKG_IS_REGISTERED) && parent->parent) parent = parent->parent;
    leave_parent(object, parent);
    /* Only one that has a finalizer leaves its parent's list in time. */
    if (object->flags & PKG_IS_REGISTERED) pkg_link_to_parent(object);
}

/* C's object may still need what it was made from, for as long as its taker has it. */
static void keep_former_parent(pkg_object *former, pkg_object *taker) {
    while (!(former->flags & PKG_IS_OWNED) && former->parent) former = former->parent;
    if (pkg_is_under(taker, former)) return;
    pkg_who who = pkg_who_is(taker);
    pkg_pocket pocket = {.pool = Rf_install("former parents"), .through = who.address};
    pkg_object *holder = pkg_holder_at(who.address, who.kind, 1);
    pkg_keep(holder, pocket, 0, PROTECT(Rf_cons(former->self, R_NilValue)));
    UNPROTECT(1);
}

/* `taker` may be NULL. */
void pkg_disown(pkg_object *object, pkg_object *taker) {
    object->flags = (object->flags & ~(unsigned)PKG_IS_OWNED) | PKG_IS_BORROWED;
    if (taker && !pkg_is_under(taker, object)) {
        if (object->parent) keep_former_parent(object->parent, taker);
        pkg_move_under(object, taker);
    }
    if (object->parent && pkg_keeps_something(object, NULL)) {
        pkg_who who = pkg_who_is(object);
        pkg_move_bags(object, pkg_holder_at(who.address, who.kind, 1), NULL);
    }
}
