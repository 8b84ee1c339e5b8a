/* The contexts that handles are made in: asking for one, entering it, counting its references, and ending it.

   The session lists the contexts of every loaded package. A handle's may be another package's, which the runtime
   recognises by name, since that package may have been loaded more than once. */
#include <stdlib.h>

#include "runtime-internal.h"

struct pkg_references {
    struct pkg_references *next;
    uint64_t number, count;
};

static pkg_context **link_to(const pkg_context *context) {
    pkg_context **link = &pkg_state->contexts;
    while (*link && *link != context) link = &(*link)->next;
    return link;
}

/* Only its own package can look in its library. */
static void find_functions(pkg_context *context) {
    pkg_function *functions[] = {context->current, context->enter, context->retain, context->release, context->active};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) pkg_find_helper(functions[i]);
}

void pkg_offer_contexts(void) {
    for (pkg_context *const *context = pkg_contexts; *context; context++) {
        if ((*context)->package || *link_to(*context)) continue;
        (*context)->find_functions = find_functions;
        (*context)->next = pkg_state->contexts;
        pkg_state->contexts = *context;
    }
}

static int is_in_a_context_of_ours(const pkg_object *object, const void *unused) {
    (void)unused;
    return object->context && object->context->find_functions == find_functions;
}

int pkg_are_contexts_in_use(void) {
    return pkg_select(is_in_a_context_of_ours, NULL) != R_NilValue;
}

void pkg_withdraw_contexts(void) {
    for (pkg_context *const *context = pkg_contexts; *context; context++) {
        pkg_context **link = link_to(*context);
        if (*link) *link = (*context)->next;
        for (struct pkg_references *counted; (counted = (*context)->references); free(counted)) {
            (*context)->references = counted->next;
        }
    }
}

/* The search for a missing library is slow, so for another package's sake it is made only once. */
static pkg_context *studied(pkg_context *context) {
    int is_ours = context->find_functions == find_functions;
    if (!context->is_studied || (is_ours && context->current && !pkg_is_found(context->current))) {
        context->find_functions(context);
        context->is_studied = 1;
    }
    return context;
}

static pkg_context *offered_as(const char *name) {
    pkg_context *context = pkg_state->contexts;
    while (context && strcmp(context->name, name) != 0) context = context->next;
    return context;
}

/* The context as its own package describes it; NULL if that is not installed. */
static pkg_context *original_of(pkg_context *context) {
    if (!context->package) return context;
    if (!offered_as(context->name) && !context->is_studied) {
        pkg_evaluate(".pkg_load", Rf_list1(Rf_mkString(context->package)));
        context->is_studied = !offered_as(context->name);
    }
    return offered_as(context->name);
}

/* Calls one of a context's functions with these integers or addresses. Returns whether it succeeded. */
static int ask(pkg_function *function, const uint64_t *values) {
    if (!pkg_is_found(function)) return 0;
    pkg_scalar cells[function->slot_count];
    void *arguments[function->slot_count];
    for (int i = 0; i < function->returned; i++) {
        const pkg_slot *slot = &function->slots[i];
        int is_value = slot->storage == PKG_VALUE || slot->storage == PKG_CONSTANT;
        pkg_store(is_value ? slot->type->size : sizeof(void *), arguments[i] = &cells[i], values[i]);
    }
    uint64_t status = pkg_call_with(function, arguments);
    return !function->errors || function->status != function->returned || !pkg_is_failure(function, status);
}

static int ask_current(const pkg_context *context, uint64_t *current) {
    pkg_scalar value = {.bytes = {0}};
    if (context->current && !context->current->returned) {
        if (!pkg_is_found(context->current)) return 0;
        *current = pkg_call_with(context->current, NULL);
        return !context->current->errors || !pkg_is_failure(context->current, *current);
    }
    if (context->current && !ask(context->current, (uint64_t[]){(uintptr_t)&value})) return 0;
    *current = pkg_load(context->type, &value);
    return 1;
}

int pkg_current_context(pkg_context *context, uint64_t *current) {
    context = original_of(context);
    return context && ask_current(studied(context), current);
}

void pkg_note_context_of(pkg_object *object) {
    pkg_context *context = original_of(object->handle->context);
    if (context && ask_current(studied(context), &object->made_in)) object->context = context;
}

