/* The arguments that C frees or takes over. */
#include "runtime-internal.h"

#define PKG_EACH_GIVEN_UP(call, position, cell)                                                   \
    for (SEXP cell = CDR((call)->contents[position].given_up); cell != R_NilValue; cell = CDR(cell))

/* Checks that C may have `x`, and returns the object that owns it. */
static pkg_object *owner_to_give_up(SEXP x, const pkg_place *place) {
    pkg_object *object = pkg_live_object(x, place);
    for (const pkg_object *it = object; it; it = it->parent) {
        if (it->size == PKG_UNKNOWN_SIZE ? it != object : object->address - it->address > it->size) break;
        if (it->flags & PKG_IS_IN_R) pkg_refuse(place, "is R's own memory, which C must not free");
        if (it->handle && it->address != object->address) pkg_refuse(place, "is not the start of its block");
    }
    if (!(object->flags & PKG_IS_OWNED)) {
        pkg_object *owner = pkg_owner_of(object->address, object->to, object->handle);
        if (owner) object = owner;
    }
    if (object->flags & PKG_IS_BORROWED) pkg_refuse(place, "is borrowed, so it is not yours to free or give away");
    return object;
}

/* Lists the objects in an argument that has been converted. */
void pkg_find_given_up(pkg_call *call, int position) {
    const pkg_slot *slot = &call->function->slots[position];
    const pkg_handle *handle = pkg_plain(slot->type)->handle;
    SEXP x = call->contents[position].argument;
    SEXP last = call->contents[position].given_up = pkg_protect(call, Rf_cons(R_NilValue, R_NilValue));
    int is_list = TYPEOF(x) == VECSXP && slot->storage == PKG_ELEMENTS;
    for (R_xlen_t i = 0; i < (is_list ? XLENGTH(x) : 1); i++) {
        SEXP one = is_list ? VECTOR_ELT(x, i) : x;
        int is_zero = handle && handle->by_value && !pkg_object_of(one);
        if (one == R_NilValue || is_zero || Rf_inherits(one, "bindgen_sentinel")) continue;
        last = SETCDR(last, Rf_cons(owner_to_give_up(one, &(pkg_place){.name = slot->name})->self, R_NilValue));
    }
}

pkg_object *pkg_first_in_a_context(const pkg_call *call, const int *slots) {
    for (; *slots != PKG_NOWHERE; slots++) {
        PKG_EACH_GIVEN_UP(call, *slots, cell) {
            pkg_object *object = pkg_object_of(CAR(cell));
            if (object->context) return object;
        }
    }
    return NULL;
}

static int share_a_context(const pkg_object *a, const pkg_object *b) {
    return a->made_in == b->made_in && strcmp(a->context->name, b->context->name) == 0;
}

static PKG_RAISES void refuse_going(void) {
    Rf_error("this handle, or one that belongs to it, is being freed by the call that has called back");
}

/* Raises the failure of a child that C refuses to free. */
static void free_children(pkg_object *parent, uint64_t spared) {
    pkg_call outcome = {0};
    if (parent->flags & PKG_IS_GOING) refuse_going();
    if (pkg_free_children(parent, spared, &outcome)) return;
    if (!outcome.function) refuse_going();
    pkg_fail(&outcome, pkg_describe_failure(&outcome, NULL, 0));
}

int pkg_put_off_slot(pkg_call *call, const pkg_step *step) {
    SEXP given = CDR(call->contents[step->slot].given_up);
    pkg_place place = {.name = call->function->slots[step->slot].name};
    return given != R_NilValue && pkg_put_off_free(pkg_live_object(CAR(given), &place), step->frees_kept);
}

static void refuse_needed(const pkg_call *call, const pkg_step *step) {
    SEXP all = PROTECT(pkg_new_list());
    for (const int *slot = step->slots; *slot != PKG_NOWHERE; slot++) {
        PKG_EACH_GIVEN_UP(call, *slot, cell) pkg_push(all, CAR(cell));
    }
    const char *why = pkg_why_needed(CDR(all), step->frees_kept);
    pkg_place place = {.name = call->function->slots[*step->slots].name};
    if (why) pkg_refuse(&place, "%s, so this function cannot free it yet: close() waits", why);
    UNPROTECT(1);
}

void pkg_prepare_to_free(pkg_call *call, const pkg_step *step) {
    const int *slots = step->slots;
    refuse_needed(call, step);
    const pkg_object *first = pkg_first_in_a_context(call, slots);
    /* Unlike a flag, a stamp needs no clearing after an error. */
    uint64_t stamp = ++pkg_state->stamps;
    for (const int *slot = slots; *slot != PKG_NOWHERE; slot++) {
        pkg_place place = {.name = call->function->slots[*slot].name};
        PKG_EACH_GIVEN_UP(call, *slot, cell) {
            pkg_object *object = pkg_live_object(CAR(cell), &place);
            if (object->stamp == stamp && (object->flags & PKG_IS_OWNED)) {
                pkg_refuse(&place, "gives a handle for the second time, and C would free it twice");
            }
            if (object->context && !share_a_context(object, first)) {
                pkg_refuse(&place, "mixes handles of different contexts: free them in separate calls");
            }
            object->stamp = stamp;
        }
    }
    /* A child with this stamp is one that C is about to free itself. */
    for (const int *slot = slots; *slot != PKG_NOWHERE; slot++) {
        PKG_EACH_GIVEN_UP(call, *slot, cell) free_children(pkg_object_of(CAR(cell)), stamp);
    }
    for (const int *slot = slots; *slot != PKG_NOWHERE; slot++) {
        PKG_EACH_GIVEN_UP(call, *slot, cell) pkg_drain(pkg_object_of(CAR(cell)));
    }
}

/* The user of close() has not chosen the function that frees, and so cannot know that it does not wait. */
void pkg_prepare_to_close(pkg_object *object) {
    if (!object->handle->wait) return;
    free_children(object, 0);
    uint64_t previous;
    int entered = pkg_enter_context_of(object, &previous);
    pkg_wait_for(object);
    if (entered) pkg_leave_context_of(object, previous);
}

void pkg_mark_slots_freed(pkg_call *call, const int *slots) {
    for (; *slots != PKG_NOWHERE; slots++) {
        PKG_EACH_GIVEN_UP(call, *slots, cell) pkg_mark_freed(pkg_object_of(CAR(cell)));
    }
}

void pkg_disown_slot(pkg_call *call, int position, int taker) {
    PKG_EACH_GIVEN_UP(call, position, cell) pkg_disown(pkg_object_of(CAR(cell)), pkg_live_argument(call, taker));
}
