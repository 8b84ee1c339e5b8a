/* Numbers, both ways. One that would change on the way is refused. */
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "runtime-internal.h"

/* Up to here a double holds every integer. */
#define PKG_EXACT 9007199254740992.0
/* From here R rounds a double when it makes a text of it, so a 64-bit value is kept as its digits. */
#define PKG_TOO_LONG 1e15

#define PKG_SIGN_OF(type) ((type)-1 < (type)1 ? PKG_SIGNED : 0)
#define PKG_WHOLE(X, id, type, flags)                                                                                  \
    X(id, #type, PKG_INTEGER, sizeof(type), _Alignof(type), PKG_SIGN_OF(type) | (flags))
#define PKG_EACH_SCALAR(X)                                                                        \
    X(bool, "_Bool", PKG_BOOLEAN, sizeof(_Bool), _Alignof(_Bool), 0)                              \
    PKG_WHOLE(X, char, char, PKG_RAW)                                                             \
    PKG_WHOLE(X, signed_char, signed char, 0)                                                     \
    PKG_WHOLE(X, unsigned_char, unsigned char, PKG_RAW)                                           \
    PKG_WHOLE(X, short, short, 0)                                                                 \
    PKG_WHOLE(X, unsigned_short, unsigned short, 0)                                               \
    PKG_WHOLE(X, int, int, 0)                                                                     \
    PKG_WHOLE(X, unsigned_int, unsigned int, 0)                                                   \
    PKG_WHOLE(X, long, long, 0)                                                                   \
    PKG_WHOLE(X, unsigned_long, unsigned long, 0)                                                 \
    PKG_WHOLE(X, long_long, long long, 0)                                                         \
    PKG_WHOLE(X, unsigned_long_long, unsigned long long, 0)                                       \
    X(int128, "__int128", PKG_INTEGER, 16, 16, PKG_SIGNED)                                        \
    X(unsigned_int128, "unsigned __int128", PKG_INTEGER, 16, 16, 0)                               \
    PKG_WHOLE(X, int8_t, int8_t, 0)                                                               \
    PKG_WHOLE(X, uint8_t, uint8_t, PKG_RAW)                                                       \
    PKG_WHOLE(X, int16_t, int16_t, 0)                                                             \
    PKG_WHOLE(X, uint16_t, uint16_t, 0)                                                           \
    PKG_WHOLE(X, int32_t, int32_t, 0)                                                             \
    PKG_WHOLE(X, uint32_t, uint32_t, 0)                                                           \
    PKG_WHOLE(X, int64_t, int64_t, 0)                                                             \
    PKG_WHOLE(X, uint64_t, uint64_t, 0)                                                           \
    PKG_WHOLE(X, size_t, size_t, 0)                                                               \
    X(ssize_t, "ssize_t", PKG_INTEGER, sizeof(size_t), _Alignof(size_t), PKG_SIGNED)              \
    PKG_WHOLE(X, ptrdiff_t, ptrdiff_t, 0)                                                         \
    PKG_WHOLE(X, intptr_t, intptr_t, 0)                                                           \
    PKG_WHOLE(X, uintptr_t, uintptr_t, 0)                                                         \
    PKG_WHOLE(X, wchar_t, wchar_t, 0)                                                             \
    X(float16, "_Float16", PKG_REAL, 2, 2, 0)                                                     \
    X(float, "float", PKG_REAL, sizeof(float), _Alignof(float), 0)                                \
    X(double, "double", PKG_REAL, sizeof(double), _Alignof(double), 0)                            \
    X(long_double, "long double", PKG_REAL, sizeof(long double), _Alignof(long double), 0)        \
    X(void, "void", PKG_VOID, 0, 1, 0)

/* It would turn pkg_type_bool into another name. */
#undef bool

#define PKG_DEFINE_SCALAR(id, spelling, is, bytes, alignment, traits)                             \
    pkg_type pkg_type_##id = {.name = spelling, .kind = is, .size = bytes, .align = alignment, .flags = traits};
PKG_EACH_SCALAR(PKG_DEFINE_SCALAR)

#define PKG_LIST_SCALAR(id, spelling, ...) {spelling, &pkg_type_##id},
const pkg_named_type pkg_scalars[] = {
    PKG_EACH_SCALAR(PKG_LIST_SCALAR){"bool", &pkg_type_bool}, {"unsigned", &pkg_type_unsigned_int},
    {"float _Complex", &pkg_complex_of_float}, {"double _Complex", &pkg_complex_of_double}, {NULL, NULL}};

void pkg_print_whole(pkg_whole value, char text[24]) {
    snprintf(text, 24, "%s%" PRIu64, value.negative ? "-" : "", value.negative ? -value.bits : value.bits);
}

static pkg_whole signed_whole(int64_t value) {
    return (pkg_whole){(uint64_t)value, value < 0};
}

static pkg_whole parse_whole(const char *text, const pkg_place *place) {
    int negative = *text == '-';
    const char *digits = text + negative;
    unsigned base = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X') ? 16 : 10;
    if (base == 16) digits += 2;
    if (!*digits || digits[strspn(digits, base == 16 ? "0123456789abcdefABCDEF" : "0123456789")]) {
        pkg_refuse(place, "must be decimal or hexadecimal digits, not \"%.40s\"", text);
    }
    uint64_t size = 0;
    for (; *digits; digits++) {
        unsigned digit = *digits <= '9' ? (unsigned)(*digits - '0') : (unsigned)((*digits | 32) - 'a' + 10);
        if (size > (UINT64_MAX - digit) / base) pkg_refuse(place, "does not fit in 64 bits");
        size = size * base + digit;
    }
    if (negative && size > (uint64_t)1 << 63) pkg_refuse(place, "does not fit in 64 bits");
    return (pkg_whole){negative ? -size : size, negative && size};
}

/* c() and unlist() write a double among texts as they would print it, such as 1e+05. */
static pkg_whole parse_digits(const char *text, const pkg_place *place) {
    char *end;
    double value = strstr(text, "e+") ? R_strtod(text, &end) : 0;
    int is_short = value && !*end && fabs(value) < PKG_TOO_LONG && value == floor(value);
    return is_short ? signed_whole((int64_t)value) : parse_whole(text, place);
}

/* Whether it is a 64-bit vector that holds its digits, or what is left of one without its class. */
int pkg_is_digits(SEXP x) {
    if (TYPEOF(x) != STRSXP) return 0;
    if (Rf_isObject(x)) return Rf_inherits(x, "numeric");
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) {
        const char *text = CHAR(STRING_ELT(x, i));
        size_t digits = strspn(text += *text == '-', "0123456789");
        if (digits > 15 && !text[digits]) return 1;
    }
    return 0;
}

