/* What C left in a call's slots: making R values of it and taking ownership, or else freeing it. */
#include "runtime-internal.h"

/* The handle or pointer that the user gave for a slot, which may be PKG_NOWHERE; or else NULL. */
pkg_object *pkg_live_argument(const pkg_call *call, int position) {
    SEXP x = position == PKG_NOWHERE ? NULL : call->contents[position].argument;
    return x && pkg_object_of(x) && !pkg_why_dead(x) ? pkg_object_of(x) : NULL;
}

/* An in-out handle that C left alone is still the caller's own object. */
static pkg_object *left_alone(const pkg_call *call, int position) {
    pkg_object *given = pkg_live_argument(call, position);
    return given && given->address == pkg_bits_at(call, position) ? given : NULL;
}

static SEXP get_value(const pkg_call *call, const pkg_output *output, pkg_type *type, const void *from) {
    pkg_object *whole = output->reading == PKG_VIEW ? pkg_live_argument(call, *output->parents) : NULL;
    return pkg_get(type, from, &(pkg_reader){.bases = call->bases, .whole = whole});
}

static pkg_object *parent_of(const pkg_call *call, const pkg_output *output) {
    for (const int *position = output->parents; position && *position != PKG_NOWHERE; position++) {
        pkg_object *given = pkg_live_argument(call, *position);
        if (given && (given->address || position[1] == PKG_NOWHERE)) return given;
    }
    return NULL;
}

static SEXP get_handle(pkg_call *call, const pkg_output *output, pkg_type *type, const void *from) {
    int is_owned = output->reading == PKG_OWNED, is_handle = is_owned || output->reading == PKG_BORROWED;
    if (pkg_is_null(type, from, is_handle ? call->function->slots[output->slot].flags : 0)) return R_NilValue;
    if (output->unless_lent && pkg_is_lent(pkg_load(type, from))) is_owned = 0;
    pkg_object *object = is_owned ? pkg_wrap(type, from) : pkg_object_of(get_value(call, output, type, from));
    PROTECT(object->self);
    pkg_object *parent = parent_of(call, output);
    if (!is_owned && object->handle && !object->parent) object = pkg_borrow(object, parent);
    else if (parent && !object->parent) pkg_set_parent(object, parent);
    if (is_owned) pkg_own(object);
    else if (type->handle && type->handle->free) object->flags |= PKG_IS_BORROWED;
    if (is_handle && output->size) object->size = (size_t)pkg_size_for(call, output->slot, output->size);
    if (is_owned) {
        pkg_enrol_extent(object);
        pkg_weigh(object);
    }
    UNPROTECT(1);
    return object->self;
}

static void free_with(pkg_function *free, const void *pointer_at) {
    void *pointer;
    memcpy(&pointer, pointer_at, sizeof pointer);
    if (free && pointer) pkg_call_plainly(free, &pointer, NULL, &(uint64_t){0});
}

static SEXP get_array(pkg_call *call, const pkg_output *output, pkg_type *element, const char *from, size_t size) {
    size_t count = size / pkg_stride(element);
    pkg_type *plain = pkg_plain(element);
    if (plain->kind != PKG_HANDLE) return pkg_get_elements(element, from, count, &(pkg_reader){.bases = call->bases});
    SEXP handles = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
    for (size_t i = 0; i < count; i++) {
        SET_VECTOR_ELT(handles, (R_xlen_t)i, get_handle(call, output, plain, from + i * element->size));
    }
    UNPROTECT(1);
    return handles;
}

/* A string cannot hold a NUL, so text that has one stays bytes. Final ones may be padding. */
static SEXP text_or_bytes(const char *from, size_t size, int is_padded) {
    size_t length = size;
    while (is_padded && length && !from[length - 1]) length--;
    return memchr(from, 0, length) ? pkg_get_elements(&pkg_type_void, from, size, NULL) : pkg_get_text(from, length);
}

