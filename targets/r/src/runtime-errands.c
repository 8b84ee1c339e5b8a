/* Calls whose arguments never change: those that start the library, and those of a macro. And what listeners hear. */
#include "runtime-internal.h"

#define PKG_EACH_ERRAND(errand, list) for (const pkg_errand *errand = (list); errand->function; errand++)

static char heard[4 * PKG_MESSAGE_SIZE];
size_t pkg_heard_length; /* with the NUL */
uint64_t pkg_heard_code;

/* A failure on another thread is no wrapper's. */
void pkg_hear(const void *text, uint64_t code) {
    if (!pkg_is_on_r_thread()) return;
    if (!pkg_heard_length) pkg_heard_code = code;
    size_t used = pkg_heard_length ? pkg_heard_length - 1 : 0;
    snprintf(heard + used, sizeof heard - used, "%s%s", used && text ? "; " : "", text ? (const char *)text : "");
    pkg_heard_length = strlen(heard) + 1;
    pkg_ask_attention();
}

/* The text, which is then forgotten; or NULL. */
const char *pkg_take_heard(void) {
    const char *text = pkg_heard_length > 1 ? heard : NULL;
    pkg_heard_length = 0;
    return text;
}

/* Its function has been found. What that returns goes to `result` too, unless that is NULL. */
uint64_t pkg_run_errand(const pkg_errand *errand, void *result) {
    pkg_function *function = errand->function;
    pkg_scalar cells[function->slot_count];
    void *arguments[function->slot_count];
    for (int i = 0; i < function->returned; i++) {
        const pkg_slot *slot = &function->slots[i];
        int is_value = slot->storage == PKG_VALUE || slot->storage == PKG_CONSTANT;
        pkg_store(is_value ? slot->type->size : sizeof(void *), arguments[i] = &cells[i], errand->arguments[i]);
    }
    if (errand->listener) cells[errand->position].code = errand->listener;
    if (!result) return pkg_call_with(function, arguments);
    pkg_call_into(function, result, arguments);
    return 0;
}

void pkg_start_library(void) {
    static int is_started;
    if (is_started) return;
    PKG_EACH_ERRAND(errand, pkg_on_load) {
        pkg_resolve(errand->function);
        /* The library keeps the listener's address. */
        if (errand->listener) pkg_stay_loaded();
        uint64_t status = pkg_run_errand(errand, NULL);
        if (errand->function->status == errand->function->returned) pkg_check(errand->function, status);
    }
    is_started = 1;
}

/* Whether the library has all that it needs. If that `is_required`, what is missing is an error. */
int pkg_find_recipe(pkg_recipe *recipe, int is_required) {
    PKG_EACH_ERRAND(errand, recipe->errands) {
        if (!(is_required ? pkg_resolve(errand->function) : pkg_find(&errand->function->symbol))) return 0;
    }
    pkg_symbol *variable = &recipe->variable;
    return !variable->name || (is_required ? pkg_require(variable, variable->name) : pkg_find(variable));
}

PKG_CALLER(pkg_follow_recipe) {
    const pkg_recipe *recipe = (const pkg_recipe *)(uintptr_t)function;
    PKG_EACH_ERRAND(errand, recipe->errands) {
        pkg_run_errand(errand, recipe->gives == PKG_GIVES_LAST && !errand[1].function ? result : NULL);
    }
    uintptr_t variable = (uintptr_t)recipe->variable.address;
    if (recipe->gives == PKG_GIVES_CONSTANT) pkg_store(recipe->size, result, recipe->constant);
    if (recipe->gives == PKG_GIVES_ADDRESS) pkg_store(recipe->size, result, variable);
    if (recipe->gives == PKG_GIVES_CONTENTS) memcpy(result, (const void *)variable, recipe->size);
}
