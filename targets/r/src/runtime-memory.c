/* What R code does with memory: buffers, records by reference, views and variables. */
#include "runtime-internal.h"

static const pkg_place x_place = {.name = "x"};
static const char *const space_names[] = {"unknown", "host", "device", "either"};

static pkg_object *address_object(SEXP x) {
    pkg_object *object = pkg_live_object(x, &x_place);
    if (object->handle && object->handle->by_value) pkg_refuse(&x_place, "is a handle, not an address");
    return object;
}

static pkg_object *readable(SEXP x) {
    pkg_object *object = address_object(x);
    if (object->space == PKG_DEVICE) {
        pkg_refuse(&x_place, "is device memory, which R cannot touch: copy it to the host");
    }
    if (object->to->kind == PKG_OPAQUE || object->to->kind == PKG_CODE) {
        pkg_refuse(&x_place, "is opaque: C does not say what a %s holds", object->to->name);
    }
    return object;
}

/* Values are converted apart and then copied in, so that an error leaves the memory as it was. */
static void *stage(pkg_keeper *keeper, pkg_object *owner, void *destination, size_t size) {
    char *staged = R_alloc(size + 1, 1);
    *keeper = (pkg_keeper){owner, (uintptr_t)destination - (uintptr_t)staged, NULL};
    return memcpy(staged, destination, size);
}

SEXP pkg_do_buffer(SEXP type_name, SEXP values, SEXP length) {
    pkg_type *type = pkg_as_type(type_name);
    if (type->kind != PKG_VOID) type = pkg_as_complete_type(type_name);
    pkg_place place = {.name = "values"};
    size_t given = values == R_NilValue ? 0 : pkg_count_elements(type, values, &place);
    size_t count = length != R_NilValue ? pkg_as_size(length, "length") : values == R_NilValue ? 1 : given;
    if (count < given) pkg_refuse(&place, "has more elements than `length`");
    pkg_object *buffer = pkg_new_buffer(type, count);
    PROTECT(buffer->self);
    place.keeper = &(pkg_keeper){buffer, 0, NULL};
    if (given) pkg_set_elements(type, values, pkg_memory(buffer), PKG_NULLABLE, &place);
    UNPROTECT(1);
    return buffer->self;
}

/* Unnamed values go to the fields in order, as in C. One unnamed list or record is copied whole. */
SEXP pkg_do_record(SEXP type_name, SEXP values) {
    pkg_type *type = pkg_as_complete_type(type_name);
    SEXP given = PROTECT(Rf_getAttrib(values, R_NamesSymbol));
    SEXP first = XLENGTH(values) == 1 && given == R_NilValue ? VECTOR_ELT(values, 0) : R_NilValue;
    pkg_place place = {.name = type->label};
    int is_copy = pkg_object_of(first) ? strcmp(pkg_live_object(first, &place)->to->name, type->name) == 0
                                       : TYPEOF(first) == VECSXP && Rf_getAttrib(first, R_NamesSymbol) != R_NilValue;
    values = PROTECT(is_copy ? first : Rf_shallow_duplicate(values));
    if (!is_copy) {
        if ((size_t)XLENGTH(values) > type->count) pkg_refuse(&place, "has only %d fields", (int)type->count);
        SEXP names = PROTECT(Rf_allocVector(STRSXP, XLENGTH(values)));
        for (R_xlen_t i = 0; i < XLENGTH(values); i++) {
            int is_named = given != R_NilValue && *CHAR(STRING_ELT(given, i));
            SET_STRING_ELT(names, i, is_named ? STRING_ELT(given, i) : Rf_mkCharCE(type->fields[i].name, CE_UTF8));
        }
        Rf_namesgets(values, names);
        UNPROTECT(1);
    }
    pkg_object *record = pkg_new_buffer(type, 1);
    PROTECT(record->self);
    place.keeper = &(pkg_keeper){record, 0, NULL};
    pkg_set_record(type, values, pkg_memory(record), &place);
    UNPROTECT(3);
    return record->self;
}

