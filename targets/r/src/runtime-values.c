/* One value of any type, both ways; and strings. */
#include <limits.h>
#include <locale.h>
#include <stdlib.h>

#include "runtime-internal.h"

/* Zeroed memory that the pointer at `at` will point to, and that lasts as long as `place` needs. `spare` more zeros
   follow, which are no part of it. */
void *pkg_allocate_with_spare(size_t size, size_t spare, size_t align, const void *at, const pkg_place *place) {
    if (size > (size_t)R_XLEN_T_MAX - spare - align) pkg_refuse(place, "needs more memory than R can allocate");
    size_t total = size + spare + align;
    SEXP bytes = PROTECT(place->keeper ? Rf_allocVector(RAWSXP, (R_xlen_t)total) : R_NilValue);
    char *memory = memset(place->keeper ? (char *)RAW(bytes) : R_alloc(total, 1), 0, total);
    size_t offset = -(uintptr_t)memory & (align - 1);
    if (place->keeper) {
        Rf_setAttrib(bytes, pkg_end_symbol(), PROTECT(Rf_ScalarReal((double)(offset + size))));
        pkg_hold(place, at, bytes);
        UNPROTECT(1);
    }
    UNPROTECT(1);
    return memory + offset;
}

void *pkg_allocate(size_t size, size_t align, const void *at, const pkg_place *place) {
    return pkg_allocate_with_spare(size, 0, align, at, place);
}

/* The attribute that says where such memory ends in its raw vector. */
SEXP pkg_end_symbol(void) {
    static SEXP symbol;
    return symbol ? symbol : (symbol = Rf_install("bindgen_end"));
}

static int is_in_c_locale(void) {
    const char *name = setlocale(LC_CTYPE, NULL);
    return !name || !strcmp(name, "C") || !strcmp(name, "POSIX");
}

/* Text goes to C as UTF-8. Bytes that mean nothing in the locale, as in the C locale, go as they are. */
const char *pkg_text_at(SEXP x, R_xlen_t index) {
    SEXP text = STRING_ELT(x, index);
    const char *bytes = CHAR(text), *at = bytes;
    if (Rf_getCharCE(text) == CE_LATIN1) return Rf_translateCharUTF8(text);
    if (Rf_getCharCE(text) != CE_NATIVE) return bytes;
    while (*at && !(*at & 0x80)) at++;
    return *at && mbstowcs(NULL, bytes, 0) != (size_t)-1 && !is_in_c_locale() ? Rf_translateCharUTF8(text) : bytes;
}

static int is_utf8(const unsigned char *at, const unsigned char *end) {
    while (at < end) {
        unsigned first = *at++;
        if (first < 0x80) continue;
        int more = first >= 0xF0 ? 3 : first >= 0xE0 ? 2 : 1;
        if (first < 0xC2 || first > 0xF4 || end - at < more) return 0;
        while (more--) {
            if ((*at++ & 0xC0) != 0x80) return 0;
        }
    }
    return 1;
}

SEXP pkg_make_text(const char *text, size_t length) {
    if (length > INT_MAX) Rf_error("the text is longer than an R string can be");
    const unsigned char *bytes = (const unsigned char *)text;
    return Rf_mkCharLenCE(text, (int)length, is_utf8(bytes, bytes + length) ? CE_UTF8 : CE_BYTES);
}

/* The string that ends at the first NUL, or else after `room` bytes. */
SEXP pkg_get_text(const char *text, size_t room) {
    size_t length = 0;
    while (length < room && text[length]) length++;
    return Rf_ScalarString(pkg_make_text(text, length));
}

