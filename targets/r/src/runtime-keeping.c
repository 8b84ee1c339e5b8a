/* What C still points at, and so what must stay alive.

   A bag is a pairlist of everything that one call or one field needs, and never changes once it is kept. A holder has a
   pairlist of bags, the newest first, each tagged with its pkg_pocket. A borrowed handle's bags are with the handle that
   it is borrowed from. */
#include "runtime-internal.h"

/* How far back a holder looks for the same bag, so that a loop over a few buffers keeps each only once. */
#define PKG_RECENT_BAGS 16

/* R finalizes in no useful order, so each object counts the holders that must be freed before it. */
static void count_holds(const pkg_object *holder, SEXP kept, int change) {
    PKG_EACH_CELL(cell, CAR(kept)) {
        for (pkg_object *held = pkg_object_of(CAR(cell)); held && held != holder; held = held->parent) {
            held->holds += (size_t)change;
            if (!pkg_pocket_of(kept)->is_loose) held->firm_holds += (size_t)change;
        }
    }
}

/* For looking at the counts without these holders. It must be undone. */
void pkg_count_holds(SEXP holders, int change) {
    PKG_EACH_CELL(cell, holders) {
        const pkg_object *holder = pkg_object_of(CAR(cell));
        PKG_EACH_CELL(kept, pkg_part(holder, PKG_ITS_KEPT)) count_holds(holder, kept, change);
    }
}

/* Gives another parent to an object that may be held already, which makes its holders hold that one. */
void pkg_move_holds(pkg_object *object, pkg_object *parent) {
    SEXP holders = PROTECT(object->holds ? pkg_select(pkg_keeps_something, NULL) : R_NilValue);
    pkg_count_holds(holders, -1);
    pkg_set_parent(object, parent);
    pkg_count_holds(holders, +1);
    UNPROTECT(1);
}

int pkg_keeps_something(const pkg_object *object, const void *unused) {
    (void)unused;
    return pkg_part(object, PKG_ITS_KEPT) != R_NilValue;
}

/* Holders */

/* Handles of different kinds may have the same value, and packages know a kind by its C name. NULL for a pointer. */
SEXP pkg_kind_of(const pkg_object *object) {
    if (object->kind || !object->handle || object->module->is_unloaded) return object->kind;
    return Rf_install(object->to->name);
}

pkg_who pkg_who_is(pkg_object *handle) {
    const pkg_object *root = handle;
    for (pkg_object *above = handle; above; above = above->flags & PKG_IS_OWNED ? NULL : above->parent) {
        if (above->handle) root = above;
        above->flags |= PKG_IS_HOLDER;
    }
    return (pkg_who){root->address, pkg_kind_of(root), handle->address};
}

/* The handle in a slot, which may be an argument or a result that has been read; or with PKG_NOWHERE the package. */
pkg_who pkg_who_is_in(const pkg_call *call, int position) {
    if (position == PKG_NOWHERE) return (pkg_who){0, NULL, 0};
    SEXP result = call->contents[position].result;
    pkg_object *handle = result ? pkg_object_of(result) : pkg_live_argument(call, position);
    if (handle && handle->handle) return pkg_who_is(handle);
    uint64_t address = pkg_bits_at(call, position);
    return (pkg_who){address, pkg_kind_in(call, position), address};
}

SEXP pkg_kind_in(const pkg_call *call, int position) {
    return Rf_install(pkg_plain(call->function->slots[position].type)->to->name);
}

/* A holder that R does not own is stood in for by an anchor: an object with only an address and a kind. */
pkg_object *pkg_new_anchor(uint64_t address, SEXP kind) {
    pkg_object *anchor = pkg_new_object(&pkg_type_void, NULL, address, 0);
    PROTECT(anchor->self);
    anchor->kind = kind;
    pkg_preserve(anchor);
    pkg_enrol(anchor);
    UNPROTECT(1);
    return anchor;
}

static int rank_as_holder(const pkg_object *object) {
    return (object->flags & PKG_IS_OWNED ? 2 : 0) + pkg_keeps_something(object, NULL);
}

