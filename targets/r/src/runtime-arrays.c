/* R's vectors and lists as C's arrays, and back. */
#include "runtime-internal.h"

static int is_number(const pkg_type *type) {
    return type->kind >= PKG_INTEGER && type->kind <= PKG_COMPLEX;
}

static int holds_bytes(const pkg_type *type) {
    return type->kind == PKG_VOID || (type->kind == PKG_INTEGER && type->size == 1);
}

static int is_one_string(SEXP x) {
    return TYPEOF(x) == STRSXP && XLENGTH(x) == 1 && STRING_ELT(x, 0) != NA_STRING &&
           !(Rf_isObject(x) && pkg_is_digits(x));
}

static pkg_type *innermost(pkg_type *type) {
    while (type->kind == PKG_ARRAY) type = type->to;
    return type;
}

static int is_grid(pkg_type *type) {
    return type->to->kind == PKG_ARRAY && is_number(innermost(type)) && type->size;
}

/* Whether `x` is a list or a vector of elements, rather than one element by itself. */
static int is_sequence(const pkg_type *type, SEXP x) {
    if (TYPEOF(x) != VECSXP) return Rf_isVectorAtomic(x) && (is_number(type) || TYPEOF(x) == STRSXP);
    if (type->kind == PKG_REPLACED && Rf_isObject(x)) return 0;
    return (type->kind != PKG_RECORD && type->kind != PKG_REPLACED) || Rf_getAttrib(x, R_NamesSymbol) == R_NilValue;
}

static size_t bytes_of(SEXP x, const pkg_place *place) {
    if (is_one_string(x)) return strlen(pkg_text_at(x, 0));
    switch (TYPEOF(x)) {
    case RAWSXP: return (size_t)XLENGTH(x);
    case LGLSXP:
    case INTSXP: return (size_t)XLENGTH(x) * sizeof(int);
    case REALSXP: return (size_t)XLENGTH(x) * sizeof(double);
    case CPLXSXP: return (size_t)XLENGTH(x) * sizeof(Rcomplex);
    default: pkg_expected(place, "a pointer, a buffer, one string or a vector of numbers or bytes", x);
    }
}

size_t pkg_count_elements(const pkg_type *type, SEXP x, const pkg_place *place) {
    if (type->kind == PKG_VOID || (holds_bytes(type) && is_one_string(x))) return bytes_of(x, place);
    if (is_number(type) && !Rf_isVector(x)) pkg_expected(place, "a vector of numbers", x);
    if (type->kind == PKG_ARRAY && is_number(innermost(type->to)) && Rf_isVectorAtomic(x) && type->size) {
        size_t each = type->size / innermost(type->to)->size;
        if ((size_t)XLENGTH(x) % each) {
            pkg_refuse(place, "must have a multiple of %llu elements", (unsigned long long)each);
        }
        return (size_t)XLENGTH(x) / each;
    }
    return is_sequence(type, x) ? (size_t)XLENGTH(x) : 1;
}

/* The vector's own memory, if that is already an array of `type`. */
void *pkg_vector_data(const pkg_type *type, SEXP x, const pkg_place *place) {
    int any = type->kind == PKG_VOID;
    if (!Rf_isVectorAtomic(x) || XLENGTH(x) == 0 || (Rf_isObject(x) && !any)) return NULL;
    switch (TYPEOF(x)) {
    case RAWSXP: return holds_bytes(type) ? (void *)RAW_RO(x) : NULL;
    case STRSXP: return holds_bytes(type) && is_one_string(x) ? (void *)pkg_text_at(x, 0) : NULL;
    case LGLSXP: return any ? (void *)LOGICAL_RO(x) : NULL;
    case REALSXP: return any || (type->kind == PKG_REAL && type->size == sizeof(double)) ? (void *)REAL_RO(x) : NULL;
    case CPLXSXP: return any || (type->kind == PKG_COMPLEX && type->size == sizeof(Rcomplex)) ? COMPLEX(x) : NULL;
    default: break;
    }
    if (any) return (void *)INTEGER_RO(x);
    if (type->kind != PKG_INTEGER || type->size != sizeof(int)) return NULL;
    int *values = (int *)INTEGER_RO(x), least = type->flags & PKG_SIGNED ? NA_INTEGER + 1 : 0;
    for (R_xlen_t i = 0, count = XLENGTH(x); i < count; i++) {
        /* Converting the element raises the error that it deserves. */
        if (values[i] < least) pkg_set_number(type, x, i, &(int){0}, &(pkg_place){NULL, place, i, NULL});
    }
    return values;
}

