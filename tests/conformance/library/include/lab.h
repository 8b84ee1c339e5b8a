/* A library that prints what it is asked. Nothing that it hands out is ever really freed, so a late use shows in the trace. */
#ifndef LAB_H
#define LAB_H

#include <stddef.h>
#include <lab_more.h>
#include <lab_science.h>
#include <lab_foreign.h>

/* Indexing */

typedef struct seat *seat_t;
void row_show(int row);
int row_find(int found);
void row_next(unsigned *row);
int row_label_size(int row);
void row_label(int row, char *label);
seat_t seat_take(int seat_row, unsigned short *row);
void seat_leave(seat_t seat);

/* The programs print through these, so that their lines and the library's keep their order. */
void say(const char *text);
void say_number(const char *label, double number);
void say_text(const char *label, const char *text);

/* Values */

typedef struct { int size, level; } setting;
typedef struct { float re, im; } phasor;
typedef enum { TAP_HOT = 1, TAP_COLD = 2 } tap;
#define GRADE_LOW 10
#define GRADE_HIGH 20

void bounds_of(int middle, int *least, int *most);
void bump(int *counter);
void show_maybe(const int *maybe);
void deliver(int *wanted, int *unwanted);
void configure(int reserved, void *unused, const setting *chosen);
void poke(void *place);
void show_names(const char *needed, const char *spare);
int is_odd(int number);
void open_taps(unsigned taps, int grade);
int next_shelf_number(int shelf_number);
phasor conjugate(phasor wave);
double add_up(int count, ...);
void set_option(const void *option);
#define TWICE(x) (2 * (x))
static inline int thrice(int x) { return 3 * x; }

/* Arrays */

typedef struct { const void *data; size_t size, position; } inflow;
typedef struct { void *data; size_t size, position; } outflow;

void show_ints(const int *numbers, int count);
void show_optional(const int *optional, int count);
void show_bytes(const void *bytes, size_t size);
void show_text(const char *letters, size_t size);
void show_pairs(const int *left, const int *right, int count);
void show_triple(const int *triple);
void show_short(const unsigned char *few, signed char count);
void show_wide(const int *wide, size_t size);
void show_words(const char *const *words);
void negate_all(int *changed, int count);
void count_to(int *counted, int count);
int fill_packed(char *squeezed, int capacity);
void nibble(const int *nibbled, int *bites);
int room_for(const int *order);
void fill_ordered(int *ordered, const int *order);
int fill_some(int *filled, int capacity, int claim);
void fill_through(int *through, size_t *capacity);
int spell(int size, char *spelled, int capacity);
int row_size(int row);
void copy_row(int row, int *copied, int capacity);
const int *lend_ints(int count);
const int *lend_nothing(int count, int is_missing);
void give_ints(int **given, size_t *count);
char *give_text(void);
void give_unwanted_text(char **ignored);
void take_back(void *memory);
extern void (*taking_back)(void *memory);
void pour(outflow *sink, inflow *source);
void point_away(outflow *sink);

/* Errors */

typedef enum { LAB_OK, LAB_BROKEN, LAB_BUSY, LAB_NO_MEMORY, LAB_TOO_SMALL } lab_status;
#define STEP_DONE 0
#define STEP_ROW 100
#define STEP_JAMMED 5

const char *status_text(lab_status status);
lab_status end_with(int code);
lab_status poll_with(int code);
lab_status last_status(void);
lab_status unchecked_status(void);
lab_status shown_status(void);
int halve(int number, lab_status *outcome);
lab_status list_tight(int *tight, int *count);
int step_with(int code);
int other_step(int code);
size_t pack(int code);
int is_pack_error(size_t status);
int pack_error_code(size_t status);
const char *pack_error_text(int code);
int fail_quietly(void);
int stain_errno(void);
int fail_with_errno(int number);

/* Handles */

typedef struct jar *jar_t;
typedef struct lid *lid_t;
typedef struct shelf *shelf_t;
typedef struct lamp *lamp_t;
typedef long ticket_t;
typedef int plan_t;
#define PLAN_DEFAULT 0

