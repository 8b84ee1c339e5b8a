/* A function from numbers to a number, called for each element of its arguments. */
#include <errno.h>

#include "runtime-internal.h"

#define PKG_BETWEEN_INTERRUPTS 0x10000

/* A slot's values as C stores them. One that serves every call has no stride. */
typedef struct {
    char *next;
    size_t stride;
} column;

/* The first of the arguments that are not one value each, which must all have its length; or NULL. */
static SEXP model_of(const pkg_function *function, const SEXP *given) {
    SEXP model = NULL;
    for (const pkg_slot *slot = function->slots; slot < function->slots + function->returned; slot++) {
        if (slot->storage != PKG_VALUE) continue;
        SEXP x = *given++;
        /* Several flags are one value. */
        if (!Rf_isVectorAtomic(x) || XLENGTH(x) == 1 || (slot->type->flags & PKG_FLAGS)) continue;
        if (!model) model = x;
        if (XLENGTH(x) != XLENGTH(model)) {
            pkg_refuse(&(pkg_place){.name = slot->name}, "must have 1 or %lld elements, not %lld",
                       (long long)XLENGTH(model), (long long)XLENGTH(x));
        }
    }
    return model;
}

static column column_for(const pkg_slot *slot, SEXP x, pkg_scalar *one) {
    pkg_place place = {.name = slot->name};
    size_t size;
    if (Rf_isVectorAtomic(x) && XLENGTH(x) != 1 && !(slot->type->flags & PKG_FLAGS)) {
        return (column){pkg_as_elements(slot->type, x, &size, 0, NULL, &place), slot->type->size};
    }
    pkg_set(slot->type, x, one, 0, &place);
    return (column){(char *)one, 0};
}

/* The interpreter raises what there is to raise. */
static void settle(pkg_function *function, const pkg_step *call, const void *result) {
    pkg_scalar values[function->slot_count];
    memset(values, 0, sizeof values);
    memcpy(&values[function->returned], result, function->slots[function->returned].type->size);
    pkg_resume(function, call + 1, values);
}

SEXP pkg_map(pkg_function *function, const SEXP *given) {
    SEXP model = model_of(function, given);
    if (!model) return pkg_invoke(function, given);
    if (!function->is_studied) pkg_study(function);
    const int count = function->returned;
    pkg_scalar ones[count];
    column columns[count];
    void *arguments[count];
    const SEXP *next = given;
    for (int i = 0; i < count; i++) {
        const pkg_slot *slot = &function->slots[i];
        if (slot->storage == PKG_CONSTANT) pkg_store(slot->type->size, &ones[i], slot->constant);
        columns[i] = slot->storage == PKG_CONSTANT ? (column){(char *)&ones[i], 0} : column_for(slot, *next++, &ones[i]);
    }
    const pkg_step *call = function->steps;
    while (call->op != PKG_CALL) call++;

    pkg_type *type = function->slots[count].type;
    R_xlen_t length = XLENGTH(model);
    SEXP values = PROTECT(pkg_is_double(type) ? Rf_allocVector(REALSXP, length) : R_NilValue);
    char *results = values != R_NilValue ? (char *)REAL(values)
                                         : pkg_allocate((size_t)length * type->size, type->align, NULL, &(pkg_place){0});
    pkg_session *state = pkg_state;
    state->pending = NULL;
    pkg_heard_length = 0;
    for (R_xlen_t at = 0; at < length; at++) {
        char *result = results + (size_t)at * type->size;
        for (int i = 0; i < count; i++) {
            arguments[i] = columns[i].next;
            columns[i].next += columns[i].stride;
        }
        state->waiter.function = function;
        state->waiter.given = given;
        if (call->with_errno) errno = 0;
        function->caller(function->symbol.address, result, arguments);
        state->waiter.function = NULL;
        if (pkg_needs_attention() || (function->errors && pkg_is_failure(function, pkg_load(type, result)))) {
            settle(function, call, result);
        }
        if (at % PKG_BETWEEN_INTERRUPTS == PKG_BETWEEN_INTERRUPTS - 1) R_CheckUserInterrupt();
    }
    if (values == R_NilValue) values = pkg_get_elements(type, results, (size_t)length, &(pkg_reader){0});
    PROTECT(values);
    const SEXP kept[] = {R_DimSymbol, R_DimNamesSymbol, R_NamesSymbol};
    for (size_t i = 0; i < sizeof kept / sizeof *kept && !Rf_isObject(values) && !Rf_isObject(model); i++) {
        Rf_setAttrib(values, kept[i], Rf_getAttrib(model, kept[i]));
    }
    UNPROTECT(2);
    return values;
}
