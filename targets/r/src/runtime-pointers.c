/* Pointers and handles: making the R objects, and checking those that come back. */
#include "runtime-internal.h"

/* Whether a pointer from elsewhere may lead into memory of this base's, which may be no object. */
static int is_container(SEXP base) {
    const pkg_object *object = pkg_object_of(base);
    if (!object || !object->handle || object->size != PKG_UNKNOWN_SIZE) return 0;
    return object->module->is_unloaded || !object->handle->by_value;
}

/* NULL if it can be used. The addresses in the struct of a restored object are another process's. */
static const char *why_dead(const pkg_object *object, SEXP x) {
    if (object->flags & (PKG_IS_FREED | PKG_IS_CLOSED)) return "has been freed";
    if (!R_ExternalPtrAddr(x)) return "was saved and restored, which a pointer does not survive";
    if (object->module->is_unloaded) return "was made by a package that has since been unloaded";
    for (; object; object = object->parent) {
        int is_gone = object->flags & (PKG_IS_FREED | PKG_IS_CLOSED) || (object->handle && object->module->is_unloaded);
        PKG_EACH_CELL(cell, object->flags & PKG_HAS_HANDLES ? pkg_part(object, PKG_ITS_BASES) : R_NilValue) {
            int is_needed = (object->flags & PKG_IS_IN_R) || is_container(CAR(cell));
            if (is_needed && pkg_is_gone(pkg_object_of(CAR(cell)))) is_gone = 1;
        }
        if (is_gone) return "belongs to something that has been freed";
    }
    return NULL;
}

const char *pkg_why_dead(SEXP x) {
    return why_dead(pkg_object_of(x), x);
}

pkg_object *pkg_live_object(SEXP x, const pkg_place *place) {
    pkg_object *object = pkg_object_of(x);
    if (!object) pkg_expected(place, "a pointer", x);
    const char *why = why_dead(object, x);
    if (why) pkg_refuse(place, "%s", why);
    return object;
}

static SEXP classes_for(pkg_type *to, pkg_handle *handle) {
    static SEXP plain;
    int is_named = (to->kind == PKG_RECORD || to->kind == PKG_OPAQUE) && to->label;
    SEXP *classes = handle ? &handle->classes : is_named ? &to->classes : &plain;
    const char *label = handle ? handle->label : is_named ? to->label : NULL;
    if (!*classes) *classes = pkg_classes(label, NULL, "pkg_r_pointer bindgen_pointer");
    return *classes;
}

/* The object is not protected. `extra` bytes of zeros follow its struct. */
pkg_object *pkg_new_object(pkg_type *to, pkg_handle *handle, uint64_t address, size_t extra) {
    SEXP tag = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)(sizeof(pkg_object) + extra)));
    SEXP parts = PROTECT(Rf_allocVector(VECSXP, PKG_ITS_PARTS));
    pkg_object *object = memset(RAW(tag), 0, sizeof(pkg_object) + extra);
    memcpy(object->magic, PKG_MAGIC, sizeof object->magic);
    object->address = address;
    object->size = PKG_UNKNOWN_SIZE;
    object->to = to;
    object->handle = handle;
    object->module = pkg_this_module;
    /* A null address is what marks a restored object, so a handle that is zero points at its struct. */
    object->self = PROTECT(R_MakeExternalPtr(pkg_memory(object) ? pkg_memory(object) : object, tag, parts));
    Rf_classgets(object->self, classes_for(to, handle));
    UNPROTECT(3);
    return object;
}

pkg_object *pkg_new_buffer(pkg_type *type, size_t count) {
    size_t align = type->align < 16 ? 16 : type->align;
    if (count > ((size_t)R_XLEN_T_MAX / 2) / pkg_stride(type)) {
        Rf_error("the buffer would be larger than R can allocate");
    }
    /* Aligning leaves at least one zero after the end, so that text in a full buffer still ends. */
    pkg_object *object = pkg_new_object(type, NULL, 0, count * pkg_stride(type) + align);
    object->address = ((uintptr_t)(object + 1) + align - 1) & ~(uintptr_t)(align - 1);
    object->size = count * pkg_stride(type);
    object->space = PKG_HOST;
    object->flags = PKG_IS_IN_R;
    R_SetExternalPtrAddr(object->self, pkg_memory(object));
    pkg_preset(type, pkg_memory(object), count);
    return object;
}

