#include <stdlib.h>
#include <string.h>

#include "swap.h"

struct box { int id; };
struct crate { box_t box; };
static int alive;

count_t count_twice(count_t count) { return 2 * count; }
switch_t switch_over(switch_t on) { return !on; }
tone other_tone(tone pitch) { return pitch == TONE_LOW ? TONE_HIGH : TONE_LOW; }
word_t word_tail(word_t word) { return word + 1; }
double cell_read(cell_t cell) { return *cell; }
int entry_size(entry given) { return (int)strlen(given.word) * given.count; }
float phasor_parts(const phasor *waves, int count) { return count ? waves->re + waves->im + phasor_parts(waves + 1, count - 1) : 0; }
float phasor_real(const phasor *wave) { return wave->re; }
int minutes_in(int seconds, int *left) { *left = seconds % 60; return seconds / 60; }
int letter_sum(const int *letters, int count) { return count ? *letters + letter_sum(letters + 1, count - 1) : 0; }

box_t box_make(int id) { box_t box = malloc(sizeof *box); box->id = id; alive++; return box; }
void box_free(box_t box) { alive--; free(box); }
void box_free_all(const box_t *boxes, int count) { while (count--) box_free(boxes[count]); }
void box_make_pair(box_t *pair) { box_make_two(pair, pair + 1); }
void box_make_two(box_t *first, box_t *second) { *first = box_make(1); *second = box_make(2); }
int box_id(box_t box) { return box == BOX_SHARED ? -1 : box->id; }
int box_id_or_zero(box_t maybe) { return maybe ? maybe->id : 0; }
void box_fill(box_t box, int *filled, int capacity) { while (capacity--) filled[capacity] = box->id; }
int box_visit(box_t box, count_t (*visitor)(box_t)) { return visitor(box); }
crate *crate_make(box_t box) { crate *made = malloc(sizeof *made); made->box = box; alive++; return made; }
void crate_free(crate *unwanted) { alive--; free(unwanted); }
void crate_free_with(box_t emptied, crate *inside) { crate_free(inside); box_free(emptied); }
int boxes_alive(void) { return alive; }
int box_label(char *label, int capacity, int (*sizer)(void)) { if (label) memset(label, 'x', (size_t)capacity - 1); return sizer(); }
size back(size forth) { return -forth; }

slip_t slip_take(long number) { alive += number != 0; return number; }
void slip_return(slip_t slip) { (void)slip; alive--; }
long slip_number(slip_t maybe) { return maybe; }