static SEXP get_slice(pkg_call *call, const pkg_output *output, const pkg_slot *slot, const void *pointer_at) {
    const char *from;
    memcpy(&from, pointer_at, sizeof from);
    int may_be_absent = !from && (slot->flags & PKG_NULLABLE);
    if (may_be_absent && (!output->absent || pkg_size_for(call, output->slot, output->absent))) return R_NilValue;
    size_t size = 0;
    if (!from) {
        from = "";
    } else if (!output->size) {
        while (pkg_load(slot->element, from + size)) size += slot->element->size;
    } else {
        uint64_t length = pkg_size_for(call, output->slot, output->size);
        if (__builtin_mul_overflow(length, pkg_unit(slot, slot->element), &size) || size > (size_t)R_XLEN_T_MAX) {
            Rf_error("the array is longer than an R vector can be");
        }
    }
    if (!(slot->flags & PKG_AS_TEXT)) return get_array(call, output, slot->element, from, size);
    /* A function that measures the text has counted its final NULs too. */
    return text_or_bytes(from, size, !(output->size && output->size->is == PKG_IS_ASKED));
}

static SEXP get_filled(pkg_call *call, const pkg_output *output, const pkg_slot *slot, const pkg_contents *contents) {
    SEXP given = slot->storage == PKG_ELEMENTS ? contents->argument : NULL;
    if (given && pkg_object_of(given) && !pkg_is_address(pkg_plain(slot->type))) return given;
    size_t size = pkg_bytes_used(call, output->slot, output->used);
    if ((slot->flags & PKG_AS_TEXT) && slot->type->size > 1) return pkg_get_wide(contents->value, slot->type->size, size);
    if (slot->flags & PKG_COUNTED) return text_or_bytes(contents->value, size, 1);
    if (slot->flags & PKG_AS_TEXT) return pkg_get_text(contents->value, size);
    if (contents->carrier && size == contents->size) return contents->carrier;
    SEXP values = PROTECT(get_array(call, output, slot->type, contents->value, size));
    for (size_t at = 0; output->free && at < size; at += sizeof(char *)) {
        free_with(output->free, (char *)contents->value + at);
    }
    if (given && Rf_isArray(given) && XLENGTH(given) == XLENGTH(values)) {
        Rf_dimgets(values, Rf_getAttrib(given, R_DimSymbol));
    }
    UNPROTECT(1);
    return values;
}

void pkg_require_unmoved(pkg_call *call, int position) {
    const pkg_slot *slot = &call->function->slots[position];
    pkg_type *type;
    if (memcmp(pkg_span_field(call, position, slot->span->data, &type), &call->contents[position].value, sizeof(void *))) {
        Rf_error("C pointed `%s` at other memory instead of filling it, so it is no output span", slot->name);
    }
}

static SEXP get_output(pkg_call *call, const pkg_output *output) {
    const pkg_slot *slot = &call->function->slots[output->slot];
    const pkg_contents *contents = &call->contents[output->slot];
    if (!contents->value) return R_NilValue;
    if (output->reading == PKG_CONSUMED) {
        pkg_type *type;
        const void *field = pkg_span_field(call, output->slot, output->field, &type);
        return pkg_to_r(type, field);
    }
    if (slot->storage == PKG_ELEMENTS || slot->storage == PKG_SPAN) return get_filled(call, output, slot, contents);
    if (slot->type->kind == PKG_HANDLE || (slot->type->kind == PKG_POINTER && !slot->type->caller)) {
        const pkg_object *given = left_alone(call, output->slot);
        return given ? given->self : get_handle(call, output, slot->type, contents->value);
    }
    SEXP value = PROTECT(output->reading == PKG_SLICE ? get_slice(call, output, slot, contents->value)
                                                      : get_value(call, output, slot->type, contents->value));
    if (output->free) free_with(output->free, contents->value);
    UNPROTECT(1);
    return value;
}

/* The output's value before any converter of the slot's, which is made only once. */
SEXP pkg_read(pkg_call *call, const pkg_output *output) {
    pkg_contents *contents = &call->contents[output->slot];
    if (!contents->result) contents->result = pkg_protect(call, get_output(call, output));
    return contents->result;
}