/* An enum or an address beyond 2^53 is the nearest double, and its attribute "rest" holds what that leaves out. */
static pkg_whole wide_at(SEXP x, R_xlen_t index, double near, const pkg_place *place) {
    SEXP rests = Rf_getAttrib(x, Rf_install("rest"));
    if (TYPEOF(rests) != REALSXP || XLENGTH(rests) != XLENGTH(x)) {
        pkg_refuse(place, "is beyond 2^53, where a double has lost digits: write it as pkg_int64(\"digits\")");
    }
    double rest = REAL_ELT(rests, index), top = ldexp(1, 64), bottom = -ldexp(1, 63);
    if (!(fabs(rest) <= 2048) || (near - top) + rest >= 0 || (near - bottom) + rest < 0) {
        pkg_refuse(place, "does not fit in 64 bits");
    }
    uint64_t bits = near < 0 ? (uint64_t)(int64_t)near : near == top ? 0 : (uint64_t)near;
    return (pkg_whole){bits + (uint64_t)(int64_t)rest, near < 0};
}

pkg_whole pkg_whole_at(SEXP x, R_xlen_t index, const pkg_place *place) {
    int type = TYPEOF(x);
    if (type == REALSXP) {
        double value = REAL_ELT(x, index);
        if (Rf_isObject(x) && Rf_inherits(x, "integer64")) {
            int64_t bits;
            memcpy(&bits, &value, sizeof bits);
            if (bits == INT64_MIN) pkg_refuse(place, "must not be NA");
            return signed_whole(bits);
        }
        if (fabs(value) < PKG_EXACT) {
            if ((double)(int64_t)value != value) pkg_refuse(place, "must be a whole number, not %.17g", value);
            return signed_whole((int64_t)value);
        }
        if (isnan(value)) pkg_refuse(place, "must not be NA or NaN");
        if (isinf(value)) pkg_refuse(place, "must be finite");
        if (fabs(value) == PKG_EXACT && !Rf_isObject(x)) return signed_whole((int64_t)value);
        return wide_at(x, index, value, place);
    }
    if (type == STRSXP && pkg_is_digits(x)) {
        if (STRING_ELT(x, index) == NA_STRING) pkg_refuse(place, "must not be NA");
        return parse_digits(CHAR(STRING_ELT(x, index)), place);
    }
    if (type == RAWSXP) return signed_whole(RAW(x)[index]);
    if ((type != INTSXP && type != LGLSXP) || (Rf_isObject(x) && Rf_isFactor(x))) pkg_expected(place, "a number", x);
    int value = type == INTSXP ? INTEGER_ELT(x, index) : LOGICAL_ELT(x, index);
    if (value == NA_INTEGER) pkg_refuse(place, "must not be NA");
    return signed_whole(value);
}