/* Stores as many elements as pkg_count_elements() finds. */
void pkg_set_elements(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place) {
    size_t count = pkg_count_elements(type, x, place);
    const void *ready = pkg_vector_data(type, x, place);
    if (ready) {
        memcpy(to, ready, count * pkg_stride(type));
        return;
    }
    if (type->kind == PKG_ARRAY && Rf_isVectorAtomic(x)) {
        pkg_type rows = {.name = "C's array", .kind = PKG_ARRAY, .size = count * type->size, .to = type, .count = count};
        if (Rf_isArray(x) && is_grid(&rows)) pkg_set_array(&rows, x, to, place);
        else pkg_set_elements(innermost(type), x, to, flags, place);
        return;
    }
    if (count == 1 && !is_sequence(type, x)) {
        pkg_set(type, x, to, flags, place);
        return;
    }
    pkg_check_label(type, x, place);
    pkg_place element = {NULL, place, 0, place->keeper};
    for (char *at = to; (size_t)element.index < count; element.index++, at += type->size) {
        if (TYPEOF(x) != VECSXP && is_number(type)) {
            pkg_set_number(type, x, element.index, at, &element);
            continue;
        }
        SEXP one = TYPEOF(x) == VECSXP ? VECTOR_ELT(x, element.index) : Rf_ScalarString(STRING_ELT(x, element.index));
        PROTECT(one);
        int is_missing = TYPEOF(x) == STRSXP && STRING_ELT(x, element.index) == NA_STRING && (flags & PKG_NULLABLE);
        pkg_set(type, is_missing ? R_NilValue : one, at, flags, &element);
        UNPROTECT(1);
    }
}

/* An array for C to read, with its size in bytes. A copy is followed by one element of zeros. */
void *pkg_as_elements(pkg_type *type, SEXP x, size_t *size, unsigned flags, const void *at, const pkg_place *place) {
    *size = pkg_count_elements(type, x, place) * pkg_stride(type);
    int must_copy = (flags & PKG_AS_TEXT && TYPEOF(x) != STRSXP) || (place->keeper && TYPEOF(x) == STRSXP);
    void *elements = must_copy ? NULL : pkg_vector_data(type, x, place);
    if (elements) {
        pkg_hold(place, at, x);
        return elements;
    }
    if (place->keeper && place->keeper->owner) {
        /* What the elements point at must be kept as well, which a buffer does. */
        pkg_object *buffer = pkg_new_buffer(type, *size / pkg_stride(type) + 1);
        PROTECT(buffer->self);
        pkg_hold(place, at, buffer->self);
        pkg_place inside = {place->name, place->outer, place->index, &(pkg_keeper){buffer, 0, NULL}};
        pkg_set_elements(type, x, pkg_memory(buffer), flags, &inside);
        UNPROTECT(1);
        return pkg_memory(buffer);
    }
    elements = pkg_allocate_with_spare(*size, pkg_stride(type), type->align < 16 ? 16 : type->align, at, place);
    pkg_set_elements(type, x, elements, flags, place);
    return elements;
}

SEXP pkg_get_elements(pkg_type *type, const void *from, size_t count, pkg_reader *reader) {
    if (count > (size_t)R_XLEN_T_MAX) Rf_error("the array is longer than an R vector can be");
    if (type->kind == PKG_VOID || (type->flags & PKG_RAW)) {
        SEXP bytes = Rf_allocVector(RAWSXP, (R_xlen_t)count);
        if (count) memcpy(RAW(bytes), from, count);
        return bytes;
    }
    if (is_number(type)) return pkg_label(type, pkg_get_numbers(type, from, count, reader), from);

    int are_strings = type->kind == PKG_TEXT || (type->kind == PKG_STRING && !reader->in_union);
    SEXP values = PROTECT(Rf_allocVector(are_strings ? STRSXP : VECSXP, (R_xlen_t)count));
    for (R_xlen_t i = 0; i < (R_xlen_t)count; i++) {
        SEXP one = pkg_get(type, (const char *)from + (size_t)i * type->size, reader);
        if (are_strings) SET_STRING_ELT(values, i, one == R_NilValue ? NA_STRING : STRING_ELT(one, 0));
        else SET_VECTOR_ELT(values, i, one);
    }
    UNPROTECT(1);
    return are_strings ? pkg_label(type, values, from) : values;
}

