/* Pointers whose type, or whose side, another argument decides. */
#include "runtime-internal.h"

pkg_type pkg_complex_of_float = {"float _Complex", PKG_COMPLEX, PKG_LIKE(float[2]), .to = &pkg_type_float};
pkg_type pkg_complex_of_double = {"double _Complex", PKG_COMPLEX, PKG_LIKE(double[2]), .to = &pkg_type_double};

static int is_numbers(SEXP x) {
    return TYPEOF(x) == LGLSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == CPLXSXP ||
           (TYPEOF(x) == REALSXP && !Rf_inherits(x, "bindgen_sentinel"));
}

static const pkg_type *part_of(const pkg_type *type) {
    return type->kind == PKG_COMPLEX || type->kind == PKG_ARRAY ? part_of(type->to) : pkg_plain(type);
}

/* Bytes stand for anything, pairs of reals for complex numbers, and integers for a type that R cannot convert to. */
static int holds_another_type(const pkg_type *wanted, const pkg_type *given) {
    wanted = part_of(wanted), given = part_of(given);
    if ((given->kind != PKG_INTEGER && given->kind != PKG_REAL) || given->size == 1) return 0;
    if (wanted->kind == PKG_BYTES) return given->kind == PKG_REAL && given->size > 2 && wanted->size % given->size;
    return wanted->size != given->size || (wanted->kind != given->kind && wanted->size > 2);
}

/* For a `void *` that points at an `element`, which is NULL if that is not known. Returns as pkg_set_pointer does. */
size_t pkg_set_typed(const pkg_slot *slot, pkg_type *element, SEXP x, void *to, const pkg_place *place) {
    pkg_type typed = *slot->type;
    if (element && pkg_object_of(x)) {
        const pkg_object *object = pkg_live_object(x, place);
        if (holds_another_type(element, object->to)) {
            pkg_refuse(place, "must point at %s, which the call's type code names, not at %s", element->name,
                       object->to->name);
        }
    } else if (is_numbers(x) && (element ? element->kind == PKG_BYTES : slot->flags & PKG_SINGLE)) {
        pkg_refuse(place, "is a bare number, and %s: give it a type, as in pkg_buffer(\"float\", values = 1)",
                   element ? "R cannot convert it to the type that the call names" : "the type that C reads is not known");
    } else if (is_numbers(x) && element) {
        typed.to = element;
    }
    return pkg_set_pointer(&typed, x, to, slot->flags, place);
}

static int is_in_r(const pkg_object *object) {
    while (object && !(object->flags & PKG_IS_IN_R)) object = object->parent;
    return object != NULL;
}

void pkg_require_side(pkg_call *call, const pkg_step *step) {
    int on_device = pkg_work_out(call, *step->slots, step->formula->term) != 0;
    for (const int *at = step->slots; *at != PKG_NOWHERE; at++) {
        const pkg_object *object = pkg_object_of(call->contents[*at].argument);
        int is_wrong = object ? (on_device ? is_in_r(object) : object->space == PKG_DEVICE)
                              : on_device && call->contents[*at].size && call->contents[*at].size != PKG_UNKNOWN_SIZE;
        if (!is_wrong) continue;
        pkg_refuse(&(pkg_place){.name = call->function->slots[*at].name}, "must be in %s memory, since %s is %s",
                   on_device ? "device" : "host", step->formula->text, on_device ? "true" : "false");
    }
}
