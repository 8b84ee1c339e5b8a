/* Working out the spec's expressions, and what handles remember for them. */
#include "runtime-internal.h"

typedef struct {
    pkg_call *call;
    int subject; /* the slot that an error names */
    const pkg_term *next;
} walk;

static PKG_RAISES void refuse(const pkg_call *call, int position, const char *complaint) {
    pkg_refuse(&(pkg_place){.name = call->function->slots[position].name}, "%s", complaint);
}

static pkg_exact exactly(pkg_whole whole) {
    return whole.negative ? (pkg_exact)(int64_t)whole.bits : (pkg_exact)whole.bits;
}

/* The host memory that a slot holds or points at. */
static const char *memory_of(const pkg_call *call, int position, size_t *size) {
    const pkg_slot *slot = &call->function->slots[position];
    const pkg_contents *contents = &call->contents[position];
    if (slot->storage != PKG_VALUE || pkg_plain(slot->type)->kind == PKG_RECORD) {
        *size = slot->storage == PKG_ELEMENTS ? contents->size : slot->type->size;
        return contents->value;
    }
    /* What C gives a callback has no argument, and no known size. */
    const pkg_object *object = contents->argument ? pkg_object_of(contents->argument) : NULL;
    *size = object ? object->size : contents->argument ? contents->size : PKG_UNKNOWN_SIZE;
    return (const char *)(uintptr_t)pkg_bits_at(call, position);
}

static int is_given(const pkg_call *call, int position) {
    const pkg_contents *contents = &call->contents[position];
    if (call->function->slots[position].storage != PKG_VALUE) return contents->value != NULL;
    return pkg_bits_at(call, position) != 0;
}

static pkg_exact stored(const pkg_call *call, int position, const pkg_type *type, pkg_exact offset) {
    size_t size;
    const char *memory = memory_of(call, position, &size);
    if (!memory) refuse(call, position, "must not be NULL");
    if (offset < 0 || size < type->size || (pkg_exact)(size - type->size) < offset) {
        refuse(call, position, "is too short for what a size depends on");
    }
    return exactly(pkg_load_whole(type, memory + (size_t)offset));
}

static pkg_object *owner_in(const pkg_call *call, int position) {
    const pkg_type *type = pkg_plain(call->function->slots[position].type);
    return pkg_owner_of(pkg_bits_at(call, position), type->to, type->handle);
}

/* The cell of a note, or R_NilValue. One that has been forgotten holds NULL. */
static SEXP note_of(const pkg_object *owner, const char *name) {
    SEXP cell = owner ? pkg_part(owner, PKG_ITS_NOTES) : R_NilValue;
    while (cell != R_NilValue && strcmp(CHAR(PRINTNAME(TAG(cell))), name) != 0) cell = CDR(cell);
    return cell;
}

static pkg_exact noted(const pkg_call *call, int position, const char *name) {
    SEXP note = CAR(note_of(owner_in(call, position), name));
    if (note == R_NilValue) {
        pkg_refuse(&(pkg_place){.name = call->function->slots[position].name}, "is not known to have a `%s`", name);
    }
    pkg_exact value;
    return *(pkg_exact *)memcpy(&value, RAW(note), sizeof value);
}

pkg_type *pkg_type_for(const pkg_type_code *codes, pkg_exact code) {
    while (codes->type && codes->code != code) codes++;
    return codes->type;
}

PKG_INLINE pkg_exact combine(const walk *it, int64_t kind, pkg_exact a, pkg_exact b) {
    pkg_exact result;
    const int most_bits = 8 * sizeof a - 2;
    switch (kind) {
    case PKG_T_ADD:
        if (!__builtin_add_overflow(a, b, &result)) return result;
        break;
    case PKG_T_SUBTRACT:
        if (!__builtin_sub_overflow(a, b, &result)) return result;
        break;
    case PKG_T_SHIFT_LEFT:
        if (b < 0 || b > most_bits) break;
        b = (pkg_exact)1 << b;
        __attribute__((fallthrough));
    case PKG_T_MULTIPLY:
        if (!__builtin_mul_overflow(a, b, &result)) return result;
        break;
    case PKG_T_DIVIDE:
    case PKG_T_REMAINDER:
        if (!b) refuse(it->call, it->subject, "would need a size that divides by zero");
        if (b != -1) return kind == PKG_T_DIVIDE ? a / b : a % b;
        if (kind == PKG_T_REMAINDER) return 0;
        if (!__builtin_sub_overflow((pkg_exact)0, a, &result)) return result;
        break;
    case PKG_T_SHIFT_RIGHT:
        if (b < 0 || b > most_bits) break;
        return a >> b;
    case PKG_T_BIT_AND: return a & b;
    case PKG_T_BIT_OR: return a | b;
    case PKG_T_BIT_XOR: return a ^ b;
    case PKG_T_MIN: return a < b ? a : b;
    case PKG_T_MAX: return a > b ? a : b;
    case PKG_T_LESS: return a < b;
    case PKG_T_AT_MOST: return a <= b;
    case PKG_T_GREATER: return a > b;
    case PKG_T_AT_LEAST: return a >= b;
    case PKG_T_EQUAL: return a == b;
    case PKG_T_UNEQUAL: return a != b;
    }
    refuse(it->call, it->subject, "would need a size that is too large to work out");
}

