/* Draws the programs, one action at a time, and judges how each action ended.

   The programs of a process take turns, so that one collection serves them all. Half end by dropping all that they have,
   which must then be freed. The others leave it for exit.

   WORLD_SEED and WORLD_PROGRAMS choose them. WORLD_BROKEN names a rule, and keeps to the kind that the spec gets wrong for it.
   WORLD_TRACE=N prints the actions of program N - 1. */
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

enum { STEPS = 60, CONTEXTS = 2, COLLECTIONS = 60, LAST_COLLECTIONS = 12 };

program *programs;
step now;
static int program_count, broken, actions, refusals, expected_context, stream_slot = -1;
static unsigned long long state;

static int below(int bound) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)bound);
}

static int setting(const char *name) { return getenv(name) ? atoi(getenv(name)) : 0; }

int world_slots(void) {
    state = (unsigned)setting("WORLD_SEED"), program_count = setting("WORLD_PROGRAMS"), broken = setting("WORLD_BROKEN");
    programs = calloc((size_t)program_count, sizeof *programs);
    for (int i = 0; i < program_count; i++) programs[i].steps_left = 1 + below(2 * STEPS);
    return program_count * VARIABLES;
}

/* A variable that holds this kind, or with -1 none at all. */
static int variable(const program *of, int kind) {
    for (int tries = 0, at = below(VARIABLES); tries < VARIABLES; tries++, at = (at + 1) % VARIABLES)
        if (of->variables[at] ? of->variables[at]->kind == kind : kind < 0) return at;
    return -1;
}

static int is_the_stream(int of, int slot) { return capturing && capturing->program == of && slot == stream_slot; }

/* Fills in `now` for this action, if the program can take it. */
static int propose(int which, action what, int slot) {
    program *of = &programs[which];
    object *subject = of->variables[slot];
    now = (step){what, which, subject ? subject->kind : 0, slot, -1, below(3), below(8) == 0, 0, 0, 0, subject, NULL};
    switch (what) {
    case MAKE:
        now.kind = broken ? broken - 1 : below(KINDS);
        /* Prefer a kind that can be the child of what the program has, or keep it. */
        for (int tries = 0; !broken && tries < 2 && variable(of, kinds[now.kind].given) < 0 && variable(of, kinds[now.kind].kept) < 0; tries++) now.kind = below(KINDS);
        now.other = below(6) ? variable(of, kinds[now.kind].given) : -1;
        now.second = now.other < 0 ? NULL : of->variables[now.other];
        return !subject;
    case KEEP:
        now.other = subject ? variable(of, kinds[subject->kind].kept) : -1;
        now.second = now.other < 0 ? NULL : of->variables[now.other];
        return now.second != NULL;
    case COPY:
        now.what = broken == 4 ? SAME : COPY, now.other = variable(of, -1);
        if (!subject || now.other < 0 || (broken == 4 && (!subject->is_alive || subject->closed_by))) return 0;
        (of->variables[now.other] = subject)->was_copied = 1;
        return 1;
    case DROP:
        if (!subject || is_the_stream(which, slot)) return 0;
        of->variables[slot] = now.subject = NULL;
        return 1;
    case VIEW: return subject && !of->views[now.other = below(VARIABLES)];
    case PEEK: return (now.subject = of->views[slot]) != NULL;
    case UNVIEW:
        now.subject = NULL;
        return of->views[slot] ? (of->views[slot] = NULL, 1) : 0;
    case ENTER: case RESET:
        now.subject = NULL, now.number = which * CONTEXTS + below(CONTEXTS);
        return what == ENTER || !broken || broken == 3;
    case BEGIN:
        if (capturing || !subject || subject->kind != CAPTURED_KIND || (broken && broken != 5)) return 0;
        stream_slot = slot;
        return 1;
    case END:
        now.other = stream_slot, now.second = capturing;
        return !subject;
    case RUN: return subject && (!capturing || capturing->program == which);
    case COLLECT: case STOP:
        now.subject = NULL;
        return 1;
    default: return subject != NULL;
    }
}

static int propose_in_a_callback(void) {
    static const action nested[] = {DROP, DROP, USE, UNVIEW, CLOSE, FREE, STOP, STOP};
    int may_collect = below(program_count) < COLLECTIONS / 4;
    return propose(now.program, may_collect ? COLLECT : nested[below(sizeof nested / sizeof *nested)], below(VARIABLES));
}

/* One program goes on for a while, in a context of its own. A capture holds every program's frees back, so it soon ends. */
static int propose_a_step(int which) {
    static const action usual[] = {MAKE, MAKE, MAKE, MAKE, MAKE, MAKE, KEEP, KEEP, KEEP, KEEP, KEEP, DROP, DROP, DROP, USE, USE, FREE,
                                   CLOSE, COPY, CLEAR, VIEW, PEEK, PEEK, UNVIEW, LISTEN, FIRE, FIRE, ENTER, BEGIN};
    static const action captured[] = {RUN, RUN, RUN, DROP, DROP, END, END, KEEP, FREE};
    program *of = &programs[which];
    object *jammed = of->variables[below(VARIABLES)];
    if (current_context / CONTEXTS != which) return propose(which, ENTER, 0);
    if (jammed && kinds[jammed->kind].can_jam && below(10) == 0) jammed->is_jammed ^= 1;
    if (below(program_count * STEPS) < COLLECTIONS || (capturing && below(program_count) < COLLECTIONS / 4)) return propose(which, COLLECT, 0);
    action what = capturing ? captured[below(sizeof captured / sizeof *captured)] : below(120) ? usual[below(sizeof usual / sizeof *usual)] : RESET;
    if (!propose(which, what, below(VARIABLES))) return 0;
    of->steps_left--;
    return 1;
}

