/* The library. Nothing is ever really freed, so that a late use is reported and does no harm. */
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

const traits kinds[KINDS] = TRAITS;
int current_context, callback_depth;
object *capturing, recorded, *firing;

#define EACH_OBJECT(name, of) for (object *name = programs[of].newest; name; name = name->older)

void violation(int rule, const object *about, const char *what) {
    static int counts[7];
    if (counts[rule]++ < 3) printf("rule %d: object %d of program %d, a k%d, %s (action %d)\n", rule, about->id, about->program, about->kind, what, now.what);
    fflush(stdout);
}

int is_under(const object *lower, const object *upper) {
    while (lower && lower != upper) lower = lower->parent;
    return lower != NULL;
}

static int leads(object *from, const object *to, int visit) {
    if (!from || !from->is_alive || from->visit == visit) return 0;
    from->visit = visit;
    int found = from == to || leads(from->parent, to, visit);
    for (int i = 0; i < from->edge_count && !found; i++) found = leads(from->edges[i].to, to, visit);
    return found;
}

int needs(object *from, const object *to) {
    static int visit;
    return leads(from, to, ++visit);
}

/* Counting references cannot free a ring, so one may last until exit. */
int is_held_by_a_ring(const object *wanted) {
    EACH_OBJECT(holder, wanted->program)
        for (int i = 0; i < holder->edge_count; i++)
            if (needs(holder->edges[i].to, holder) && needs(holder, wanted)) return 1;
    return 0;
}

static int keeps_any_of(const object *holder, const object *top) {
    for (int i = 0; i < holder->edge_count; i++)
        if (holder->edges[i].to->is_alive && is_under(holder->edges[i].to, top)) return 1;
    return 0;
}

int is_held_from_outside(const object *top) {
    EACH_OBJECT(holder, top->program)
        if (holder->is_alive && !is_under(holder, top) && keeps_any_of(holder, top)) return 1;
    return capturing && keeps_any_of(&recorded, top);
}

static int is_named_by(object *name, const object *wanted) { return name && !name->closed_by && needs(name, wanted); }

static int is_reachable(const object *wanted) {
    const program *owner = &programs[wanted->program];
    for (int i = 0; i < VARIABLES; i++)
        if (is_named_by(owner->variables[i], wanted) || is_named_by(owner->views[i], wanted)) return 1;
    return 0;
}

static int arrives(object *given) {
    if (!given->is_alive) violation(3, given, "reached C after it was freed");
    return given->is_alive;
}

static void add_edge(object *holder, object *to, int index) {
    for (int i = 0; i < holder->edge_count; i++)
        if (holder->edges[i].to == to && holder->edges[i].index == index) return;
    if (holder->edge_count == EDGES) abort();
    holder->edges[holder->edge_count++] = (edge){to, index};
}

/* Forgets what was kept under these indices. */
static void let_go(object *holder, int least, int most) {
    int count = 0;
    for (int i = 0; i < holder->edge_count; i++)
        if (holder->edges[i].index < least || holder->edges[i].index > most) holder->edges[count++] = holder->edges[i];
    holder->edge_count = count;
}

static void die(object *gone) {
    gone->is_alive = 0;
    if (gone == capturing) capturing = NULL;
}

static status make(int kind, object *parent, object **made) {
    static int last_id;
    if ((parent && !arrives(parent)) || now.fails) return WORLD_FAILED;
    program *owner = &programs[now.program];
    object *fresh = calloc(1, sizeof *fresh);
    fresh->id = ++last_id, fresh->kind = kind, fresh->program = now.program, fresh->is_alive = 1, fresh->older = owner->newest;
    fresh->context = kinds[kind].has_context ? current_context : -1;
    fresh->parent = kinds[kind].parent < 0 ? NULL : parent;
    *made = owner->newest = owner->variables[now.slot] = fresh;
    return WORLD_OK;
}

static void check_automatic(object *doomed) {
    if (callback_depth) violation(5, doomed, "was freed inside a callback");
    if (capturing) violation(5, doomed, "was freed during a capture");
    if (is_reachable(doomed)) violation(2, doomed, "was freed while the program could still reach it");
    EACH_OBJECT(holder, doomed->program)
        for (int i = 0; i < holder->edge_count; i++)
            if (holder->is_alive && holder->edges[i].to == doomed && !needs(doomed, holder)) violation(2, doomed, "was freed before its holder");
}

