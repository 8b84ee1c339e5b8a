#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lab.h>

#define TRACE(...) (printf("  C: " __VA_ARGS__), say(""))

void say(const char *text) { puts(text); fflush(stdout); }
void say_number(const char *label, double number) { printf("%s: %g", label, number); say(""); }
void say_text(const char *label, const char *text) { printf(text ? "%s: \"%s\"" : "%s: NULL", label, text); say(""); }

/* Values */

void bounds_of(int middle, int *least, int *most) { TRACE("outputs start as %d %d", *least, *most); *least = middle - 1; *most = middle + 1; }
void bump(int *counter) { ++*counter; }
void show_maybe(const int *maybe) { maybe ? TRACE("maybe %d", *maybe) : TRACE("maybe NULL"); }
void deliver(int *wanted, int *unwanted) { *wanted = 1; *unwanted = 2; }
void configure(int reserved, void *unused, const setting *chosen) { TRACE("configure %d %d {%d, %d}", reserved, !!unused, chosen->size, chosen->level); }
void poke(void *place) { TRACE("poke %d", !!place); }
void show_names(const char *needed, const char *spare) { TRACE("names [%s] [%s]", needed ? needed : "NULL", spare ? spare : "NULL"); }
int is_odd(int number) { return number % 2 * 8; }
void open_taps(unsigned taps, int grade) { TRACE("taps %u, grade %d", taps, grade); }
int next_shelf_number(int shelf_number) { TRACE("shelf number %d", shelf_number); return shelf_number + 1; }
phasor conjugate(phasor wave) { return (phasor){wave.re, -wave.im}; }
void set_option(const void *option) { TRACE("option %g", *(const double *)option); }

double add_up(int count, ...) {
    va_list rest;
    double sum = 0;
    va_start(rest, count);
    while (count--) sum += va_arg(rest, double);
    va_end(rest);
    return sum;
}

/* Arrays */

static const char *or_null(const void *pointer) { return pointer ? "an address" : "NULL"; }

void show_ints(const int *numbers, int count) {
    printf("  C: %s, %d:", or_null(numbers), count);
    for (int i = 0; i < count; i++) printf(" %d", numbers[i]);
    say("");
}

void show_optional(const int *optional, int count) { show_ints(optional, count); }
void show_bytes(const void *bytes, size_t size) { TRACE("%s, %zu bytes", or_null(bytes), size); }
void show_text(const char *letters, size_t size) { TRACE("%s, %zu: [%s]", or_null(letters), size, letters ? letters : ""); }
void show_pairs(const int *left, const int *right, int count) { show_ints(left, count); show_ints(right, count); }
void show_triple(const int *triple) { show_ints(triple, 3); }
void show_short(const unsigned char *few, signed char count) { show_bytes(few, (size_t)count); }
void show_wide(const int *wide, size_t size) { show_bytes(wide, size); }
void show_words(const char *const *words) { while (*words) TRACE("word %s", *words++); TRACE("no more words"); }
void negate_all(int *changed, int count) { while (count--) changed[count] *= -1; }
void count_to(int *counted, int count) { show_ints(counted, count); while (count--) counted[count] = count + 1; }
int fill_packed(char *squeezed, int capacity) { memcpy(squeezed, "a\0b\0c", (size_t)capacity); return 3; }
void nibble(const int *nibbled, int *bites) { *bites -= nibbled[0]; }
int room_for(const int *order) { return *order; }
void fill_ordered(int *ordered, const int *order) { for (int at = 0; at < *order; at++) ordered[at] = at; }
int fill_some(int *filled, int capacity, int claim) { while (capacity--) filled[capacity] = 7; return claim; }
void fill_through(int *through, size_t *capacity) { TRACE("capacity %zu", *capacity); *through = 9; *capacity = 1; }
int row_size(int row) { TRACE("size of row %d", row); return row; }
void copy_row(int row, int *copied, int capacity) { (void)row; count_to(copied, capacity); }
const int *lend_ints(int count) { static const int lent[] = {4, 5, 6}; return count < 0 ? NULL : lent; }
const int *lend_nothing(int count, int is_missing) { (void)count, (void)is_missing; return NULL; }
void give_ints(int **given, size_t *count) { *given = memcpy(malloc(16), (int[4]){8, 9}, 16); *count = 2; }
char *give_text(void) { return strcpy(malloc(16), "given"); }
void give_unwanted_text(char **ignored) { *ignored = give_text(); }
void take_back(void *memory) { TRACE("taken back"); memset(memory, 'X', 15); }
void (*taking_back)(void *) = take_back;

