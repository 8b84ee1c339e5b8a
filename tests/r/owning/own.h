/* A library that writes down how its things were freed. */
#include <stddef.h>

typedef struct own_part own_part;
typedef struct {
    void *friend;
    double *cells;
    own_part *inner; /* the thing itself, as a part */
} own_thing;
typedef struct own_slab own_slab;
typedef int own_ticket;

typedef struct {
    const double *data;
} own_view;

typedef struct {
    own_thing *thing;
} own_note;

typedef struct {
    void *first, *second;
} own_pair;

/** A handle with padding. */
typedef struct {
    char letter;
    double number;
} own_badge;

typedef union {
    own_thing *thing;
    double number;
} own_either;

typedef void (*own_visitor)(void *user);
typedef void (*own_bell)(void);

/** What has been freed since the last call, such as "2 1!". A mark says that it was too late, or inside a callback. */
const char *own_freed(void);
/** From now on that goes to the standard output. */
void own_say(void);

own_thing *own_open(int id);
void own_close(own_thing *thing);
own_thing *own_thing_at(size_t address);
int own_id(const own_thing *thing);
own_part *own_part_of(own_thing *thing, int id);
void own_part_close(own_part *part);
void own_attach(own_thing *thing, own_thing *other);
void own_join(own_part *part, own_part *other);
void own_attach_note(own_thing *thing, const own_note *other);
void own_take(own_thing *thing, own_thing *taken);
void own_remember(own_thing *remembered);
own_ticket own_ticket_take(void);
void own_ticket_return(own_ticket ticket);

/** Device memory, of the device that is current. */
void *own_block_new(int id, size_t size);
void own_block_free(void *block);
void own_current(int *device);
void own_enter(int device);
void own_reset(void);

/** A gate refuses to close, with 1, while the thing that it waits for is open. */
typedef struct own_gate own_gate;
own_gate *own_gate_open(int id, own_thing *awaited);
int own_gate_close(own_gate *gate);

own_badge own_badge_of(char letter);
void own_file(own_thing *thing, own_badge badge, own_thing *filed);
void own_unfile(own_thing *thing, own_badge badge);
void own_register(const double *registered);
void own_unregister(const double *registered);
void own_aim(own_thing *thing, const own_pair *aimed);

/** What a capture makes has the id 0. */
void own_begin(own_thing *queue);
own_thing *own_end(own_thing *queue);
void own_run(void *block);
void own_run_on(own_thing *queue);
void own_run_later(own_visitor once, void *user);
/** Calls the last function that own_run_later was given, perhaps on a thread of its own. */
void own_replay(int on_a_thread);

/** Writes to all of its bytes. */
own_slab *own_slab_new(size_t bytes);
void own_slab_free(own_slab *slab);
/** The most slabs that there have been at once, since the last call. */
int own_most_slabs(void);

own_view own_view_of(const double *values);
const double *own_second(const double *values);
const unsigned char *own_rest(const char *text);
/** Its cells hold its id. */
own_view own_cells(own_thing *first, own_thing *thing);
own_view own_cells_in(own_thing *first, own_thing *thing);
const double *own_map(own_ticket ticket);
void own_point(own_view *view, const double *values);
double own_first(own_view view);
double own_first_at(const own_view *view);
int own_either_id(own_either either);

void own_each(own_visitor visit, void *user);
/** Each is removed by giving the same function and user data again. */
void own_watch(own_visitor hear, void *user);
void own_unwatch(own_visitor visit, void *user);
void own_later(own_visitor once, void *user);
void own_hang(own_bell bell);
void own_unhang(own_bell bell);
/** It is rung while the thing is being closed. */
void own_on_close(own_thing *thing, own_bell knell);
/** Calls all of those, and returns how many there are. */
int own_ring(void);
