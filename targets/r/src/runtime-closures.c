/* The R functions that C has been given, and for how long.

   A closure is an external pointer, which is also C's user-data pointer. A library that removes a callback knows it
   by its entry point and its user data, so a function that is installed already gets the same closure again. */
#include "runtime-internal.h"

#define PKG_CLOSURE_BUCKETS 1024

/* What it protects: the function, until it is uninstalled, what the value that it last gave C points at, and its bundle. */
enum { PKG_ITS_FUNCTION, PKG_ITS_RESULT, PKG_ITS_BUNDLE, PKG_CLOSURE_PARTS };

/* Its tag. */
typedef struct {
    pkg_callback *callback; /* whose entry point C has */
    size_t *held_count;     /* its package's */
    R_xlen_t bucket;        /* among the lasting ones */
    int entry, is_once;
    int is_preserved; /* by C's use of it, and not by a holder or a call */
    int is_listed;    /* among the session's installed closures */
    size_t uses, calls;
    size_t holds;  /* how many bags have it */
    size_t strays; /* calls that could not be run, and have not been counted yet; any thread may add to it */
} closure_state;

/* Pairlists of weak references to the closures that outlast their calls, by the address of the function. */
static SEXP lasting;

/* How many of the package's closures are in bags. */
static size_t held_count;

static closure_state *state_of(SEXP closure) {
    return (closure_state *)RAW(R_ExternalPtrTag(closure));
}

static SEXP function_in(SEXP closure) {
    return closure == R_NilValue ? closure : VECTOR_ELT(R_ExternalPtrProtected(closure), PKG_ITS_FUNCTION);
}

/* R clears the weak reference when it finds the closure's holder dropped, which is before that holder is freed. */
SEXP pkg_closure_at(const pkg_callback *callback, int entry) {
    if (callback->held[entry]) return callback->held[entry];
    SEXP reference = callback->occupants ? VECTOR_ELT(callback->occupants, entry) : R_NilValue;
    return reference == R_NilValue ? R_NilValue : R_WeakRefKey(reference);
}

static void note_whether_held(SEXP closure) {
    const closure_state *state = state_of(closure);
    SEXP *held = &state->callback->held[state->entry];
    if (state->callback->user_data != PKG_NOWHERE || (*held && *held != closure)) return;
    __atomic_store_n(held, state->holds || state->is_preserved ? closure : NULL, __ATOMIC_SEQ_CST);
}

static int free_entry(pkg_callback *callback, const pkg_place *place) {
    if (!callback->occupants) R_PreserveObject(callback->occupants = Rf_allocVector(VECSXP, PKG_MOST_ENTRIES));
    for (int attempt = 0; attempt < 2; attempt++) {
        if (attempt) pkg_collect();
        for (int entry = 0; entry < PKG_MOST_ENTRIES; entry++) {
            if (function_in(pkg_closure_at(callback, entry)) == R_NilValue) return entry;
        }
    }
    pkg_refuse(place, "has no user-data pointer in C, so only %d R functions can be in use for it at once",
               PKG_MOST_ENTRIES);
}

static int same_size(const pkg_size *a, const pkg_size *b) {
    if (!a || !b) return a == b;
    return a->is == b->is && a->slot == b->slot && a->number == b->number && same_size(a->of, b->of);
}

/* Whether one's entry point does just what the other's would. */
static int are_alike(const pkg_callback *one, const pkg_callback *other) {
    const pkg_function *a = &one->signature, *b = &other->signature;
    if (one->user_data != other->user_data || one->on_error != other->on_error) return 0;
    if (one->member || other->member || one->finder != other->finder) return 0;
    if (a->slot_count != b->slot_count || a->result_count != b->result_count) return 0;
    for (int i = 0; i < a->slot_count; i++) {
        const pkg_slot *x = &a->slots[i], *y = &b->slots[i];
        if (x->type != y->type || x->flags != y->flags || x->element != y->element) return 0;
        if (strcmp(x->converter ? x->converter : "", y->converter ? y->converter : "") != 0) return 0;
    }
    for (int i = 0; i < a->result_count; i++) {
        const pkg_output *x = &a->results[i], *y = &b->results[i];
        if (x->slot != y->slot || x->reading != y->reading || !same_size(x->size, y->size)) return 0;
    }
    return 1;
}

static R_xlen_t bucket_of(SEXP function) {
    return (R_xlen_t)(((uintptr_t)function * UINT64_C(0x9E3779B97F4A7C15) >> 32) % PKG_CLOSURE_BUCKETS);
}