int spell(int size, char *spelled, int capacity) {
    TRACE("spell into %s of %d", or_null(spelled), capacity);
    if (spelled) memset(spelled, 'a', (size_t)size);
    return size;
}

void point_away(outflow *sink) { *sink = (outflow){"mine", 4, 4}; }
void pour(outflow *sink, inflow *source) {
    TRACE("pour from %s of %zu into %s of %zu", or_null(source->data), source->size, or_null(sink->data), sink->size);
    sink->position = source->position = source->size < sink->size ? source->size : sink->size;
    memcpy(sink->data, source->data, sink->position);
}

/* Errors */

const char *status_text(lab_status status) { return status == LAB_BROKEN ? "it broke" : "something else"; }
lab_status end_with(int code) { return (lab_status)code; }
lab_status poll_with(int code) { return (lab_status)code; }
lab_status last_status(void) { return LAB_BROKEN; }
lab_status unchecked_status(void) { return LAB_BUSY; }
lab_status shown_status(void) { return LAB_OK; }
int halve(int number, lab_status *outcome) { *outcome = number % 2 ? LAB_BROKEN : LAB_OK; return number / 2; }
int step_with(int code) { return code; }
int other_step(int code) { return code; }
size_t pack(int code) { return (size_t)code; }
int is_pack_error(size_t status) { return status > (size_t)-100; }
int pack_error_code(size_t status) { return -(int)status; }
const char *pack_error_text(int code) { return code == STEP_JAMMED ? "jammed" : NULL; }
int fail_quietly(void) { return -1; }
int stain_errno(void) { errno = ENOENT; return 0; }
int fail_with_errno(int number) { errno = number; return -1; }

lab_status list_tight(int *tight, int *count) {
    TRACE("list into %s of %d", or_null(tight), *count);
    *count = 2;
    if (!tight) return LAB_TOO_SMALL;
    tight[0] = tight[1] = 3;
    return LAB_OK;
}

/* Handles */

struct jar { int id, is_freed; char label[16]; };
struct lid { int id; jar_t jar; };
struct shelf { int id; jar_t jar, adopted; const char *title; };
struct lamp { int id; };
static jar_t newest;

static const char *state(jar_t jar) { return jar->is_freed ? ", WHICH WAS FREED" : ""; }

jar_t jar_make(int id) { newest = calloc(1, sizeof *newest); newest->id = id; sprintf(newest->label, "jar %d", id); return newest; }
void jar_drop(jar_t jar) { TRACE("free jar %d%s", jar->id, state(jar)); jar->is_freed = 1; strcpy(jar->label, "FREED"); }
void jar_drop_all(const jar_t *jars, int count) { for (int i = 0; i < count; i++) jar_drop(jars[i]); }
void jar_show(jar_t jar) { TRACE("jar %d%s", jar->id, state(jar)); }
const char *jar_label(jar_t jar) { return jar->label; }
const char *jar_complaint(jar_t jar) { return jar->id == 1 ? NULL : jar->label; }
lab_status jar_break(jar_t jar) { (void)jar; return LAB_BROKEN; }
lab_status jar_smash(jar_t smashed) { jar_drop(smashed); return LAB_OK; }
jar_t jar_newest(void) { return newest; }
lid_t lid_make(jar_t jar, int id) { lid_t lid = malloc(sizeof *lid); *lid = (struct lid){id, jar}; return lid; }
lid_t lid_make_for(jar_t other, jar_t chosen, int id) { (void)other; return lid_make(chosen, id); }
lid_t lid_make_over(lid_t under, jar_t jar, int id) { (void)under; return lid_make(jar, id); }
jar_t lid_jar(lid_t lid) { return lid->jar; }
lab_status lid_break(lid_t lid) { (void)lid; return LAB_BROKEN; }
void lid_drop(lid_t lid) { TRACE("free lid %d of jar %d%s", lid->id, lid->jar->id, state(lid->jar)); }
ticket_t ticket_take(int id) { return id; }
void ticket_return(ticket_t ticket) { TRACE("return ticket %ld", ticket); }
plan_t plan_make(int id) { return id; }
void plan_drop(plan_t plan) { TRACE("free plan %d", plan); }
void plan_show(plan_t plan) { TRACE("plan %d", plan); }
void block_make(void **block, size_t size) { *block = malloc(size); }
void block_drop(void *block) { (void)block; TRACE("free a block"); }
void block_clear(void *block, int size) { (void)block; TRACE("clear %d bytes", size); }