void pkg_find_context(pkg_call *call, const pkg_step *step) {
    uint64_t status = 0;
    pkg_resolve(step->function);
    pkg_call_plainly(step->function, &call->contents[step->slot].value, call->arguments[step->from], &status);
    pkg_check(step->function, status);
}

/* Returns whether it had to change the current context, which is then in `previous`. */
int pkg_enter_context_of(const pkg_object *object, uint64_t *previous) {
    if (!object || !object->context || !object->context->enter) return 0;
    if (!ask_current(object->context, previous) || *previous == object->made_in) return 0;
    ask(object->context->enter, &object->made_in);
    return 1;
}

void pkg_leave_context_of(const pkg_object *object, uint64_t previous) {
    ask(object->context->enter, &previous);
}

/* Ending */

static int belongs_to(const pkg_object *object, const void *context) {
    return object->context && strcmp(object->context->name, ((const pkg_context *)context)->name) == 0;
}

/* Without `which`, nobody can tell whose handles are gone, so none is freed automatically any more. */
static void end_among(SEXP objects, const uint64_t *which) {
    PKG_EACH_CELL(cell, objects) {
        pkg_object *object = pkg_object_of(CAR(cell));
        if (which && *which == object->made_in) pkg_mark_freed(object);
        else if (!which && (object->flags & PKG_IS_ORPHAN)) pkg_leave_to_c(object);
        else if (!which) object->flags &= ~(unsigned)PKG_IS_AUTOMATIC;
    }
}

/* Returns whether C said which context has the number. */
static int look_up(pkg_context *context, uint64_t number, uint64_t *which) {
    *which = number;
    if (!context->current || !context->retain) return 1;
    pkg_scalar value = {.bytes = {0}};
    if (!ask(studied(context)->retain, (uint64_t[]){(uintptr_t)&value, number})) return 0;
    ask(context->release, &number);
    *which = pkg_load(context->type, &value);
    return 1;
}

static int is_shared_with(const pkg_context *one, const pkg_context *other) {
    return one == other || (one->shared_as && other->shared_as && strcmp(one->shared_as, other->shared_as) == 0);
}

/* In every package that shares it. `number` is NULL if it is not known. */
void pkg_end_numbered(const pkg_context *ended, const uint64_t *number) {
    for (pkg_context *context = pkg_state->contexts; context; context = context->next) {
        if (!is_shared_with(context, ended)) continue;
        SEXP objects = PROTECT(pkg_select(belongs_to, context));
        uint64_t which;
        if (objects != R_NilValue) end_among(objects, number && look_up(context, *number, &which) ? &which : NULL);
        UNPROTECT(1);
    }
}

/* `which` is NULL if it is not known. */
void pkg_end_context(const pkg_context *context, const uint64_t *which) {
    if (!which || !context->retain) {
        pkg_end_numbered(context, which);
        return;
    }
    end_among(PROTECT(pkg_select(belongs_to, context)), which);
    UNPROTECT(1);
}

/* Counting */

static uint64_t *count_of(pkg_context *context, uint64_t number) {
    struct pkg_references *counted = context->references;
    while (counted && counted->number != number) counted = counted->next;
    if (counted) return &counted->count;
    if (!(counted = malloc(sizeof *counted))) Rf_error("out of memory");
    *counted = (struct pkg_references){context->references, number, 0};
    context->references = counted;
    return &counted->count;
}

void pkg_retain_context(pkg_context *context, uint64_t number) {
    ++*count_of(context, number);
}

static int is_active(pkg_context *context, uint64_t number) {
    pkg_function *active = context->active;
    if (!active) return 0;
    pkg_find_helper(active);
    pkg_scalar answers[active->returned];
    uint64_t values[active->returned];
    memset(answers, 0, sizeof answers);
    for (int i = 0; i < active->returned; i++) values[i] = (uintptr_t)&answers[i];
    if (context->current) values[0] = number;
    return ask(active, values) && answers[active->returned - 1].bits;
}

void pkg_release_context(pkg_context *context, uint64_t number) {
    uint64_t *count = count_of(context, number);
    if (*count) --*count;
    if (!*count && !is_active(context, number)) pkg_end_numbered(context, &number);
}