void pkg_set_parent(pkg_object *child, pkg_object *parent) {
    child->parent = parent;
    pkg_set_part(child, PKG_ITS_PARENT, parent ? parent->self : R_NilValue);
}

/* A view of a view depends on the same thing, so that `p <- p + 1` in a loop builds no chain. */
pkg_object *pkg_base_of(pkg_object *whole) {
    int is_view = whole->parent && !whole->handle && !(whole->flags & (PKG_IS_IN_R | PKG_IS_REGISTERED)) &&
                  pkg_part(whole, PKG_ITS_BASES) == R_NilValue;
    return is_view ? whole->parent : whole;
}

pkg_object *pkg_new_view(pkg_object *whole, pkg_type *to, uint64_t address, size_t size) {
    pkg_object *view = pkg_new_object(to, NULL, address, 0);
    view->size = size;
    view->module = whole->module;
    view->space = whole->space;
    view->flags = whole->flags & PKG_IS_READ_ONLY;
    pkg_set_parent(view, pkg_base_of(whole));
    return view;
}

static int is_whole(const pkg_type *type) {
    return type->kind == PKG_INTEGER || type->kind == PKG_ENUM || type->kind == PKG_BOOLEAN;
}

/* Whether a pointer to `given` will do for a pointer to `wanted`. They may be different packages' types. */
int pkg_compatible(const pkg_type *wanted, const pkg_type *given) {
    wanted = pkg_plain(wanted);
    given = pkg_plain(given);
    if (wanted == given || wanted->kind == PKG_VOID) return 1;
    if (wanted->kind == PKG_CODE) {
        /* A function that looks another up returns it as one of these. */
        int is_any = given->kind == PKG_VOID || !*given->name || !strcmp(given->name, "void (void)");
        return is_any || (given->kind == PKG_CODE && !strcmp(wanted->name, given->name));
    }
    if (given->kind == PKG_VOID) return 1;
    if (wanted->kind == PKG_ARRAY || wanted->kind == PKG_TEXT) return pkg_compatible(wanted->to, given);
    if (given->kind == PKG_ARRAY || given->kind == PKG_TEXT) return pkg_compatible(wanted, given->to);
    if (wanted->kind == PKG_OPAQUE || given->kind == PKG_OPAQUE) return strcmp(wanted->name, given->name) == 0;
    if (wanted->size != given->size) return 0;
    if (pkg_is_address(wanted) && pkg_is_address(given)) return pkg_compatible(wanted->to, given->to);
    if (is_whole(wanted) && is_whole(given)) {
        int both_integers = wanted->kind == PKG_INTEGER && given->kind == PKG_INTEGER && wanted->size > 1;
        return !both_integers || (wanted->flags & PKG_SIGNED) == (given->flags & PKG_SIGNED);
    }
    return wanted->kind == given->kind && (wanted->kind != PKG_RECORD || strcmp(wanted->name, given->name) == 0);
}

void pkg_check_space(pkg_space wanted, const pkg_object *object, const pkg_place *place) {
    if (wanted == PKG_EITHER || object->space == PKG_EITHER) return;
    if (wanted == PKG_DEVICE && object->space != PKG_DEVICE) {
        pkg_refuse(place, "must be device memory, not host memory");
    }
    if (wanted != PKG_DEVICE && object->space == PKG_DEVICE) {
        pkg_refuse(place, "must be host memory, not device memory");
    }
}

void pkg_check_writable(const pkg_object *object, const pkg_place *place) {
    if (object->flags & PKG_IS_READ_ONLY) pkg_refuse(place, "points at memory that is const in C");
}

static PKG_RAISES void refuse_type(const pkg_type *type, SEXP x, const pkg_place *place) {
    if (type->handle && !type->handle->is_memory) {
        const char *given = pkg_describe(x);
        int is_namesake = strncmp(given, "a ", 2) == 0 && strcmp(given + 2, type->handle->label) == 0;
        pkg_refuse(place, "must be a %s, not %s%s", type->handle->label, is_namesake ? "something of that name" : given,
                   is_namesake ? " from another package or of another C type" : "");
    }
    if (type->to->kind == PKG_CODE) {
        pkg_refuse(place, "must be the address of a C function, %s, not %s%s", type->to->name, pkg_describe(x),
                   Rf_isFunction(x) ? ": an R function needs a `scope` or `user_data` in the spec" : "");
    }
    pkg_refuse(place, "must be a pointer to %s, not %s", type->to->name, pkg_describe(x));
}

