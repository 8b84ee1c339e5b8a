/* Captures: C records the work that it is given, to run it later, so all that the work needs must last until then.

   An open capture is an anchor in the session's list, the newest first. Its address and its cell's tag are the value
   and the kind of the handle that it is open on, and its mark names what that is borrowed from. */
#include "runtime-internal.h"

static pkg_pocket recorded(uint64_t through) {
    return (pkg_pocket){.pool = Rf_install("recorded"), .through = through};
}

static pkg_pocket lent(void) {
    return (pkg_pocket){.pool = Rf_install("lent")};
}

/* The live handle that the work is to go to, or NULL. */
static pkg_object *lent_to(const pkg_object *capture) {
    pkg_pocket pocket = lent();
    SEXP kept = pkg_find_bag(capture, &pocket);
    return kept == R_NilValue || pkg_why_dead(CAAR(kept)) ? NULL : pkg_object_of(CAAR(kept));
}

void pkg_begin_capture(pkg_call *call, const pkg_step *step) {
    SEXP kind = pkg_kind_in(call, step->slot);
    pkg_object *capture = pkg_new_anchor(pkg_bits_at(call, step->slot), Rf_install("an open capture"));
    pkg_set_mark(capture, pkg_who_is_in(call, step->slot));
    const pkg_object *into = pkg_live_argument(call, step->work);
    pkg_pocket pocket = lent();
    if (into) pkg_keep(capture, pocket, 0, Rf_cons(into->self, R_NilValue));
    pkg_push(pkg_state->captures, capture->self);
    SET_TAG(CDR(pkg_state->captures), kind);
    pkg_state->last_capture_at = ++pkg_state->stamps;
    pkg_state->open_captures++;
}

int pkg_is_lent(uint64_t address) {
    PKG_EACH_CELL(cell, CDR(pkg_state->captures)) {
        const pkg_object *into = lent_to(pkg_object_of(CAR(cell)));
        if (into && into->address == address) return 1;
    }
    return 0;
}

void pkg_record_bag(SEXP bag) {
    PROTECT(bag);
    PKG_EACH_CELL(cell, CDR(pkg_state->captures)) pkg_keep(pkg_object_of(CAR(cell)), recorded(0), 0, bag);
    UNPROTECT(1);
}

void pkg_record(SEXP values) {
    if (pkg_state->open_captures) pkg_record_bag(pkg_gather_values(values));
}

static void hand_over(const pkg_object *capture, pkg_object *work) {
    pkg_who who = pkg_who_is(work);
    SEXP bag = PROTECT(pkg_new_list());
    PKG_EACH_CELL(kept, pkg_part(capture, PKG_ITS_KEPT)) {
        PKG_EACH_CELL(cell, CAR(kept)) {
            const pkg_object *object = pkg_object_of(CAR(cell));
            int is_itself = object && object->address == work->address && pkg_kind_of(object) == pkg_kind_of(work);
            if (!is_itself) pkg_push(bag, CAR(cell));
        }
    }
    pkg_complete(CDR(bag));
    pkg_pocket pocket = recorded(who.through);
    if (CDR(bag) != R_NilValue) pkg_keep(pkg_holder_at(who.address, who.kind, 1), pocket, 0, CDR(bag));
    UNPROTECT(1);
}

/* Closes the capture that follows a cell of the list. `work` may be NULL. */
static void close_after(SEXP before, pkg_object *work) {
    pkg_object *capture = pkg_object_of(PROTECT(CADR(before)));
    if (!work) work = lent_to(capture);
    if (work) hand_over(capture, work);
    SETCDR(before, CDDR(before));
    pkg_drop_bags(capture, NULL);
    pkg_withdraw(capture);
    if (!--pkg_state->open_captures) pkg_queue_put_off();
    UNPROTECT(1);
}

void pkg_end_capture(pkg_call *call, const pkg_step *step) {
    SEXP kind = pkg_kind_in(call, step->slot);
    SEXP work = step->work == PKG_NOWHERE ? NULL : call->contents[step->work].result;
    for (SEXP before = pkg_state->captures; CDR(before) != R_NilValue; before = CDR(before)) {
        if (TAG(CDR(before)) != kind || pkg_object_of(CADR(before))->address != pkg_bits_at(call, step->slot)) continue;
        close_after(before, work ? pkg_object_of(work) : NULL);
        return;
    }
}

/* For a handle that has been freed. */
void pkg_end_captures_of(uint64_t address, SEXP kind) {
    for (SEXP before = pkg_state->captures; CDR(before) != R_NilValue;) {
        const pkg_who *on = &pkg_mark_of(pkg_object_of(CADR(before)))->holder;
        int is_on_it = on->through == address && TAG(CDR(before)) == kind;
        if (is_on_it || (on->address == address && on->kind == kind)) close_after(before, NULL);
        else before = CDR(before);
    }
}

/* Nothing will end them at exit. C does when their handles are freed, so those go before all that had to wait. */
void pkg_abandon_captures(void) {
    SEXP handles = PROTECT(pkg_new_list());
    while (pkg_state->open_captures) {
        const pkg_who *on = &pkg_mark_of(pkg_object_of(CADR(pkg_state->captures)))->holder;
        const pkg_object *handle = pkg_holder_at(on->address, on->kind, 0);
        if (handle) pkg_push(handles, handle->self);
        close_after(pkg_state->captures, NULL);
    }
    PKG_EACH_CELL(cell, CDR(handles)) {
        if (!pkg_object_of(CAR(cell))->holds) pkg_free_orphan(pkg_object_of(CAR(cell)));
    }
    UNPROTECT(1);
}
