/* The interpreter of a pkg_function's plan. The table has the order of the steps; here is only what each one does.

   Any step may leave by R's longjmp. So a call's memory is the stack's or R's, and what it changes elsewhere is weak,
   or is put back by a cleanup. */
#include <errno.h>

#include "runtime-internal.h"

static void run_inner(pkg_call *call, const pkg_step *step);

PKG_INLINE int take_quickly(const pkg_slot *slot, pkg_contents *contents, SEXP x) {
    if (slot->storage != PKG_VALUE || slot->converter || (slot->flags & (PKG_KEPT | PKG_GIVEN_UP))) return 0;
    contents->argument = x;
    const pkg_type *type = slot->type;
    if (pkg_is_plain_handle(type)) return pkg_take_handle(type, x, &contents->small);
    if (pkg_is_double(type)) return pkg_take_double(x, &contents->small);
    return pkg_holds_any_int(type) && pkg_take_int(type, x, &contents->small);
}

PKG_INLINE void clear(const pkg_type *type, pkg_contents *contents) {
    if (contents->value == &contents->small) memset(&contents->small, 0, sizeof contents->small);
    else memset(contents->value, 0, type->size);
    if (type->flags & PKG_PRESETS) pkg_preset(type, contents->value, 1);
}

/* A callback's error becomes the call's own as soon as C returns, so that no later call can find a jump whose target
   has gone. While it is back in the session, no closure runs. */
static __attribute__((noinline)) void take_pending(pkg_call *call) {
    SEXP jump = pkg_state->pending;
    pkg_state->pending = NULL;
    if (jump == call->pending) return;
    call->pending = pkg_protect(call, jump);
    R_ReleaseObject(jump);
}

PKG_INLINE void note_outcome(pkg_call *call) {
    const pkg_function *function = call->function;
    if (pkg_state->pending) take_pending(call);
    if (!function->errors) return;
    call->status = pkg_load(function->slots[function->status].type, call->contents[function->status].value);
}

PKG_INLINE void call_c(pkg_call *call, void **arguments, int with_errno) {
    const pkg_function *function = call->function;
    pkg_session *state = pkg_state;
    state->pending = call->pending;
    state->waiter.function = function;
    state->waiter.given = call->given;
    pkg_heard_length = 0;
    if (with_errno) errno = 0;
    function->caller(function->symbol.address, call->contents[function->returned].value, arguments);
    if (with_errno) call->saved_errno = errno;
    state->waiter.function = NULL;
    note_outcome(call);
}

static __attribute__((noinline)) void call_without(pkg_call *call, const pkg_step *step) {
    void *null = NULL, *arguments[call->function->slot_count];
    memcpy(arguments, call->arguments, sizeof arguments);
    for (const int *slot = step->slots; *slot != PKG_NOWHERE; slot++) arguments[*slot] = &null;
    call_c(call, arguments, step->with_errno);
}

PKG_INLINE int succeeded(const pkg_call *call) {
    const pkg_errors *errors = call->function->errors;
    if (errors->fails == PKG_FAILS_UNLESS && errors->values.count && errors->values.values[0] == call->status) return 1;
    return !pkg_is_failure(call->function, call->status);
}

static PKG_RAISES void fail(pkg_call *call, const pkg_step *step) {
    SEXP description = PROTECT(pkg_describe_failure(call, step->detail, step->slot));
    run_inner(call, step);
    pkg_free_queued();
    if (call->pending) R_ContinueUnwind(call->pending);
    pkg_fail(call, Rf_listAppend(description, Rf_list1(PROTECT(pkg_carried(call)))));
}

static PKG_RAISES void fail_as_heard(pkg_call *call, const pkg_step *step) {
    SEXP description = PROTECT(pkg_describe_heard(call->function));
    pkg_abandon(call, step->results);
    pkg_free_queued();
    pkg_fail(call, description);
}

