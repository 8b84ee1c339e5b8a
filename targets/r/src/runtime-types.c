/* Types by name: their sizes and layouts, and converting a value to one. */
#include <stdlib.h>

#include "runtime-internal.h"

static int by_name(const void *name, const void *entry) {
    return strcmp(name, ((const pkg_named_type *)entry)->name);
}

/* The library's own meaning comes first, since it may have a typedef called bool. */
static pkg_type *find_named(const char *name) {
    static const char *const keywords[] = {"", "struct ", "union ", "enum "};
    for (int i = 0; i < 4; i++) {
        char spelled[PKG_MESSAGE_SIZE];
        snprintf(spelled, sizeof spelled, "%s%.1000s", keywords[i], name);
        const pkg_named_type *found = bsearch(spelled, pkg_named_types, pkg_named_type_count, sizeof *found, by_name);
        if (found) return found->type;
        for (const pkg_named_type *it = pkg_scalars; i == 0 && it->name; it++) {
            if (strcmp(it->name, name) == 0) return it->type;
        }
    }
    return NULL;
}

/* Pointer types that were asked for by name. Objects refer to them, so they are never freed. */
static pkg_type *pointer_to(pkg_type *to, unsigned flags) {
    static struct made { struct made *next; pkg_type type; char name[]; } *all;
    for (struct made *it = all; it; it = it->next) {
        if (it->type.to == to && it->type.flags == flags) return &it->type;
    }
    size_t room = strlen(to->name) + sizeof "const  *";
    struct made *made = malloc(sizeof *made + room);
    if (!made) Rf_error("out of memory");
    snprintf(made->name, room, "%s%s *", flags ? "const " : "", to->name);
    int is_string = to == &pkg_type_char && flags;
    made->type = (pkg_type){.name = made->name, .kind = is_string ? PKG_STRING : PKG_POINTER, .size = sizeof(void *),
                            .align = _Alignof(void *), .flags = flags, .space = PKG_EITHER, .to = to};
    made->next = all;
    all = made;
    return &made->type;
}

pkg_type *pkg_type_named(const char *name) {
    unsigned flags = strncmp(name, "const ", 6) == 0 ? PKG_CONST : 0;
    const char *start = flags ? name + 6 : name, *stars = start + strcspn(start, "*");
    int length = (int)(stars - start);
    while (length && start[length - 1] == ' ') length--;
    char base[PKG_MESSAGE_SIZE];
    snprintf(base, sizeof base, "%.*s", length, start);
    pkg_type *type = find_named(base);
    if (!type) Rf_error("%s has no C type called \"%s\": names(pkg_sizeof()) lists them", pkg_package, base);
    for (; *stars; stars++) {
        if (*stars != '*') continue;
        type = pointer_to(type, flags);
        flags = 0;
    }
    return type;
}

/* A name, or one of the package's constructors, enums or typedefs. */
pkg_type *pkg_as_type(SEXP x) {
    SEXP name = TYPEOF(x) == STRSXP ? x : Rf_getAttrib(x, Rf_install("c_type"));
    if (TYPEOF(name) != STRSXP || XLENGTH(name) != 1) {
        pkg_expected(&(pkg_place){.name = "type"}, "a C type or its name", x);
    }
    return pkg_type_named(pkg_text_at(name, 0));
}

static int has_size(const pkg_type *type) {
    return type->kind != PKG_VOID && type->kind != PKG_OPAQUE && type->kind != PKG_CODE;
}

SEXP pkg_do_sizes(void) {
    const pkg_named_type *tables[] = {pkg_named_types, pkg_scalars};
    R_xlen_t count = 0;
    for (int i = 0; i < 2; i++) {
        for (const pkg_named_type *it = tables[i]; it->name; it++) count += has_size(it->type);
    }
    SEXP sizes = PROTECT(Rf_allocVector(REALSXP, count + 1)), names = PROTECT(Rf_allocVector(STRSXP, count + 1));
    REAL(sizes)[count] = sizeof(void *);
    SET_STRING_ELT(names, count, Rf_mkChar("void *"));
    count = 0;
    for (int i = 0; i < 2; i++) {
        for (const pkg_named_type *it = tables[i]; it->name; it++) {
            if (!has_size(it->type)) continue;
            REAL(sizes)[count] = (double)it->type->size;
            SET_STRING_ELT(names, count++, Rf_mkCharCE(it->name, CE_UTF8));
        }
    }
    Rf_namesgets(sizes, names);
    UNPROTECT(2);
    return sizes;
}

