#include "depths.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

struct well { const int *held; int buckets, is_busy; well inner; };
static int alive, misused, is_filming;
static _Thread_local int is_calling_back;

static void release(void *object) { misused += is_filming || is_calling_back, alive--, free(object); }

int live(void) { return alive; }

well well_dig(void) { return alive++, calloc(1, sizeof(struct well)); }
void well_fill(well which) { misused += which->buckets, release(which); }
void well_dig_into(int *depth, well *dug) { *depth = 30, *dug = well_dig(); }
void well_hold(well which, const int *held, size_t count) { (void)count, which->held = held; }
int well_held(well which, int at) { return which->held[at]; }

void block_make(void **block, size_t size) { alive++, *block = calloc(1, size); }
void block_make_like(void **block, const int *model, size_t count, int *first) { block_make(block, count), *first = *model; }
void block_free(void *block) { release(block); }
void block_list(void **listed, int count) { while (count--) listed[count] = (char *)16 + count; }
int block_count(void *const *blocks, int count) { return !blocks ? -1 : count ? (int)(size_t)blocks[count - 1] : 0; }
int block_is_given(void *const *maybe) { return maybe ? (int)(size_t)*maybe : -1; }
void block_step(void **moved) { *moved = (char *)*moved + 1; }

int scaled(const int *factor, int number) { return *factor * number; }
void total(const int *by, int *sum) { *sum = *by + 1; }
int sum_plain(const int *single, int number) { return *single + number; }

void copy_numbers(const int *numbers, int *copies, int count) { memcpy(copies, numbers, (size_t)count * sizeof *copies); }
int mark_sizes(const mark *marks, int count) { return count ? marks->size + mark_sizes(marks + 1, count - 1) : 0; }
int well_count(const well *wells, int count) { return (void)wells, count; }
int name_size(void) { return 4; }
void name_copy(char *name) { strcpy(name, "deep"); }

struct bucket { well parent; };
struct film { void (*cued)(void); };
static int insists;

int misuses(void) { return misused; }
long peak_kilobytes(void) { struct rusage usage; return getrusage(RUSAGE_SELF, &usage), usage.ru_maxrss; }
void insist_on_none_at_exit(void) { insists = 1; }
__attribute__((destructor)) static void at_exit(void) { if (insists && (alive || misused)) _exit(7); }

bucket bucket_lower(well which) { bucket made = malloc(sizeof *made); return alive++, (made->parent = which)->buckets++, made; }
void bucket_raise(bucket lowered) { misused += lowered->parent->is_busy, lowered->parent->buckets--, release(lowered); }
rope well_rope(well which) { return (rope)&which->buckets; }
void rope_tie(rope knot, void *tied) { (void)knot, (void)tied; }
gaze well_gaze(well which) { return (gaze){&which->buckets}; }
void well_hang(well which, bucket hung) { (void)hung, which->is_busy = 1; }
void well_link(well which, well linked) { (void)which, (void)linked; }
void well_stow(well which, spot at, void *stowed) { (void)which, (void)at, (void)stowed; }
void well_drain(well which) { which->is_busy = 0; }
void well_swallow(well which, well swallowed) { which->inner = swallowed; }
well well_spit(well which) { return which->inner; }
void wells_dig(well *row, int count) { while (count--) row[count] = well_dig(); }
void well_deepen(well *deepened) { well old = *deepened; *deepened = well_dig(); if (old) well_fill(old); }
void block_pin(void *pinned) { (void)pinned; }
void block_unpin(void *pinned) { (void)pinned; }

static echo echoing;
static void *echo_user, (*chime)(void), (*cue)(void);

static void *sound(void *unused) { return is_calling_back++, echoing(echo_user), is_calling_back--, unused; }
void echo_add(echo heard, void *user) { echoing = heard, echo_user = user; }
int echo_remove(echo heard, void *user) { return echoing == heard && echo_user == user; }
void echo_twice(echo heard, void *user) { heard(user), heard(user); }
void chime_add(void (*rung)(void)) { chime = rung; }
int chime_remove(void (*rung)(void)) { return chime == rung; }

void echo_sound(int is_apart) {
    pthread_t thread;
    if (is_apart) pthread_create(&thread, NULL, sound, NULL), pthread_join(thread, NULL);
    else sound(NULL);
}

void film_start(well on) { (void)on, is_filming = 1; }
film film_stop(well on) { film made = malloc(sizeof *made); return (void)on, is_filming = 0, alive++, made->cued = cue, made; }
void film_shoot(well on, void *shot) { (void)on, (void)shot; }
void film_cue(well on, void (*cued)(void)) { (void)on; if (is_filming) cue = cued; else cued(); }
void film_play(film played) { played->cued(); }
void film_burn(film burnt) { release(burnt); }

/* Lanterns are not thread-safe, and notice. */
static _Atomic int crowd, lanterns;
static int current_shaft;

static void alone(void) { if (crowd++) misused++; sched_yield(); crowd--; }
void shaft_current(int *shaft) { alone(), *shaft = current_shaft; }
void shaft_enter(int shaft) { current_shaft = shaft; }
void shaft_collapse(void) {}
lantern lantern_light(void) { return alone(), (lantern)(size_t)++lanterns; }
void lantern_douse(lantern lit) { (void)lit, alone(); }