pkg_object *pkg_holder_at(uint64_t address, SEXP kind, int create) {
    pkg_object *found = NULL;
    for (pkg_object *object = pkg_objects_at(address); object; object = object->next_in_bucket) {
        if (object->address != address || object->kind != kind || (object->flags & PKG_IS_NAME)) continue;
        /* One that C has taken over holds through its taker. */
        if (!(object->flags & PKG_IS_OWNED) && object->parent) continue;
        if (!found || rank_as_holder(object) > rank_as_holder(found)) found = object;
    }
    return found || !create ? found : pkg_new_anchor(address, kind);
}

/* Bags */

static void let_go_of(const pkg_object *holder, SEXP kept) {
    count_holds(holder, kept, -1);
    PKG_EACH_CELL(cell, CAR(kept)) {
        pkg_hold_closure(CAR(cell), -1);
        for (pkg_object *held = pkg_object_of(CAR(cell)); held && held != holder; held = held->parent) {
            if (held->flags & PKG_IS_ORPHAN) pkg_queue(held);
        }
    }
}

static int is_within(const pkg_pocket *pocket, const pkg_pocket *wanted) {
    return (!wanted->pool || pocket->pool == wanted->pool) &&
           (wanted->is_anyones || pocket->through == wanted->through) &&
           (!wanted->has_key || (pocket->has_key && pocket->key == wanted->key)) &&
           (!wanted->moment || pocket->moment < wanted->moment);
}

/* The cell of the newest such bag, or R_NilValue. */
SEXP pkg_find_bag(const pkg_object *holder, const pkg_pocket *wanted) {
    SEXP kept = pkg_part(holder, PKG_ITS_KEPT);
    while (kept != R_NilValue && !is_within(pkg_pocket_of(kept), wanted)) kept = CDR(kept);
    return kept;
}

/* Lets go of some of the holder's bags, or with NULL of all. */
void pkg_drop_bags(pkg_object *holder, const pkg_pocket *wanted) {
    if (!pkg_keeps_something(holder, NULL)) return;
    SEXP staying = PROTECT(Rf_cons(R_NilValue, pkg_part(holder, PKG_ITS_KEPT))), leaving = PROTECT(pkg_new_list());
    for (SEXP before = staying, cell; (cell = CDR(before)) != R_NilValue;) {
        if (wanted && !is_within(pkg_pocket_of(cell), wanted)) {
            before = cell;
            continue;
        }
        SETCDR(before, CDR(cell));
        SETCDR(cell, CDR(leaving));
        SETCDR(leaving, cell);
    }
    pkg_set_part(holder, PKG_ITS_KEPT, CDR(staying));
    PKG_EACH_CELL(cell, CDR(leaving)) let_go_of(holder, cell);
    UNPROTECT(2);
}

static int are_the_same(SEXP one, SEXP other) {
    while (one != R_NilValue && other != R_NilValue && CAR(one) == CAR(other)) one = CDR(one), other = CDR(other);
    return one == other;
}

/* If the holder has lately been given the same things in the same pocket, they count as kept now. */
static int renew(pkg_object *holder, const pkg_pocket *pocket, SEXP bag) {
    SEXP newest = pkg_part(holder, PKG_ITS_KEPT), before = R_NilValue, cell = newest;
    for (int i = 0; i < PKG_RECENT_BAGS && cell != R_NilValue; i++, before = cell, cell = CDR(cell)) {
        pkg_pocket *old = pkg_pocket_of(cell);
        if (!is_within(old, pocket) || old->has_key != pocket->has_key || !are_the_same(CAR(cell), bag)) continue;
        old->moment = ++pkg_state->stamps;
        if (cell == newest) return 1;
        SETCDR(before, CDR(cell));
        SETCDR(cell, newest);
        pkg_set_part(holder, PKG_ITS_KEPT, cell);
        return 1;
    }
    return 0;
}

/* The bag has been through pkg_complete(). */
void pkg_keep(pkg_object *holder, pkg_pocket pocket, int replaces, SEXP bag) {
    pocket.moment = 0;
    if (!replaces && (bag == R_NilValue || renew(holder, &pocket, bag))) return;
    PROTECT(holder->self);
    SEXP kept = PROTECT(Rf_cons(bag, R_NilValue));
    SET_TAG(kept, Rf_allocVector(RAWSXP, sizeof pocket));
    *pkg_pocket_of(kept) = pocket;
    count_holds(holder, kept, +1);
    PKG_EACH_CELL(cell, bag) pkg_hold_closure(CAR(cell), +1);
    if (replaces) pkg_drop_bags(holder, &pocket);
    if (bag != R_NilValue) {
        pkg_pocket_of(kept)->moment = ++pkg_state->stamps;
        SETCDR(kept, pkg_part(holder, PKG_ITS_KEPT));
        pkg_set_part(holder, PKG_ITS_KEPT, kept);
    }
    UNPROTECT(2);
}