static const pkg_field *field_of(const pkg_object *object, SEXP name) {
    if (object->to->kind != PKG_RECORD) pkg_refuse(&x_place, "points at %s, which has no fields", object->to->name);
    if (object->size < object->to->size) pkg_refuse(&x_place, "is too small to hold a %s", object->to->name);
    if (TYPEOF(name) != STRSXP || XLENGTH(name) != 1) pkg_expected(&(pkg_place){.name = "name"}, "one string", name);
    return pkg_field_named(object->to, pkg_text_at(name, 0), &x_place);
}

/* A record, or an array of them, is reached in place. Anything else is copied. */
static SEXP read_in_place(pkg_object *object, pkg_type *type, size_t offset) {
    uint64_t address = object->address + offset;
    int is_array = type->kind == PKG_ARRAY || type->kind == PKG_TEXT;
    if (is_array && !type->size) {
        size_t left = object->size == PKG_UNKNOWN_SIZE ? PKG_UNKNOWN_SIZE : object->size - offset;
        if (type->kind == PKG_TEXT) return pkg_get_text((const char *)(uintptr_t)address, left);
        return pkg_new_view(object, type->to, address, left)->self;
    }
    if (type->kind == PKG_RECORD || (is_array && type->to->kind == PKG_RECORD)) {
        return pkg_new_view(object, is_array ? type->to : type, address, type->size)->self;
    }
    return pkg_get(type, (const void *)(uintptr_t)address, &(pkg_reader){object, 0, 0});
}

SEXP pkg_do_field(SEXP x, SEXP name) {
    pkg_object *object = readable(x);
    const pkg_field *field = field_of(object, name);
    if (field->width) return pkg_get_field(field, pkg_memory(object), &(pkg_reader){object, 0, 0});
    return read_in_place(object, field->type, field->offset);
}

static void replace_closure(pkg_object *object, const pkg_field *field, SEXP value) {
    char *record = pkg_memory(object);
    SEXP earlier = pkg_bundle_at(object, record + field->offset + field->user_data);
    SEXP bundle = earlier == R_NilValue ? Rf_allocVector(VECSXP, (R_xlen_t)object->to->count) : Rf_shallow_duplicate(earlier);
    pkg_set_closure(field, value, record, PROTECT(bundle), earlier, &(pkg_place){"x", NULL, 0, &(pkg_keeper){object, 0, NULL}});
    UNPROTECT(1);
}

/* Whether an entry point in the record would be left without its bundle, were `field` changed. */
static int leads_to_closures(pkg_object *object, const pkg_field *field) {
    const char *record = pkg_memory(object);
    for (const pkg_field *other = object->to->fields; other < object->to->fields + object->to->count; other++) {
        if (!other->callback || other->offset + (size_t)other->user_data != field->offset) continue;
        if (memcmp(record + other->offset, other->callback->entries, sizeof(pkg_address)) == 0) return 1;
    }
    return 0;
}

SEXP pkg_do_set_field(SEXP x, SEXP name, SEXP value) {
    pkg_object *object = readable(x);
    pkg_field field = *field_of(object, name);
    char *destination = (char *)pkg_memory(object) + field.offset;
    /* `x$a$b <- 1` ends by storing the view of `a` in its own place. */
    const pkg_object *view = pkg_object_of(value);
    if (view && !pkg_is_address(field.type) && view->address == (uintptr_t)destination && !pkg_why_dead(value)) {
        return x;
    }
    pkg_check_writable(object, &x_place);
    if (pkg_takes_as_closure(&field, value)) {
        replace_closure(object, &field, value);
        return x;
    }
    if (leads_to_closures(object, &field)) {
        pkg_refuse(&(pkg_place){field.name, &x_place, 0, NULL}, "leads to the record's R functions: set those to NULL first");
    }
    size_t size = field.width ? (field.first_bit + field.width + 7u) / 8 : field.type->size;
    pkg_keeper keeper;
    void *staged = stage(&keeper, object, destination, size);
    field.offset = 0;
    pkg_set_field(&field, value, staged, &(pkg_place){"x", NULL, 0, &keeper});
    memcpy(destination, staged, size);
    return x;
}

