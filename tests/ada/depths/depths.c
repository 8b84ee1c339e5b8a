#include "depths.h"

#include <stdlib.h>
#include <string.h>

struct well { const int *held; };
static int alive;

int live(void) { return alive; }

well well_dig(void) { return alive++, calloc(1, sizeof(struct well)); }
void well_fill(well which) { alive--, free(which); }
void well_dig_into(int *depth, well *dug) { *depth = 30, *dug = well_dig(); }
void well_hold(well which, const int *held, size_t count) { (void)count, which->held = held; }
int well_held(well which, int at) { return which->held[at]; }

void block_make(void **block, size_t size) { alive++, *block = calloc(1, size); }
void block_make_like(void **block, const int *model, size_t count, int *first) { block_make(block, count), *first = *model; }
void block_free(void *block) { alive--, free(block); }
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
