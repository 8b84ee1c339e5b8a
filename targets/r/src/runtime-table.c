/* The session, and its table of objects by address, which all generated packages share.

   It has the owned handles, and the holders of arguments that C keeps. It is weak: an object leaves it when it is freed
   or finalized. The second half of the buckets finds a block of memory from any address inside it. */
#include <stdlib.h>

#include "runtime-internal.h"

#define PKG_SESSION_OWNER "bindgen.multi"
#define PKG_SESSION_NAME "session" PKG_LAYOUT
#define PKG_FIRST_BUCKETS 256

pkg_session *pkg_state;
const int *pkg_open_captures;

static SEXP find_session(void *unused) {
    (void)unused;
    pkg_state = (pkg_session *)(uintptr_t)R_GetCCallable(PKG_SESSION_OWNER, PKG_SESSION_NAME);
    return R_NilValue;
}

static SEXP start_session(SEXP condition, void *unused) {
    (void)condition, (void)unused;
    pkg_state = calloc(1, sizeof *pkg_state);
    if (pkg_state) pkg_state->buckets = calloc(2 * PKG_FIRST_BUCKETS, sizeof(pkg_object *));
    if (!pkg_state || !pkg_state->buckets) Rf_error("out of memory");
    pkg_state->bucket_count = PKG_FIRST_BUCKETS;
    SEXP *lists[] = {&pkg_state->queue, &pkg_state->put_off, &pkg_state->preserved, &pkg_state->captures,
                     &pkg_state->installed};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) R_PreserveObject(*lists[i] = pkg_new_list());
    R_RegisterCCallable(PKG_SESSION_OWNER, PKG_SESSION_NAME, (DL_FUNC)(uintptr_t)pkg_state);
    return R_NilValue;
}

void pkg_join_session(void) {
    R_tryCatchError(find_session, NULL, start_session, NULL);
    pkg_open_captures = &pkg_state->open_captures;
}