static pkg_exact evaluate(walk *it);

/* Most operands are a number or a parameter. */
PKG_INLINE pkg_exact operand(walk *it) {
    const pkg_term *term = it->next;
    if (term->number != PKG_T_NUMBER && term->number != PKG_T_INTEGER) return evaluate(it);
    it->next += 2;
    int64_t number = term[1].number;
    if (term->number == PKG_T_NUMBER) return number;
    return exactly(pkg_load_whole(it->call->function->slots[number].type, it->call->contents[number].value));
}

static void pass_over(walk *it) {
    static const char inner_terms[PKG_T_ASKED + 1] = {[PKG_T_ABS] = 1, [PKG_T_CHOICE] = 3, [PKG_T_SIZE_OF] = 1, [PKG_T_STORED] = 1};
    const pkg_term *term = it->next;
    for (int left = 1; left--;) {
        int64_t kind = term->number;
        left += kind <= PKG_T_OR ? 2 : inner_terms[kind];
        term += PKG_OWN_OPERANDS(kind) + 1;
    }
    it->next = term;
}

static __attribute__((noinline)) pkg_exact look_up(walk *it, const pkg_term *term) {
    pkg_call *call = it->call;
    int at = (int)term[1].number;
    it->next = term + PKG_OWN_OPERANDS(term->number) + 1;
    switch (term->number) {
    case PKG_T_LARGE: return (pkg_exact)(uint64_t)term[1].number;
    case PKG_T_GIVEN: return is_given(call, at);
    case PKG_T_HAS: return pkg_find(&((pkg_function *)term[1].pointer)->symbol) != 0;
    case PKG_T_KNOWS: return CAR(note_of(owner_in(call, at), term[2].pointer)) != R_NilValue;
    case PKG_T_NOTED: return noted(call, at, term[2].pointer);
    case PKG_T_ASKED: return exactly(pkg_ask(call, (pkg_function *)term[1].pointer, term[2].pointer));
    case PKG_T_STORED: return stored(call, at, term[2].pointer, operand(it));
    default: {
        const pkg_type *type = pkg_type_for(term[1].pointer, operand(it));
        return type ? (pkg_exact)type->size : 0;
    }
    }
}

/* Any term but those that operand() takes itself. */
static pkg_exact evaluate(walk *it) {
    int64_t kind = it->next->number;
    if (kind > PKG_T_CHOICE) return look_up(it, it->next);
    it->next++;
    pkg_exact first = operand(it);
    if (kind == PKG_T_ABS) return first < 0 ? combine(it, PKG_T_SUBTRACT, 0, first) : first;
    if (kind >= PKG_T_AND && (kind == PKG_T_OR ? first : !first)) {
        pass_over(it);
        if (kind != PKG_T_CHOICE) return first != 0;
    }
    pkg_exact second = operand(it);
    if (kind < PKG_T_AND) return combine(it, kind, first, second);
    if (kind != PKG_T_CHOICE) return second != 0;
    if (first) pass_over(it);
    return second;
}

/* `subject` is the slot that an error names. */
pkg_exact pkg_work_out(pkg_call *call, int subject, const pkg_term *term) {
    return operand(&(walk){call, subject, term});
}

void pkg_remember(pkg_call *call, const pkg_step *step) {
    pkg_exact value = step->term ? pkg_work_out(call, step->slot, step->term) : 0;
    pkg_object *owner = owner_in(call, step->slot);
    if (!owner) return;
    PROTECT(owner->self);
    if (note_of(owner, step->name) == R_NilValue) {
        pkg_set_part(owner, PKG_ITS_NOTES, Rf_cons(R_NilValue, pkg_part(owner, PKG_ITS_NOTES)));
        SET_TAG(pkg_part(owner, PKG_ITS_NOTES), Rf_install(step->name));
    }
    SEXP note = step->term ? Rf_allocVector(RAWSXP, sizeof value) : R_NilValue;
    if (step->term) memcpy(RAW(note), &value, sizeof value);
    SETCAR(note_of(owner, step->name), note);
    UNPROTECT(1);
}