/* Stores NULL, or a constant such as ((stream_t)1), if `x` is one. */
static int set_special(const pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place) {
    if (x == R_NilValue) {
        if (!(flags & PKG_NULLABLE)) pkg_refuse(place, "must not be NULL");
        memset(to, 0, type->size);
    } else if (TYPEOF(x) == REALSXP && Rf_inherits(x, "bindgen_sentinel") && XLENGTH(x) == 1) {
        const char *name = CHAR(Rf_asChar(Rf_getAttrib(x, Rf_install("to"))));
        if (type->to->kind != PKG_VOID && strcmp(name, "void") && strcmp(name, type->to->name)) {
            refuse_type(type, x, place);
        }
        pkg_store(type->size, to, pkg_whole_at(x, 0, place).bits);
    } else {
        return 0;
    }
    pkg_hold(place, to, R_NilValue);
    return 1;
}

static size_t set_from_vector(pkg_type *type, SEXP x, void *to, const pkg_place *place) {
    pkg_kind kind = type->to->kind;
    if (kind == PKG_OPAQUE || kind == PKG_CODE || !Rf_isVector(x)) refuse_type(type, x, place);
    if (type->space == PKG_DEVICE) pkg_refuse(place, "must be device memory, not a vector on the host");
    if (!(type->flags & PKG_CONST)) {
        pkg_refuse(place, "is a plain %s, but C may write to it: pass pkg_buffer(\"%s\", ...) instead",
                   TYPEOF(x) == VECSXP ? "list" : "vector", kind == PKG_VOID ? "double" : type->to->name);
    }
    /* list() is one record with nothing set, where C expects a record. */
    int is_blank = kind == PKG_RECORD && TYPEOF(x) == VECSXP && XLENGTH(x) == 0;
    size_t size = type->to->size;
    void *elements = is_blank ? pkg_allocate(size, type->to->align, to, place)
                              : pkg_as_elements(type->to, x, &size, PKG_NULLABLE, to, place);
    if (is_blank) pkg_preset(type->to, elements, 1);
    pkg_store(type->size, to, (uintptr_t)elements);
    return size;
}

/* Returns how many bytes are behind the pointer, if that is known. */
size_t pkg_set_pointer(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place) {
    size_t size;
    x = pkg_code_of(x);
    if (pkg_object_of(x)) {
        pkg_object *object = pkg_live_object(x, place);
        int is_handle = object->handle && !object->handle->is_memory;
        int is_data_for_code = type->to->kind == PKG_CODE && (object->handle || (object->flags & PKG_IS_IN_R));
        if ((is_handle && object->handle->by_value) || is_data_for_code || !pkg_compatible(type->to, object->to)) {
            refuse_type(type, x, place);
        }
        if (type->to->kind != PKG_CODE) pkg_check_space(type->space, object, place);
        /* Many records that C only reads have fields that are not declared const. */
        int is_field = place->keeper && place->keeper->owner;
        if (!(type->flags & PKG_CONST) && !(flags & PKG_GIVEN_UP) && !is_field) {
            pkg_check_writable(object, place);
        }
        if ((object->flags & (PKG_IS_IN_R | PKG_IS_READ_ONLY)) == PKG_IS_IN_R && object->to == type->to) {
            pkg_preset(type->to, pkg_memory(object), object->size / pkg_stride(type->to));
        }
        if (!is_field) pkg_check_pointees(object, place);
        pkg_store(type->size, to, object->address);
        pkg_hold(place, to, x);
        size = object->size;
    } else if (set_special(type, x, to, flags, place)) {
        return x == R_NilValue ? 0 : PKG_UNKNOWN_SIZE;
    } else {
        if (type->label) x = pkg_each_from_user(type->label, type->to, x, pkg_is_address(type->to));
        size = set_from_vector(type, PROTECT(x), to, place);
        UNPROTECT(1);
    }
    if (size < type->to->size && ((flags & PKG_SINGLE) || (size && type->to->kind == PKG_RECORD))) {
        pkg_refuse(place, "is too small to hold a %s", type->to->name);
    }
    return size;
}

