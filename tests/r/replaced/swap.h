/* A type of every kind, for the spec to replace. */
typedef int count_t;
typedef _Bool switch_t;
typedef enum { TONE_LOW, TONE_HIGH } tone;
typedef const char *word_t;
typedef const double *cell_t;
typedef struct { word_t word; count_t count; } entry;
typedef struct { float re, im; } phasor;
typedef struct box *box_t;
typedef struct crate crate;
typedef long slip_t;
#define BOX_SHARED ((box_t)1)
#define SLIP_NONE 0

count_t count_twice(count_t count);
switch_t switch_over(switch_t on);
tone other_tone(tone pitch);
word_t word_tail(word_t word);
double cell_read(cell_t cell);
int entry_size(entry given);
float phasor_parts(const phasor *waves, int wave_count);
float phasor_real(const phasor *wave);
int minutes_in(int seconds, int *left);
int letter_sum(const int *letters, int letter_count);

box_t box_make(int id);
void box_free(box_t box);
void box_free_all(const box_t *boxes, int box_count);
void box_make_pair(box_t *pair);
void box_make_two(box_t *first, box_t *second);
int box_id(box_t box);
int box_id_or_zero(box_t maybe);
void box_fill(box_t box, int *filled, int capacity);
int box_visit(box_t box, count_t (*visitor)(box_t box));
crate *crate_make(box_t box);
void crate_free(crate *unwanted);
void crate_free_with(box_t emptied, crate *inside);
int boxes_alive(void);
int box_label(char *label, int capacity, int (*sizer)(void));

/* The runtime has a `call_back` and an `as_size` of its own. */
typedef int size;
size back(size forth);

slip_t slip_take(long number);
void slip_return(slip_t slip);
long slip_number(slip_t maybe);
