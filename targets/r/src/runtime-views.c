/* Pointers from C that may point into a call's arguments, though no rule says so.

   The call's bases are its arguments, and the copies that they were converted to. A pointer that lies in one of known
   size is a view of that. Any other may lead to all of them, so it keeps them all, and dies with the handles. */
#include "runtime-internal.h"

/* A longer list of bases is referred to rather than merged. */
#define PKG_FEW_BASES 8

static int has_pointers(const pkg_type *type) {
    type = pkg_plain(type);
    if (type->kind == PKG_ARRAY) return has_pointers(type->to);
    for (size_t i = 0; type->kind == PKG_RECORD && i < type->count; i++) {
        if (has_pointers(type->fields[i].type)) return 1;
    }
    return type->kind == PKG_POINTER && type->to->kind != PKG_CODE;
}

/* Whether C may store a pointer in what the argument points at. */
static int takes_pointers(const pkg_slot *slot) {
    const pkg_type *type = slot->type;
    return slot->storage == PKG_VALUE && type->kind == PKG_POINTER && !(type->flags & PKG_CONST) &&
           has_pointers(type->to);
}

int pkg_makes_views(const pkg_function *function) {
    int takers = 0, addresses = 0;
    for (const pkg_slot *slot = function->slots; slot < function->slots + function->returned; slot++) {
        takers += takes_pointers(slot);
        addresses += slot->storage != PKG_VALUE || slot->type->kind >= PKG_STRING;
    }
    for (int i = 0; addresses && i < function->result_count; i++) {
        const pkg_slot *slot = &function->slots[function->results[i].slot];
        if (has_pointers(function->results[i].reading == PKG_SLICE ? slot->element : slot->type)) return 1;
    }
    return takers && addresses > 1;
}

/* Returns whether the base's memory is known. */
static int extent_of(SEXP base, uint64_t *start, size_t *size) {
    const pkg_object *object = pkg_object_of(base);
    if (object) {
        *start = object->address;
        *size = object->size;
        return object->size != PKG_UNKNOWN_SIZE;
    }
    if (!Rf_isVectorAtomic(base) || TYPEOF(base) == STRSXP) return 0;
    *start = (uintptr_t)pkg_vector_data(&pkg_type_void, base, NULL);
    SEXP end = Rf_getAttrib(base, pkg_end_symbol());
    *size = end == R_NilValue ? pkg_count_elements(&pkg_type_void, base, NULL) : (size_t)Rf_asReal(end);
    return 1;
}

/* The base that has the address, or else ends at it, and how many of its bytes are left; or R_NilValue. */
static SEXP base_around(SEXP bases, uint64_t address, size_t *left) {
    SEXP found = R_NilValue;
    uint64_t start;
    size_t size;
    PKG_EACH_CELL(cell, bases) {
        if (!extent_of(CAR(cell), &start, &size) || address - start > size) continue;
        found = CAR(cell);
        if ((*left = size - (size_t)(address - start))) break;
    }
    return found;
}

/* A record of R's keeps the arguments that C has pointed its fields at. */
static void keep_stored(pkg_object *record, const pkg_type *type, SEXP bases) {
    if (record->size == PKG_UNKNOWN_SIZE || record->size < type->size || record->space != PKG_HOST) return;
    const pkg_object *whole = record;
    while (whole && !(whole->flags & PKG_IS_IN_R)) whole = whole->parent;
    pkg_place place = {.keeper = &(pkg_keeper){record, 0, NULL}};
    for (size_t at = 0, left; whole && at + sizeof(void *) <= type->size; at += sizeof(void *)) {
        const char *field = (const char *)pkg_memory(record) + at;
        uintptr_t address;
        memcpy(&address, field, sizeof address);
        SEXP base = address ? base_around(bases, address, &left) : R_NilValue;
        if (base != R_NilValue && base != record->self) pkg_hold(&place, field, base);
    }
}

