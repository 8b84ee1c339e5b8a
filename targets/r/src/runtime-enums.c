/* Enums and distinct types: numbers and strings whose class says what they mean. */
#include "runtime-internal.h"

/* Every generated package gives its enums and distinct values this class, after its own. */
#define PKG_LABELLED "bindgen_labelled"
#define PKG_MOST_CHOICES 40

/* A class attribute that lasts for the session. Any part may be NULL, or several names between spaces. */
SEXP pkg_classes(const char *label, const char *aliases, const char *family) {
    const char *parts[] = {label, aliases, family};
    SEXP names = PROTECT(Rf_cons(R_NilValue, R_NilValue)), last = names;
    for (int i = 0; i < 3; i++) {
        for (const char *at = parts[i]; at && *at; at += *at == ' ') {
            size_t length = strcspn(at, " ");
            last = SETCDR(last, Rf_cons(Rf_mkCharLenCE(at, (int)length, CE_UTF8), R_NilValue));
            at += length;
        }
    }
    SEXP classes = Rf_allocVector(STRSXP, Rf_length(CDR(names)));
    for (R_xlen_t i = 0; (names = CDR(names)) != R_NilValue; i++) SET_STRING_ELT(classes, i, CAR(names));
    MARK_NOT_MUTABLE(classes);
    R_PreserveObject(classes);
    UNPROTECT(1);
    return classes;
}

static int has_label(const pkg_type *type, SEXP x) {
    return Rf_isObject(x) && type->label && Rf_inherits(x, type->label);
}

void pkg_check_label(const pkg_type *type, SEXP x, const pkg_place *place) {
    if (!type->label || type->kind > PKG_STRING || !Rf_isObject(x) || has_label(type, x)) return;
    if (Rf_isS4(x) || Rf_inherits(x, PKG_LABELLED)) {
        pkg_refuse(place, "must be a %s, not %s", type->label, pkg_describe(x));
    }
}

static uint64_t mask_of(const pkg_type *type) {
    size_t size = type->size < type->to->size ? type->size : type->to->size;
    return size >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * size) - 1;
}

static const pkg_enumerator *enumerator_of(const pkg_type *type, uint64_t bits) {
    /* A wider parameter must not match by its low bits alone. */
    uint64_t mask = type->size > type->to->size ? UINT64_MAX : mask_of(type);
    for (size_t i = 0; i < type->to->count; i++) {
        if (((type->to->enumerators[i].value ^ bits) & mask) == 0) return &type->to->enumerators[i];
    }
    return NULL;
}

static PKG_RAISES void refuse_choice(const pkg_type *type, const char *given, const pkg_place *place) {
    const pkg_type *base = type->to;
    char choices[4 * PKG_MESSAGE_SIZE] = "";
    size_t used = 0, shown = 0;
    for (; shown < base->count && shown < PKG_MOST_CHOICES && used < sizeof choices / 2; shown++) {
        used += (size_t)snprintf(choices + used, 256, "%s%.250s", shown ? ", " : "", base->enumerators[shown].name);
    }
    if (shown < base->count) snprintf(choices + used, 64, " and %d more", (int)(base->count - shown));
    pkg_refuse(place, "is %s, but a %s is %s %s", given, base->name, base->flags & PKG_FLAGS ? "any of" : "one of",
               choices);
}

static pkg_whole enumerator_named(const pkg_type *type, const char *name, const pkg_place *place) {
    const pkg_type *base = type->to;
    const pkg_enumerator *found = NULL;
    for (size_t i = 0; i < base->count; i++) {
        const pkg_enumerator *it = &base->enumerators[i];
        if (strcmp(it->name, name) == 0) {
            found = it;
            break;
        }
        if (!found && strcmp(it->short_name, name) == 0) found = it;
    }
    if (!found) {
        char given[128];
        snprintf(given, sizeof given, "\"%.120s\"", name);
        refuse_choice(type, given, place);
    }
    return (pkg_whole){found->value, (base->flags & PKG_SIGNED) && (int64_t)found->value < 0};
}

static int is_combination(const pkg_type *type, uint64_t bits) {
    for (size_t i = 0; i < type->to->count; i++) bits &= ~type->to->enumerators[i].value;
    return (type->to->flags & PKG_FLAGS) && bits == 0;
}

