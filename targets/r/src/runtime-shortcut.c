/* Most functions take a few scalars and give one back, and for those every instruction counts. So such a plan is
   reduced, on its first call, to one action for each slot. Whatever is unusual goes to the interpreter: an argument
   before anything has happened, and an outcome from the step after the call. */
#include "runtime-internal.h"

enum { NO_ACTION, TAKE_INT, TAKE_DOUBLE, TAKE_HANDLE, PUT_CONSTANT, CLEAR_CELL, TAKE_RECORDED_HANDLE, MAKE_CALL };

static int action_to_convert(const pkg_slot *slot) {
    if (slot->storage != PKG_VALUE || slot->converter || (slot->flags & (PKG_KEPT | PKG_GIVEN_UP))) return NO_ACTION;
    if (pkg_is_plain_handle(slot->type)) return TAKE_HANDLE;
    return pkg_is_double(slot->type) ? TAKE_DOUBLE : pkg_holds_any_int(slot->type) ? TAKE_INT : NO_ACTION;
}

static int is_number(const pkg_slot *slot) {
    return !slot->converter && (pkg_is_double(slot->type) || pkg_holds_any_int(slot->type));
}

/* Returns the step after the call, or NULL if the steps up to there are more than actions. */
static const pkg_step *find_actions(const pkg_function *function, unsigned char *actions) {
    const pkg_slot *slots = function->slots;
    const pkg_step *step = function->steps;
    for (int given = 0, last = -1; step->op != PKG_CALL; step++) {
        int at = step->slot;
        if (step->op == PKG_CONVERT && step->argument == given++ && at > last) {
            actions[last = at] = (unsigned char)action_to_convert(&slots[at]);
        } else if (step->op == PKG_CLEAR && slots[at].storage == PKG_CELL && is_number(&slots[at])) {
            actions[at] = CLEAR_CELL;
        } else if (step->op == PKG_RECORD_WORK) {
            for (int i = 0; i < function->returned; i++) {
                if (actions[i] == TAKE_HANDLE) actions[i] = TAKE_RECORDED_HANDLE;
            }
        } else if (step->op != PKG_REQUIRE_NOT_NULL || actions[at] != TAKE_HANDLE) {
            return NULL;
        }
    }
    for (const int *at = function->to_set_up; at && *at != PKG_NOWHERE; at++) {
        if (slots[*at].storage != PKG_CONSTANT) return NULL;
        actions[*at] = PUT_CONSTANT;
    }
    if (step->slots || step->with_errno || memchr(actions, NO_ACTION, (size_t)function->returned)) return NULL;
    actions[function->returned] = MAKE_CALL;
    return step + 1;
}

static int find_success(const pkg_function *function, pkg_shortcut *shortcut) {
    const pkg_errors *errors = function->errors;
    size_t size = function->slots[function->status].type->size;
    if (!size || size > sizeof shortcut->mask) return 0;
    if (errors->fails == PKG_FAILS_IF_NEGATIVE) {
        pkg_store(size, &shortcut->mask, UINT64_C(1) << (8 * size - 1));
    } else if (errors->fails == PKG_FAILS_UNLESS && errors->values.count) {
        pkg_store(size, &shortcut->mask, UINT64_MAX);
        pkg_store(size, &shortcut->success, errors->values.values[0]);
    }
    return shortcut->mask != 0;
}

void pkg_find_shortcut(pkg_function *function) {
    if (function->slot_count > PKG_SHORTCUT_SLOTS || function->slot_count != function->returned + 1) return;
    const pkg_output *result = function->result_count ? function->results : NULL;
    if (function->result_count > 1) return;
    if (result && (result->reading != PKG_PLAIN || !is_number(&function->slots[result->slot]))) return;
    pkg_shortcut shortcut = {0};
    const pkg_step *step = shortcut.after_call = find_actions(function, shortcut.actions);
    if (!step || (function->errors && !find_success(function, &shortcut))) return;
    if (step->op == PKG_CHECK) step += 1 + step->inner;
    if (step->op == PKG_RETHROW) step++;
    if (step->op == PKG_HEED) step++;
    if (step->op == PKG_RETURN) function->shortcut = shortcut;
}

SEXP pkg_invoke(pkg_function *function, const SEXP *given) {
    const pkg_shortcut *shortcut = &function->shortcut;
    if (!shortcut->after_call) return pkg_interpret(function, given, 0, NULL);
    pkg_scalar values[PKG_SHORTCUT_SLOTS];
    void *cells[PKG_SHORTCUT_SLOTS], *arguments[PKG_SHORTCUT_SLOTS];
    const SEXP *next = given;
    size_t at = 0;
    for (int action; (action = shortcut->actions[at]) != MAKE_CALL; at++) {
        pkg_scalar *value = arguments[at] = &values[at];
        const pkg_slot *slot = &function->slots[at];
        if (action == TAKE_HANDLE) {
            if (!pkg_take_handle(slot->type, *next++, value)) return pkg_interpret(function, given, 0, NULL);
        } else if (action == TAKE_INT) {
            if (!pkg_take_int(slot->type, *next++, value)) return pkg_interpret(function, given, 0, NULL);
        } else if (action == TAKE_DOUBLE) {
            if (!pkg_take_double(*next++, value)) return pkg_interpret(function, given, 0, NULL);
        } else if (action == CLEAR_CELL) {
            value->bits = 0;
            cells[at] = value;
            arguments[at] = &cells[at];
        } else if (action == TAKE_RECORDED_HANDLE) {
            if (pkg_state->open_captures || !pkg_take_handle(slot->type, *next++, value)) {
                return pkg_interpret(function, given, 0, NULL);
            }
        } else {
            pkg_store(slot->type->size, value, slot->constant);
        }
    }
    pkg_session *state = pkg_state;
    state->pending = NULL;
    pkg_heard_length = 0;
    state->waiter.function = function;
    state->waiter.given = given;
    function->caller(function->symbol.address, &values[at], arguments);
    state->waiter.function = NULL;
    if ((values[function->status].bits & shortcut->mask) == shortcut->success && !pkg_needs_attention()) {
        if (!function->result_count) return R_NilValue;
        int from = function->results->slot;
        SEXP value = pkg_give_number(function->slots[from].type, &values[from]);
        if (value) return value;
    }
    return pkg_resume(function, shortcut->after_call, values);
}