lab_status jar_try(int id, int failures, jar_t *made) {
    static int last_id, tries;
    tries = id == last_id ? tries + 1 : 0;
    last_id = id;
    TRACE("try for jar %d, into %s", id + tries, *made ? "AN OLD JAR" : "nothing");
    *made = jar_make(id + tries);
    return tries < failures ? LAB_NO_MEMORY : LAB_OK;
}

lab_status jar_list(jar_t *beside, int *listed, int *count) {
    *beside = jar_make(listed ? 52 : 51);
    *count = 1;
    return LAB_OK;
}

/* Contexts */

static int current_room = 1;

void room_current(int *room) { *room = current_room; }
void room_enter(int room) { TRACE("enter room %d", room); current_room = room; }
void room_close(int room) { TRACE("close room %d", room); }
void room_reset(void) { TRACE("reset room %d", current_room); }
lamp_t lamp_make(int id) { lamp_t lamp = malloc(sizeof *lamp); lamp->id = id; return lamp; }
void lamp_drop(lamp_t lamp) { TRACE("free lamp %d in room %d", lamp->id, current_room); }
void lamp_drop_slowly(int seconds, lamp_t lamp) { (void)seconds; lamp_drop(lamp); }
void lamp_drop_all(const lamp_t *lamps, int count) { for (int i = 0; i < count; i++) lamp_drop(lamps[i]); }

/* What C keeps */

shelf_t shelf_make(int id) { shelf_t shelf = calloc(1, sizeof *shelf); shelf->id = id; return shelf; }
shelf_t shelf_make_with(int id, jar_t first) { shelf_t shelf = shelf_make(id); shelf->jar = first; return shelf; }
void shelf_drop(shelf_t shelf) { TRACE("free shelf %d", shelf->id); if (shelf->adopted) jar_drop(shelf->adopted); }
void shelf_put(shelf_t shelf, jar_t put) { shelf->jar = put; }
lab_status shelf_offer(shelf_t shelf, jar_t offered, int code) { if (!code) shelf->jar = offered; return (lab_status)code; }
void shelf_queue(shelf_t shelf, jar_t queued) { shelf->jar = queued; }
lab_status shelf_wait(shelf_t shelf, int code) { (void)shelf; return (lab_status)code; }
void shelf_adopt(shelf_t shelf, jar_t adopted) { shelf->adopted = adopted; }
const char *shelf_rename(shelf_t shelf, const char *title) { const char *old = shelf->title; shelf->title = title; return old; }
void shelf_show(shelf_t shelf) { jar_show(shelf->jar); }
void pin(jar_t pinned) { (void)pinned; }
void unpin(void) { TRACE("unpin"); }

/* Frees that C refuses */

struct door { int id; jar_t jar; };
static int jammed;

door_t door_make(jar_t jar, int id) { door_t door = malloc(sizeof *door); *door = (struct door){id, jar}; return door; }
void door_jam(int is_jammed) { jammed = is_jammed; }
void door_show(door_t door) { TRACE("door %d of jar %d%s", door->id, door->jar->id, state(door->jar)); }
lab_status shelf_accept(shelf_t shelf, jar_t accepted, int code) { if (!code) shelf->adopted = accepted; return (lab_status)code; }

lab_status door_close(door_t door) {
    if (jammed) return LAB_BUSY;
    TRACE("free door %d of jar %d%s", door->id, door->jar->id, state(door->jar));
    return LAB_OK;
}

/* Queued work, and what an argument leads to */

struct queue { int id; tape_t tape; };
struct tape { int id; };

