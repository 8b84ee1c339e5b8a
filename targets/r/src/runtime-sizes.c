/* Working out a plan's sizes, storing them, and checking arguments against them. */
#include "runtime-internal.h"

typedef unsigned long long printable;

#define PKG_PLACE(call, position) (&(pkg_place){.name = (call)->function->slots[position].name})

/* Of an array, in its unit. */
size_t pkg_length_of(const pkg_call *call, int position) {
    const pkg_slot *slot = &call->function->slots[position];
    if (call->contents[position].size == PKG_UNKNOWN_SIZE) {
        pkg_refuse(PKG_PLACE(call, position),
                   "is a pointer of unknown length: give it one with pkg_pointer(x, length = )");
    }
    return call->contents[position].size / pkg_unit(slot, slot->type);
}

static int is_given(const pkg_call *call, int position) {
    return call->contents[position].argument != R_NilValue;
}

static size_t common_length(const pkg_call *call, const int *arrays) {
    const char *previous = NULL;
    size_t length = 0;
    for (; *arrays != PKG_NOWHERE; arrays++) {
        if (!is_given(call, *arrays)) continue;
        size_t own = pkg_length_of(call, *arrays);
        if (previous && own != length) {
            pkg_refuse(PKG_PLACE(call, *arrays), "has a length of %llu, but `%s` has %llu", (printable)own, previous,
                       (printable)length);
        }
        previous = call->function->slots[*arrays].name;
        length = own;
    }
    return length;
}

static PKG_RAISES void refuse_answer(const pkg_call *call, const char *function, pkg_whole answer) {
    /* The size is likely to be the `on_error` of a callback, whose own error says more. */
    if (call->pending) R_ContinueUnwind(call->pending);
    Rf_error("%s gave a size of %lld", function, (long long)answer.bits);
}

/* The one result of another function, given the arguments in `slots`, which may be NULL. */
pkg_whole pkg_ask(pkg_call *call, pkg_function *function, const int *slots) {
    SEXP arguments[function->slot_count];
    int count = 0;
    for (const int *at = slots; at && *at != PKG_NOWHERE; at++) {
        const pkg_contents *contents = &call->contents[*at];
        SEXP x = contents->argument ? contents->argument : pkg_to_r(call->function->slots[*at].type, contents->value);
        arguments[count++] = PROTECT(x);
    }
    pkg_whole answer;
    SEXP result = pkg_interpret(function, arguments, 1, &answer);
    if (result) answer = pkg_whole_at(PROTECT(result), 0, &(pkg_place){.name = function->name});
    UNPROTECT(count + (result != NULL));
    return answer;
}

static uint64_t ask(pkg_call *call, const pkg_size *size) {
    pkg_whole answer = pkg_ask(call, size->function, size->slots);
    if (answer.negative) refuse_answer(call, size->function->name, answer);
    return answer.bits;
}

static uint64_t work_out(pkg_call *call, int position, const pkg_size *size) {
    pkg_exact value = pkg_work_out(call, position, size->formula->term);
    if (value >= 0 && value <= INT64_MAX) return (uint64_t)value;
    if (size->is == PKG_IS_CLAMPED) return value < 0 ? 0 : INT64_MAX;
    pkg_refuse(PKG_PLACE(call, position), "cannot have a length of %.0f: %s", (double)value, size->formula->text);
}

/* Two strings for the end of a message, which say how a size was worked out. */
#define PKG_HOW(size) (size)->is >= PKG_IS_CLAMPED ? ": " : "", (size)->is >= PKG_IS_CLAMPED ? (size)->formula->text : ""

static uint64_t integer_in(const pkg_call *call, int position, int must_not_be_negative) {
    const pkg_contents *contents = &call->contents[position];
    if (!contents->value) return 0;
    pkg_whole whole = pkg_load_whole(call->function->slots[position].type, contents->value);
    if (!whole.negative) return whole.bits;
    if (!must_not_be_negative) return 0;
    if (!contents->argument) refuse_answer(call, call->function->name, whole);
    pkg_refuse(PKG_PLACE(call, position), "must be 0 or more, not %lld", (long long)whole.bits);
}

