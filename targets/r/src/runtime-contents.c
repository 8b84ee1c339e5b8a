/* Filling a bag: with arguments, and with the handles and memory that they lead to. */
#include "runtime-internal.h"

/* A smaller number is more likely a count than a handle. */
#define PKG_LEAST_ADDRESS 4096
#define PKG_FEW_PLACES 32

static void append(SEXP *last, SEXP x) {
    if (x != R_NilValue) *last = SETCDR(*last, Rf_cons(x, R_NilValue));
}

static void append_each(SEXP *last, SEXP list) {
    PKG_EACH_CELL(cell, list) append(last, CAR(cell));
}

/* What R knows a record, a buffer or a view to point at. One whose stamp is `stamp` has been asked already. */
static void append_pointees(SEXP *last, pkg_object *object, uint64_t stamp) {
    for (; object && object->stamp != stamp; object = object->parent) {
        object->stamp = stamp;
        SEXP pointees = pkg_part(object, PKG_ITS_POINTEES);
        for (R_xlen_t i = 0, count = Rf_xlength(pointees); i < count; i++) append(last, VECTOR_ELT(pointees, i));
        append_each(last, pkg_part(object, PKG_ITS_BASES));
    }
}

/* Bags are copied from holder to holder, and would double on every round. */
static void remove_repeats(SEXP bag) {
    const void *memory = vmaxget();
    size_t places = PKG_FEW_PLACES;
    for (size_t count = (size_t)Rf_xlength(bag); places < 2 * count;) places *= 2;
    SEXP few[PKG_FEW_PLACES], *seen = places > PKG_FEW_PLACES ? (SEXP *)R_alloc(places, sizeof(SEXP)) : few;
    memset(seen, 0, places * sizeof(SEXP));
    for (SEXP before = R_NilValue, cell = bag; cell != R_NilValue; cell = CDR(cell)) {
        size_t at = ((uintptr_t)CAR(cell) * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (places - 1);
        while (seen[at] && seen[at] != CAR(cell)) at = (at + 1) & (places - 1);
        if (seen[at]) SETCDR(before, CDR(cell));
        else seen[at] = CAR(before = cell);
    }
    vmaxset(memory);
}

/* Lengthens a bag with what its records and views point at now, since the holder depends on those as well. */
void pkg_complete(SEXP bag) {
    uint64_t stamp = ++pkg_state->stamps;
    SEXP last = bag;
    PKG_EACH_CELL(cell, bag) last = cell;
    PKG_EACH_CELL(cell, bag) {
        append_pointees(&last, pkg_object_of(CAR(cell)), stamp);
        SEXP pointees = TYPEOF(CAR(cell)) == RAWSXP ? Rf_getAttrib(CAR(cell), Rf_install("pointees")) : R_NilValue;
        if (TYPEOF(pointees) == LISTSXP) append_each(&last, pointees);
    }
    remove_repeats(bag);
}

static void append_owners(SEXP *last, const char *bytes, size_t size) {
    for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
        uintptr_t address;
        memcpy(&address, bytes + at, sizeof address);
        if (address < PKG_LEAST_ADDRESS) continue;
        for (const pkg_object *object = pkg_objects_at(address); object; object = object->next_in_bucket) {
            if (object->address != address || (object->flags & PKG_IS_NAME)) continue;
            if (object->handle) append(last, object->self);
        }
        const pkg_object *block = pkg_block_around(address);
        if (block) append(last, block->self);
    }
}

