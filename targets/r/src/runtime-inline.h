/* The small functions that runtime-internal.h ends with. */

static inline pkg_object *pkg_object_of(SEXP x) {
    if (TYPEOF(x) != EXTPTRSXP) return NULL;
    SEXP tag = R_ExternalPtrTag(x);
    if (TYPEOF(tag) != RAWSXP || (size_t)XLENGTH(tag) < sizeof(pkg_object)) return NULL;
    pkg_object *object = (pkg_object *)RAW(tag);
    return memcmp(object->magic, PKG_MAGIC, sizeof object->magic) == 0 ? object : NULL;
}

static inline SEXP pkg_part(const pkg_object *object, int part) {
    return VECTOR_ELT(R_ExternalPtrProtected(object->self), part);
}

static inline void pkg_set_part(const pkg_object *object, int part, SEXP value) {
    SET_VECTOR_ELT(R_ExternalPtrProtected(object->self), part, value);
}

/* Of a cell among a holder's bags. */
static inline pkg_pocket *pkg_pocket_of(SEXP kept) {
    return (pkg_pocket *)RAW(TAG(kept));
}

static inline pkg_mark *pkg_mark_of(const pkg_object *marker) {
    return (pkg_mark *)RAW(pkg_part(marker, PKG_ITS_MARK));
}

/* A pairlist whose first cell is only there to be protected. */
static inline SEXP pkg_new_list(void) {
    return Rf_cons(R_NilValue, R_NilValue);
}

/* Adds to the tail of such a list. */
static inline void pkg_push(SEXP list, SEXP x) {
    SETCDR(list, Rf_cons(x, CDR(list)));
}

#define PKG_EACH_CELL(cell, list) for (SEXP cell = (list); cell != R_NilValue; cell = CDR(cell))

/* Whether there is such a function, and pkg_find_helper() has found it. */
static inline int pkg_is_found(const pkg_function *function) {
    return function && (function->symbol.address || !function->symbol.name);
}

static inline int pkg_is_address(const pkg_type *type) {
    return type->kind == PKG_POINTER || type->kind == PKG_HANDLE || type->kind == PKG_STRING;
}

/* A replaced type as C has it. */
static inline pkg_type *pkg_plain(const pkg_type *type) {
    return type->kind == PKG_REPLACED ? type->to : (pkg_type *)type;
}

/* The size of one element, where those of `void *` are bytes. */
static inline size_t pkg_stride(const pkg_type *type) {
    return type->size ? type->size : 1;
}

static inline void *pkg_memory(const pkg_object *object) {
    return (void *)(uintptr_t)object->address;
}

/* FNV-1a, of the bytes that a handle's picture marks. */
static inline uint64_t pkg_digest(const char *picture, const unsigned char *bytes) {
    uint64_t digest = 0xcbf29ce484222325u;
    for (; *picture; picture++, bytes++) {
        if (*picture == 'x') digest = (digest ^ *bytes) * 0x100000001b3u;
    }
    return digest;
}