/* `position` is the slot that the size is for, which an error names. */
uint64_t pkg_size_for(pkg_call *call, int position, const pkg_size *size) {
    uint64_t total;
    switch (size->is) {
    case PKG_IS_FIXED: return size->number;
    case PKG_IS_OF: return integer_in(call, size->slot, 1);
    case PKG_IS_OR_ZERO: return integer_in(call, size->slot, 0);
    case PKG_IS_FIELD: {
        pkg_type *type;
        const void *field = pkg_span_field(call, size->slot, (int)size->number, &type);
        pkg_whole whole = pkg_load_whole(type, field);
        return whole.negative ? 0 : whole.bits;
    }
    case PKG_IS_LENGTH: return common_length(call, size->slots);
    case PKG_IS_ASKED: return ask(call, size);
    case PKG_IS_CLAMPED:
    case PKG_IS_EXACTLY: return work_out(call, position, size);
    case PKG_IS_PLUS:
        if (!__builtin_add_overflow(pkg_size_for(call, position, size->of), size->number, &total)) return total;
        break;
    case PKG_IS_TIMES:
        if (!__builtin_mul_overflow(pkg_size_for(call, position, size->of), size->number, &total)) return total;
        break;
    }
    pkg_refuse(PKG_PLACE(call, position), "would need a size that does not fit in 64 bits");
}

/* How many bytes of an array C filled. `used` may be NULL, and is not believed past the end. */
size_t pkg_bytes_used(pkg_call *call, int position, const pkg_size *used) {
    const pkg_slot *slot = &call->function->slots[position];
    size_t size = call->contents[position].size, unit = pkg_unit(slot, slot->type);
    uint64_t count = used ? pkg_size_for(call, position, used) : UINT64_MAX;
    return count < size / unit ? (size_t)count * unit : size;
}

static int fits(const pkg_type *type, uint64_t number) {
    size_t bits = 8 * type->size - (type->flags & PKG_SIGNED ? 1 : 0);
    return bits >= 64 || number >> bits == 0;
}

void pkg_store_length(const pkg_type *type, void *to, uint64_t length, const pkg_slot *array) {
    if (!fits(type, length)) {
        pkg_refuse(&(pkg_place){.name = array->name}, "has a length of %llu, which does not fit in C's %s",
                   (printable)length, type->name);
    }
    pkg_store(type->size, to, length);
}

void pkg_store_size(pkg_call *call, int position, const pkg_size *size) {
    const pkg_slot *slots = call->function->slots;
    uint64_t number = pkg_size_for(call, position, size);
    /* The user knows the array, and not the hidden parameter that counts it. */
    int named = position;
    for (const int *array = size->slots; size->is == PKG_IS_LENGTH && *array != PKG_NOWHERE; array++) {
        if (is_given(call, *array)) named = *array;
    }
    pkg_store_length(slots[position].type, call->contents[position].value, number, &slots[named]);
}

void pkg_require_length(pkg_call *call, int position, const pkg_size *size) {
    if (!is_given(call, position)) return;
    const pkg_slot *slot = &call->function->slots[position];
    uint64_t needed = pkg_size_for(call, position, size);
    /* A pointer from C is taken to have the length that C's own declaration gives it. */
    if (call->contents[position].size == PKG_UNKNOWN_SIZE && size->is == PKG_IS_FIXED) {
        call->contents[position].size = (size_t)needed * pkg_unit(slot, slot->type);
    }
    size_t length = pkg_length_of(call, position);
    if (length == needed) return;
    pkg_refuse(PKG_PLACE(call, position), "must have a length of %llu, not %llu%s%s", (printable)needed,
               (printable)length, PKG_HOW(size));
}

void pkg_require_room(pkg_call *call, int position, const pkg_size *size) {
    size_t room = call->contents[position].size;
    uint64_t needed = pkg_size_for(call, position, size);
    if (!is_given(call, position) || room == PKG_UNKNOWN_SIZE || room >= needed) return;
    pkg_refuse(PKG_PLACE(call, position), "has %llu bytes, but the call needs %llu%s%s", (printable)room,
               (printable)needed, PKG_HOW(size));
}