pkg_whole pkg_enum_at(const pkg_type *type, SEXP x, R_xlen_t index, const pkg_place *place) {
    if (TYPEOF(x) == STRSXP) return enumerator_named(type, pkg_text_at(x, index), place);
    if (TYPEOF(x) != INTSXP && TYPEOF(x) != REALSXP) refuse_choice(type, pkg_describe(x), place);
    pkg_check_label(type, x, place);
    pkg_whole value = pkg_whole_at(x, index, place);
    /* C may store an enum as signed or not, so either reading of the bits will do. */
    pkg_check_range(value, 8 * (int)type->size, value.negative, place);
    if (has_label(type, x) || enumerator_of(type, value.bits) || is_combination(type, value.bits)) return value;
    if (!type->label || Rf_inherits(x, "AsIs")) return value;
    char given[96], number[24];
    pkg_print_whole(value, number);
    snprintf(given, sizeof given, "%s (write I(%s) to pass it all the same)", number, number);
    refuse_choice(type, given, place);
}

pkg_whole pkg_as_enum(const pkg_type *type, SEXP x, const pkg_place *place) {
    if (!Rf_isVectorAtomic(x)) refuse_choice(type, pkg_describe(x), place);
    if (!(type->to->flags & PKG_FLAGS)) {
        if (XLENGTH(x) != 1) refuse_choice(type, pkg_describe(x), place);
        return pkg_enum_at(type, x, 0, place);
    }
    pkg_whole all = {0, 0};
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) {
        pkg_whole one = pkg_enum_at(type, x, i, place);
        all = (pkg_whole){all.bits | one.bits, all.negative || one.negative};
    }
    return all;
}

/* "A|B" for flags, with any bits that have no name in hexadecimal; "" for another unknown value. */
static SEXP name_of(const pkg_type *type, uint64_t bits) {
    const pkg_type *base = type->to;
    const pkg_enumerator *exact = enumerator_of(type, bits);
    if (exact) return Rf_mkCharCE(exact->name, CE_UTF8);
    if (!(base->flags & PKG_FLAGS)) return R_BlankString;

    size_t room = 24, used = 0;
    for (size_t i = 0; i < base->count; i++) room += strlen(base->enumerators[i].name) + 1;
    char *text = R_alloc(room, 1);
    uint64_t left = bits & mask_of(type);
    /* Single bits first, so that a mask such as ALL does not hide them. */
    for (int masks = 0; masks < 2; masks++) {
        for (size_t i = 0; i < base->count; i++) {
            uint64_t flag = base->enumerators[i].value & mask_of(type);
            if (!flag || (left & flag) != flag || (!masks && (flag & (flag - 1)))) continue;
            used += (size_t)snprintf(text + used, room - used, "%s%s", used ? "|" : "", base->enumerators[i].name);
            left &= ~flag;
        }
    }
    if (left) used += (size_t)snprintf(text + used, room - used, "%s0x%llx", used ? "|" : "", (unsigned long long)left);
    return Rf_mkCharLenCE(text, (int)used, CE_UTF8);
}

static SEXP s4_class(const char *label) {
    SEXP name = pkg_classes(label, NULL, NULL);
    Rf_setAttrib(name, R_PackageSymbol, PROTECT(Rf_mkString(pkg_package)));
    UNPROTECT(1);
    return name;
}

/* Gives `values`, which were read at `from`, the class of their type and the names of their enumerators. */
SEXP pkg_label(pkg_type *type, SEXP values, const void *from) {
    if (!type->label) return values;
    int is_enum = type->kind == PKG_ENUM, is_s4 = is_enum && pkg_uses_s4;
    PROTECT(values);
    if (is_enum) {
        SEXP names = PROTECT(Rf_allocVector(STRSXP, XLENGTH(values)));
        for (R_xlen_t i = 0; i < XLENGTH(values); i++) {
            SET_STRING_ELT(names, i, name_of(type, pkg_load(type, (const char *)from + (size_t)i * type->size)));
        }
        Rf_namesgets(values, names);
        UNPROTECT(1);
    }
    if (type->kind == PKG_INTEGER && TYPEOF(values) == STRSXP) {
        SEXP wide = Rf_getAttrib(values, R_ClassSymbol), classes = PROTECT(Rf_allocVector(STRSXP, 4));
        SET_STRING_ELT(classes, 0, Rf_mkCharCE(type->label, CE_UTF8));
        SET_STRING_ELT(classes, 1, STRING_ELT(wide, 0));
        SET_STRING_ELT(classes, 2, Rf_mkChar(PKG_LABELLED));
        SET_STRING_ELT(classes, 3, STRING_ELT(wide, 1));
        Rf_classgets(values, classes);
        UNPROTECT(2);
        return values;
    }
    if (!type->classes) {
        const char *family = is_enum ? "pkg_r_enum " PKG_LABELLED : "pkg_r_distinct " PKG_LABELLED;
        type->classes = is_s4 ? s4_class(type->label) : pkg_classes(type->label, type->aliases, family);
    }
    Rf_classgets(values, type->classes);
    if (is_s4) values = Rf_asS4(values, TRUE, 0);
    UNPROTECT(1);
    return values;
}