static void set_string(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place) {
    pkg_check_label(type, x, place);
    int is_wide = type->to->size > 1;
    if (TYPEOF(x) != STRSXP && (TYPEOF(x) != RAWSXP || is_wide)) {
        if (x != R_NilValue && !pkg_object_of(x) && !Rf_inherits(x, "bindgen_sentinel")) {
            pkg_expected(place, "a string", x);
        }
        pkg_type bytes = {.name = type->name, .kind = PKG_POINTER, .size = sizeof(char *), .flags = PKG_CONST,
                          .to = type->to};
        pkg_set_pointer(&bytes, x, to, flags, place);
        return;
    }
    if (TYPEOF(x) == STRSXP && XLENGTH(x) != 1) pkg_expected(place, "one string", x);
    if (TYPEOF(x) == STRSXP && STRING_ELT(x, 0) == NA_STRING) pkg_refuse(place, "must not be NA");
    const char *text = TYPEOF(x) == STRSXP ? pkg_text_at(x, 0) : (const char *)RAW(x);
    /* R's strings are shared, so C gets a copy of one that it keeps or that it might change. */
    if (is_wide) {
        text = pkg_to_wide(text, type->to->size, to, place);
    } else if (TYPEOF(x) == RAWSXP || place->keeper || !(type->flags & PKG_CONST)) {
        size_t length = TYPEOF(x) == RAWSXP ? (size_t)XLENGTH(x) : strlen(text);
        char *copy = pkg_allocate(length + 1, 1, to, place);
        text = length ? memcpy(copy, text, length) : copy;
    }
    memcpy(to, &text, sizeof text);
}

static void set_bytes(const pkg_type *type, SEXP x, void *to, const pkg_place *place) {
    if (TYPEOF(x) != RAWSXP || (size_t)XLENGTH(x) != type->size) {
        pkg_refuse(place, "must be a raw vector of length %llu, not %s", (unsigned long long)type->size,
                   pkg_describe(x));
    }
    if (type->size) memcpy(to, RAW(x), type->size);
}

static void set_text(const pkg_type *type, SEXP x, void *to, const pkg_place *place) {
    int is_string = TYPEOF(x) == STRSXP && XLENGTH(x) == 1 && STRING_ELT(x, 0) != NA_STRING;
    if (!is_string && TYPEOF(x) != RAWSXP) pkg_expected(place, "one string or a raw vector", x);
    const char *text = is_string ? pkg_text_at(x, 0) : (const char *)RAW(x);
    size_t length = is_string ? strlen(text) : (size_t)XLENGTH(x);
    if (length + (size_t)is_string > type->size) {
        pkg_refuse(place, "has %llu bytes, but there is room for %llu", (unsigned long long)length,
                   (unsigned long long)(type->size - (is_string && type->size)));
    }
    memset(to, 0, type->size);
    if (length) memcpy(to, text, length);
}

static SEXP convert(const char *converter, const char *direction, SEXP x) {
    char name[PKG_MESSAGE_SIZE];
    snprintf(name, sizeof name, "%.1000s_%s_c", converter, direction);
    PROTECT(x);
    SEXP converted = pkg_evaluate(name, Rf_list1(Rf_lang2(R_QuoteSymbol, x)));
    UNPROTECT(1);
    return converted;
}

/* What the user's converter makes of `x`. NULL, and a constant such as ((stream_t)1), are C's already. */
SEXP pkg_from_user(const char *converter, pkg_type *type, SEXP x, int may_be_null) {
    if ((x == R_NilValue && may_be_null) || Rf_inherits(x, "bindgen_sentinel")) return x;
    return strchr(converter, '@') ? pkg_from_class(converter, type, x) : convert(converter, "to", x);
}

/* A list of what it makes of each of several values, or of one. */
SEXP pkg_each_from_user(const char *converter, pkg_type *type, SEXP x, int may_be_null) {
    int is_several = TYPEOF(x) == VECSXP && !Rf_isObject(x) && Rf_getAttrib(x, R_NamesSymbol) == R_NilValue;
    SEXP all = PROTECT(Rf_allocVector(VECSXP, is_several ? XLENGTH(x) : 1));
    for (R_xlen_t i = 0; i < XLENGTH(all); i++) {
        SET_VECTOR_ELT(all, i, pkg_from_user(converter, type, is_several ? VECTOR_ELT(x, i) : x, may_be_null));
    }
    UNPROTECT(1);
    return all;
}

SEXP pkg_for_user(const char *converter, SEXP x) {
    if (x == R_NilValue) return x;
    return strchr(converter, '@') ? pkg_to_class(converter, x) : convert(converter, "from", x);
}

