/* Values in the package's own S4 classes, which the spec names as Class@slot, and the external pointers of
   hand-written C. */
#include "runtime-internal.h"

static int is_pointer(const pkg_type *type) {
    return (type->kind == PKG_HANDLE || type->kind == PKG_POINTER) && type->size <= sizeof(void *);
}

/* The object for an external pointer of any maker's, or NULL for a null one. */
SEXP pkg_adopt(pkg_type *type, SEXP pointer) {
    if (TYPEOF(pointer) != EXTPTRSXP || pkg_object_of(pointer) || !is_pointer(type)) return pointer;
    SEXP behind = R_ExternalPtrProtected(pointer);
    void *address = R_ExternalPtrAddr(pointer);
    /* The object's own external pointer is null once it has been freed, or saved and restored. */
    const pkg_object *known = pkg_object_of(behind);
    if (known && (address == R_ExternalPtrAddr(behind) || (uintptr_t)address == known->address)) return behind;
    if (known && !address) Rf_error("this %s has been cleared by hand-written code", type->name);
    if (!address) return R_NilValue;

    pkg_scalar stored;
    pkg_store(type->size, &stored, (uintptr_t)address);
    SEXP adopted = pkg_get_pointer(type, &stored, &(pkg_reader){NULL, 0, 0});
    pkg_object *object = pkg_object_of(adopted);
    if (!object || object->parent) return adopted;
    /* Its maker may free the address in a finalizer. */
    pkg_set_part(object, PKG_ITS_PARENT, pointer);
    /* So that it is refused once a generated function has freed it. Memory may come again as another type. */
    if (type->handle && !type->handle->is_memory && behind == R_NilValue) R_SetExternalPtrProtected(pointer, adopted);
    return adopted;
}

/* Calls a function of the package `methods` with two arguments, of which the second may have a name. */
static SEXP ask_methods(const char *function, SEXP first, SEXP name, SEXP second, SEXP strict) {
    SEXP callee = PROTECT(Rf_lang3(R_DoubleColonSymbol, Rf_install("methods"), Rf_install(function)));
    SEXP call = PROTECT(strict ? Rf_lang4(callee, R_NilValue, R_NilValue, strict) : Rf_lang3(callee, R_NilValue, R_NilValue));
    SETCADR(call, Rf_lang2(R_QuoteSymbol, first));
    SETCADDR(call, Rf_lang2(R_QuoteSymbol, second));
    SET_TAG(CDDR(call), name);
    SEXP value = Rf_eval(call, PROTECT(R_FindNamespace(PROTECT(Rf_mkString(pkg_package)))));
    UNPROTECT(4);
    return value;
}

static SEXP class_in(const char *converter) {
    return Rf_ScalarString(Rf_mkCharLenCE(converter, (int)(strrchr(converter, '@') - converter), CE_UTF8));
}

static SEXP slot_in(const char *converter) {
    return Rf_install(strrchr(converter, '@') + 1);
}

/* What is in the slot of `x`, once as() has made that one of the class. For a pointer, what is no S4 object stays. */
SEXP pkg_from_class(const char *converter, pkg_type *type, SEXP x) {
    type = (pkg_type *)pkg_plain(type);
    PROTECT(x);
    if (Rf_isS4(x) || !is_pointer(type)) {
        SEXP object = PROTECT(ask_methods("as", x, R_NilValue, PROTECT(class_in(converter)), Rf_ScalarLogical(FALSE)));
        x = R_do_slot(object, slot_in(converter));
        UNPROTECT(2);
    }
    x = pkg_adopt(type, PROTECT(x));
    UNPROTECT(2);
    return x;
}

/* The slot gets a plain external pointer, as hand-written C would make, which keeps ours alive. */
SEXP pkg_to_class(const char *converter, SEXP x) {
    PROTECT(x);
    SEXP name = PROTECT(class_in(converter));
    if (pkg_object_of(x)) x = R_MakeExternalPtr(R_ExternalPtrAddr(x), Rf_installChar(STRING_ELT(name, 0)), x);
    PROTECT(x);
    x = ask_methods("new", name, slot_in(converter), x, NULL);
    UNPROTECT(3);
    return x;
}