void pkg_check_range(pkg_whole value, int bits, int is_signed, const pkg_place *place) {
    uint64_t most = bits > 64 ? UINT64_MAX : UINT64_MAX >> (64 - bits) >> (is_signed != 0);
    if (value.negative ? is_signed && ~value.bits <= most : value.bits <= most) return;
    char low[24], high[24], given[24];
    pkg_print_whole((pkg_whole){is_signed ? ~most : 0, is_signed}, low);
    pkg_print_whole((pkg_whole){most, 0}, high);
    pkg_print_whole(value, given);
    pkg_refuse(place, "must be from %s to %s, not %s", low, high, given);
}

size_t pkg_as_size(SEXP x, const char *name) {
    size_t size;
    pkg_to_c(&pkg_type_size_t, x, name, &size);
    return size;
}

static double nearest(pkg_whole value) {
    return value.negative ? (double)(int64_t)value.bits : (double)value.bits;
}

static double rest_of(pkg_whole value) {
    double near = nearest(value);
    uint64_t bits = value.negative ? (uint64_t)(int64_t)near : near == ldexp(1, 64) ? 0 : (uint64_t)near;
    return (double)(int64_t)(value.bits - bits);
}

static double real_at(SEXP x, R_xlen_t index, const pkg_place *place) {
    if (TYPEOF(x) == INTSXP && !Rf_isFactor(x)) {
        int value = INTEGER_ELT(x, index);
        return value == NA_INTEGER ? NA_REAL : value;
    }
    if (TYPEOF(x) != REALSXP && !pkg_is_digits(x)) pkg_expected(place, "a number", x);
    if (TYPEOF(x) == REALSXP &&
        (!Rf_isObject(x) || !(Rf_inherits(x, "integer64") || Rf_getAttrib(x, Rf_install("rest")) != R_NilValue))) {
        return REAL_ELT(x, index);
    }
    pkg_whole value = pkg_whole_at(x, index, place);
    if (rest_of(value) != 0) pkg_refuse(place, "has more digits than a double holds");
    return nearest(value);
}

/* IEEE half precision by hand, since not every compiler has _Float16. */
static uint16_t to_half(double value) {
    uint16_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value)) return sign | (isnan(value) ? 0x7E00 : 0x7C00);
    int exponent = fabs(value) < ldexp(1, -14) ? -14 : ilogb(value);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (int)nearbyint(ldexp(fabs(value), 10 - exponent))));
}

