/* Structs and unions as named lists, and back.

   A list cannot always say every byte: the members of a union overlap, and text ends at its first NUL.
   Such a list carries the record's bytes in an attribute. Going back, those come first, and only the
   fields that the user changed are written over them. */
#include "runtime-internal.h"

static SEXP bytes_symbol(void) {
    return Rf_install("bytes");
}

const pkg_field *pkg_field_named(const pkg_type *record, const char *name, const pkg_place *place) {
    for (size_t i = 0; i < record->count; i++) {
        if (strcmp(record->fields[i].name, name) == 0) return &record->fields[i];
    }
    char fields[2 * PKG_MESSAGE_SIZE] = "none";
    size_t used = 0;
    for (size_t i = 0; i < record->count && used < PKG_MESSAGE_SIZE; i++) {
        used += (size_t)snprintf(fields + used, 256, "%s%.250s", i ? ", " : "", record->fields[i].name);
        if (used >= PKG_MESSAGE_SIZE) strcpy(fields + used, ", ...");
    }
    pkg_refuse(place, "has no field \"%.200s\": the fields of %s are %s", name, record->name, fields);
}

/* Which bit of the record is bit `i` of a bit-field, counted from the lowest of the first byte. */
static size_t bit_of(const pkg_field *field, unsigned i) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return 8 * field->offset + ((field->first_bit + field->width - 1 - i) ^ 7);
#else
    return 8 * field->offset + field->first_bit + i;
#endif
}

static void store_bits(const pkg_field *field, unsigned char *record, pkg_whole value) {
    for (unsigned i = 0; i < field->width; i++) {
        size_t bit = bit_of(field, i);
        unsigned set = i < 64 ? value.bits >> i & 1 : (unsigned)value.negative;
        record[bit / 8] = (unsigned char)((record[bit / 8] & ~(1u << bit % 8)) | set << bit % 8);
    }
}

void pkg_set_field(const pkg_field *field, SEXP x, void *record, const pkg_place *place) {
    pkg_type *type = field->type;
    pkg_place here = {field->name, place, 0, place->keeper};
    if (!field->width) {
        pkg_set(type, x, (char *)record + field->offset, PKG_NULLABLE, &here);
        return;
    }
    pkg_scalar stored;
    pkg_set(type, PROTECT(field->width == 1 ? pkg_truth_as_number(type, x) : x), &stored, 0, &here);
    UNPROTECT(1);
    pkg_whole value = pkg_load_whole(type, &stored);
    if (type->kind != PKG_BOOLEAN) pkg_check_range(value, field->width, type->flags & PKG_SIGNED, &here);
    store_bits(field, record, value);
}

SEXP pkg_get_field(const pkg_field *field, const void *record, pkg_reader *reader) {
    if (!field->width) return pkg_get(field->type, (const char *)record + field->offset, reader);
    /* The bits above the field repeat its sign. */
    pkg_scalar stored = {.bytes = {0}};
    pkg_field whole = {.width = (unsigned char)(8 * field->type->size)};
    for (unsigned i = 0; i < whole.width && (i < field->width || (field->type->flags & PKG_SIGNED)); i++) {
        size_t from = bit_of(field, i < field->width ? i : field->width - 1u), to = bit_of(&whole, i);
        stored.bytes[to / 8] |= (unsigned char)((((const unsigned char *)record)[from / 8] >> from % 8 & 1) << to % 8);
    }
    return pkg_get(field->type, &stored, reader);
}

void pkg_preset(const pkg_type *type, void *to, size_t count) {
    type = pkg_plain(type);
    if (!(type->flags & PKG_PRESETS)) return;
    if (type->kind == PKG_ARRAY) {
        pkg_preset(type->to, to, count * type->count);
        return;
    }
    for (unsigned char *record = to; count--; record += type->size) {
        for (const pkg_field *field = type->fields; field < type->fields + type->count; field++) {
            if (!field->is_preset) {
                if (!(type->flags & PKG_OVERLAPS)) pkg_preset(field->type, record + field->offset, 1);
            } else if (field->width) {
                store_bits(field, record, (pkg_whole){field->preset, 0});
            } else {
                pkg_store(field->type->size, record + field->offset, field->preset);
            }
        }
    }
}

static int overlap(const pkg_field *a, const pkg_field *b) {
    size_t a_start = 8 * a->offset + a->first_bit, b_start = 8 * b->offset + b->first_bit;
    return a != b && a_start < b_start + (b->width ? b->width : 8 * b->type->size) &&
           b_start < a_start + (a->width ? a->width : 8 * a->type->size);
}

static int is_in_union(const pkg_type *record, const pkg_field *field) {
    for (size_t i = 0; (record->flags & PKG_OVERLAPS) && i < record->count; i++) {
        if (overlap(field, &record->fields[i])) return 1;
    }
    return 0;
}

static int is_flexible(const pkg_field *field) {
    return field->type->size == 0;
}

