/* Things are never really freed, so that misuse is reported and not undefined. */
#include "own.h"
#include "twin.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct own_part {
    own_thing thing;
    int id, is_closed;
    double cell;
    own_part *needed, *taken, *awaited;
    own_bell knell;
};

static char freed[4096];
static int is_inside, is_said, slabs, most_slabs;

const char *own_freed(void) {
    static char copy[sizeof freed];
    strcpy(copy, freed + (*freed == ' '));
    *freed = 0;
    return copy;
}

void own_say(void) { is_said = 1; }

own_part *own_part_of(own_thing *thing, int id) {
    own_part *part = calloc(1, sizeof *part);
    *part = (own_part){{NULL, &part->cell, part}, id, 0, id, (own_part *)thing, NULL, NULL, NULL};
    return part;
}

void own_part_close(own_part *part) {
    const own_part *friend = part->thing.friend;
    int is_late = (part->needed && part->needed->is_closed) || (friend && friend->is_closed);
    const char *mark = part->is_closed || is_inside || is_late ? "!" : "";
    if (is_said) dprintf(1, "%d%s ", part->id, mark);
    else snprintf(freed + strlen(freed), sizeof freed - strlen(freed), " %d%s", part->id, mark);
    part->is_closed = 1;
    if (part->knell) part->knell();
    if (part->taken) own_part_close(part->taken);
}

own_thing *own_open(int id) { return &own_part_of(NULL, id)->thing; }
void own_close(own_thing *thing) { own_part_close((own_part *)thing); }
own_thing *own_thing_at(size_t address) { return (own_thing *)address; }
int own_id(const own_thing *thing) { return ((const own_part *)thing)->id; }
void own_attach(own_thing *thing, own_thing *other) { thing->friend = other; }
void own_join(own_part *part, own_part *other) { part->thing.friend = other; }
void own_attach_note(own_thing *thing, const own_note *other) { thing->friend = other->thing; }
void own_take(own_thing *thing, own_thing *taken) { ((own_part *)thing)->taken = (own_part *)taken; }
void own_remember(own_thing *remembered) { (void)remembered; }
own_ticket own_ticket_take(void) { return 3; }
void own_ticket_return(own_ticket ticket) { (void)ticket; }

void own_on_close(own_thing *thing, own_bell knell) { ((own_part *)thing)->knell = knell; }

static int current_device;

void *own_block_new(int id, size_t size) {
    own_part *part = calloc(1, sizeof *part + size);
    part->id = id;
    return part + 1;
}

void own_block_free(void *block) { own_part_close((own_part *)block - 1); }
void own_current(int *device) { *device = current_device; }
void own_enter(int device) { current_device = device; }
void own_reset(void) {}

own_gate *own_gate_open(int id, own_thing *awaited) {
    own_part *part = own_part_of(NULL, id);
    part->awaited = (own_part *)awaited;
    return (own_gate *)part;
}

int own_gate_close(own_gate *gate) {
    if (!((own_part *)gate)->awaited->is_closed) return 1;
    own_part_close((own_part *)gate);
    return 0;
}

own_badge own_badge_of(char letter) {
    static int padding;
    own_badge badge;
    memset(&badge, ++padding, sizeof badge);
    badge.letter = letter;
    badge.number = 1;
    return badge;
}

void own_file(own_thing *thing, own_badge badge, own_thing *filed) { (void)thing, (void)badge, (void)filed; }
void own_unfile(own_thing *thing, own_badge badge) { (void)thing, (void)badge; }
void own_register(const double *registered) { (void)registered; }
void own_unregister(const double *registered) { (void)registered; }
void own_aim(own_thing *thing, const own_pair *aimed) { (void)thing, (void)aimed; }

static own_visitor recorded;
static void *recorded_user;

void own_begin(own_thing *queue) { (void)queue; }
own_thing *own_end(own_thing *queue) { return (void)queue, own_open(0); }
void own_run(void *block) { (void)block; }
void own_run_on(own_thing *queue) { (void)queue; }
void own_run_later(own_visitor once, void *user) { recorded = once, recorded_user = user; }
static void *replay(void *unused) { return recorded(recorded_user), unused; }