/* For when C has returned. An argument that C frees is no base, as that of realloc() is not. */
void pkg_gather_bases(pkg_call *call) {
    const pkg_function *function = call->function;
    SEXP bases = pkg_protect(call, Rf_cons(R_NilValue, R_NilValue));
    for (int i = 0; i < function->returned; i++) {
        const pkg_contents *contents = &call->contents[i];
        if (contents->given_up || function->slots[i].storage == PKG_CLOSURE) continue;
        PKG_EACH_CELL(cell, contents->bag ? CDR(contents->bag) : R_NilValue) pkg_push(bases, CAR(cell));
        /* A handle that was taken quickly is in no bag. */
        if (pkg_live_argument(call, i)) pkg_push(bases, contents->argument);
    }
    call->bases = CDR(bases);
    for (int i = 0; i < function->returned; i++) {
        pkg_object *record = pkg_live_argument(call, i);
        const pkg_slot *slot = &function->slots[i];
        if (record && takes_pointers(slot)) keep_stored(record, slot->type->to, call->bases);
    }
}

/* Among the first few only, so that a long list costs no more than its length. */
static void add_base(SEXP bases, SEXP base) {
    SEXP cell = CDR(bases);
    for (int i = 0; i < PKG_FEW_BASES && cell != R_NilValue; i++, cell = CDR(cell)) {
        if (CAR(cell) == base) return;
    }
    pkg_push(bases, base);
}

/* A plain pointer stands for what it keeps itself, so that `node <- next(node)` in a loop builds no chain. */
static void add_roots(SEXP bases, SEXP base) {
    const pkg_object *object = pkg_object_of(base);
    if (!object || object->handle || (object->flags & PKG_IS_IN_R)) {
        add_base(bases, base);
        return;
    }
    SEXP inherited = pkg_part(object, PKG_ITS_BASES), parent = pkg_part(object, PKG_ITS_PARENT);
    if (parent != R_NilValue) add_roots(bases, parent);
    if (Rf_length(inherited) > PKG_FEW_BASES) add_base(bases, base);
    else PKG_EACH_CELL(cell, inherited) add_base(bases, CAR(cell));
}

void pkg_tie(pkg_object *view, const pkg_reader *reader) {
    PROTECT(view->self);
    size_t left = 0;
    SEXP base = base_around(reader->bases, view->address, &left);
    pkg_object *whole = pkg_object_of(base);
    if (base != R_NilValue) view->size = left;
    if (whole) {
        view->space = whole->space;
        while (whole->parent && !whole->handle && pkg_part(whole, PKG_ITS_BASES) == R_NilValue) whole = whole->parent;
        pkg_set_parent(view, whole);
    } else if (base != R_NilValue) {
        /* A copy's elements may point at the other bases. The vector may be the user's own, which C never changes. */
        pkg_set_part(view, PKG_ITS_BASES, reader->bases);
        view->flags |= PKG_IS_IN_R | PKG_IS_READ_ONLY;
        view->space = PKG_HOST;
    } else {
        SEXP bases = PROTECT(Rf_cons(R_NilValue, R_NilValue));
        PKG_EACH_CELL(cell, reader->bases) add_roots(bases, CAR(cell));
        pkg_set_part(view, PKG_ITS_BASES, CDR(bases));
        /* What is opaque is an object of its own rather than a view, and a union's member may be no pointer at all. */
        if (view->to->kind != PKG_OPAQUE && !reader->in_union) view->flags |= PKG_HAS_HANDLES;
        UNPROTECT(1);
    }
    UNPROTECT(1);
}

/* Refuses a record that still has a pointer to something that has been freed. */
void pkg_check_pointees(pkg_object *object, const pkg_place *place) {
    const pkg_object *buffer = object;
    while (buffer && !(buffer->flags & PKG_IS_IN_R)) buffer = buffer->parent;
    /* Further elements may be room that C will not read. */
    size_t size = object->to->kind == PKG_RECORD && object->size >= object->to->size ? object->to->size : 0;
    if (!buffer || pkg_part(buffer, PKG_ITS_POINTEES) == R_NilValue || object->size == PKG_UNKNOWN_SIZE) return;
    for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
        const char *field = (const char *)pkg_memory(object) + at;
        const pkg_object *held = pkg_object_of(pkg_held_at(object, field));
        uintptr_t address;
        memcpy(&address, field, sizeof address);
        if (!held || address - held->address > (held->size == PKG_UNKNOWN_SIZE ? 0 : held->size)) continue;
        const char *why = pkg_why_dead(held->self);
        if (why) pkg_refuse(place, "holds a pointer that %s: set that field to NULL", why);
    }
}