SEXP pkg_get_record(pkg_type *type, const void *from, pkg_reader *reader) {
    R_xlen_t count = 0;
    for (size_t i = 0; i < type->count; i++) count += !is_flexible(&type->fields[i]);
    SEXP values = PROTECT(Rf_allocVector(VECSXP, count)), names = PROTECT(Rf_allocVector(STRSXP, count));
    pkg_reader inner = {reader->owner, 0, type->flags & PKG_OVERLAPS, reader->bases, reader->whole};
    count = 0;
    for (const pkg_field *field = type->fields; field < type->fields + type->count; field++) {
        if (is_flexible(field)) continue;
        inner.in_union = reader->in_union || is_in_union(type, field);
        SET_STRING_ELT(names, count, Rf_mkCharCE(field->name, CE_UTF8));
        SET_VECTOR_ELT(values, count++, pkg_get_field(field, from, &inner));
    }
    Rf_namesgets(values, names);
    if (inner.lost) {
        static SEXP classes;
        if (!classes) classes = pkg_classes(NULL, NULL, "pkg_r_record list");
        Rf_setAttrib(values, bytes_symbol(), PROTECT(pkg_get_elements(&pkg_type_void, from, type->size, reader)));
        Rf_classgets(values, classes);
        UNPROTECT(1);
    }
    UNPROTECT(2);
    return values;
}

/* Whether `x` is what reading the field from `original` gave. */
static int is_unchanged(const pkg_field *field, SEXP x, const void *original, int in_union) {
    /* The text that a string field pointed at may be gone, so the list's copy is the one to use. */
    if (!in_union && field->type->kind != PKG_TEXT && field->type->kind != PKG_REAL &&
        field->type->kind != PKG_BOOLEAN && !(field->type->kind == PKG_ARRAY && field->type->to->kind == PKG_TEXT)) {
        return 0;
    }
    SEXP before = PROTECT(pkg_get_field(field, original, &(pkg_reader){NULL, 1, 0}));
    const pkg_object *was = pkg_object_of(before), *is = pkg_object_of(pkg_code_of(x));
    int same = was && is ? was->address == is->address : R_compute_identical(before, x, 0) != 0;
    /* A plain pointer may be only another member's bytes, but a dead handle is to be refused. */
    if (is && is->handle && pkg_why_dead(x)) same = 0;
    UNPROTECT(1);
    return same;
}

static void copy_record(const pkg_type *type, SEXP x, char *to, const pkg_place *place) {
    pkg_object *object = pkg_live_object(x, place);
    if (object->to->kind != PKG_RECORD || !pkg_compatible(type, object->to) || object->size < type->size) {
        pkg_refuse(place, "must be a %s, not %s", type->name, pkg_describe(x));
    }
    pkg_check_space(PKG_HOST, object, place);
    pkg_check_pointees(object, place);
    const char *from = pkg_memory(object);
    memmove(to, from, type->size);
    for (size_t at = 0; place->keeper && at < type->size; at += sizeof(void *)) {
        SEXP held = pkg_held_at(object, from + at);
        if (held != R_NilValue) pkg_hold(place, to + at, held);
    }
}

/* They come last, so that any user data that the list gives is there to be refused. */
static void set_closures(const pkg_type *type, SEXP x, SEXP names, void *to, const pkg_place *place) {
    SEXP bundle = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)type->count));
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) {
        const pkg_field *field = pkg_field_named(type, pkg_text_at(names, i), place);
        if (pkg_takes_as_closure(field, VECTOR_ELT(x, i))) pkg_set_closure(field, VECTOR_ELT(x, i), to, bundle, bundle, place);
    }
    UNPROTECT(1);
}

void pkg_set_record(pkg_type *type, SEXP x, void *to, const pkg_place *place) {
    if (pkg_object_of(x)) {
        copy_record(type, x, to, place);
        pkg_preset(type, to, 1);
        return;
    }
    R_CheckStack();
    SEXP names = PROTECT(Rf_isVector(x) ? Rf_getAttrib(x, R_NamesSymbol) : R_NilValue);
    if (!Rf_isVector(x) || (XLENGTH(x) && names == R_NilValue)) {
        pkg_refuse(place, "must be a %s or a named list of its fields, not %s", type->name, pkg_describe(x));
    }
    SEXP bytes = Rf_getAttrib(x, bytes_symbol());
    const void *original = TYPEOF(bytes) == RAWSXP && (size_t)XLENGTH(bytes) == type->size ? RAW(bytes) : NULL;
    if (original) memcpy(to, original, type->size);
    else memset(to, 0, type->size);

    x = PROTECT(Rf_coerceVector(x, VECSXP));
    const pkg_field **written = (const pkg_field **)R_alloc((size_t)XLENGTH(x), sizeof *written);
    int has_closures = 0;
    for (R_xlen_t i = 0, count = 0; i < XLENGTH(x); i++) {
        const pkg_field *field = pkg_field_named(type, pkg_text_at(names, i), place);
        if (original && is_unchanged(field, VECTOR_ELT(x, i), original, is_in_union(type, field))) {
            SEXP value = VECTOR_ELT(x, i);
            if (pkg_object_of(value) && !pkg_why_dead(value)) pkg_hold(place, (char *)to + field->offset, value);
            continue;
        }
        for (R_xlen_t j = 0; j < count; j++) {
            if (written[j] == field) pkg_refuse(place, "gives the field \"%s\" twice", field->name);
            if (overlap(written[j], field)) {
                pkg_refuse(place, "gives both \"%s\" and \"%s\", which share their bytes", written[j]->name,
                           field->name);
            }
        }
        written[count++] = field;
        if (pkg_takes_as_closure(field, VECTOR_ELT(x, i))) has_closures = 1;
        else pkg_set_field(field, VECTOR_ELT(x, i), to, place);
    }
    if (has_closures) set_closures(type, x, names, to, place);
    pkg_preset(type, to, 1);
    UNPROTECT(2);
}