/* The cell of the closure that `callback` can share, or R_NilValue. Those that are gone are forgotten on the way. */
static SEXP find_lasting(const pkg_callback *callback, SEXP function) {
    SEXP before = lasting ? VECTOR_ELT(lasting, bucket_of(function)) : R_NilValue;
    for (SEXP cell; before != R_NilValue && (cell = CDR(before)) != R_NilValue;) {
        SEXP closure = R_WeakRefKey(CAR(cell));
        if (function_in(closure) == R_NilValue) {
            SETCDR(before, CDR(cell));
            continue;
        }
        /* Only the entry point of a closure for one use can tell when that use is over. */
        int can_share = callback->life != PKG_ONCE || state_of(closure)->is_once;
        if (can_share && function_in(closure) == function && are_alike(callback, state_of(closure)->callback)) {
            return cell;
        }
        before = cell;
    }
    return R_NilValue;
}

static void add_lasting(SEXP function, SEXP reference) {
    if (!lasting) R_PreserveObject(lasting = Rf_allocVector(VECSXP, PKG_CLOSURE_BUCKETS));
    R_xlen_t at = bucket_of(function);
    if (VECTOR_ELT(lasting, at) == R_NilValue) SET_VECTOR_ELT(lasting, at, Rf_cons(R_NilValue, R_NilValue));
    pkg_push(VECTOR_ELT(lasting, at), reference);
}

SEXP pkg_new_closure(pkg_callback *callback, SEXP function, const pkg_place *place) {
    int entry = callback->user_data == PKG_NOWHERE ? free_entry(callback, place) : 0;
    SEXP parts = PROTECT(Rf_allocVector(VECSXP, PKG_CLOSURE_PARTS));
    SET_VECTOR_ELT(parts, PKG_ITS_FUNCTION, function);
    /* Its address tells it from anything else in a bag. */
    SEXP closure = R_MakeExternalPtr(pkg_state, PROTECT(Rf_allocVector(RAWSXP, sizeof(closure_state))), parts);
    *state_of(closure) = (closure_state){callback, &held_count, bucket_of(function), entry, callback->life == PKG_ONCE};
    UNPROTECT(2);
    return closure;
}

/* The references are weak, so all comes back even if an error ends the call before the closure is installed. An older one
   is replaced, since the collector may have condemned it already. */
void pkg_refer_to_closure(SEXP closure) {
    const closure_state *state = state_of(closure);
    SEXP function = function_in(closure), reference = PROTECT(R_MakeWeakRef(closure, R_NilValue, R_NilValue, FALSE));
    SEXP occupants = state->callback->occupants;
    if (occupants && (function != R_NilValue || pkg_closure_at(state->callback, state->entry) == closure)) {
        SET_VECTOR_ELT(occupants, state->entry, reference);
    }
    SEXP known = lasting ? VECTOR_ELT(lasting, state->bucket) : R_NilValue;
    SEXP cell = known == R_NilValue ? known : CDR(known);
    while (cell != R_NilValue && R_WeakRefKey(CAR(cell)) != closure) cell = CDR(cell);
    if (cell != R_NilValue) {
        R_RunWeakRefFinalizer(CAR(cell));
        SETCAR(cell, reference);
    } else if (function != R_NilValue && state->callback->life != PKG_DURING_CALL) {
        add_lasting(function, reference);
    }
    UNPROTECT(1);
}

void pkg_take_closure(pkg_call *call, int position, SEXP x, const pkg_place *place) {
    const pkg_slot *slot = &call->function->slots[position];
    pkg_contents *contents = &call->contents[position];
    x = pkg_code_of(x);
    if (slot->callback->finder) pkg_resolve(slot->callback->finder);
    if (pkg_object_of(x) || Rf_inherits(x, "bindgen_sentinel")) {
        pkg_set_pointer(slot->type, x, &contents->small, 0, place);
        return;
    }
    if (!Rf_isFunction(x)) pkg_expected(place, "a function", x);
    SEXP cell = find_lasting(slot->callback, x);
    SEXP closure = cell == R_NilValue ? pkg_new_closure(slot->callback, x, place) : R_WeakRefKey(CAR(cell));
    contents->carrier = pkg_protect(call, closure);
    pkg_hold(place, NULL, closure);
    const closure_state *state = state_of(closure);
    contents->small.code = state->callback->entries[state->entry];
    int has_own_entry = state->callback->user_data == PKG_NOWHERE, lasts = state->callback->life != PKG_DURING_CALL;
    if (!has_own_entry && !lasts) return;
    /* It needs a reference at once, and another later if R may lose this one. */
    pkg_refer_to_closure(closure);
    pkg_wait_for_pulse(closure);
}

/* An earlier argument's converter, or C itself, may have used up a closure that this call still needs. */
void pkg_restore_closure(const pkg_contents *contents) {
    SET_VECTOR_ELT(R_ExternalPtrProtected(contents->carrier), PKG_ITS_FUNCTION, contents->argument);
}