void own_replay(int on_a_thread) {
    pthread_t thread;
    if (!on_a_thread) replay(NULL);
    else if (!pthread_create(&thread, NULL, replay, NULL)) pthread_join(thread, NULL);
}

twin_thing *twin_open(int id) { return (twin_thing *)own_open(id); }
void twin_close(twin_thing *thing) { own_close((own_thing *)thing); }
twin_guest *twin_invite(int id) { return (twin_guest *)own_open(id); }
void twin_dismiss(twin_guest *guest) { own_close((own_thing *)guest); }
void twin_begin(twin_guest *queue) { (void)queue; }
twin_guest *twin_end(twin_guest *queue) { return (void)queue, twin_invite(0); }
void twin_run(twin_guest *guest) { (void)guest; }
void twin_retain(twin_place *retained, int number) { *retained = (twin_place)(uintptr_t)(100 + number); }
void twin_current(twin_place *place) { twin_retain(place, current_device); }
void twin_enter(twin_place place) { current_device = (int)(uintptr_t)place - 100; }
void twin_release(int number) { (void)number; }
void twin_reset(int number) { (void)number; }

own_slab *own_slab_new(size_t bytes) {
    if (++slabs > most_slabs) most_slabs = slabs;
    return memset(malloc(bytes), 1, bytes);
}

void own_slab_free(own_slab *slab) {
    slabs--;
    free(slab);
}

int own_most_slabs(void) {
    int most = most_slabs;
    most_slabs = slabs;
    return most;
}

own_view own_view_of(const double *values) { return (own_view){values}; }
const double *own_second(const double *values) { return values + 1; }
const unsigned char *own_rest(const char *text) { return (const unsigned char *)text + 1; }
own_view own_cells(own_thing *first, own_thing *thing) { return (void)first, (own_view){thing->cells}; }
own_view own_cells_in(own_thing *first, own_thing *thing) { return own_cells(first, thing); }
void own_point(own_view *view, const double *values) { view->data = values; }
double own_first(own_view view) { return view.data[0]; }
double own_first_at(const own_view *view) { return view->data[0]; }
int own_either_id(own_either either) { return own_id(either.thing); }

const double *own_map(own_ticket ticket) {
    static double mapped;
    mapped = ticket;
    return &mapped;
}

void own_each(own_visitor visit, void *user) {
    is_inside++;
    visit(user);
    is_inside--;
}

enum { MOST = 64 };
static struct { own_visitor hear; void *user; own_bell bell; int is_once; } watchers[MOST];
static int watcher_count;

static void add(own_visitor hear, void *user, own_bell bell, int is_once) {
    if (watcher_count == MOST) abort();
    watchers[watcher_count].hear = hear;
    watchers[watcher_count].user = user;
    watchers[watcher_count].bell = bell;
    watchers[watcher_count++].is_once = is_once;
}

static void take_away(own_visitor hear, void *user, own_bell bell) {
    for (int i = 0; i < watcher_count; i++) {
        if (watchers[i].hear != hear || watchers[i].user != user || watchers[i].bell != bell) continue;
        watchers[i] = watchers[--watcher_count];
        return;
    }
}

void own_watch(own_visitor hear, void *user) { add(hear, user, NULL, 0); }
void own_unwatch(own_visitor visit, void *user) { take_away(visit, user, NULL); }
void own_later(own_visitor once, void *user) { add(once, user, NULL, 1); }
void own_hang(own_bell bell) { add(NULL, NULL, bell, 0); }
void own_unhang(own_bell bell) { take_away(NULL, NULL, bell); }

int own_ring(void) {
    int count = watcher_count;
    for (int i = count - 1; i >= 0; i--) {
        if (watchers[i].bell) watchers[i].bell();
        else own_each(watchers[i].hear, watchers[i].user);
        if (watchers[i].is_once) watchers[i] = watchers[--watcher_count];
    }
    return count;
}
