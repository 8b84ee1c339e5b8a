/* A library that knows which of its objects are alive. It also tells the program what to do next, and judges the outcome. */
#include "shape.h"

typedef enum { WORLD_OK, WORLD_FAILED, WORLD_JAMMED } status;

/* `slot` and `other` number the program's variables, from 1. An `other` of 0 is NULL. */
typedef enum { STOP, MAKE, USE, FREE, CLOSE, DROP, COPY, SAME, KEEP, CLEAR, VIEW, PEEK, UNVIEW, LISTEN, FIRE, ENTER, RESET, BEGIN, RUN, END, COLLECT } action;
typedef enum { DONE, RAISED, REFUSED } outcome;

int world_slots(void);
void world_next(int *what, int *kind, int *slot, int *other, int *number);
void world_done(int how);

void world_current(int *context);
void world_enter(int context);
void world_reset(int context);

#define DECLARE(k, parent_t, kept_t) \
    status k##_make(parent_t parent, k##_t *made); \
    status k##_free(k##_t handle); \
    void k##_use(k##_t handle); \
    k##_t k##_same(k##_t handle); \
    status k##_keep(k##_t holder, int index, kept_t kept); \
    void k##_clear(k##_t holder); \
    void *k##_view(k##_t base); \
    void k##_listen(k##_t holder, void (*listener)(void *user), void *user); \
    void k##_fire(k##_t handle); \
    void k##_run(k##_t handle);
EACH_KIND(DECLARE)

void world_peek(const void *view);
status world_begin(k4_t stream);
status world_end(k4_t stream, k4_t *captured);