static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31  ? (fraction ? R_NaN : R_PosInf)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(fraction + 1024, exponent - 25);
    return bits & 0x8000 ? -size : size;
}

static void store_real(const pkg_type *type, double value, void *to, const pkg_place *place) {
    if (type->size == sizeof(double)) {
        memcpy(to, &value, sizeof value);
        return;
    }
    if (isnan(value) && R_IsNA(value)) pkg_refuse(place, "must not be NA, which a %s cannot hold", type->name);
    if (type->size > sizeof(double)) {
        static long double wide; /* static, so that its padding is zero */
        wide = value;
        memcpy(to, &wide, sizeof wide);
        return;
    }
    if (isfinite(value) && (type->size == 2 ? fabs(value) >= 65520 : isinf((float)value))) {
        pkg_refuse(place, "is too large for a %s: %g", type->name, value);
    }
    if (type->size == 2) pkg_store(2, to, to_half(value));
    else memcpy(to, &(float){(float)value}, sizeof(float));
}

static double load_real(const pkg_type *type, const void *from, pkg_reader *reader) {
    union { uint16_t half; float single; double plain; long double wide; } value;
    if (type->size == sizeof(double)) return memcpy(&value, from, sizeof(double)), value.plain;
    if (type->size == sizeof(float)) return memcpy(&value, from, sizeof(float)), value.single;
    memcpy(&value, from, type->size);
    if (type->size == 2) return from_half(value.half);
    if ((double)value.wide != value.wide) reader->lost = 1;
    return (double)value.wide;
}

/* Where the low half of a 128-bit integer is. */
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define PKG_LOW_HALF 8
#else
#define PKG_LOW_HALF 0
#endif

/* For the places where C's integers are truth values far more often than flags. */
SEXP pkg_truth_as_number(const pkg_type *type, SEXP x) {
    return type->kind == PKG_INTEGER && TYPEOF(x) == LGLSXP ? Rf_coerceVector(x, INTSXP) : x;
}

void pkg_set_number(const pkg_type *type, SEXP x, R_xlen_t index, void *to, const pkg_place *place) {
    if (type->kind == PKG_REAL) {
        store_real(type, real_at(x, index, place), to, place);
        return;
    }
    if (type->kind == PKG_COMPLEX) {
        int is_complex = TYPEOF(x) == CPLXSXP;
        store_real(type->to, is_complex ? COMPLEX(x)[index].r : real_at(x, index, place), to, place);
        store_real(type->to, is_complex ? COMPLEX(x)[index].i : 0, (char *)to + type->to->size, place);
        return;
    }
    if (TYPEOF(x) == LGLSXP && type->kind == PKG_INTEGER && LOGICAL_ELT(x, index) != NA_LOGICAL) {
        /* `A | B` of two plain constants is TRUE, which must not pass for the flag 1. */
        pkg_refuse(place, "must be a number, not a logical: combine flags with pkg_bitor(), or write 1 or 0");
    }
    pkg_whole value = type->kind == PKG_ENUM ? pkg_enum_at(type, x, index, place) : pkg_whole_at(x, index, place);
    if (type->kind == PKG_BOOLEAN) {
        if (value.bits > 1) pkg_refuse(place, "must be TRUE or FALSE");
    } else if (type->kind == PKG_INTEGER && !(type->size == 1 && TYPEOF(x) == RAWSXP)) {
        pkg_check_range(value, 8 * (int)type->size, type->flags & PKG_SIGNED, place);
    }
    if (type->size == 16) {
        memset(to, value.negative ? 0xFF : 0, 16);
        to = (char *)to + PKG_LOW_HALF;
    }
    pkg_store(type->size, to, value.bits);
}

static SEXP mark_wide(SEXP values, SEXP rests) {
    static SEXP classes;
    if (!classes) classes = pkg_classes(NULL, NULL, "pkg_r_int64 numeric");
    if (rests) Rf_setAttrib(values, Rf_install("rest"), rests);
    return Rf_classgets(values, classes);
}