/* C's headers name the null value of an integer handle with a plain 0. */
static int is_zero(SEXP x) {
    return (TYPEOF(x) == INTSXP || TYPEOF(x) == REALSXP) && XLENGTH(x) == 1 && !Rf_isObject(x) && Rf_asReal(x) == 0;
}

void pkg_set_handle(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place) {
    if (type->handle->is_memory) {
        pkg_set_pointer(type, x, to, flags, place);
        return;
    }
    pkg_object *object = pkg_object_of(x);
    if (!object) {
        if (type->handle->by_value && (flags & PKG_NULLABLE) && is_zero(x)) x = R_NilValue;
        if (!set_special(type, x, to, flags, place)) refuse_type(type, x, place);
        return;
    }
    const char *why = why_dead(object, x);
    if (why) pkg_refuse(place, "%s", why);
    if (object->to != type->to && strcmp(object->to->name, type->to->name) != 0) refuse_type(type, x, place);
    if (object->handle && object->handle->by_value) memcpy(to, object + 1, type->size);
    else pkg_store(type->size, to, object->address);
    if (place->keeper) pkg_hold(place, to, x);
}

/* A new object for the pointer or handle at `from`, not protected; NULL for a null pointer. */
pkg_object *pkg_wrap(pkg_type *type, const void *from) {
    uint64_t address = pkg_load(type, from);
    int by_value = type->handle && type->handle->by_value;
    if (!address && !by_value) return NULL;
    pkg_object *object = pkg_new_object(type->to, type->handle, address, by_value ? type->size : 0);
    if (by_value) memcpy(object + 1, from, type->size);
    object->space = type->space;
    if ((type->flags & PKG_CONST) && !type->handle && type->to->kind != PKG_OPAQUE && type->to->kind != PKG_CODE) {
        object->flags = PKG_IS_READ_ONLY;
    }
    return object;
}

/* What such memory points at is likely to be freed with it. */
static int is_in_a_handle(const pkg_object *object) {
    while (object && !object->handle && !(object->flags & PKG_HAS_HANDLES)) object = object->parent;
    if (!object || object->handle) return object && !object->handle->is_memory;
    PKG_EACH_CELL(cell, pkg_part(object, PKG_ITS_BASES)) {
        if (is_container(CAR(cell))) return 1;
    }
    return 0;
}

/* The result is not owned. If R knows the memory under another name, it lives and dies with that. */
SEXP pkg_get_pointer(pkg_type *type, const void *from, pkg_reader *reader) {
    uint64_t address = pkg_load(type, from);
    pkg_object *known = reader->owner ? pkg_object_of(pkg_held_at(reader->owner, from)) : NULL;
    if (known && known->address == address && !reader->in_union) {
        pkg_revive(known);
        return known->self;
    }
    if (known && (known->size == PKG_UNKNOWN_SIZE || address - known->address > known->size)) known = NULL;
    if (!known) known = pkg_owner_of(address, type->to, type->handle);

    pkg_object *object = pkg_wrap(type, from);
    if (!object) return R_NilValue;
    if (reader->owner) object->module = reader->owner->module;
    pkg_object *whole = reader->whole;
    if (whole && !(known && type->handle) && type->to->kind != PKG_CODE) {
        /* It may be the device's name for the host's memory, so only its type can say where it is. */
        pkg_set_parent(object, pkg_base_of(whole));
        if (whole->size != PKG_UNKNOWN_SIZE && address - whole->address <= whole->size) {
            object->size = whole->size - (size_t)(address - whole->address);
            if (object->space == PKG_UNDECIDED) object->space = whole->space;
        }
    } else if (known) {
        pkg_set_parent(object, known);
        object->space = known->space;
        if (known->size != PKG_UNKNOWN_SIZE) object->size = known->size - (size_t)(address - known->address);
    } else if (reader->owner && is_in_a_handle(reader->owner)) {
        PROTECT(object->self);
        if (type->handle && !reader->in_union) object = pkg_borrow(object, reader->owner);
        else pkg_set_parent(object, pkg_base_of(reader->owner));
        UNPROTECT(1);
    } else if (reader->owner) {
        /* It may point at a vector or a string that the owner keeps. */
        pkg_set_part(object, PKG_ITS_PARENT, reader->owner->self);
    } else if (reader->bases && !type->handle && type->to->kind != PKG_CODE) {
        pkg_tie(object, reader);
    }
    PROTECT(object->self);
    pkg_revive(known);
    UNPROTECT(1);
    return object->self;
}
