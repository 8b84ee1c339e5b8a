/* R functions that C calls.

   R is entered only on its own thread. An error, or any other jump, is stopped before it reaches C's
   frames, and goes on once the wrapper that called C has it back. */
#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif
#include <setjmp.h>

#include "runtime-internal.h"

#ifdef _WIN32
static DWORD r_thread;
#define PKG_THIS_THREAD GetCurrentThreadId()
#define PKG_ON_R_THREAD (r_thread == GetCurrentThreadId())
#else
static pthread_t r_thread;
#define PKG_THIS_THREAD pthread_self()
#define PKG_ON_R_THREAD pthread_equal(r_thread, pthread_self())
#endif

void pkg_note_thread(void) {
    r_thread = PKG_THIS_THREAD;
}

int pkg_is_on_r_thread(void) {
    return PKG_ON_R_THREAD;
}

typedef struct {
    pkg_callback *callback;
    int entry, finished;
    void *result, **arguments;
    jmp_buf back;
} invocation;

/* NULL if there is none. */
static SEXP closure_for(const invocation *it) {
    const pkg_callback *callback = it->callback;
    if (callback->user_data == PKG_NOWHERE) return pkg_closure_at(callback, it->entry);
    void **argument = &it->arguments[callback->user_data];
    SEXP data = callback->finder ? (SEXP)(uintptr_t)pkg_call_with(callback->finder, argument) : *(SEXP *)*argument;
    return data && callback->member ? VECTOR_ELT(data, callback->member - 1) : data;
}

static SEXP run(void *data) {
    invocation *it = data;
    pkg_callback *callback = it->callback;
    pkg_function *signature = &callback->signature;
    SEXP closure = closure_for(it);
    pkg_contents contents[signature->slot_count];
    pkg_call call = {.function = signature, .contents = contents};
    SEXP function = pkg_enter_closure(pkg_protect(&call, closure ? closure : R_NilValue));
    if (function == R_NilValue) Rf_error("C called `%s` later than its `scope` in the spec allows", signature->name);
    SEXP expression = pkg_protect(&call, Rf_lang1(function)), last = expression;

    for (int i = 0; i < signature->returned; i++) {
        pkg_empty(&contents[i]);
        contents[i].value = it->arguments[i];
    }
    for (int i = 0; i < signature->result_count; i++) {
        /* A converter may give a symbol or a call, which must not be evaluated. */
        SEXP argument = pkg_protect(&call, pkg_present(&call, &signature->results[i]));
        if (TYPEOF(argument) == SYMSXP || TYPEOF(argument) == LANGSXP) argument = Rf_lang2(R_QuoteSymbol, argument);
        last = SETCDR(last, Rf_cons(argument, R_NilValue));
    }
    SEXP value = pkg_protect(&call, Rf_eval(expression, R_GlobalEnv));

    const pkg_slot *returned = &signature->slots[signature->returned];
    if (returned->type->kind != PKG_VOID) {
        if (returned->converter) value = pkg_from_user(returned->converter, returned->type, value, returned->flags & PKG_NULLABLE);
        value = pkg_protect(&call, pkg_truth_as_number(returned->type, pkg_protect(&call, value)));
        pkg_keeper keeper = {NULL, 0, Rf_cons(R_NilValue, R_NilValue)};
        pkg_keep_result(closure, keeper.bag);
        pkg_set(returned->type, value, it->result, returned->flags, &(pkg_place){returned->name, NULL, 0, &keeper});
    }
    it->finished = 1;
    UNPROTECT(call.protections);
    return R_NilValue;
}

static void run_at_top_level(void *data) {
    run(data);
}

static void stop_jump(void *data, Rboolean jumping) {
    if (jumping) longjmp(((invocation *)data)->back, 1);
}

static void run_under_wrapper(invocation *it) {
    SEXP jump = R_MakeUnwindCont();
    R_PreserveObject(jump);
    if (setjmp(it->back)) {
        pkg_state->pending = jump;
        pkg_ask_attention();
        return;
    }
    R_UnwindProtect(run, it, stop_jump, it, jump);
    R_ReleaseObject(jump);
}

static void sound_alarm(const pkg_callback *callback, void **arguments) {
    pkg_errand errand = *callback->alarm;
    if (callback->alarm_from) {
        errand.position = 0;
        memcpy(&errand.listener, arguments[callback->alarm_from - 1], sizeof errand.listener);
    }
    if (pkg_find(&errand.function->symbol)) pkg_run_errand(&errand, NULL);
}

void pkg_call_back(pkg_callback *callback, int entry, void *result, void **arguments) {
    invocation it = {.callback = callback, .entry = entry, .result = result, .arguments = arguments};
    if (!PKG_ON_R_THREAD) {
        pkg_note_stray(callback, entry, arguments);
        __atomic_add_fetch(&pkg_state->strays, 1, __ATOMIC_SEQ_CST);
        pkg_ask_attention();
    } else if (pkg_state->pending) {
        pkg_note_stray(callback, entry, arguments);
    } else {
        const void *memory = vmaxget();
        pkg_waiter waiter = pkg_state->waiter;
        pkg_state->waiter = (pkg_waiter){.outer = &waiter};
        pkg_state->callbacks++;
        /* In a finalizer or under hand-written C no wrapper waits to raise an error, so R prints it. */
        if (waiter.function) run_under_wrapper(&it);
        else R_ToplevelExec(run_at_top_level, &it);
        pkg_state->callbacks--;
        pkg_state->waiter = waiter;
        if (CDR(pkg_state->queue) != R_NilValue || pkg_state->scales.is_due) pkg_ask_attention();
        vmaxset(memory);
    }
    const pkg_type *returns = callback->signature.slots[callback->signature.returned].type;
    if (!it.finished && callback->alarm && PKG_ON_R_THREAD) sound_alarm(callback, arguments);
    if (it.finished || !returns->size) return;
    memset(result, 0, returns->size);
    if (returns->kind == PKG_REAL && returns->size == sizeof(double)) {
        *(double *)result = (double)(int64_t)callback->on_error;
    } else if (returns->kind == PKG_REAL && returns->size == sizeof(float)) {
        *(float *)result = (float)(int64_t)callback->on_error;
    } else if (returns->kind <= PKG_ENUM || pkg_is_address(returns)) {
        pkg_store(returns->size, result, callback->on_error);
    }
}

void pkg_warn_of_strays(void) {
    int strays = __atomic_exchange_n(&pkg_state->strays, 0, __ATOMIC_SEQ_CST);
    if (strays) {
        pkg_sweep_closures();
        Rf_warning("%d call%s of an R function came from another thread, where R cannot run", strays,
                   strays == 1 ? "" : "s");
    }
}