/* Those that are held through one handle, or with NULL all. */
void pkg_move_bags(pkg_object *from, pkg_object *to, const uint64_t *through) {
    if (from == to) return;
    PROTECT(from->self);
    PKG_EACH_CELL(kept, pkg_part(from, PKG_ITS_KEPT)) {
        if (!through || pkg_pocket_of(kept)->through == *through) pkg_keep(to, *pkg_pocket_of(kept), 0, CAR(kept));
    }
    pkg_drop_bags(from, through ? &(pkg_pocket){.through = *through} : NULL);
    UNPROTECT(1);
}

/* Steps */

static pkg_pocket pocket_in(int number, uint64_t through) {
    pkg_pool *pool = &pkg_pools[number];
    if (!pool->symbol) pool->symbol = Rf_install(pool->name);
    return (pkg_pocket){.pool = pool->symbol, .through = through};
}

static pkg_pocket pocket_for(const pkg_call *call, const pkg_step *step, pkg_who who) {
    pkg_pocket pocket = pocket_in(step->pool, who.through);
    if ((pocket.has_key = step->key != PKG_NOWHERE)) pocket.key = pkg_bits_at(call, step->key);
    return pocket;
}

void pkg_keep_slots(pkg_call *call, const pkg_step *step) {
    SEXP bag = PROTECT(pkg_gather(call, step, 0));
    pkg_who who = pkg_who_is_in(call, step->slot);
    pkg_pocket pocket = pocket_for(call, step, who);
    pocket.is_loose = step->is_loose;
    pkg_object *holder = pkg_holder_at(who.address, who.kind, bag != R_NilValue);
    if (holder) pkg_keep(holder, pocket, step->replaces, bag);
    UNPROTECT(1);
}

void pkg_let_go(const pkg_call *call, const pkg_step *step) {
    pkg_who who = pkg_who_is_in(call, step->slot);
    pkg_pocket pocket = pocket_for(call, step, who);
    if (step->slot != PKG_NOWHERE) {
        pkg_object *holder = pkg_holder_at(who.address, who.kind, 0);
        if (holder) pkg_drop_bags(holder, &pocket);
        return;
    }
    pocket.is_anyones = 1;
    PKG_EACH_CELL(cell, PROTECT(pkg_select(pkg_keeps_something, NULL))) pkg_drop_bags(pkg_object_of(CAR(cell)), &pocket);
    UNPROTECT(1);
}

/* A mark names its holder and does not keep it alive. A later handle at that address has only later bags. */
void pkg_set_mark(pkg_object *marker, pkg_who holder) {
    if (pkg_part(marker, PKG_ITS_MARK) == R_NilValue) {
        pkg_set_part(marker, PKG_ITS_MARK, Rf_allocVector(RAWSXP, sizeof(pkg_mark)));
    }
    *pkg_mark_of(marker) = (pkg_mark){holder, ++pkg_state->stamps};
}

static pkg_object *marker_in(const pkg_call *call, int position, int create) {
    return pkg_holder_at(pkg_bits_at(call, position), pkg_kind_in(call, position), create);
}

void pkg_mark_moment(const pkg_call *call, const pkg_step *step) {
    pkg_who holder = pkg_who_is_in(call, step->holder);
    pkg_set_mark(marker_in(call, step->slot, 1), holder);
}

void pkg_let_go_marked(const pkg_call *call, const pkg_step *step) {
    const pkg_object *marker = marker_in(call, step->slot, 0);
    if (!marker || pkg_part(marker, PKG_ITS_MARK) == R_NilValue) return;
    const pkg_mark *mark = pkg_mark_of(marker);
    pkg_pocket pocket = pocket_in(step->pool, mark->holder.through);
    pocket.moment = mark->moment;
    pkg_object *holder = pkg_holder_at(mark->holder.address, mark->holder.kind, 0);
    if (holder) pkg_drop_bags(holder, &pocket);
}
