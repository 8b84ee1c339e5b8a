/* What the library and the drawer of programs both know. */
#include "world.h"

enum { KINDS = 6, VARIABLES = 6, EDGES = 256, CAPTURED_KIND = 4 };
typedef enum { ADDS, REPLACES, BY_INDEX } keeping;

/* The truth about a kind of object, which the spec is meant to state. `parent` is -1 if it has none. */
typedef struct { int parent, given, kept; keeping mode; int has_context, can_jam; } traits;

typedef struct object object;
typedef struct { object *to; int index; } edge;

struct object {
    int id, kind, program, context, is_alive, is_jammed, was_copied, edge_count, visit;
    /* The action by which the program freed it, though C may not have heard yet; or 0. */
    int closed_by;
    object *parent, *older;
    /* An index below zero is what a capture gave it, which nothing lets go of. */
    edge edges[EDGES];
    void (*listener)(void *);
    void *user;
};

/* One of the programs that take turns in this process. */
typedef struct {
    object *newest, *variables[VARIABLES], *views[VARIABLES];
    int steps_left;
} program;

/* The action that is under way. */
typedef struct { action what; int program, kind, slot, other, number, fails, is_stale, may_wait, ends_capture; object *subject, *second; } step;

extern const traits kinds[KINDS];
extern program *programs;
extern step now;
extern int current_context, callback_depth;
/* The object whose work is being captured, and what that work has been given so far. */
extern object *capturing, recorded;
/* The object whose call has called back. */
extern object *firing;

void violation(int rule, const object *about, const char *what);
int is_under(const object *lower, const object *upper);
int needs(object *from, const object *to);
int is_held_from_outside(const object *top);
int is_held_by_a_ring(const object *wanted);