static __attribute__((noinline)) void repeat(pkg_call *call, const pkg_step *step) {
    for (int round = 0; round < step->most; round++) {
        if (call->function->errors && !succeeded(call) && !pkg_has_code(call, step->codes)) return;
        if (pkg_size_for(call, step->slot, step->needed) <= pkg_bits_at(call, step->slot)) return;
        run_inner(call, step);
    }
}

typedef struct {
    pkg_call *call;
    const pkg_step *step;
    const pkg_object *object;
    uint64_t previous;
} visit;

static SEXP stay(void *data) {
    run_inner(((visit *)data)->call, ((visit *)data)->step);
    return R_NilValue;
}

static void go_back(void *data) {
    pkg_leave_context_of(((visit *)data)->object, ((visit *)data)->previous);
}

static __attribute__((noinline)) void run_in_context(pkg_call *call, const pkg_step *step) {
    visit it = {call, step, pkg_first_in_a_context(call, step->slots), 0};
    if (pkg_enter_context_of(it.object, &it.previous)) R_ExecWithCleanup(stay, &it, go_back, &it);
    else run_inner(call, step);
}

/* What a slot holds, or NULL if there is no slot or nothing is known. */
static const uint64_t *known(const pkg_call *call, int position, uint64_t *bits) {
    if (position == PKG_NOWHERE || !call->contents[position].value) return NULL;
    *bits = pkg_bits_at(call, position);
    return bits;
}

/* The number of a context. Where there is only one, that is zero. */
static uint64_t number_in(const pkg_call *call, int position) {
    return position == PKG_NOWHERE ? 0 : pkg_bits_at(call, position);
}

PKG_INLINE SEXP results(pkg_call *call) {
    const pkg_function *function = call->function;
    if (function->result_count == 0) return R_NilValue;
    if (function->result_count == 1 && function->results->reading == PKG_PLAIN) {
        const pkg_slot *slot = &function->slots[function->results->slot];
        const void *from = call->contents[function->results->slot].value;
        if (call->answer && slot->storage <= PKG_CELL && from) return *call->answer = pkg_load_whole(slot->type, from), NULL;
        SEXP value = slot->storage <= PKG_CELL && !slot->converter && from ? pkg_give_number(slot->type, from) : NULL;
        if (value) return value;
    }
    return pkg_results(call);
}