/* C's grid[i][j] is R's grid[i + 1, j + 1], so the elements change places on the way. */
static void reorder(const pkg_type *type, char *by_row, char *by_column, size_t step, int to_rows) {
    if (type->kind != PKG_ARRAY) {
        memcpy(to_rows ? by_row : by_column, to_rows ? by_column : by_row, type->size);
        return;
    }
    for (size_t i = 0; i < type->count; i++) {
        reorder(type->to, by_row + i * type->to->size, by_column + i * step, step * type->count, to_rows);
    }
}

static SEXP dimensions_of(const pkg_type *type) {
    int rank = 0;
    for (const pkg_type *it = type; it->kind == PKG_ARRAY; it = it->to) rank++;
    SEXP dimensions = Rf_allocVector(INTSXP, rank);
    for (int i = 0; i < rank; i++, type = type->to) INTEGER(dimensions)[i] = (int)type->count;
    return dimensions;
}

void pkg_set_array(pkg_type *type, SEXP x, void *to, const pkg_place *place) {
    size_t count = pkg_count_elements(type->to, x, place);
    int is_text = holds_bytes(type->to) && is_one_string(x);
    if (is_text ? count > type->count : count != type->count) {
        pkg_refuse(place, "must have %llu elements, not %llu", (unsigned long long)type->count,
                   (unsigned long long)count);
    }
    if (is_text) memset(to, 0, type->size);
    if (!is_grid(type) || !Rf_isArray(x)) {
        pkg_set_elements(type->to, x, to, PKG_NULLABLE, place);
        return;
    }
    SEXP wanted = PROTECT(dimensions_of(type)), given = Rf_getAttrib(x, R_DimSymbol);
    if (XLENGTH(given) != XLENGTH(wanted) || memcmp(INTEGER(given), INTEGER(wanted), sizeof(int) * XLENGTH(given))) {
        pkg_refuse(place, "must have the dimensions of %s", type->name);
    }
    char *by_column = R_alloc(type->size, 1);
    pkg_set_elements(innermost(type), x, by_column, 0, place);
    reorder(type, to, by_column, innermost(type)->size, 1);
    UNPROTECT(1);
}

/* The argument, with the elements of a matrix in C's order. The plan has a size for each dimension, or NULL. */
SEXP pkg_by_rows(pkg_call *call, const pkg_step *step) {
    SEXP x = call->given[step->argument];
    SEXP given = Rf_isVectorAtomic(x) ? Rf_getAttrib(x, R_DimSymbol) : R_NilValue;
    if (Rf_xlength(given) < 2) return x;
    pkg_place place = {.name = call->function->slots[step->slot].name};
    if (XLENGTH(given) != step->key) pkg_refuse(&place, "must have %d dimensions, not %d", step->key, LENGTH(given));
    for (int i = 0; i < step->key; i++) {
        uint64_t has = (uint64_t)INTEGER(given)[i];
        uint64_t wanted = step->sizes[i] ? pkg_size_for(call, step->slot, step->sizes[i]) : has;
        /* C may use only the first rows. */
        if (i ? has != wanted : has < wanted) {
            pkg_refuse(&place, "must have %llu in dimension %d, not %d", (unsigned long long)wanted, i + 1, (int)has);
        }
    }
    return pkg_protect(call, pkg_evaluate(".pkg_by_rows", Rf_list1(x)));
}

SEXP pkg_get_array(pkg_type *type, const void *from, pkg_reader *reader) {
    if (!is_grid(type)) return pkg_get_elements(type->to, from, type->count, reader);
    pkg_type *element = innermost(type);
    char *by_column = R_alloc(type->size, 1);
    reorder(type, (char *)from, by_column, element->size, 0);
    SEXP grid = PROTECT(pkg_get_elements(element, by_column, type->size / element->size, reader));
    if ((size_t)XLENGTH(grid) == type->size / element->size) Rf_dimgets(grid, PROTECT(dimensions_of(type)));
    else PROTECT(grid);
    UNPROTECT(2);
    return grid;
}