/* The integer or address at `from`, extended to 64 bits; for a handle that is neither, what stands for its address. */
static inline uint64_t pkg_load(const pkg_type *type, const void *from) {
    if (type->handle && type->handle->picture) return pkg_digest(type->handle->picture, from);
    int is_signed = type->flags & PKG_SIGNED;
#define PKG_LOAD(bits)                                                                            \
    {                                                                                             \
        int##bits##_t value;                                                                      \
        memcpy(&value, from, sizeof value);                                                       \
        return is_signed ? (uint64_t)value : (uint##bits##_t)value;                               \
    }
    if (type->size == 4) PKG_LOAD(32)
    if (type->size >= 8) PKG_LOAD(64)
    if (type->size >= 2) PKG_LOAD(16)
    if (type->size == 1) PKG_LOAD(8)
    return 0;
}

static inline void pkg_store(size_t size, void *to, uint64_t bits) {
#define PKG_PUT(type) memcpy(to, &(type){(type)bits}, sizeof(type))
    if (size == 4) PKG_PUT(uint32_t);
    else if (size >= 8) PKG_PUT(uint64_t);
    else if (size == 2) PKG_PUT(uint16_t);
    else if (size == 1) PKG_PUT(uint8_t);
}

static inline pkg_whole pkg_load_whole(const pkg_type *type, const void *from) {
    uint64_t bits = pkg_load(type, from);
    return (pkg_whole){bits, (type->flags & PKG_SIGNED) && (int64_t)bits < 0};
}

/* The integer or address that a value or a cell holds. */
static inline uint64_t pkg_bits_at(const pkg_call *call, int position) {
    const void *value = call->contents[position].value;
    return value ? pkg_load(call->function->slots[position].type, value) : 0;
}

/* Whether the pointer or handle at `from` is NULL. Unless an integer is nullable, its 0 may be a file descriptor. */
static inline int pkg_is_null(const pkg_type *type, const void *from, unsigned flags) {
    return (!type->handle || !type->handle->by_value || (flags & PKG_NULLABLE)) && !pkg_load(type, from);
}

/* The bytes that one unit of an array's length stands for. */
static inline size_t pkg_unit(const pkg_slot *slot, const pkg_type *element) {
    return slot->flags & PKG_IN_BYTES ? 1 : pkg_stride(element);
}

/* The address of a field of a span's record, and its type. */
static inline void *pkg_span_field(const pkg_call *call, int position, int index, pkg_type **type) {
    const pkg_field *field = &call->function->slots[position].span->record->fields[index];
    *type = pkg_plain(field->type);
    return (char *)call->contents[position].small.pointer + field->offset;
}

/* Member by member, since for the whole struct some compilers choose an instruction that is slow to start. */
static inline void pkg_empty(pkg_contents *contents) {
    memset(&contents->small, 0, sizeof contents->small);
    contents->value = &contents->small;
    contents->size = 0;
    contents->argument = contents->carrier = contents->bag = contents->given_up = contents->result = NULL;
}

/* Makes the wrapper that returns next look at the session. Any thread may ask. */
static inline void pkg_ask_attention(void) {
    __atomic_store_n(&pkg_state->attention, 1, __ATOMIC_SEQ_CST);
}

PKG_INLINE int pkg_needs_attention(void) {
    return __atomic_load_n(&pkg_state->attention, __ATOMIC_RELAXED);
}

static inline SEXP pkg_protect(pkg_call *call, SEXP x) {
    call->protections++;
    return Rf_protect(x);
}

/* The commonest values, without the general conversion. Each returns whether `x` was one. */

PKG_INLINE int pkg_is_double(const pkg_type *type) {
    return type->kind == PKG_REAL && type->size == sizeof(double);
}

PKG_INLINE int pkg_take_double(SEXP x, pkg_scalar *to) {
    if (TYPEOF(x) != REALSXP || Rf_isObject(x) || XLENGTH(x) != 1) return 0;
    memcpy(to, REAL(x), sizeof(double));
    return 1;
}

PKG_INLINE int pkg_holds_any_int(const pkg_type *type) {
    return type->kind == PKG_INTEGER && type->size >= sizeof(int) && type->size <= 8;
}

PKG_INLINE int pkg_take_int(const pkg_type *type, SEXP x, pkg_scalar *to) {
    int stored_as = TYPEOF(x), whole;
    if ((stored_as != INTSXP && stored_as != REALSXP) || Rf_isObject(x) || XLENGTH(x) != 1) return 0;
    if (stored_as == INTSXP) {
        whole = *INTEGER(x);
    } else {
        double value = *REAL(x);
        if (!(value > INT_MIN && value <= INT_MAX) || (whole = (int)value) != value) return 0;
    }
    if (whole < 0 && (whole == INT_MIN || !(type->flags & PKG_SIGNED))) return 0;
    pkg_store(type->size, to, (uint64_t)whole);
    return 1;
}

PKG_INLINE int pkg_is_plain_handle(const pkg_type *type) {
    return type->handle && !type->handle->by_value && !type->handle->is_memory;
}

/* Whether it is `object` or belongs to that. */
static inline int pkg_is_under(const pkg_object *below, const pkg_object *object) {
    while (below && below != object) below = below->parent;
    return below != NULL;
}

/* Whether it, or something that it belongs to, has been freed or closed. Not for an object that was saved and restored. */
PKG_INLINE int pkg_is_gone(const pkg_object *object) {
    while (object && !(object->flags & (PKG_IS_FREED | PKG_IS_CLOSED))) object = object->parent;
    return object != NULL;
}

PKG_INLINE int pkg_take_handle(const pkg_type *type, SEXP x, pkg_scalar *to) {
    const pkg_object *object = pkg_object_of(x);
    if (!object || object->handle != type->handle || object->module != pkg_this_module) return 0;
    /* It is NULL once the handle has been freed, or saved and restored. */
    return (to->pointer = R_ExternalPtrAddr(x)) != NULL && !pkg_is_gone(object->parent);
}

/* Likewise for a result, or else NULL. */
PKG_INLINE SEXP pkg_give_number(const pkg_type *type, const void *from) {
    if (pkg_is_double(type)) {
        double value;
        memcpy(&value, from, sizeof value);
        return Rf_ScalarReal(value);
    }
    if (pkg_holds_any_int(type) && !type->label) {
        uint64_t bits = pkg_load(type, from);
        int is_int = type->size == sizeof(int) && (type->flags & PKG_SIGNED);
        if (is_int && (int)bits != INT_MIN) return Rf_ScalarInteger((int)bits);
        if (!is_int && bits < PKG_PRINTS_ROUNDED) return Rf_ScalarReal((double)(int)bits);
    }
    return NULL;
}
