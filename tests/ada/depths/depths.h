/* Functions whose overloads differ in more than the type of an address. "Device" memory is only from malloc(). */
#include <stddef.h>

typedef struct well *well;
typedef struct { int size, depth; } mark;

int live(void);

well well_dig(void);
void well_fill(well which);
void well_dig_into(int *depth, well *dug);
void well_hold(well which, const int *held, size_t count);
int well_held(well which, int at);

void block_make(void **block, size_t size);
void block_make_like(void **block, const int *model, size_t count, int *first);
void block_free(void *block);
void block_list(void **listed, int count);
int block_count(void *const *blocks, int count);
int block_is_given(void *const *maybe);
void block_step(void **moved);

int scaled(const int *factor, int number);
void total(const int *by, int *sum);
int sum_plain(const int *single, int number);

void copy_numbers(const int *numbers, int *copies, int count);
int mark_sizes(const mark *marks, int count);
int well_count(const well *wells, int count);
int name_size(void);
void name_copy(char *name);

/* Ownership. Each of the two packages knows nothing of the other. */
typedef struct bucket *bucket;
typedef struct rope *rope;
typedef struct film *film;
typedef struct lantern *lantern;
typedef struct { char tag; int depth; } spot;
typedef struct { const int *cell; } gaze;
typedef void (*echo)(void *user);

int misuses(void);
long peak_kilobytes(void);
void insist_on_none_at_exit(void);

bucket bucket_lower(well which);
void bucket_raise(bucket lowered);
rope well_rope(well which);
void rope_tie(rope knot, void *tied);
gaze well_gaze(well which);
void well_hang(well which, bucket hung);
void well_link(well which, well linked);
void well_stow(well which, spot at, void *stowed);
void well_drain(well which);
void well_swallow(well which, well swallowed);
well well_spit(well which);
void wells_dig(well *row, int count);
void well_deepen(well *deepened);
void block_pin(void *pinned);
void block_unpin(void *pinned);

void echo_add(echo heard, void *user);
int echo_remove(echo heard, void *user);
void echo_twice(echo heard, void *user);
void echo_sound(int is_apart);
void chime_add(void (*rung)(void));
int chime_remove(void (*rung)(void));

void film_start(well on);
film film_stop(well on);
void film_shoot(well on, void *shot);
void film_cue(well on, void (*cued)(void));
void film_play(film played);
void film_burn(film burnt);

void shaft_current(int *shaft);
void shaft_enter(int shaft);
void shaft_collapse(void);
lantern lantern_light(void);
void lantern_douse(lantern lit);
