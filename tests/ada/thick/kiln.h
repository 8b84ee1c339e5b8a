#include <stddef.h>
#include "kiln_shapes.h"

#define KILN_MASK 0x00FF
#define KILN_WIDE 0xDEADBEEFu
#define KILN_MODE 0755
#define KILN_BOTH (KILN_MASK | 256)
#define KILN_COUNT 12
#define KILN_USUAL ((kiln_glaze_t)KILN_GLOSS)

typedef enum kiln_glaze { KILN_RAW = -1, KILN_GLOSS = 0x10, KILN_MATT = 2, KILN_SHINY = KILN_GLOSS } kiln_glaze_t;
typedef enum { KILN_OK, KILN_CRACKED } kiln_status;
typedef struct { kiln_glaze_t glaze; int count; } kiln_batch;
typedef struct kiln_oven kiln_oven;
typedef struct kiln_shelf kiln_shelf;
typedef struct kiln_RWops kiln_RWops;

const char *kiln_complaint(kiln_status status);
kiln_status kiln_crack(int length, char last);

kiln_status kiln_oven_new(kiln_oven **made);
void kiln_oven_free(kiln_oven *oven);
void kiln_oven_set_glaze(kiln_oven *oven, kiln_glaze_t glaze);
void kiln_oven_force(kiln_oven *oven, int glaze);
kiln_glaze_t kiln_oven_glaze(kiln_oven *oven);
void kiln_oven_read(kiln_oven *oven, kiln_glaze_t *glaze, int *count);
kiln_batch kiln_oven_batch(kiln_oven *oven);
int kiln_oven_size(kiln_oven *oven);
void kiln_oven_visit(kiln_oven *oven, void (*visit)(kiln_glaze_t glaze, void *data), void *data);
kiln_status kiln_oven_shelf(kiln_oven *oven, kiln_shelf **made, kiln_glaze_t *glaze);
void kiln_shelf_free(kiln_shelf *shelf);
int kiln_live(void);

double kiln_dot(const double *left, const double *right, size_t count);
double kiln_trace(const double *matrix, int rows);
void kiln_ramp(int *steps, int count);
void kiln_ramps(int *steps, int count, int *total);
int kiln_twice(int number);
int kiln_apply(int (*function)(int), int number);
int kiln_RWFromNowhere(kiln_RWops *stream);
