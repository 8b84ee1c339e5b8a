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