jar_t jar_make(int id);
void jar_drop(jar_t jar);
void jar_drop_all(const jar_t *jars, int count);
void jar_show(jar_t jar);
const char *jar_label(jar_t jar);
const char *jar_complaint(jar_t jar);
lab_status jar_break(jar_t jar);
lab_status jar_smash(jar_t smashed);
jar_t jar_newest(void);
lab_status jar_try(int id, int failures, jar_t *made);
lab_status jar_list(jar_t *beside, int *listed, int *count);
lid_t lid_make(jar_t jar, int id);
lid_t lid_make_for(jar_t other, jar_t chosen, int id);
lid_t lid_make_over(lid_t under, jar_t jar, int id);
void lid_drop(lid_t lid);
jar_t lid_jar(lid_t lid);
lab_status lid_break(lid_t lid);
ticket_t ticket_take(int id);
void ticket_return(ticket_t ticket);
plan_t plan_make(int id);
void plan_drop(plan_t plan);
void plan_show(plan_t plan);
void block_make(void **block, size_t size);
void block_drop(void *block);
void block_clear(void *block, int size);

/* Contexts */

void room_current(int *room);
void room_enter(int room);
void room_close(int room);
void room_reset(void);
lamp_t lamp_make(int id);
void lamp_drop(lamp_t lamp);
void lamp_drop_slowly(int seconds, lamp_t lamp);
void lamp_drop_all(const lamp_t *lamps, int count);

/* What C keeps */

shelf_t shelf_make(int id);
shelf_t shelf_make_with(int id, jar_t first);
void shelf_drop(shelf_t shelf);
void shelf_put(shelf_t shelf, jar_t put);
lab_status shelf_offer(shelf_t shelf, jar_t offered, int code);
void shelf_queue(shelf_t shelf, jar_t queued);
lab_status shelf_wait(shelf_t shelf, int code);
void shelf_adopt(shelf_t shelf, jar_t adopted);
const char *shelf_rename(shelf_t shelf, const char *title);
void shelf_show(shelf_t shelf);
void pin(jar_t pinned);
void unpin(void);

/* Frees that C refuses */

typedef struct door *door_t;

door_t door_make(jar_t jar, int id);
lab_status door_close(door_t door);
void door_jam(int is_jammed);
void door_show(door_t door);
lab_status shelf_accept(shelf_t shelf, jar_t accepted, int code);

/* Queued work, and what an argument leads to */

typedef struct queue *queue_t;
typedef struct flag *flag_t;
typedef struct hook *hook_t;
typedef struct { int count; jar_t jar; } parcel;

queue_t queue_make(int id);
void queue_drop(queue_t queue);
void queue_add(queue_t queue, jar_t added);
void queue_finish(queue_t queue);
flag_t flag_make(void);
void flag_drop(flag_t flag);
void flag_set(flag_t flag, queue_t queue);
void flag_wait(flag_t flag);
void scratch_make(void **scratch);
void scratch_drop(void *scratch);
void scratch_settle(void);
void shelf_set(shelf_t shelf, int index, jar_t slotted);
void shelf_set_through(shelf_t shelf, int index, const jar_t *indirect);
void shelf_pack(shelf_t shelf, const parcel *packed);
shelf_t shelf_copy(int id, shelf_t original);
hook_t shelf_hook(shelf_t shelf);
void hook_hang(hook_t hook, jar_t hung);
void lend(jar_t lent);
int reclaim(jar_t jar, int is_busy);
void *jar_inside(jar_t jar);
void inside_show(const void *inside);

/* Captured work */

typedef struct tape *tape_t;

tape_t tape_make(int id);
void tape_drop(tape_t tape);
lab_status tape_begin(queue_t queue, int code);
lab_status tape_begin_into(queue_t queue, tape_t tape);
lab_status tape_end(queue_t queue, int code, tape_t *taped);
void queue_run(queue_t queue, jar_t jar);

/* Contexts whose references are counted */

typedef struct hall *hall_t;
typedef struct chair *chair_t;
typedef struct fan *fan_t;