/* Runs the steps up to `end`, or without one up to PKG_RETURN. */
PKG_INLINE SEXP run(pkg_call *call, const pkg_step *step, const pkg_step *end) {
    const pkg_slot *slots = call->function->slots;
    pkg_contents *contents = call->contents;
    const SEXP *given = call->given;
    uint64_t bits;
    for (; !end || step != end; step++) {
        int at = step->slot;
        switch (step->op) {
        case PKG_GIVE_TYPE:
            contents[at].small.pointer = pkg_type_for(step->type_codes, pkg_work_out(call, at, step->term));
            continue;
        case PKG_ARRANGE: contents[at].argument = pkg_by_rows(call, step); continue;
        case PKG_LEND: contents[at].argument = pkg_lend(call, step); continue;
        case PKG_BUNDLE: pkg_bundle_slots(call, step); continue;
        case PKG_REQUIRE_KIND: pkg_require_kind(call, at); continue;
        case PKG_CONVERT: {
            SEXP x = contents[at].argument ? contents[at].argument : given[step->argument];
            if (!take_quickly(&slots[at], &contents[at], x)) pkg_convert(call, at, x);
            continue;
        }
        case PKG_INDEX_TO_C: pkg_index_to_c(call, step); continue;
        case PKG_INDEX_FROM_C: pkg_index_from_c(call, step); continue;
        case PKG_REQUIRE_NOT_NULL:
            if (!contents[at].small.bits) pkg_refuse(&(pkg_place){.name = slots[at].name}, "must not be NULL");
            continue;
        case PKG_REQUIRE_LENGTH: pkg_require_length(call, at, step->size); continue;
        case PKG_REQUIRE_ROOM: pkg_require_room(call, at, step->size); continue;
        case PKG_REQUIRE_SIDE: pkg_require_side(call, step); continue;
        case PKG_REQUIRE_UNMOVED: pkg_require_unmoved(call, at); continue;
        case PKG_CLEAR: clear(slots[at].type, &contents[at]); continue;
        case PKG_STORE: pkg_store_size(call, at, step->size); continue;
        case PKG_ALLOCATE: pkg_make_array(call, at, pkg_size_for(call, at, step->size)); continue;
        case PKG_NOTE_CONTEXT:
            if (pkg_current_context(step->context, &bits)) pkg_store(slots[at].type->size, contents[at].value, bits);
            else contents[at].value = NULL;
            continue;
        case PKG_FIND_CONTEXT: pkg_find_context(call, step); continue;
        case PKG_INSTALL: pkg_install(slots[at].callback, &contents[at]); continue;
        case PKG_UNINSTALL: pkg_uninstall(&contents[at]); continue;
        case PKG_PUT_OFF_FREE:
            if (pkg_put_off_slot(call, step)) return R_NilValue;
            continue;
        case PKG_PREPARE_TO_FREE: pkg_prepare_to_free(call, step); continue;
        case PKG_IN_CONTEXT_OF:
            run_in_context(call, step);
            step += step->inner;
            continue;
        case PKG_CALL:
            if (step->slots) call_without(call, step);
            else call_c(call, call->arguments, step->with_errno);
            if (call->function->makes_views) pkg_gather_bases(call);
            continue;
        case PKG_MARK_FREED: pkg_mark_slots_freed(call, step->slots); continue;
        case PKG_DISOWN: pkg_disown_slot(call, at, step->taker); continue;
        case PKG_COLLECT: pkg_collect(); continue;
        case PKG_DISCARD: pkg_discard(call, step); continue;
        case PKG_CHECK:
            if (!succeeded(call) && !pkg_has_code(call, step->codes)) fail(call, step);
            step += step->inner;
            continue;
        case PKG_WHEN_SUCCEEDED:
            if (!succeeded(call)) step += step->inner;
            continue;
        case PKG_WHEN_ANSWERED:
            if (succeeded(call)) step += step->inner;
            continue;
        case PKG_WHEN_FAILED_WITH:
            if (succeeded(call) || call->pending || !pkg_has_code(call, step->codes)) step += step->inner;
            continue;
        case PKG_WHEN_POSITIVE:
            if (!pkg_size_for(call, at, &(pkg_size){PKG_IS_OR_ZERO, .slot = at})) step += step->inner;
            continue;
        case PKG_WHEN_EQUAL:
            if (!pkg_is_among(step->codes, slots[at].type, pkg_bits_at(call, at))) step += step->inner;
            continue;
        case PKG_WHEN_ACCEPTED:
            if (pkg_is_refused(call, step->codes)) step += step->inner;
            continue;
        case PKG_WHEN_KNOWN:
            if (!pkg_work_out(call, at, step->term)) step += step->inner;
            continue;
        case PKG_REPEAT:
            repeat(call, step);
            step += step->inner;
            continue;
        case PKG_REMEMBER: pkg_remember(call, step); continue;
        case PKG_READ: pkg_read(call, &call->function->results[step->result]); continue;
        case PKG_KEEP: pkg_keep_slots(call, step); continue;
        case PKG_LET_GO: pkg_let_go(call, step); continue;
        case PKG_MARK: pkg_mark_moment(call, step); continue;
        case PKG_LET_GO_MARKED: pkg_let_go_marked(call, step); continue;
        case PKG_BEGIN_CAPTURE: pkg_begin_capture(call, step); continue;
        case PKG_RECORD_WORK:
            if (pkg_state->open_captures) pkg_record_bag(pkg_gather(call, step, 1));
            continue;
        case PKG_END_CAPTURE: pkg_end_capture(call, step); continue;
        case PKG_RETAIN_CONTEXT: pkg_retain_context(step->context, number_in(call, at)); continue;
        case PKG_RELEASE_CONTEXT: pkg_release_context(step->context, number_in(call, at)); continue;
        case PKG_END_NUMBERED:
            bits = number_in(call, at);
            pkg_end_numbered(step->context, &bits);
            continue;
        case PKG_END_CONTEXT: pkg_end_context(step->context, known(call, at, &bits)); continue;
        case PKG_RETHROW:
            if (!call->pending) continue;
            pkg_abandon(call, step->results);
            pkg_free_queued();
            R_ContinueUnwind(call->pending);
        case PKG_HEED:
            if (pkg_heard_length) fail_as_heard(call, step);
            continue;
        case PKG_RETURN: return results(call);
        }
        /* Unlike a default, this saves the test of the range and keeps the warning about a missing case. */
        __builtin_unreachable();
    }
    return R_NilValue;
}

