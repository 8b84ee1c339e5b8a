/* Errors: a wrong argument, and a failure that the library reports. */
#include <errno.h>
#include <stdarg.h>

#include "runtime-internal.h"

static size_t write_place(const pkg_place *place, char *text, size_t room) {
    size_t used = place->outer ? write_place(place->outer, text, room) : 0;
    int more = place->name ? snprintf(text + used, room - used, "%s%s", used ? "$" : "", place->name)
                           : snprintf(text + used, room - used, "[%lld]", (long long)place->index + 1);
    return used + (size_t)more < room ? used + (size_t)more : room - 1;
}

void pkg_refuse(const pkg_place *place, const char *format, ...) {
    char name[256], complaint[4 * PKG_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    write_place(place, name, sizeof name);
    Rf_error("`%s` %s", name, complaint);
}

void pkg_expected(const pkg_place *place, const char *what, SEXP x) {
    pkg_refuse(place, "must be %s, not %s", what, pkg_describe(x));
}

const char *pkg_describe(SEXP x) {
    if (x == R_NilValue) return "NULL";
    if (Rf_isFunction(x)) return "an R function";
    char *text = R_alloc(PKG_MESSAGE_SIZE, 1);
    const pkg_object *object = pkg_object_of(x);
    const char *kind = Rf_type2char(TYPEOF(x));
    if (object && !object->handle && !pkg_why_dead(x)) {
        snprintf(text, PKG_MESSAGE_SIZE, "a pointer to %s", object->to->name);
    } else if (Rf_isObject(x)) {
        snprintf(text, PKG_MESSAGE_SIZE, "a %s", CHAR(STRING_ELT(Rf_getAttrib(x, R_ClassSymbol), 0)));
    } else if (Rf_isVector(x)) {
        snprintf(text, PKG_MESSAGE_SIZE, "%s %s%s of length %lld", *kind == 'i' ? "an" : "a", kind,
                 TYPEOF(x) == VECSXP ? "" : " vector", (long long)XLENGTH(x));
    } else {
        snprintf(text, PKG_MESSAGE_SIZE, "an object of type %s", kind);
    }
    return text;
}

/* A code from a macro may be signed where the status is not, so only the status's own bits count. */
static int same_bits(const pkg_type *type, uint64_t a, uint64_t b) {
    return (a ^ b) << (type->size < 8 ? 64 - 8 * type->size : 0) == 0;
}

int pkg_is_among(const pkg_codes *codes, const pkg_type *type, uint64_t value) {
    for (size_t i = 0; i < codes->count; i++) {
        if (same_bits(type, codes->values[i], value)) return 1;
    }
    return 0;
}

static const pkg_type *status_type(const pkg_function *function) {
    return function->slots[function->status].type;
}

int pkg_is_failure(const pkg_function *function, uint64_t status) {
    const pkg_errors *errors = function->errors;
    const pkg_type *type = status_type(function);
    uint64_t answer = 0;
    switch (errors->fails) {
    case PKG_FAILS_UNLESS: return !pkg_is_among(&errors->values, type, status);
    case PKG_FAILS_IF_EQUAL: return pkg_is_among(&errors->values, type, status);
    case PKG_FAILS_IF_NEGATIVE: return status >> (type->size < 8 ? 8 * type->size - 1 : 63) & 1;
    default: return pkg_call_with_integer(errors->predicate, status, NULL, &answer) && answer;
    }
}

/* The code of a failure, and its type. */
static const pkg_type *code_of(const pkg_call *call, uint64_t *code) {
    const pkg_errors *errors = call->function->errors;
    if (errors->code && pkg_call_with_integer(errors->code, call->status, NULL, code)) {
        return errors->code->slots[errors->code->returned].type;
    }
    *code = errors->uses_errno ? (uint64_t)call->saved_errno : call->status;
    return errors->uses_errno ? &pkg_type_int : status_type(call->function);
}

/* Whether the code of a failure is one of `codes`, which may be NULL. */
int pkg_has_code(const pkg_call *call, const pkg_codes *codes) {
    if (!codes) return 0;
    uint64_t code;
    const pkg_type *type = code_of(call, &code);
    return pkg_is_among(codes, type, code);
}

/* Whether the call has freed and taken nothing. Without `codes`, that is so after any failure. */
int pkg_is_refused(const pkg_call *call, const pkg_codes *codes) {
    return pkg_is_failure(call->function, call->status) && (!codes || pkg_has_code(call, codes));
}

/* What `detail` says of the handle in a slot, or NULL. */
static const char *detail_of(const pkg_call *call, const pkg_detail *detail, int subject) {
    const pkg_slot *slot = &call->function->slots[subject];
    void *handle = call->contents[subject].value;
    uint64_t other = 0, text = 0;
    /* A cell that still holds zero was never filled. */
    if (!handle || pkg_is_null(slot->type, handle, slot->storage == PKG_CELL ? PKG_NULLABLE : slot->flags)) return NULL;
    if (!detail->through) pkg_call_plainly(detail->function, handle, NULL, &text);
    else pkg_call_plainly(detail->through, handle, NULL, &other);
    if (other) pkg_call_with_integer(detail->function, other, NULL, &text);
    return (const char *)(uintptr_t)text;
}

/* The library's own words for a code, or NULL. */
static const char *message_of(const pkg_errors *errors, uint64_t status, uint64_t code) {
    if (!errors->message) return errors->uses_errno ? strerror((int)code) : NULL;
    uint64_t result = 0;
    const char *text = NULL, **output = &text;
    if (errors->message_of == PKG_OF_NOTHING) pkg_call_plainly(errors->message, &output, NULL, &result);
    else pkg_call_with_integer(errors->message, errors->message_of == PKG_OF_CODE ? code : status, &output, &result);
    return errors->message_is_output ? text : (const char *)(uintptr_t)result;
}

static SEXP string_or_null(const char *text) {
    return text ? pkg_get_text(text, PKG_UNKNOWN_SIZE) : R_NilValue;
}

/* The arguments for pkg_fail, which hold a copy of the text. */
static SEXP describe(const pkg_function *function, const pkg_errors *errors, const pkg_type *type, uint64_t code,
                     const char *words) {
    const char *name = NULL;
    for (size_t i = 0; i < errors->code_count && !name; i++) {
        if (same_bits(type, errors->codes[i].value, code)) name = errors->codes[i].name;
    }
    pkg_type number = {.kind = PKG_ENUM, .size = 8, .flags = type->flags & PKG_SIGNED};
    SEXP text = PROTECT(string_or_null(words));
    SEXP code_name = PROTECT(string_or_null(name)), called = PROTECT(string_or_null(function->name));
    SEXP description = Rf_list4(called, PROTECT(pkg_get_numbers(&number, &code, 1, NULL)), code_name, text);
    UNPROTECT(4);
    return description;
}

/* `detail` may be NULL. */
SEXP pkg_describe_failure(const pkg_call *call, const pkg_detail *detail, int subject) {
    const pkg_errors *errors = call->function->errors;
    uint64_t code;
    const pkg_type *type = code_of(call, &code);
    if (errors->stack && pkg_find(&errors->stack->function->symbol)) pkg_run_errand(errors->stack, NULL);
    const char *words = pkg_take_heard();
    if (!words && detail) words = detail_of(call, detail, subject);
    return describe(call->function, errors, type, code, words ? words : message_of(errors, call->status, code));
}

SEXP pkg_describe_heard(const pkg_function *function) {
    return describe(function, pkg_handled, &pkg_type_int64_t, pkg_heard_code, pkg_take_heard());
}

void pkg_fail(const pkg_call *call, SEXP description) {
    pkg_evaluate(".pkg_fail", description);
    Rf_error("%s failed", call->function->name);
}

void pkg_check(pkg_function *function, uint64_t status) {
    pkg_call call = {.function = function, .status = status, .saved_errno = errno};
    if (function->errors && pkg_is_failure(function, status)) pkg_fail(&call, pkg_describe_failure(&call, NULL, 0));
}