static void append_stored(SEXP *last, pkg_call *call, const pkg_leading *leading) {
    const pkg_slot *slot = &call->function->slots[leading->slot];
    const pkg_contents *contents = &call->contents[leading->slot];
    SEXP x = contents->argument;
    if (!x || x == R_NilValue || Rf_inherits(x, "bindgen_sentinel")) return;
    int is_pointer = slot->storage == PKG_VALUE && slot->type->kind == PKG_POINTER;
    const char *bytes = is_pointer ? contents->small.pointer : contents->value;
    size_t room = is_pointer || slot->storage == PKG_ELEMENTS ? contents->size : slot->type->size;
    uint64_t size = pkg_size_for(call, leading->slot, leading->bytes);
    if (size > room) size = room;

    pkg_object *container = pkg_object_of(x);
    if (container && pkg_memory(container) != bytes) container = NULL;
    if (container && container->space == PKG_DEVICE) return;
    append_owners(last, bytes, (size_t)size);
    PKG_EACH_CELL(cell, contents->bag ? CDR(contents->bag) : R_NilValue) {
        if (!container || CAR(cell) != x) append(last, CAR(cell));
    }
    if (!container) return;
    append_pointees(last, container, ++pkg_state->stamps);
    for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
        append(last, pkg_held_at(container, bytes + at));
    }
}

/* Every call on a stream would have a capture copy all that the stream keeps, so it takes only what is new to it. */
static void append_kept(SEXP *last, pkg_who who, int is_recording) {
    pkg_object *holder = who.through || who.address ? pkg_holder_at(who.address, who.kind, 0) : NULL;
    if (!holder) return;
    uint64_t since = is_recording && holder->recorded_at > pkg_state->last_capture_at ? holder->recorded_at : 0;
    if (is_recording) holder->recorded_at = ++pkg_state->stamps;
    PKG_EACH_CELL(kept, pkg_part(holder, PKG_ITS_KEPT)) {
        if (pkg_pocket_of(kept)->moment < since) break;
        PKG_EACH_CELL(cell, CAR(kept)) {
            const pkg_object *object = pkg_object_of(CAR(cell));
            if (!object || !(object->flags & PKG_IS_FREED)) append(last, CAR(cell));
        }
    }
}

static void append_argument(SEXP *last, const pkg_call *call, int position) {
    const pkg_contents *contents = &call->contents[position];
    if (contents->carrier && call->function->slots[position].storage == PKG_CLOSURE) pkg_restore_closure(contents);
    if (contents->bag) append_each(last, CDR(contents->bag));
    else if (pkg_live_argument(call, position)) append(last, contents->argument);
}

/* The complete bag of a step's `slots` and `contents`, not protected. */
SEXP pkg_gather(pkg_call *call, const pkg_step *step, int is_recording) {
    SEXP bag = PROTECT(pkg_new_list()), last = bag;
    for (const int *slot = step->slots; slot && *slot != PKG_NOWHERE; slot++) append_argument(&last, call, *slot);
    for (const pkg_leading *leading = step->contents; leading && leading->slot != PKG_NOWHERE; leading++) {
        if (leading->bytes) append_stored(&last, call, leading);
        else append_kept(&last, pkg_who_is_in(call, leading->slot), is_recording);
    }
    pkg_complete(CDR(bag));
    UNPROTECT(1);
    return CDR(bag);
}

/* Likewise for hand-written C's value, or list of them. */
SEXP pkg_gather_values(SEXP values) {
    SEXP bag = PROTECT(pkg_new_list()), last = bag;
    for (R_xlen_t i = 0; i < (TYPEOF(values) == VECSXP ? XLENGTH(values) : 1); i++) {
        SEXP x = TYPEOF(values) == VECSXP ? VECTOR_ELT(values, i) : values;
        if (pkg_object_of(x) && !pkg_why_dead(x)) append(&last, x);
        if (TYPEOF(x) != RAWSXP) continue;
        append(&last, x);
        append_owners(&last, (const char *)RAW(x), (size_t)XLENGTH(x));
    }
    pkg_complete(CDR(bag));
    UNPROTECT(1);
    return CDR(bag);
}

void pkg_depend_on(SEXP buffer, SEXP values) {
    pkg_object *object = pkg_live_object(buffer, &(pkg_place){.name = "buffer"});
    pkg_set_part(object, PKG_ITS_BASES, pkg_gather_values(values));
    object->flags |= PKG_HAS_HANDLES;
}