static size_t length_of(const pkg_object *object) {
    if (object->size != PKG_UNKNOWN_SIZE) return object->size / pkg_stride(object->to);
    pkg_refuse(&x_place, "has no known length: index it, or give it one with pkg_pointer(x, length = )");
}

static size_t offset_at(const pkg_object *object, SEXP indices, R_xlen_t at) {
    pkg_place place = {.name = "i"};
    if (TYPEOF(indices) != INTSXP && TYPEOF(indices) != REALSXP) pkg_expected(&place, "positions from 1", indices);
    pkg_whole index = pkg_whole_at(indices, at, &place);
    size_t most = object->size / pkg_stride(object->to);
    if (index.negative || index.bits == 0 || index.bits > most) {
        char given[24];
        pkg_print_whole(index, given);
        if (object->size == PKG_UNKNOWN_SIZE) pkg_refuse(&place, "must be a position from 1, not %s", given);
        pkg_refuse(&place, "must be from 1 to %llu, not %s", (unsigned long long)most, given);
    }
    return (size_t)(index.bits - 1) * pkg_stride(object->to);
}

SEXP pkg_do_element(SEXP x, SEXP index) {
    pkg_object *object = readable(x);
    if (Rf_xlength(index) != 1) pkg_expected(&(pkg_place){.name = "i"}, "one position", index);
    return read_in_place(object, object->to->kind == PKG_VOID ? &pkg_type_unsigned_char : object->to,
                         offset_at(object, index, 0));
}

/* Copies of the elements at `indices`, or of all of them for NULL. */
SEXP pkg_do_read(SEXP x, SEXP indices) {
    pkg_object *object = readable(x);
    pkg_type *type = object->to;
    const char *memory = pkg_memory(object);
    pkg_reader reader = {object, 0, 0};
    if (indices == R_NilValue) return pkg_get_elements(type, memory, length_of(object), &reader);

    R_xlen_t count = Rf_xlength(indices);
    if (type->kind >= PKG_POINTER) {
        /* These are read where they lie, which is how a pointer finds the object that it was stored from. */
        SEXP values = PROTECT(Rf_allocVector(VECSXP, count));
        for (R_xlen_t i = 0; i < count; i++) {
            SET_VECTOR_ELT(values, i, pkg_get(type, memory + offset_at(object, indices, i), &reader));
        }
        UNPROTECT(1);
        return values;
    }
    size_t each = pkg_stride(type);
    char *gathered = R_alloc((size_t)count * each + 1, 1);
    for (R_xlen_t i = 0; i < count; i++) {
        memcpy(gathered + (size_t)i * each, memory + offset_at(object, indices, i), each);
    }
    return pkg_get_elements(type, gathered, (size_t)count, &reader);
}

SEXP pkg_do_write(SEXP x, SEXP indices, SEXP values) {
    pkg_object *object = readable(x);
    pkg_check_writable(object, &x_place);
    pkg_type *type = object->to;
    pkg_place place = {.name = "value"};
    size_t each = pkg_stride(type), given = pkg_count_elements(type, values, &place);
    size_t count = indices == R_NilValue ? length_of(object) : (size_t)Rf_xlength(indices);
    if (given != count && given != 1) {
        pkg_refuse(&place, "must have 1 or %llu elements, not %llu", (unsigned long long)count,
                   (unsigned long long)given);
    }
    for (size_t i = 0; i < count && indices != R_NilValue; i++) offset_at(object, indices, (R_xlen_t)i);

    pkg_object *staged = pkg_new_buffer(type, given);
    PROTECT(staged->self);
    place.keeper = &(pkg_keeper){staged, 0, NULL};
    pkg_set_elements(type, values, pkg_memory(staged), PKG_NULLABLE, &place);
    place.keeper = &(pkg_keeper){object, 0, NULL};
    for (size_t i = 0; i < count; i++) {
        const char *from = (const char *)pkg_memory(staged) + (given == 1 ? 0 : i * each);
        char *to =
            (char *)pkg_memory(object) + (indices == R_NilValue ? i * each : offset_at(object, indices, (R_xlen_t)i));
        memcpy(to, from, each);
        for (size_t at = 0; type->kind >= PKG_STRING && at + sizeof(void *) <= each; at += sizeof(void *)) {
            pkg_hold(&place, to + at, pkg_held_at(staged, from + at));
        }
    }
    UNPROTECT(1);
    return x;
}

