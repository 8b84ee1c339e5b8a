/* Things are never really freed, so that misuse is reported and not undefined. */
#include "own.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct own_part {
    own_thing thing;
    int id, is_closed;
    double cell;
    own_part *needed, *taken;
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
    *part = (own_part){{NULL, &part->cell}, id, 0, id, (own_part *)thing, NULL};
    return part;
}

void own_part_close(own_part *part) {
    const own_part *friend = part->thing.friend;
    int is_late = (part->needed && part->needed->is_closed) || (friend && friend->is_closed);
    const char *mark = part->is_closed || is_inside || is_late ? "!" : "";
    if (is_said) dprintf(1, "%d%s ", part->id, mark);
    else snprintf(freed + strlen(freed), sizeof freed - strlen(freed), " %d%s", part->id, mark);
    part->is_closed = 1;
    if (part->taken) own_part_close(part->taken);
}

own_thing *own_open(int id) { return &own_part_of(NULL, id)->thing; }
void own_close(own_thing *thing) { own_part_close((own_part *)thing); }
int own_id(const own_thing *thing) { return ((const own_part *)thing)->id; }
void own_attach(own_thing *thing, own_thing *other) { thing->friend = other; }
void own_join(own_part *part, own_part *other) { part->thing.friend = other; }
void own_attach_note(own_thing *thing, const own_note *other) { thing->friend = other->thing; }
void own_take(own_thing *thing, own_thing *taken) { ((own_part *)thing)->taken = (own_part *)taken; }
void own_remember(own_thing *remembered) { (void)remembered; }
own_ticket own_ticket_take(void) { return 3; }
void own_ticket_return(own_ticket ticket) { (void)ticket; }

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