SEXP pkg_layout_of(const pkg_type *type) {
    static const char *parts[] = {"size", "alignment", "field", "type", "offset", "bit", "width", ""};
    R_xlen_t count = type->kind == PKG_RECORD ? (R_xlen_t)type->count : 0;
    SEXP layout = PROTECT(Rf_mkNamed(VECSXP, parts));
    SET_VECTOR_ELT(layout, 0, Rf_ScalarReal((double)type->size));
    SET_VECTOR_ELT(layout, 1, Rf_ScalarReal((double)type->align));
    for (int part = 2; part < 7; part++) {
        SET_VECTOR_ELT(layout, part, Rf_allocVector(part < 4 ? STRSXP : REALSXP, count));
    }
    for (R_xlen_t i = 0; i < count; i++) {
        const pkg_field *field = &type->fields[i];
        SET_STRING_ELT(VECTOR_ELT(layout, 2), i, Rf_mkCharCE(field->name, CE_UTF8));
        SET_STRING_ELT(VECTOR_ELT(layout, 3), i, Rf_mkCharCE(field->type->name, CE_UTF8));
        REAL(VECTOR_ELT(layout, 4))[i] = (double)field->offset;
        REAL(VECTOR_ELT(layout, 5))[i] = field->width ? field->first_bit : NA_REAL;
        REAL(VECTOR_ELT(layout, 6))[i] = field->width ? field->width : NA_REAL;
    }
    UNPROTECT(1);
    return layout;
}

pkg_type *pkg_as_complete_type(SEXP x) {
    pkg_type *type = pkg_as_type(x);
    if (!has_size(type)) Rf_error("C does not say how large a %s is", type->name);
    return type;
}

SEXP pkg_do_layout(SEXP type) {
    return pkg_layout_of(pkg_as_complete_type(type));
}

/* What C would see of `x`, read back. This is also the explicit way from a number, or from another
   package's handle, to a handle or a pointer of this type. */
SEXP pkg_do_as(SEXP x, SEXP type_name) {
    pkg_type *type = pkg_as_complete_type(type_name);
    pkg_place place = {.name = "x"};
    x = pkg_code_of(x);
    void *value = pkg_allocate(type->size, type->align, NULL, &place);
    int is_address = type->kind == PKG_HANDLE || type->kind == PKG_POINTER;
    if (is_address && TYPEOF(x) == EXTPTRSXP && !pkg_object_of(x)) return pkg_adopt(type, x);
    if (is_address && pkg_object_of(x)) {
        pkg_object *original = pkg_live_object(x, &place);
        pkg_store(type->size, value, original->address);
        pkg_object *converted = pkg_wrap(type, value);
        if (!converted) return R_NilValue;
        pkg_set_parent(converted, original);
        converted->size = original->size;
        if (type->space == PKG_UNDECIDED || type->space == PKG_EITHER) converted->space = original->space;
        return converted->self;
    }
    if (is_address && x != R_NilValue) {
        if (Rf_xlength(x) != 1) pkg_expected(&place, "a pointer or one number", x);
        pkg_whole number = pkg_whole_at(x, 0, &place);
        pkg_check_range(number, 8 * (int)type->size, number.negative, &place);
        pkg_store(type->size, value, number.bits);
    } else if (type->kind == PKG_STRING && TYPEOF(x) == STRSXP && XLENGTH(x) == 1) {
        return pkg_label(type, Rf_ScalarString(STRING_ELT(x, 0)), NULL);
    } else if (type->kind >= PKG_INTEGER && type->kind <= PKG_COMPLEX && !(type->to && (type->to->flags & PKG_FLAGS))) {
        size_t size;
        value = pkg_as_elements(type, x, &size, 0, NULL, &place);
        return pkg_label(type, pkg_get_numbers(type, value, size / type->size, &(pkg_reader){NULL, 0, 0}), value);
    } else {
        /* The result's pointers point into `x`, or into what it was converted to. */
        SEXP bag = PROTECT(Rf_cons(R_NilValue, R_NilValue));
        place.keeper = &(pkg_keeper){NULL, 0, bag};
        pkg_set(type, x, value, PKG_NULLABLE, &place);
        SEXP result = pkg_get(type, value, &(pkg_reader){.bases = CDR(bag)});
        UNPROTECT(1);
        return result;
    }
    return pkg_to_r(type, value);
}

/* The bytes that C would get for `x`. Without a type, a pointer gives its address and a vector its memory. */
SEXP pkg_do_bytes(SEXP x, SEXP type_name) {
    pkg_place place = {.name = "x"};
    if (type_name == R_NilValue && pkg_object_of(x)) {
        const pkg_object *object = pkg_live_object(x, &place);
        void *address = pkg_memory(object);
        if (object->handle && object->handle->by_value) {
            size_t size = (size_t)XLENGTH(R_ExternalPtrTag(x)) - sizeof *object;
            return pkg_get_elements(&pkg_type_void, object + 1, size, NULL);
        }
        return pkg_get_elements(&pkg_type_void, &address, sizeof address, NULL);
    }
    pkg_type *type = type_name == R_NilValue ? &pkg_type_void : pkg_as_complete_type(type_name);
    size_t size = pkg_count_elements(type, x, &place) * pkg_stride(type);
    SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
    /* What the bytes point at lives as long as they do. */
    pkg_keeper keeper = {NULL, 0, PROTECT(Rf_cons(R_NilValue, R_NilValue))};
    place.keeper = &keeper;
    if (size) pkg_set_elements(type, x, memset(RAW(bytes), 0, size), PKG_NULLABLE, &place);
    if (CDR(keeper.bag) != R_NilValue) Rf_setAttrib(bytes, Rf_install("pointees"), CDR(keeper.bag));
    UNPROTECT(2);
    return bytes;
}
