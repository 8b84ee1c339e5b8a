/* Filling a call's slots: with R's arguments, and with room for C's outputs. */
#include "runtime-internal.h"

/* What is converted for a slot that has a bag goes into that, and otherwise lasts for the .Call. */
static pkg_place place_of(const pkg_call *call, int position, pkg_keeper *keeper) {
    *keeper = (pkg_keeper){NULL, 0, call->contents[position].bag};
    return (pkg_place){call->function->slots[position].name, NULL, 0, keeper->bag ? keeper : NULL};
}

static void add_bag(pkg_call *call, int position) {
    pkg_contents *contents = &call->contents[position];
    if (!contents->bag) contents->bag = pkg_protect(call, Rf_cons(R_NilValue, R_NilValue));
}

/* Gives storage to a slot that is more than a small value, and says where C's argument is. */
void pkg_set_up(pkg_call *call, int position) {
    const pkg_slot *slot = &call->function->slots[position];
    pkg_contents *contents = &call->contents[position];
    void **argument = &call->arguments[position];
    if (slot->flags & PKG_KEPT) add_bag(call, position);
    pkg_keeper keeper;
    pkg_place place = place_of(call, position, &keeper);
    switch (slot->storage) {
    case PKG_VALUE:
        if (slot->type->size <= sizeof contents->small) break;
        *argument = contents->value = pkg_allocate(slot->type->size, slot->type->align, NULL, &place);
        break;
    case PKG_CELL: contents->value = pkg_allocate(slot->type->size, slot->type->align, NULL, &place); break;
    case PKG_ELEMENTS:
        contents->value = NULL;
        *argument = &contents->value;
        break;
    case PKG_SPAN:
        contents->value = NULL;
        contents->small.pointer = pkg_allocate(slot->span->record->size, slot->span->record->align, NULL, &place);
        if (!(slot->flags & PKG_BY_ADDRESS)) *argument = contents->small.pointer;
        break;
    case PKG_USER_DATA: *argument = &call->contents[slot->closure].carrier; break;
    case PKG_CONSTANT:
    case PKG_CLOSURE: break;
    }
}

/* Whatever C gets the address of must be able to outlive the call. */
void pkg_make_room_for_views(pkg_call *call) {
    for (int i = 0; i < call->function->returned; i++) {
        const pkg_slot *slot = &call->function->slots[i];
        int is_cell = slot->storage == PKG_CELL && !pkg_is_address(pkg_plain(slot->type));
        int has_addresses = slot->storage == PKG_VALUE && slot->type->kind >= PKG_STRING;
        if (call->contents[i].bag) continue;
        if (is_cell || has_addresses || slot->storage == PKG_ELEMENTS || slot->storage == PKG_SPAN) add_bag(call, i);
        if (is_cell) pkg_set_up(call, i);
    }
}

/* Whether a pointer object is an array of the elements, rather than one of them. */
static int is_array_of(const pkg_type *element, const pkg_object *object) {
    return !pkg_is_address(element) || (pkg_is_address(object->to) && pkg_compatible(element, object->to));
}

static void take_buffer(pkg_call *call, int position, SEXP x, const pkg_place *place) {
    const pkg_slot *slot = &call->function->slots[position];
    pkg_contents *contents = &call->contents[position];
    pkg_type pointer = {.name = slot->type->name,
                        .kind = PKG_POINTER,
                        .size = sizeof(void *),
                        .space = PKG_HOST,
                        .flags = (slot->flags & (PKG_IN | PKG_OUT)) == PKG_IN ? PKG_CONST : 0,
                        .to = pkg_plain(slot->type)};
    contents->size = pkg_set_pointer(&pointer, x, &contents->value, 0, place);
    if (!(slot->flags & PKG_TERMINATED)) return;
    size_t size = pkg_length_of(call, position) * pkg_unit(slot, slot->type);
    void *copy = pkg_allocate(size + slot->type->size, slot->type->align, NULL, place);
    contents->value = memcpy(copy, contents->value, size);
}