static void run_inner(pkg_call *call, const pkg_step *step) {
    run(call, step + 1, step + 1 + step->inner);
}

/* What a plan cannot foresee: frees that had to wait, the closures of a package that it does not use, and calls from
   other threads. */
static __attribute__((noinline)) void attend(pkg_call *call, SEXP values) {
    if (values) pkg_protect(call, values);
    pkg_free_queued();
    if (call->pending) R_ContinueUnwind(call->pending);
    pkg_collect_if_heavy();
    __atomic_store_n(&pkg_state->attention, 0, __ATOMIC_SEQ_CST);
    pkg_warn_of_strays();
}

PKG_INLINE void start(pkg_call *call) {
    const pkg_function *function = call->function;
    const pkg_slot *slots = function->slots;
    pkg_contents *contents = call->contents;
    for (size_t i = 0, count = (size_t)function->slot_count; i < count; i++) {
        pkg_empty(&contents[i]);
        call->arguments[i] = slots[i].storage == PKG_CELL ? (void *)&contents[i].value : (void *)&contents[i].small;
    }
    for (const int *at = function->to_set_up; at && *at != PKG_NOWHERE; at++) {
        if (slots[*at].storage != PKG_CONSTANT) pkg_set_up(call, *at);
        else pkg_store(slots[*at].type->size, &contents[*at].small, slots[*at].constant);
    }
}

PKG_INLINE SEXP finish(pkg_call *call, const pkg_step *first) {
    SEXP values = run(call, first, NULL);
    if (call->pending || pkg_needs_attention()) attend(call, values);
    if (call->protections) UNPROTECT(call->protections);
    return values;
}

/* Before anything else, so that a missing symbol changes nothing. */
void pkg_study(pkg_function *function) {
    pkg_resolve(function);
    pkg_start_library();
    function->makes_views = pkg_makes_views(function);
    pkg_find_shortcut(function);
    function->is_studied = 1;
}

/* With `is_plain`, the arguments have been through their converters, and the result must not go through its own.
   With an `answer`, a result that is an integer may be put there instead, and NULL is then returned. */
SEXP pkg_interpret(pkg_function *function, const SEXP *given, int is_plain, pkg_whole *answer) {
    if (!function->is_studied) pkg_study(function);
    pkg_contents contents[function->slot_count];
    void *arguments[function->slot_count];
    pkg_call call = {function, given, contents, arguments, 0, NULL, 0, 0, is_plain, NULL, answer};
    start(&call);
    if (function->makes_views) pkg_make_room_for_views(&call);
    return finish(&call, function->steps);
}

/* Takes over at `step` once C has returned, given what each slot holds. */
SEXP pkg_resume(pkg_function *function, const pkg_step *step, const pkg_scalar *values) {
    pkg_contents contents[function->slot_count];
    void *arguments[function->slot_count];
    pkg_call call = {.function = function, .contents = contents, .arguments = arguments, .saved_errno = errno};
    start(&call);
    for (int i = 0; i < function->slot_count; i++) contents[i].small = values[i];
    note_outcome(&call);
    return finish(&call, step);
}