/* The slot has no carrier where the user gave no R function. Until it is uninstalled, its size is one more than the
   calls that the closure has had by now. */
void pkg_install(const pkg_callback *callback, pkg_contents *contents) {
    if (!contents->carrier) return;
    closure_state *state = state_of(contents->carrier);
    /* Otherwise the call, or the handle that keeps the closure, holds it. */
    if (callback->life == PKG_ONCE || callback->life == PKG_FOREVER) {
        if (!state->is_listed) pkg_push(pkg_state->installed, contents->carrier);
        state->is_listed = state->is_preserved = 1;
        note_whether_held(contents->carrier);
    }
    if (callback->life != PKG_ONCE) state->is_once = 0;
    pkg_restore_closure(contents);
    state->uses++;
    contents->size = state->calls + 1;
}

/* A closure that a capture has recorded may be called again for as long as it is held. */
static void retire_if_idle(SEXP closure) {
    closure_state *state = state_of(closure);
    if (!state->uses) state->is_preserved = 0;
    if (!state->uses && !state->holds) SET_VECTOR_ELT(R_ExternalPtrProtected(closure), PKG_ITS_FUNCTION, R_NilValue);
    note_whether_held(closure);
}

static void end_use(SEXP closure) {
    if (!state_of(closure)->uses) return;
    state_of(closure)->uses--;
    retire_if_idle(closure);
}

/* `x` may be anything in a bag. */
void pkg_hold_closure(SEXP x, int change) {
    if (TYPEOF(x) != EXTPTRSXP || R_ExternalPtrAddr(x) != pkg_state || pkg_object_of(x)) return;
    closure_state *state = state_of(x);
    state->holds += (size_t)change;
    *state->held_count += (size_t)change;
    retire_if_idle(x);
}

void pkg_uninstall(pkg_contents *contents) {
    if (!contents->carrier || !contents->size) return;
    /* If C has called a closure for one use meanwhile, that use has ended. */
    if (state_of(contents->carrier)->calls + 1 == contents->size) end_use(contents->carrier);
    contents->size = 0;
}

/* The function that C is calling, not protected; or R_NilValue if it is too late. */
SEXP pkg_enter_closure(SEXP closure) {
    SEXP function = function_in(closure);
    if (function != R_NilValue && state_of(closure)->is_once) {
        state_of(closure)->calls++;
        end_use(closure);
    }
    return function;
}

/* For a call that R cannot run, which uses up a closure all the same. This may be another thread, so it only reads R's
   objects, which do not move. */
void pkg_note_stray(pkg_callback *callback, int entry, void **arguments) {
    if (callback->life != PKG_ONCE || callback->finder) return;
    SEXP closure = callback->user_data == PKG_NOWHERE ? __atomic_load_n(&callback->held[entry], __ATOMIC_SEQ_CST)
                                                      : *(SEXP *)arguments[callback->user_data];
    if (closure) __atomic_add_fetch(&state_of(closure)->strays, 1, __ATOMIC_SEQ_CST);
}

/* Counts such calls, and lets go of the closures that C has finished with. */
void pkg_sweep_closures(void) {
    for (SEXP before = pkg_state->installed, cell; (cell = CDR(before)) != R_NilValue;) {
        closure_state *state = state_of(CAR(cell));
        size_t strays = __atomic_exchange_n(&state->strays, 0, __ATOMIC_SEQ_CST);
        while (state->is_preserved && strays--) pkg_enter_closure(CAR(cell));
        if ((state->is_listed = state->is_preserved)) before = cell;
        else SETCDR(before, CDR(cell));
    }
}

void pkg_join_bundle(SEXP closure, SEXP bundle) {
    SET_VECTOR_ELT(R_ExternalPtrProtected(closure), PKG_ITS_BUNDLE, bundle);
}

void pkg_keep_result(SEXP closure, SEXP bag) {
    SET_VECTOR_ELT(R_ExternalPtrProtected(closure), PKG_ITS_RESULT, bag);
}

static int is_any_lasting(void) {
    for (R_xlen_t i = 0; lasting && i < PKG_CLOSURE_BUCKETS; i++) {
        if (VECTOR_ELT(lasting, i) == R_NilValue) continue;
        PKG_EACH_CELL(cell, CDR(VECTOR_ELT(lasting, i))) {
            if (function_in(R_WeakRefKey(CAR(cell))) != R_NilValue) return 1;
        }
    }
    return 0;
}

/* Whether C may still call one of the package's entry points. */
int pkg_has_closures(void) {
    if (is_any_lasting()) R_gc();
    return held_count || is_any_lasting();
}