/* The output's value as the user gets it. */
SEXP pkg_present(pkg_call *call, const pkg_output *output) {
    const pkg_slot *slot = &call->function->slots[output->slot];
    SEXP value = pkg_read(call, output);
    if (call->is_plain || output->reading == PKG_CONSUMED) return value;
    const pkg_type *element = output->reading == PKG_SLICE ? slot->element : slot->type;
    if (element->kind == PKG_REPLACED && element->to->kind == PKG_HANDLE) {
        for (R_xlen_t i = 0; TYPEOF(value) == VECSXP && i < XLENGTH(value); i++) {
            SET_VECTOR_ELT(value, i, pkg_for_user(element->label, VECTOR_ELT(value, i)));
        }
    }
    return slot->converter ? pkg_for_user(slot->converter, value) : value;
}

SEXP pkg_results(pkg_call *call) {
    const pkg_function *function = call->function;
    /* Every handle has its owner before a converter runs, since that may raise. */
    for (int i = 0; i < function->result_count; i++) pkg_read(call, &function->results[i]);
    if (function->result_count == 1) return pkg_present(call, function->results);
    SEXP values = pkg_protect(call, Rf_allocVector(VECSXP, function->result_count));
    SEXP names = pkg_protect(call, Rf_allocVector(STRSXP, function->result_count));
    for (int i = 0; i < function->result_count; i++) {
        SET_VECTOR_ELT(values, i, pkg_present(call, &function->results[i]));
        SET_STRING_ELT(names, i, Rf_mkCharCE(function->results[i].name, CE_UTF8));
    }
    Rf_namesgets(values, names);
    return function->results_as_vector ? pkg_evaluate(".pkg_combine", Rf_list1(values)) : values;
}

/* The named list of the results that a failure carries; or NULL if there are none. */
SEXP pkg_carried(pkg_call *call) {
    SEXP carried = pkg_protect(call, pkg_new_list());
    for (int i = call->function->result_count; i--;) {
        const pkg_output *output = &call->function->results[i];
        if (!output->is_carried) continue;
        pkg_push(carried, pkg_protect(call, pkg_present(call, output)));
        SET_TAG(CDR(carried), Rf_install(output->name));
    }
    return CDR(carried) == R_NilValue ? R_NilValue : Rf_PairToVectorList(CDR(carried));
}

void pkg_discard(pkg_call *call, const pkg_step *step) {
    const pkg_slot *slot = &call->function->slots[step->slot];
    const pkg_type *type = pkg_plain(slot->type);
    const pkg_handle *handle = type->handle;
    char *at = call->contents[step->slot].value;
    if (!at || (slot->storage == PKG_CELL && left_alone(call, step->slot))) return;
    size_t count = slot->storage == PKG_ELEMENTS ? pkg_bytes_used(call, step->slot, step->size) / type->size : 1;
    for (; count--; at += type->size) {
        if (step->function) free_with(step->function, at);
        else if (!pkg_is_null(type, at, slot->flags)) pkg_call_on(handle->free, handle, pkg_load(type, at), at);
    }
}

static void abandon(const pkg_call *call, int position, SEXP x) {
    pkg_object *object = pkg_object_of(x);
    if (object && (object->flags & PKG_IS_OWNED) && x != call->contents[position].argument) {
        pkg_free_now(object, &(pkg_call){0});
    }
}

/* Frees the owned handles among results that have been read. `results` may be NULL. */
void pkg_abandon(pkg_call *call, const int *results) {
    for (; results && *results != PKG_NOWHERE; results++) {
        int position = call->function->results[*results].slot;
        SEXP value = call->contents[position].result;
        if (TYPEOF(value) != VECSXP) abandon(call, position, value);
        else for (R_xlen_t i = 0; i < XLENGTH(value); i++) abandon(call, position, VECTOR_ELT(value, i));
    }
}