/* A duplicate would go on saying what R knew of the original, such as that it is sorted. */
static SEXP plain_copy(SEXP x) {
    SEXP copy = PROTECT(Rf_allocVector((SEXPTYPE)TYPEOF(x), XLENGTH(x)));
    Rf_copyVector(copy, x);
    DUPLICATE_ATTRIB(copy, x);
    UNPROTECT(1);
    return copy;
}

static void take_array(pkg_call *call, int position, SEXP x, const pkg_place *place) {
    const pkg_slot *slot = &call->function->slots[position];
    pkg_contents *contents = &call->contents[position];
    pkg_type *element = pkg_plain(slot->type);
    unsigned direction = slot->flags & (PKG_IN | PKG_OUT);
    unsigned flags = slot->flags & ~(slot->flags & PKG_TERMINATED ? PKG_NULLABLE : 0u);
    if (x == R_NilValue) pkg_refuse(place, "must not be NULL");
    if (!direction || (pkg_object_of(x) && is_array_of(element, pkg_live_object(x, place)))) {
        take_buffer(call, position, x, place);
        return;
    }
    if (element != slot->type) {
        pkg_hold(place, NULL, x);
        x = contents->argument = pkg_protect(call, pkg_each_from_user(slot->type->label, element, x, flags & PKG_NULLABLE));
    }
    if ((flags & PKG_AS_TEXT) && TYPEOF(x) != RAWSXP && (TYPEOF(x) != STRSXP || XLENGTH(x) != 1)) {
        pkg_expected(place, "one string", x);
    } else if (direction == PKG_IN) {
        contents->value = pkg_as_elements(element, x, &contents->size, flags, NULL, place);
    } else if (TYPEOF(x) != STRSXP && pkg_vector_data(element, x, place) && element->kind != PKG_INTEGER) {
        /* C changes a copy, which keeps the vector's names and dimensions and is the result. */
        contents->carrier = pkg_protect(call, plain_copy(x));
        contents->value = pkg_vector_data(element, contents->carrier, place);
        contents->size = pkg_count_elements(element, x, place) * pkg_stride(element);
        pkg_hold(place, NULL, contents->carrier);
    } else {
        contents->size = pkg_count_elements(element, x, place) * pkg_stride(element);
        contents->value = pkg_allocate_with_spare(contents->size, 1, element->align, NULL, place);
        pkg_set_elements(element, x, contents->value, flags, place);
    }
}

/* An output of bytes or doubles is filled in the vector that R gets. */
void pkg_make_array(pkg_call *call, int position, uint64_t length) {
    const pkg_slot *slot = &call->function->slots[position];
    pkg_contents *contents = &call->contents[position];
    pkg_type *element = slot->type;
    pkg_keeper keeper;
    pkg_place place = place_of(call, position, &keeper);
    size_t unit = pkg_unit(slot, element), stride = pkg_stride(element);
    if (length > (uint64_t)R_XLEN_T_MAX / unit) pkg_refuse(&place, "would be longer than an R vector can be");
    size_t count = ((size_t)length * unit + stride - 1) / stride;
    contents->size = count * stride;
    int is_raw = element->kind == PKG_VOID || (element->flags & PKG_RAW);
    int is_double = element->kind == PKG_REAL && element->size == sizeof(double);
    if (count && (is_raw || is_double) && !(slot->flags & PKG_AS_TEXT)) {
        SEXP vector = contents->carrier = pkg_protect(call, Rf_allocVector(is_raw ? RAWSXP : REALSXP, (R_xlen_t)count));
        contents->value = memset(is_raw ? (void *)RAW(vector) : (void *)REAL(vector), 0, contents->size);
        pkg_hold(&place, NULL, vector);
    } else {
        contents->value = pkg_allocate(contents->size, element->align, NULL, &place);
        pkg_preset(element, contents->value, count);
    }
}