SEXP pkg_do_string(SEXP x) {
    if (x == R_NilValue) return x;
    if (TYPEOF(x) == RAWSXP) return pkg_get_text((const char *)RAW(x), (size_t)XLENGTH(x));
    const pkg_object *object = readable(x);
    return pkg_get_text(pkg_memory(object), object->size);
}

SEXP pkg_do_pointer(SEXP x, SEXP type_name, SEXP length, SEXP space) {
    x = pkg_code_of(x);
    pkg_object *whole = pkg_object_of(x) ? address_object(x) : NULL;
    pkg_type *to = type_name != R_NilValue ? pkg_as_type(type_name) : whole ? whole->to : &pkg_type_void;
    size_t size = whole ? whole->size : PKG_UNKNOWN_SIZE;
    if (length != R_NilValue) {
        size_t count = pkg_as_size(length, "length");
        if (count > size / pkg_stride(to)) pkg_refuse(&(pkg_place){.name = "length"}, "is more than `x` holds");
        size = count * pkg_stride(to);
    }
    uint64_t address = whole ? whole->address : pkg_as_size(x, "x");
    if (!address) return R_NilValue;
    pkg_object *view = whole ? pkg_new_view(whole, to, address, size) : pkg_new_object(to, NULL, address, 0);
    view->size = size;
    if (type_name != R_NilValue) view->module = pkg_this_module;
    view->flags &= ~(unsigned)PKG_IS_READ_ONLY;
    if (space == R_NilValue) return view->self;
    for (view->space = PKG_HOST; view->space <= PKG_EITHER && TYPEOF(space) == STRSXP && XLENGTH(space) == 1;
         view->space++) {
        if (strcmp(CHAR(STRING_ELT(space, 0)), space_names[view->space]) == 0) return view->self;
    }
    pkg_refuse(&(pkg_place){.name = "space"}, "must be \"host\", \"device\" or \"either\"");
}

SEXP pkg_do_offset(SEXP x, SEXP distance, SEXP in_bytes) {
    pkg_object *object = address_object(x);
    pkg_place place = {.name = "offset"};
    size_t count = pkg_as_size(distance, place.name), each = Rf_asLogical(in_bytes) ? 1 : pkg_stride(object->to);
    size_t room = object->size == PKG_UNKNOWN_SIZE ? (size_t)(UINTPTR_MAX - object->address) : object->size;
    if (count > room / each) pkg_refuse(&place, "goes past the end of the %llu bytes", (unsigned long long)room);
    size_t size = object->size == PKG_UNKNOWN_SIZE ? PKG_UNKNOWN_SIZE : object->size - count * each;
    return pkg_new_view(object, object->to, object->address + count * each, size)->self;
}

SEXP pkg_do_address(SEXP x) {
    uint64_t address = 0;
    x = pkg_code_of(x);
    if (Rf_inherits(x, "bindgen_sentinel")) address = pkg_whole_at(x, 0, &x_place).bits;
    else if (x != R_NilValue) address = pkg_live_object(x, &x_place)->address;
    const pkg_object *object = pkg_object_of(x);
    return pkg_to_r(object && object->handle && object->handle->by_value ? &pkg_type_int64_t : &pkg_type_uint64_t,
                    &address);
}

