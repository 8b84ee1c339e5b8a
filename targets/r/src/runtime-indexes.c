/* Integers that C counts from zero, and R from the step's `first`. */
#include "runtime-internal.h"

void pkg_index_to_c(pkg_call *call, const pkg_step *step) {
    const pkg_slot *slot = &call->function->slots[step->slot];
    pkg_contents *contents = &call->contents[step->slot];
    pkg_whole index = pkg_load_whole(slot->type, contents->value);
    if (index.negative || index.bits < (uint64_t)step->first) {
        pkg_refuse(&(pkg_place){.name = slot->name}, "counts from %d, so it cannot be %lld", step->first, (long long)index.bits);
    }
    pkg_store(slot->type->size, contents->value, index.bits - (uint64_t)step->first);
}

void pkg_index_from_c(pkg_call *call, const pkg_step *step) {
    const pkg_slot *slot = &call->function->slots[step->slot];
    pkg_contents *contents = &call->contents[step->slot];
    pkg_whole index = pkg_load_whole(slot->type, contents->value);
    uint64_t most = UINT64_MAX >> (64 - 8 * slot->type->size + (slot->type->flags & PKG_SIGNED ? 1 : 0));
    if (!index.negative && index.bits > most - (uint64_t)step->first) {
        pkg_abandon(call, step->results);
        pkg_refuse(&(pkg_place){.name = slot->name}, "is too large to count from %d", step->first);
    }
    pkg_store(slot->type->size, contents->value, index.bits + (uint64_t)step->first);
}