static pkg_whole whole_in(const pkg_type *type, const char *from) {
    if (type->size < 16) return pkg_load_whole(type, from);
    return (pkg_whole){pkg_load(type, from + PKG_LOW_HALF), pkg_load(type, from + 8 - PKG_LOW_HALF) != 0};
}

static int fits_in_64_bits(const pkg_type *type, const char *from) {
    uint64_t low = pkg_load(type, from + PKG_LOW_HALF), high = pkg_load(type, from + 8 - PKG_LOW_HALF);
    return high == 0 || ((type->flags & PKG_SIGNED) && high == UINT64_MAX && (int64_t)low < 0);
}

static SEXP get_wholes(const pkg_type *type, const char *from, size_t count) {
    size_t size = type->size;
    /* An enum's values are nearly always small, whatever stores them. */
    int as_integer = size < 4 || (size == 4 && (type->flags & PKG_SIGNED)) || type->kind == PKG_ENUM;
    double largest = 0;
    for (size_t i = 0; i < count && size >= 4; i++) {
        if (size == 16 && !fits_in_64_bits(type, from + i * size)) {
            SEXP bytes = Rf_allocVector(RAWSXP, (R_xlen_t)(count * size));
            memcpy(RAW(bytes), from, count * size);
            return bytes;
        }
        double value = fabs(nearest(whole_in(type, from + i * size)));
        if (value > largest) largest = value;
    }
    if (as_integer && largest <= INT_MAX) {
        SEXP values = Rf_allocVector(INTSXP, (R_xlen_t)count);
        int *to = INTEGER(values);
        for (size_t i = 0; i < count; i++) to[i] = (int)whole_in(type, from + i * size).bits;
        return values;
    }
    if (largest >= PKG_TOO_LONG && type->kind != PKG_ENUM) {
        SEXP texts = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
        for (size_t i = 0; i < count; i++) {
            char text[24];
            pkg_print_whole(whole_in(type, from + i * size), text);
            SET_STRING_ELT(texts, (R_xlen_t)i, Rf_mkChar(text));
        }
        mark_wide(texts, NULL);
        UNPROTECT(1);
        return texts;
    }
    SEXP values = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)count));
    SEXP rests = PROTECT(largest >= PKG_EXACT ? Rf_allocVector(REALSXP, (R_xlen_t)count) : R_NilValue);
    double *to = REAL(values);
    for (size_t i = 0; i < count; i++) {
        pkg_whole value = whole_in(type, from + i * size);
        to[i] = nearest(value);
        if (rests != R_NilValue) REAL(rests)[i] = rest_of(value);
    }
    if (size >= 8 && largest >= PKG_PRINTS_ROUNDED) mark_wide(values, rests == R_NilValue ? NULL : rests);
    UNPROTECT(2);
    return values;
}

SEXP pkg_get_numbers(const pkg_type *type, const void *from, size_t count, pkg_reader *reader) {
    const char *at = from;
    SEXP values;
    switch (type->kind) {
    case PKG_BOOLEAN:
        values = Rf_allocVector(LGLSXP, (R_xlen_t)count);
        for (size_t i = 0; i < count; i++, at += type->size) {
            uint64_t bits = pkg_load(type, at);
            LOGICAL(values)[i] = bits != 0;
            if (bits > 1) reader->lost = 1;
        }
        return values;
    case PKG_REAL: {
        values = Rf_allocVector(REALSXP, (R_xlen_t)count);
        double *to = REAL(values);
        for (size_t i = 0; i < count; i++, at += type->size) to[i] = load_real(type, at, reader);
        return values;
    }
    case PKG_COMPLEX:
        values = Rf_allocVector(CPLXSXP, (R_xlen_t)count);
        for (size_t i = 0; i < count; i++, at += type->size) {
            COMPLEX(values)[i].r = load_real(type->to, at, reader);
            COMPLEX(values)[i].i = load_real(type->to, at + type->to->size, reader);
        }
        return values;
    default:
        return get_wholes(type, at, count);
    }
}