static void take_span(pkg_call *call, int position, SEXP x, const pkg_place *place) {
    const pkg_slot *slot = &call->function->slots[position];
    pkg_contents *contents = &call->contents[position];
    size_t length;
    if (slot->flags & PKG_OUT) {
        pkg_make_array(call, position, length = pkg_as_size(x, slot->name));
    } else {
        take_array(call, position, x, place);
        length = pkg_length_of(call, position);
    }
    pkg_type *type;
    memcpy(pkg_span_field(call, position, slot->span->data, &type), &contents->value, sizeof(void *));
    void *to = pkg_span_field(call, position, slot->span->length, &type);
    pkg_store_length(type, to, length, slot);
    pkg_preset(slot->span->record, contents->small.pointer, 1);
}

/* What to convert in place of the argument. */
SEXP pkg_lend(pkg_call *call, const pkg_step *step) {
    SEXP x = call->given[step->argument];
    if (!Rf_isVector(x) || TYPEOF(x) == STRSXP || Rf_inherits(x, "bindgen_sentinel")) return x;
    SEXP name = pkg_protect(call, Rf_mkString(call->function->slots[step->slot].name));
    SEXP position = pkg_protect(call, Rf_ScalarInteger(step->key));
    return pkg_protect(call, pkg_evaluate(".pkg_lend", Rf_list4(x, position, name, Rf_ScalarLogical(step->is_written))));
}

/* A handle that is borrowed from an owner is of the owner's kind. */
void pkg_require_kind(const pkg_call *call, int position) {
    const pkg_slot *slot = &call->function->slots[position];
    const pkg_handle *wanted = pkg_plain(slot->type)->handle;
    const pkg_object *given = pkg_live_argument(call, position);
    const pkg_object *owner = given ? pkg_owner_of(given->address, given->to, given->handle) : NULL;
    const pkg_handle *kind = owner ? owner->handle : given ? given->handle : NULL;
    if (kind && kind->is_kind && strcmp(kind->label, wanted->label) != 0) {
        pkg_refuse(&(pkg_place){.name = slot->name}, "must be a %s, not a %s", wanted->label, kind->label);
    }
}

void pkg_convert(pkg_call *call, int position, SEXP x) {
    const pkg_slot *slot = &call->function->slots[position];
    pkg_contents *contents = &call->contents[position];
    /* What a converter makes of a field or an element has nothing else to keep it alive, and what keeps a record's
       contents needs to know which objects those were. */
    if (pkg_needs_bags || (slot->flags & PKG_SEARCHED) || pkg_state->open_captures) add_bag(call, position);
    pkg_keeper keeper;
    pkg_place place = place_of(call, position, &keeper);
    if (slot->converter && !call->is_plain) {
        pkg_hold(&place, NULL, x);
        x = pkg_protect(call, pkg_from_user(slot->converter, slot->type, x, slot->flags & (PKG_NULLABLE | PKG_OPTIONAL)));
    }
    contents->argument = x;
    if (x == R_NilValue && (slot->flags & PKG_OPTIONAL)) {
        contents->value = NULL;
    } else if (slot->storage == PKG_ELEMENTS) {
        take_array(call, position, x, &place);
    } else if (slot->storage == PKG_SPAN) {
        take_span(call, position, x, &place);
    } else if (slot->storage == PKG_CLOSURE) {
        pkg_take_closure(call, position, x, &place);
    } else if (slot->type->kind == PKG_POINTER && slot->storage == PKG_VALUE && slot->type->to->kind == PKG_VOID) {
        contents->size = pkg_set_typed(slot, contents->small.pointer, x, contents->value, &place);
    } else if (slot->type->kind == PKG_POINTER) {
        contents->size = pkg_set_pointer(slot->type, x, contents->value, slot->flags, &place);
    } else {
        pkg_set(slot->type, x, contents->value, slot->flags, &place);
    }
    if (slot->flags & PKG_GIVEN_UP) pkg_find_given_up(call, position);
}