queue_t queue_make(int id) { queue_t queue = calloc(1, sizeof *queue); queue->id = id; return queue; }
void queue_drop(queue_t queue) { TRACE("free queue %d", queue->id); }
void queue_add(queue_t queue, jar_t added) { (void)queue; (void)added; }
void queue_finish(queue_t queue) { TRACE("finish queue %d", queue->id); }
flag_t flag_make(void) { return malloc(1); }
void flag_drop(flag_t flag) { (void)flag; }
void flag_set(flag_t flag, queue_t queue) { (void)flag; (void)queue; }
void flag_wait(flag_t flag) { (void)flag; TRACE("wait for the flag"); }
void scratch_make(void **scratch) { *scratch = malloc(1); }
void scratch_drop(void *scratch) { (void)scratch; TRACE("free scratch"); }
void scratch_settle(void) { TRACE("settle"); }
void shelf_set(shelf_t shelf, int index, jar_t slotted) { (void)index; shelf->jar = slotted; }
void shelf_set_through(shelf_t shelf, int index, const jar_t *indirect) { shelf_set(shelf, index, *indirect); }
void shelf_pack(shelf_t shelf, const parcel *packed) { shelf->jar = packed->jar; }
shelf_t shelf_copy(int id, shelf_t original) { return shelf_make_with(id, original->jar); }
hook_t shelf_hook(shelf_t shelf) { return (hook_t)&shelf->jar; }
void hook_hang(hook_t hook, jar_t hung) { *(jar_t *)hook = hung; }
void lend(jar_t lent) { (void)lent; }
int reclaim(jar_t jar, int is_busy) { (void)jar; return is_busy; }
void *jar_inside(jar_t jar) { return jar->label; }
void inside_show(const void *inside) { TRACE("inside %s", (const char *)inside); }

/* Captured work */

tape_t tape_make(int id) { tape_t tape = malloc(sizeof *tape); tape->id = id; return tape; }
void tape_drop(tape_t tape) { TRACE("free tape %d", tape->id); }
lab_status tape_begin(queue_t queue, int code) { if (!code) queue->tape = tape_make(0); return (lab_status)code; }
lab_status tape_begin_into(queue_t queue, tape_t tape) { queue->tape = tape; return LAB_OK; }
lab_status tape_end(queue_t queue, int code, tape_t *taped) { TRACE("end the tape"); if (!code) *taped = queue->tape; return (lab_status)code; }
void queue_run(queue_t queue, jar_t jar) { (void)queue; (void)jar; }

/* Contexts whose references are counted */

struct hall { int references; };
struct chair { int id; };
struct fan { int id; };
static struct hall halls[4], *current_hall = halls;

void hall_current(hall_t *hall) { *hall = current_hall; }
void hall_enter(hall_t hall) { current_hall = hall; }
void hall_retain(hall_t *retained, int number) { (*retained = &halls[number])->references++; }
void hall_release(int number) { halls[number].references--; }
void hall_active(int number, unsigned *flags, int *is_active) { *flags = 0; *is_active = halls[number].references > 0; }
void hall_reset(int number) { TRACE("reset hall %d, with %d references", number, halls[number].references); }
void hall_of_wing(hall_t *hall, long wing) { *hall = &halls[wing - 10]; }
void wing_close(long wing) { TRACE("close wing %ld", wing); }
void hall_visit(int number, int others) { (current_hall = &halls[number])->references += others; }
chair_t chair_make(int id) { chair_t chair = malloc(sizeof *chair); chair->id = id; return chair; }
void chair_drop(chair_t chair) { TRACE("free chair %d in hall %d", chair->id, (int)(current_hall - halls)); }
void power_on(void) {}
void power_off(void) {}
fan_t fan_make(int id) { fan_t fan = malloc(sizeof *fan); fan->id = id; return fan; }
void fan_drop(fan_t fan) { TRACE("free fan %d", fan->id); }

/* Callbacks */

static int (*waiting)(void), (*listening)(int, void *);
static void *listening_user;

void each_row(int (*visit)(const int *, int, void *), void *user) {
    for (int row = 1; row <= 2; row++) {
        int answer = visit((int[]){10, 20}, row, user);
        TRACE("row %d gave %d", row, answer);
    }
}

void with_two_pointers(void (*tagged)(void *, void *), void *user) { tagged(&waiting, user); }
void later(int (*task)(void)) { waiting = task; }
void run_later(void) { waiting(); }
void set_listener(int (*listener)(int, void *), void *user) { listening = listener; listening_user = user; }
void fire(int event) { int answer = listening ? listening(event, listening_user) : -9; TRACE("the listener gave %d", answer); }
lab_status subscribe(int (*subscriber)(void), int code) { if (!code) subscriber(); return (lab_status)code; }

lab_status jar_ask(int (*asked)(void *), void *user, int code, jar_t *answer) {
    asked(user);
    if (!code) *answer = jar_make(60);
    return (lab_status)code;
}

/* Handles that move between trees, and that are closed while C needs them */