/* Only the free of the object that is being captured cannot wait, since the capture would never end. */
static void check_explicit(object *doomed) {
    if (is_under(firing, doomed)) violation(2, doomed, "was freed while a call was using it");
    if (now.ends_capture) return;
    if (capturing && keeps_any_of(&recorded, doomed)) violation(2, doomed, "was closed, and freed while a capture needed it");
    EACH_OBJECT(holder, doomed->program)
        if (holder->is_alive && !is_under(holder, now.subject) && keeps_any_of(holder, doomed) && (is_reachable(holder) || !needs(doomed, holder)))
            violation(2, doomed, "was closed, and freed before its holder");
}

static status destroy(object *doomed) {
    int is_asked_for = (now.what == FREE || now.what == CLOSE) && is_under(doomed, now.subject);
    if (!doomed->is_alive) return violation(doomed->was_copied ? 4 : 1, doomed, "was freed twice"), WORLD_OK;
    if (doomed->context >= 0 && doomed->context != current_context) violation(1, doomed, "was freed in another context");
    EACH_OBJECT(child, doomed->program)
        if (child->is_alive && child->parent == doomed) violation(1, doomed, "was freed before its child");
    is_asked_for ? check_explicit(doomed) : check_automatic(doomed);
    if (doomed->is_jammed) return WORLD_JAMMED;
    die(doomed);
    return WORLD_OK;
}

static status keep(object *holder, int index, object *kept) {
    if (!arrives(holder) || !arrives(kept) || now.fails) return WORLD_FAILED;
    if (kinds[holder->kind].mode == REPLACES) let_go(holder, 0, EDGES);
    if (kinds[holder->kind].mode == BY_INDEX) let_go(holder, index, index);
    if (kept != holder) add_edge(holder, kept, index);
    return WORLD_OK;
}

static void fire(object *source) {
    if (!arrives(source) || !source->listener) return;
    step outer = now;
    callback_depth++, firing = source;
    source->listener(source->user);
    callback_depth--, firing = NULL;
    if (now.what != STOP) violation(2, source, "had lost its closure");
    now = outer;
}

static void run(object *given) {
    if (!arrives(given) || !capturing) return;
    add_edge(&recorded, given, -1);
    for (int i = 0; i < given->edge_count; i++) add_edge(&recorded, given->edges[i].to, -1);
}

void world_current(int *context) { *context = current_context; }
void world_enter(int context) { current_context = context; }
void world_peek(const void *view) { arrives((object *)((const char *)view - 1)); }

void world_reset(int context) {
    EACH_OBJECT(inside, now.program)
        if (inside->context == context)
            EACH_OBJECT(lower, now.program)
                if (is_under(lower, inside)) die(lower);
}

status world_begin(k4_t stream) {
    if (!arrives((object *)stream) || now.fails) return WORLD_FAILED;
    capturing = (object *)stream;
    recorded.edge_count = 0;
    return WORLD_OK;
}

status world_end(k4_t stream, k4_t *captured) {
    capturing = NULL;
    if (!arrives((object *)stream) || make(CAPTURED_KIND, NULL, (object **)captured)) return WORLD_FAILED;
    for (int i = 0; i < recorded.edge_count; i++) add_edge((object *)*captured, recorded.edges[i].to, -1);
    return WORLD_OK;
}

#define DEFINE(k, parent_t, kept_t) \
    status k##_make(parent_t parent, k##_t *made) { return make(#k[1] - '0', (object *)parent, (object **)made); } \
    status k##_free(k##_t handle) { return destroy((object *)handle); } \
    void k##_use(k##_t handle) { arrives((object *)handle); } \
    k##_t k##_same(k##_t handle) { arrives((object *)handle); return handle; } \
    status k##_keep(k##_t holder, int index, kept_t kept) { return keep((object *)holder, index, (object *)kept); } \
    void k##_clear(k##_t holder) { if (arrives((object *)holder)) let_go((object *)holder, 0, EDGES); } \
    void *k##_view(k##_t base) { arrives(programs[now.program].views[now.other] = (object *)base); return (char *)base + 1; } \
    void k##_listen(k##_t holder, void (*listener)(void *), void *user) { \
        if (arrives((object *)holder)) ((object *)holder)->listener = listener, ((object *)holder)->user = user; \
    } \
    void k##_fire(k##_t handle) { fire((object *)handle); } \
    void k##_run(k##_t handle) { run((object *)handle); }
EACH_KIND(DEFINE)