void pkg_set(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place) {
    switch (type->kind) {
    case PKG_INTEGER:
    case PKG_BOOLEAN:
    case PKG_REAL:
    case PKG_COMPLEX:
        if (type->size == 16 && type->kind == PKG_INTEGER && TYPEOF(x) == RAWSXP) {
            set_bytes(type, x, to, place);
            return;
        }
        if (Rf_xlength(x) != 1) pkg_expected(place, type->kind == PKG_BOOLEAN ? "TRUE or FALSE" : "one number", x);
        if (type->label) pkg_check_label(type, x, place);
        pkg_set_number(type, x, 0, to, place);
        return;
    case PKG_ENUM: pkg_store(type->size, to, pkg_as_enum(type, x, place).bits); return;
    case PKG_STRING: set_string(type, x, to, flags, place); return;
    case PKG_TEXT: set_text(type, x, to, place); return;
    case PKG_POINTER: pkg_set_pointer(type, x, to, flags, place); return;
    case PKG_HANDLE: pkg_set_handle(type, x, to, flags, place); return;
    case PKG_RECORD: pkg_set_record(type, x, to, place); return;
    case PKG_ARRAY: pkg_set_array(type, x, to, place); return;
    case PKG_BYTES: set_bytes(type, x, to, place); return;
    case PKG_REPLACED:
        x = PROTECT(pkg_from_user(type->label, type->to, x, (flags & PKG_NULLABLE) && pkg_is_address(type->to)));
        pkg_set(type->to, x, to, flags, place);
        UNPROTECT(1);
        return;
    default: pkg_refuse(place, "cannot be stored, since C does not say what a %s holds", type->name);
    }
}

static SEXP get_string(pkg_type *type, const void *from, pkg_reader *reader) {
    const char *text;
    memcpy(&text, from, sizeof text);
    if (!text) return R_NilValue;
    if (reader->in_union) return pkg_new_object(&pkg_type_char, NULL, (uintptr_t)text, 0)->self;
    if (type->to->size > 1) return pkg_get_wide(text, type->to->size, PKG_UNKNOWN_SIZE);
    return pkg_label(type, pkg_get_text(text, PKG_UNKNOWN_SIZE), from);
}

/* An R function, unless the pointer is NULL or may really be another member of a union. */
static SEXP get_callable(pkg_type *type, const void *from, pkg_reader *reader) {
    SEXP pointer = PROTECT(pkg_get_pointer(type, from, reader));
    if (pointer != R_NilValue && !reader->in_union) {
        pointer = pkg_evaluate(".pkg_callable", Rf_list2(pointer, Rf_mkString(type->caller)));
    }
    UNPROTECT(1);
    return pointer;
}

static SEXP get_text(const pkg_type *type, const char *from, pkg_reader *reader) {
    const char *end = memchr(from, 0, type->size);
    if (!end) reader->lost = 1;
    for (; end && end < from + type->size; end++) {
        if (*end) reader->lost = 1;
    }
    return pkg_get_text(from, type->size);
}

SEXP pkg_get(pkg_type *type, const void *from, pkg_reader *reader) {
    switch (type->kind) {
    case PKG_INTEGER:
    case PKG_BOOLEAN:
    case PKG_ENUM:
    case PKG_REAL:
    case PKG_COMPLEX: return pkg_label(type, pkg_get_numbers(type, from, 1, reader), from);
    case PKG_STRING: return get_string(type, from, reader);
    case PKG_TEXT: return get_text(type, from, reader);
    case PKG_POINTER: return type->caller ? get_callable(type, from, reader) : pkg_get_pointer(type, from, reader);
    case PKG_HANDLE: return pkg_get_pointer(type, from, reader);
    case PKG_RECORD: return pkg_get_record(type, from, reader);
    case PKG_ARRAY: return pkg_get_array(type, from, reader);
    case PKG_BYTES: return pkg_get_elements(&pkg_type_void, from, type->size, reader);
    case PKG_REPLACED: return pkg_for_user(type->label, pkg_get(type->to, from, reader));
    default: Rf_error("cannot read a %s, since C does not say what it holds", type->name);
    }
}

void *pkg_to_c(pkg_type *type, SEXP x, const char *name, void *to) {
    pkg_set(type, x, to, PKG_NULLABLE, &(pkg_place){.name = name});
    return to;
}

SEXP pkg_to_r(pkg_type *type, const void *from) {
    return pkg_get(type, from, &(pkg_reader){NULL, 0, 0});
}