struct twig { int id, is_freed; jar_t jar; twig_t first, next; void (*watcher)(void *); void *user; };

twig_t twig_make(jar_t jar, int id) { twig_t twig = calloc(1, sizeof *twig); twig->id = id; twig->jar = jar; return twig; }
void twig_show(twig_t twig) { TRACE("twig %d%s of jar %d%s", twig->id, twig->is_freed ? ", FREED," : "", twig->jar->id, state(twig->jar)); }
void twig_graft(twig_t twig, twig_t grafted) { grafted->next = twig->first; twig->first = grafted; }
void twig_grow(twig_t twig, int id, int count) { while (count--) twig_graft(twig, twig_make(twig->jar, id)); }
twig_t twig_first(twig_t twig) { return twig->first; }
twig_t twig_next(twig_t twig) { return twig->next; }
twig_t twig_cut(twig_t twig) { twig_t cut = twig->first; twig->first = cut->next; return cut; }
void twig_climb(twig_t twig, void (*climber)(void *), void *user) { climber(user); twig_show(twig); }
void twig_watch(twig_t twig, void (*watcher)(void *), void *user) { twig->watcher = watcher; twig->user = user; }
void twig_shake(int times, twig_t twig) { while (times--) twig_climb(twig, twig->watcher, twig->user); }

void twig_drop(twig_t twig) {
    if (twig->watcher) twig->watcher(twig->user);
    if (twig->id) TRACE("free twig %d%s%s", twig->id, twig->is_freed ? " AGAIN" : "", state(twig->jar));
    twig->is_freed = 1;
    for (twig_t each = twig->first; each; each = each->next) twig_drop(each);
}

/* Sizes and types */

struct frame { int mode; };
static struct frame only_frame;
static const int four[] = {1, 2, 3, 4};

void grid_clear(float *grid, order_t order, int m, int n, int lead) { (void)grid; TRACE("grid %d, %d by %d, lead %d", order, m, n, lead); }
void grid_read(const int *host_grid, int n, int step) { TRACE("the last is %d", host_grid[(n - 1) * abs(step)]); }
void cube_clear(float *cube, long long side) { (void)cube; TRACE("cube of %lld", side); }
void border_clear(float *edge, border chosen) { (void)edge; TRACE("border of %d", chosen.widths[chosen.which]); }
void sheet_make(void **sheet, int m, int n) { *sheet = calloc((size_t)(m + 1) * (size_t)n, sizeof(float)); }
void count_between(int low, int high, int *between) { while (low <= high) *between++ = low++; }
void show_window(const window *opening, const int *pixels) { show_ints(pixels, opening->width * opening->height); }
void volume_clear(float *volume, const int *extents, int rank) { (void)volume; show_ints(extents, rank); }
int fill_pairs(int *paired, int capacity) { return fill_some(paired, capacity, 2); }
const int *lend_square(int side) { (void)side; return four; }
void each_square(void (*squared)(const int *, int, void *), void *user) { squared(four, 2, user); }
frame_t frame_make(void) { only_frame.mode = 0; return &only_frame; }
void frame_drop(frame_t frame) { (void)frame; }
void frame_set(frame_t frame, int cells, kind_t kind) { (void)frame; (void)cells; (void)kind; }
void frame_reset(frame_t frame) { (void)frame; }
void frame_paint(frame_t frame, void *canvas) { (void)frame; (void)canvas; TRACE("painted"); }
lab_status fail_because(int code, int *reason) { *reason = 40 + code; return (lab_status)code; }
void scale_blindly(const void *blind) { TRACE("blindly %g", *(const float *)blind); }
void clear_as(void *typed, kind_t kind, int count) { (void)typed; TRACE("clear %d of kind %d", count, kind); }
int frame_mode(frame_t frame) { return frame->mode; }
void frame_set_mode(frame_t frame, int mode) { frame->mode = mode; }
void frame_amplify(frame_t frame, const float *gain) { TRACE("gain %g in mode %d", *gain, frame->mode); }

/* The list grows by one after each of the first two calls. */
lab_status list_growing(int *growing, int *count) {
    static int length;
    int room = *count;
    TRACE("list into %s of %d", or_null(growing), room);
    *count = length += length < 2;
    if (room < length) return LAB_TOO_SMALL;
    count_between(1, length, growing);
    return LAB_OK;
}

void scale_as(kind_t kind, const void *factor) {
    TRACE("factor %g", kind == KIND_DOUBLE ? *(const double *)factor : kind == KIND_SHORT ? *(const short *)factor : *(const float *)factor);
}