/* One vector may hold both -1 and 2^64 - 1, so these routines work in 128 bits. */
static void put_whole(char *to, pkg_whole value) {
    memset(to, value.negative ? 0xFF : 0, 16);
    pkg_store(8, to + PKG_LOW_HALF, value.bits);
}

static int is_missing(SEXP x, R_xlen_t index) {
    if (TYPEOF(x) == STRSXP) return STRING_ELT(x, index) == NA_STRING;
    if (TYPEOF(x) == INTSXP) return INTEGER_ELT(x, index) == NA_INTEGER;
    if (TYPEOF(x) != REALSXP) return TYPEOF(x) == LGLSXP && LOGICAL_ELT(x, index) == NA_LOGICAL;
    double value = REAL_ELT(x, index);
    return Rf_inherits(x, "integer64") ? value == 0 && signbit(value) : isnan(value);
}

SEXP pkg_do_int64(SEXP x) {
    pkg_place place = {.name = "x"};
    if (!Rf_isVectorAtomic(x)) pkg_expected(&place, "numbers or strings of digits", x);
    size_t count = (size_t)XLENGTH(x);
    char *wholes = R_alloc(count, 16);
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) {
        put_whole(wholes + 16 * i, is_missing(x, i)      ? signed_whole(0)
                                   : TYPEOF(x) == STRSXP ? parse_digits(CHAR(STRING_ELT(x, i)), &place)
                                                         : pkg_whole_at(x, i, &place));
    }
    SEXP values = PROTECT(get_wholes(&pkg_type_int128, wholes, count));
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) {
        if (!is_missing(x, i)) continue;
        if (TYPEOF(values) == STRSXP) SET_STRING_ELT(values, i, NA_STRING);
        else REAL(values)[i] = NA_REAL;
    }
    mark_wide(values, NULL);
    UNPROTECT(1);
    return values;
}

SEXP pkg_do_decimal(SEXP x) {
    pkg_place place = {.name = "x"};
    SEXP texts = PROTECT(Rf_allocVector(STRSXP, XLENGTH(x)));
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) {
        char text[24];
        int missing = is_missing(x, i);
        if (!missing) pkg_print_whole(pkg_whole_at(x, i, &place), text);
        SET_STRING_ELT(texts, i, missing ? NA_STRING : Rf_mkChar(text));
    }
    UNPROTECT(1);
    return texts;
}

/* The nearest doubles, or what those leave out. */
SEXP pkg_do_half(SEXP x, SEXP wants_rest) {
    double (*half)(pkg_whole) = Rf_asLogical(wants_rest) ? rest_of : nearest;
    SEXP halves = PROTECT(Rf_allocVector(REALSXP, XLENGTH(x)));
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) {
        REAL(halves)[i] = is_missing(x, i) ? NA_REAL : half(pkg_whole_at(x, i, &(pkg_place){.name = "x"}));
    }
    UNPROTECT(1);
    return halves;
}

/* The bitwise or of every element of every vector in a list, or their bitwise and. */
SEXP pkg_do_bits(SEXP vectors, SEXP conjunction) {
    pkg_place place = {.name = "..."};
    int all = Rf_asLogical(conjunction);
    pkg_whole result = signed_whole(all ? -1 : 0);
    for (R_xlen_t i = 0; i < XLENGTH(vectors); i++) {
        SEXP x = VECTOR_ELT(vectors, i);
        for (R_xlen_t j = 0; j < Rf_xlength(x); j++) {
            pkg_whole value = pkg_whole_at(x, j, &place);
            result = all ? (pkg_whole){result.bits & value.bits, result.negative && value.negative}
                         : (pkg_whole){result.bits | value.bits, result.negative || value.negative};
        }
    }
    return get_wholes(result.negative ? &pkg_type_int64_t : &pkg_type_uint64_t, (const char *)&result.bits, 1);
}