void hall_current(hall_t *hall);
void hall_enter(hall_t hall);
void hall_retain(hall_t *retained, int number);
void hall_release(int number);
void hall_active(int number, unsigned *flags, int *is_active);
void hall_reset(int number);
void hall_of_wing(hall_t *hall, long wing);
void wing_close(long wing);
void hall_visit(int number, int others);
chair_t chair_make(int id);
void chair_drop(chair_t chair);
void power_on(void);
void power_off(void);
fan_t fan_make(int id);
void fan_drop(fan_t fan);

/* Callbacks */

void each_row(int (*visit)(const int *cells, int count, void *user), void *user);
void with_two_pointers(void (*tagged)(void *other, void *mine), void *user);
void later(int (*task)(void));
void run_later(void);
void set_listener(int (*listener)(int event, void *user), void *user);
void fire(int event);
lab_status subscribe(int (*subscriber)(void), int code);
lab_status jar_ask(int (*asked)(void *user), void *user, int code, jar_t *answer);

/* Handles that move between trees, and that are closed while C needs them */

typedef struct twig *twig_t;

twig_t twig_make(jar_t jar, int id);
void twig_drop(twig_t twig);
void twig_show(twig_t twig);
void twig_graft(twig_t twig, twig_t grafted);
void twig_grow(twig_t twig, int id, int count);
twig_t twig_first(twig_t twig);
twig_t twig_next(twig_t twig);
twig_t twig_cut(twig_t twig);
void twig_climb(twig_t twig, void (*climber)(void *user), void *user);
void twig_watch(twig_t twig, void (*watcher)(void *user), void *user);
void twig_shake(int times, twig_t twig);

/* Sizes and types */

typedef enum { BY_ROWS, BY_COLUMNS } order_t;
typedef enum { KIND_FLOAT, KIND_DOUBLE, KIND_SHORT, KIND_OTHER } kind_t;
typedef struct { int width, height; } window;
typedef struct frame *frame_t;

void grid_clear(float *grid, order_t order, int m, int n, int lead);
typedef struct { int which, widths[2], after; } border;
void border_clear(float *edge, border chosen);
void grid_read(const int *host_grid, int n, int step);
void cube_clear(float *cube, long long side);
void sheet_make(void **sheet, int m, int n);
void count_between(int low, int high, int *between);
void show_window(const window *opening, const int *pixels);
void volume_clear(float *volume, const int *extents, int rank);
int fill_pairs(int *paired, int capacity);
const int *lend_square(int side);
void each_square(void (*squared)(const int *squares, int side, void *user), void *user);
frame_t frame_make(void);
void frame_drop(frame_t frame);
void frame_set(frame_t frame, int cells, kind_t kind);
void frame_reset(frame_t frame);
void frame_paint(frame_t frame, void *canvas);
lab_status list_growing(int *growing, int *count);
lab_status fail_because(int code, int *reason);
void scale_as(kind_t kind, const void *factor);
void scale_blindly(const void *blind);
void clear_as(void *typed, kind_t kind, int count);
int frame_mode(frame_t frame);
void frame_set_mode(frame_t frame, int mode);
void frame_amplify(frame_t frame, const float *gain);

/* Matching and naming */

typedef struct { int first_field, second_field; } two_fields;
long matched(int by_name, int at_two, short of_type, float *by_pointee, void *by_kind, int **by_depth, const double *by_const,
             int ahead, int marker, int behind, int forgotten);
void show_fields(const two_fields *fields);
extern int dial;
int lab_get_PCIeLink(void);
int lab_old_name(void);
int lab_by_rule(void);
int lab_skipped(void);
int lab_excluded(void);
int lab_by_hand(void);
int lab_outdated(void) __attribute__((deprecated));

/* The package */

#define LAB_DEFINED (FROM_DEFINES + FROM_CLANG_ARGS)
const char *library_name(void);

#define SIDE_VERSION 2010
#define SIDE_VERSION_MAJOR 2
#define SIDE_MAJOR_PROPERTY 7
int side_property(int which, int *value);
unsigned long side_number(void);
const char *side_text(void);
void side_parts(int *major, int *minor, int *patch);
int side_version(void);
const char *chosen_by_guess(void);
const char *chosen_by_number(void);
const char *chosen_by_text(void);
const char *chosen_by_parts(void);
const char *never_chosen(void);

#endif