/* Matching and naming */

long matched(int by_name, int at_two, short of_type, float *by_pointee, void *by_kind, int **by_depth, const double *by_const,
             int ahead, int marker, int behind, int forgotten) {
    TRACE("matched %d %d %d %zu %zu %zu %zu %d %d %d %d", by_name, at_two, of_type, (size_t)by_pointee, (size_t)by_kind,
          (size_t)by_depth, (size_t)by_const, ahead, marker, behind, forgotten);
    return 0;
}

void show_fields(const two_fields *fields) { TRACE("fields %d %d", fields->first_field, fields->second_field); }
void from_more(int by_header) { TRACE("from another header, %d", by_header); }
int dial = 4;
int lab_get_PCIeLink(void) { return 1; }
int lab_old_name(void) { return 2; }
int lab_by_rule(void) { return 3; }
const char *library_name(void) { return "lab"; }

/* Science */

double curve_at(const curve *line, double x) { return line->height(x, line->extra) + (line->slope ? line->slope(x, line->extra) : 0); }
solver_t solver_make(const curve *line) { const curve **kept = malloc(sizeof *kept); *kept = line; return (solver_t)kept; }
double solver_step(solver_t solver, double x) { return curve_at(*(const curve **)solver, x); }
void solver_drop(solver_t solver) { (void)solver; TRACE("free the solver"); }

static struct job { void (*open)(job *), (*shut)(job *); void *data; } planned;
void *job_data(job *which) { return which->data; }
void job_fail(job *which, int code) { TRACE("job fails with %d", which == &planned ? code : -1); }
void job_plan(void (*open)(job *), void (*shut)(job *), void *data) { planned = (job){open, shut, data}; }
void job_run(void) { planned.open(&planned); planned.shut(&planned); }

static int add_both(int left, int right) { return left + right; }
static int halve_whole(int whole, int *half) { *half = whole / 2; return whole % 2; }
void toolbox_fill(toolbox *tools) { tools->add = add_both; }
halver find_halver(int is_there) { return is_there ? halve_whole : NULL; }

int lab_epoch;
_Thread_local int lab_per_thread = 41;
const int lab_primes[] = {2, 3, 5};
int lab_wake(int times) { return lab_epoch += times; }

ticket box_open(void) { return 100; }
ticket bag_open(void) { return 200; }
void box_close(ticket box) { TRACE("close box %ld", box); }
void bag_close(ticket bag) { TRACE("close bag %ld", bag); }
void ticket_show(ticket shown, double scale, ticket spare, int copies) { TRACE("ticket %ld %g %ld %d", shown, scale, spare, copies); }

int wide_length(const wchar_t *text) { TRACE("wide ends in %x", (unsigned)text[wcslen(text) - 1]); return (int)wcslen(text); }
const wchar_t *wide_name(void) { return L"a\U0001F600"; }
void wide_fill(wchar_t *letters, int room) { wcsncpy(letters, L"x\u20ac", (size_t)room); }

void grid_show(const grid *it) {
    for (size_t row = 0; row < it->rows; row++) {
        TRACE("row of %zu from %g to %g", it->columns, it->cells[row * it->step], it->cells[row * it->step + it->columns - 1]);
    }
}

const grid *grid_corner(void) {
    static double cells[] = {1, 2, 3, 4, 5, 6};
    static const grid corner = {2, 2, 3, cells};
    return &corner;
}

double squared(double x) { return x * x; }

static int current_camp = 1;
int camp_now(void) { return current_camp; }
void camp_enter(int camp) { TRACE("enter camp %d", current_camp = camp); }
tent_t tent_make(void) { return (tent_t)&current_camp; }
void tent_drop(tent_t tent) { (void)tent; TRACE("free the tent in camp %d", current_camp); }

/* Indexing */

void row_show(int row) { TRACE("row %d", row); }
int row_find(int found) { return found; }
void row_next(unsigned *row) { TRACE("the row after %u", (*row)++); }
int row_label_size(int row) { TRACE("the size of label %d", row); return 1; }
void row_label(int row, char *label) { label[0] = (char)('a' + row); }
seat_t seat_take(int seat_row, unsigned short *row) { *row = (unsigned short)seat_row; return (seat_t)&current_camp; }
void seat_leave(seat_t seat) { (void)seat; TRACE("leave the seat"); }