SEXP pkg_do_describe(SEXP x) {
    static const char *parts[] = {"problem", "type", "bytes", "length", "space", "owned", "fields", "address", ""};
    const pkg_object *object = pkg_object_of(x);
    if (!object) pkg_expected(&x_place, "a pointer", x);
    SEXP about = PROTECT(Rf_mkNamed(VECSXP, parts));
    if (pkg_why_dead(x)) {
        SET_VECTOR_ELT(about, 0, Rf_mkString(pkg_why_dead(x)));
    } else {
        int is_sized = object->size != PKG_UNKNOWN_SIZE;
        SET_VECTOR_ELT(about, 1, pkg_get_text(object->to->name, PKG_UNKNOWN_SIZE));
        SET_VECTOR_ELT(about, 2, Rf_ScalarReal(is_sized ? (double)object->size : NA_REAL));
        SET_VECTOR_ELT(about, 3, Rf_ScalarReal(is_sized ? (double)length_of(object) : NA_REAL));
        SET_VECTOR_ELT(about, 4, Rf_mkString(space_names[object->space]));
        SET_VECTOR_ELT(about, 5, Rf_ScalarLogical((object->flags & PKG_IS_OWNED) != 0));
        char address[24];
        snprintf(address, sizeof address, "0x%llx", (unsigned long long)object->address);
        SET_VECTOR_ELT(about, 7, Rf_mkString(address));
        if (object->to->kind == PKG_RECORD) SET_VECTOR_ELT(about, 6, VECTOR_ELT(pkg_layout_of(object->to), 2));
    }
    UNPROTECT(1);
    return about;
}

/* Frees an owned handle through its own wrapper. Closing it again does nothing, and nor does closing one that is borrowed
   or that C has taken over, which suits on.exit(). */
SEXP pkg_do_close(SEXP x) {
    pkg_object *object = pkg_object_of(x);
    if (object && (object->flags & (PKG_IS_FREED | PKG_IS_CLOSED))) return R_NilValue;
    int is_handle = object && object->handle && R_ExternalPtrAddr(x) && !object->module->is_unloaded;
    if (is_handle && !(object->flags & PKG_IS_OWNED)) return R_NilValue;
    object = pkg_live_object(x, &(pkg_place){.name = "con"});
    if (!(object->flags & PKG_IS_OWNED) || !object->handle->free) Rf_error("`con` is not an owned handle");
    if (pkg_put_off_free(object, 0)) {
        pkg_free_queued();
        return R_NilValue;
    }
    pkg_prepare_to_close(object);
    pkg_interpret(object->handle->free, &x, 1, NULL);
    return R_NilValue;
}

/* Reads a variable of the library's, or sets it if `value` is a list of one element. */
SEXP pkg_access(pkg_variable *variable, SEXP value) {
    uint64_t address = variable->locator ? pkg_call_with(variable->locator, NULL)
                                         : (uintptr_t)pkg_require(&variable->symbol, variable->name);
    pkg_object *object = pkg_new_object(variable->type, NULL, address, 0);
    PROTECT(object->self);
    if (variable->type->size) object->size = variable->type->size;
    if (variable->is_constant) object->flags |= PKG_IS_READ_ONLY;
    SEXP result = object->self;
    if (value != R_NilValue) {
        pkg_check_writable(object, &(pkg_place){.name = variable->name});
        pkg_keeper keeper;
        void *staged = stage(&keeper, object, pkg_memory(object), variable->type->size);
        pkg_set(variable->type, VECTOR_ELT(value, 0), staged, PKG_NULLABLE, &(pkg_place){"value", NULL, 0, &keeper});
        memcpy(pkg_memory(object), staged, variable->type->size);
        result = R_NilValue;
    } else if (variable->type->kind != PKG_OPAQUE) {
        result = read_in_place(object, variable->type, 0);
    }
    UNPROTECT(1);
    return result;
}
