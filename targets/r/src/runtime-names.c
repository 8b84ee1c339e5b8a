/* Borrowed handles, which C may hand over later, as when it unlinks a node from a tree.

   So that a walk builds no chain of parents, one that is got from another has the same parent, and that other is only its
   source. It dies with either. */
#include "runtime-internal.h"

static int is_name_for(const pkg_object *other, const pkg_object *object) {
    return other->address == object->address && other->kind == object->kind && other->handle &&
           !(other->flags & (PKG_IS_OWNED | PKG_IS_CLOSED)) && !other->module->is_unloaded;
}

/* For a new object that has no parent, which is protected. `lender` may be NULL. The result may be an earlier object. */
pkg_object *pkg_borrow(pkg_object *object, pkg_object *lender) {
    while (lender && !(lender->flags & PKG_IS_REGISTERED) && lender->parent) lender = lender->parent;
    if (!object->handle->free || object->handle->is_memory || object->module != pkg_this_module) {
        if (lender) pkg_set_parent(object, lender);
        return object;
    }
    pkg_object *base = lender;
    while (base && !(base->flags & PKG_IS_OWNED) && (base->flags & PKG_IS_LINKED)) base = base->parent;
    object->kind = pkg_kind_of(object);
    for (pkg_object *name = pkg_objects_at(object->address); name; name = name->next_in_bucket) {
        int is_alike = (name->flags & PKG_IS_NAME) && name->parent == base && name->handle == object->handle;
        if (is_alike && is_name_for(name, object) && !pkg_is_gone(name)) return name;
    }
    object->flags |= PKG_IS_NAME | PKG_IS_BORROWED;
    if (base) pkg_set_parent(object, base);
    if (base != lender) {
        pkg_set_part(object, PKG_ITS_SOURCE, lender->self);
        object->source = lender;
        if ((object->next_derived = lender->derived)) lender->derived->previous_derived = object;
        lender->derived = object;
    }
    pkg_watch(object);
    pkg_enrol(object);
    pkg_link_to_parent(object);
    return object;
}

void pkg_forget_source(pkg_object *name) {
    if (!name->source) return;
    *(name->previous_derived ? &name->previous_derived->next_derived : &name->source->derived) = name->next_derived;
    if (name->next_derived) name->next_derived->previous_derived = name->previous_derived;
    name->source = NULL;
    pkg_set_part(name, PKG_ITS_SOURCE, R_NilValue);
}

/* Undoes pkg_leave_to_c(), or the name would keep its next parent alive. Returns whether there was anything to undo. */
static int take_back_from_c(pkg_object *name) {
    int was_left = name->cell != NULL;
    pkg_release(name);
    if (!name->parent || pkg_part(name, PKG_ITS_WATCHER) != R_NilValue) return was_left;
    SEXP before = R_NilValue, cell = pkg_part(name->parent, PKG_ITS_WARDS);
    while (cell != R_NilValue && CAR(cell) != name->self) before = cell, cell = CDR(cell);
    if (cell == R_NilValue) return was_left;
    if (before == R_NilValue) pkg_set_part(name->parent, PKG_ITS_WARDS, CDR(cell));
    else SETCDR(before, CDR(cell));
    return 1;
}

/* Makes a new owner, which is not yet among its parent's children, the parent of the earlier names for its address. */
void pkg_gather_names(pkg_object *owner) {
    pkg_object *first = pkg_objects_at(owner->address);
    while (first && !is_name_for(first, owner)) first = first->next_in_bucket;
    if (!first) return;
    SEXP names = PROTECT(pkg_new_list());
    for (const pkg_object *name = first; name; name = name->next_in_bucket) {
        if (!is_name_for(name, owner)) continue;
        /* Where C counts references, it stays with the first. */
        const pkg_object *parent = name->parent;
        int has_twin = parent && parent->address == owner->address && parent->kind == owner->kind;
        if (!has_twin || !(parent->flags & PKG_IS_OWNED)) pkg_push(names, name->self);
    }
    PKG_EACH_CELL(cell, CDR(names)) {
        pkg_object *name = pkg_object_of(CAR(cell));
        if (pkg_is_under(owner, name)) {
            owner->parent = name->parent;
            pkg_set_part(owner, PKG_ITS_PARENT, name->parent ? name->parent->self : R_NilValue);
        }
        if (name->parent && (name->flags & PKG_IS_HOLDER)) {
            pkg_who who = pkg_who_is(name);
            pkg_object *holder = pkg_holder_at(who.address, who.kind, 0);
            if (holder) pkg_move_bags(holder, owner, &owner->address);
        }
        pkg_move_bags(name, owner, NULL);
        pkg_forget_source(name);
        int was_dropped = take_back_from_c(name);
        pkg_move_under(name, owner);
        name->flags &= ~(unsigned)PKG_IS_HOLDER;
        if (was_dropped) pkg_leave_to_c(name);
    }
    UNPROTECT(1);
}

static void list_once(SEXP *last, pkg_object *object) {
    if (object->flags & PKG_IS_LISTED) return;
    *last = SETCDR(*last, Rf_cons(object->self, R_NilValue));
    object->flags |= PKG_IS_LISTED;
}

/* The objects in a pairlist and all that die with them, not protected. */
SEXP pkg_family_of(SEXP roots) {
    PROTECT(roots);
    SEXP family = PROTECT(pkg_new_list()), last = family;
    PKG_EACH_CELL(cell, roots) list_once(&last, pkg_object_of(CAR(cell)));
    PKG_EACH_CELL(cell, CDR(family)) {
        const pkg_object *object = pkg_object_of(CAR(cell));
        for (pkg_object *child = object->children; child; child = child->next) list_once(&last, child);
        for (pkg_object *name = object->derived; name; name = name->next_derived) list_once(&last, name);
    }
    PKG_EACH_CELL(cell, CDR(family)) pkg_object_of(CAR(cell))->flags &= ~(unsigned)PKG_IS_LISTED;
    UNPROTECT(2);
    return CDR(family);
}