static int unfinished_program(void) {
    static int which;
    if (capturing) return capturing->program;
    if (programs[which].steps_left <= 0 || below(4) == 0) which = below(program_count);
    for (int tries = 0; tries < program_count; tries++, which = (which + 1) % program_count)
        if (programs[which].steps_left > 0) return which;
    return -1;
}

static int propose_an_ending(void) {
    static int cleared, collections;
    for (; cleared < program_count; cleared++) {
        for (object *each = programs[cleared].newest; each; each = each->older) each->is_jammed = 0;
        for (int slot = 0; slot < VARIABLES && cleared % 2 == 0; slot++)
            if (propose(cleared, DROP, slot) || propose(cleared, UNVIEW, slot)) return 1;
    }
    if (collections++ < LAST_COLLECTIONS) return propose(0, COLLECT, 0);
    for (int which = 0; which < program_count; which += 2)
        for (object *each = programs[which].newest; each; each = each->older)
            if (each->is_alive && !is_held_by_a_ring(each)) violation(6, each, "was dropped, and is still there");
    /* From here on, the program's variables hold nothing back. */
    for (int which = 0; which < program_count; which++) programs[which] = (program){.newest = programs[which].newest};
    return propose(0, STOP, 0);
}

static int is_dead(const object *named) { return !named->is_alive || named->closed_by; }

/* Moves what is under the subject from one `closed_by` to another. */
static void relabel(int from, int to) {
    for (object *each = programs[now.program].newest; each; each = each->older)
        if (each->closed_by == from && is_under(each, now.subject)) each->closed_by = to;
}

void world_next(int *what, int *kind, int *slot, int *other, int *number) {
    for (int is_drawn = 0; !is_drawn;) {
        int which = callback_depth ? 0 : unfinished_program();
        is_drawn = callback_depth ? propose_in_a_callback() : which < 0 ? propose_an_ending() : propose_a_step(which);
    }
    int first = now.program * VARIABLES + 1, passes_subject = now.subject && now.what != COPY;
    now.is_stale = (passes_subject && is_dead(now.subject)) || (now.second && is_dead(now.second));
    if ((now.what == FREE || now.what == CLOSE) && !now.is_stale) {
        now.ends_capture = is_under(capturing, now.subject);
        now.may_wait = is_under(firing, now.subject) || (is_held_from_outside(now.subject) && !now.ends_capture);
        relabel(0, actions + 1);
    }
    if (now.what == ENTER) expected_context = now.number;
    *what = now.what, *kind = now.kind, *slot = first + now.slot, *other = now.other < 0 ? 0 : first + now.other, *number = now.number;
    if (setting("WORLD_TRACE") == now.program + 1) {
        printf("action %d: slot %d (object %d), other %d (object %d), number %d\n", *what, *slot, now.subject ? now.subject->id : 0, *other,
               now.second ? now.second->id : 0, *number);
    }
}

static int has_a_jam(const object *top) {
    for (const object *each = programs[top->program].newest; each; each = each->older)
        if (each->is_alive && each->is_jammed && is_under(each, top)) return 1;
    return 0;
}

void world_done(int how) {
    static const object nothing;
    const object *about = now.subject ? now.subject : now.second ? now.second : &nothing;
    int is_a_free = now.what == FREE || now.what == CLOSE, can_fail = now.what == MAKE || now.what == KEEP || now.what == BEGIN || now.what == END;
    actions++, refusals += how == REFUSED;
    if (now.is_stale) {
        if (how != REFUSED && now.what != CLOSE) violation(3, about, "was not refused, though it had been freed");
    } else if (how == REFUSED) {
        violation(2, about, "was refused, though it is alive");
    } else if (is_a_free && now.may_wait && how == DONE) {
        /* It is freed when C no longer needs it, as one that was dropped is. */
    } else if (is_a_free ? how != (has_a_jam(about) ? RAISED : DONE) || about->is_alive != has_a_jam(about) : how != (can_fail && now.fails ? RAISED : DONE)) {
        violation(1, about, "was not freed or kept as the call's outcome says");
    }
    if (is_a_free && !now.is_stale && how != DONE) relabel(actions, 0);
    if (current_context != expected_context) violation(1, about, "left another context current");
    /* What is freed from now on, the program has not asked for. */
    now.what = USE;
}

__attribute__((destructor)) static void at_exit(void) {
    int objects = 0;
    for (int which = 0; which < program_count; which++)
        for (object *each = programs[which].newest; each; each = each->older, objects++)
            if (each->is_alive) violation(1, each, "was not freed at exit");
    printf("%d programs, %d actions, %d objects, %d refusals\n", program_count, actions, objects, refusals);
}