static pkg_object **bucket_of(uint64_t address) {
    return &pkg_state->buckets[(address * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (pkg_state->bucket_count - 1)];
}

/* The first of a chain that has every object at the address, and perhaps others. */
pkg_object *pkg_objects_at(uint64_t address) {
    return *bucket_of(address);
}

/* A block of less than 2^scale bytes is filed under the stretch of that length in which it starts. So an address inside
   it lies in that stretch or in the next. */
static int scale_of(const pkg_object *block) {
    return 64 - __builtin_clzll(block->size);
}

static pkg_object **blocks_in(int scale, uint64_t stretch) {
    return bucket_of(stretch * 64 + (uint64_t)scale) + pkg_state->bucket_count;
}

static pkg_object **blocks_beside(const pkg_object *block) {
    return blocks_in(scale_of(block), block->address >> scale_of(block));
}

static void put_among_blocks(pkg_object *block) {
    block->next_block = *blocks_beside(block);
    *blocks_beside(block) = block;
}

static void put_in_bucket(pkg_object *object) {
    pkg_object **bucket = bucket_of(object->address);
    object->next_in_bucket = *bucket;
    *bucket = object;
}

static void grow_table(void) {
    size_t count = pkg_state->bucket_count;
    pkg_object **old = pkg_state->buckets, **larger = calloc(2 * 4 * count, sizeof *larger);
    if (!larger) return;
    pkg_state->buckets = larger;
    pkg_state->bucket_count *= 4;
    for (size_t i = 0; i < count; i++) {
        for (pkg_object *object = old[i], *next; object; object = next) {
            next = object->next_in_bucket;
            put_in_bucket(object);
            if (object->flags & PKG_IS_BLOCK) put_among_blocks(object);
        }
    }
    free(old);
}

void pkg_enrol(pkg_object *object) {
    if (++pkg_state->object_count > 2 * pkg_state->bucket_count) grow_table();
    put_in_bucket(object);
    object->flags |= PKG_IS_REGISTERED;
}

/* For an owned handle whose size has been set. */
void pkg_enrol_extent(pkg_object *object) {
    if (!object->handle->is_memory || !object->size || object->size > SIZE_MAX / 2) return;
    put_among_blocks(object);
    object->flags |= PKG_IS_BLOCK;
    pkg_state->block_scales |= UINT64_C(1) << scale_of(object);
}

pkg_object *pkg_block_around(uint64_t address) {
    for (uint64_t scales = pkg_state->block_scales; scales; scales &= scales - 1) {
        int scale = __builtin_ctzll(scales);
        for (uint64_t back = 0; back < 2; back++) {
            for (pkg_object *block = *blocks_in(scale, (address >> scale) - back); block; block = block->next_block) {
                if (address - block->address < block->size) return block;
            }
        }
    }
    return NULL;
}

/* R_ReleaseObject() searches a list, which would make a collection of many held handles quadratic. */
void pkg_preserve(pkg_object *object) {
    if (object->cell) return;
    pkg_push(pkg_state->preserved, object->self);
    object->cell = CDR(pkg_state->preserved);
    SET_TAG(object->cell, pkg_state->preserved);
    if (CDR(object->cell) != R_NilValue) SET_TAG(CDR(object->cell), object->cell);
}

void pkg_release(pkg_object *object) {
    if (!object->cell) return;
    SETCDR(TAG(object->cell), CDR(object->cell));
    if (CDR(object->cell) != R_NilValue) SET_TAG(CDR(object->cell), TAG(object->cell));
    object->cell = NULL;
}

/* Takes it out of its parent's children. */
void pkg_unlink(pkg_object *object) {
    if (!(object->flags & PKG_IS_LINKED)) return;
    *(object->previous ? &object->previous->next : &object->parent->children) = object->next;
    if (object->next) object->next->previous = object->previous;
    object->previous = NULL;
    object->flags &= ~(unsigned)PKG_IS_LINKED;
}

/* Takes it out of the table and out of its parent's children. */
void pkg_withdraw(pkg_object *object) {
    if (object->flags & PKG_IS_REGISTERED) {
        pkg_object **link = bucket_of(object->address);
        while (*link != object) link = &(*link)->next_in_bucket;
        *link = object->next_in_bucket;
        pkg_state->object_count--;
        pkg_state->scales.known_bytes -= object->weight;
    }
    if (object->flags & PKG_IS_BLOCK) {
        pkg_object **link = blocks_beside(object);
        while (*link != object) link = &(*link)->next_block;
        *link = object->next_block;
    }
    pkg_unlink(object);
    pkg_forget_source(object);
    pkg_release(object);
    object->flags &= ~(unsigned)(PKG_IS_REGISTERED | PKG_IS_BLOCK);
    /* Unloading finds the finalizers through the table, so none may be left outside it. */
    SEXP watcher = pkg_part(object, PKG_ITS_WATCHER);
    if (watcher != R_NilValue) R_RunWeakRefFinalizer(watcher);
}

/* The registered objects that pass a test, in a pairlist, since acting on one may withdraw others. */
SEXP pkg_select(int (*test)(const pkg_object *, const void *), const void *data) {
    SEXP found = PROTECT(pkg_new_list());
    for (size_t i = 0; i < pkg_state->bucket_count; i++) {
        for (pkg_object *object = pkg_state->buckets[i]; object; object = object->next_in_bucket) {
            if (test(object, data)) pkg_push(found, object->self);
        }
    }
    UNPROTECT(1);
    return CDR(found);
}

/* One that has been given to C may be stale, so an owner comes before it. */
pkg_object *pkg_owner_of(uint64_t address, const pkg_type *to, const pkg_handle *handle) {
    int may_be_memory = !handle || handle->is_memory;
    pkg_object *found = NULL;
    for (pkg_object *object = *bucket_of(address); object; object = object->next_in_bucket) {
        if (object->address != address || !object->handle || (object->flags & PKG_IS_NAME)) continue;
        if (object->handle->is_memory ? !may_be_memory : strcmp(object->to->name, to->name) != 0) continue;
        if (object->flags & PKG_IS_OWNED) return object;
        if (!found) found = object;
    }
    return found;
}
