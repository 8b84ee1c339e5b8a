#include "kiln.h"
#include <stdlib.h>
#include <string.h>

struct kiln_oven { int glaze; };
struct kiln_shelf { int unused; };
static int live;
static char complaint[5001];

const char *kiln_complaint(kiln_status status) { return status ? complaint : ""; }
kiln_status kiln_crack(int length, char last) {
    memset(complaint, 'x', length);
    complaint[length - 1] = last;
    complaint[length] = 0;
    return KILN_CRACKED;
}

kiln_status kiln_oven_new(kiln_oven **made) { return live++, *made = calloc(1, sizeof **made), KILN_OK; }
void kiln_oven_free(kiln_oven *oven) { live--, free(oven); }
void kiln_oven_set_glaze(kiln_oven *oven, kiln_glaze_t glaze) { oven->glaze = glaze; }
void kiln_oven_force(kiln_oven *oven, int glaze) { oven->glaze = glaze; }
kiln_glaze_t kiln_oven_glaze(kiln_oven *oven) { return oven->glaze; }
void kiln_oven_read(kiln_oven *oven, kiln_glaze_t *glaze, int *count) { *glaze = oven->glaze, *count = 3; }
kiln_batch kiln_oven_batch(kiln_oven *oven) { return (kiln_batch){oven->glaze, 3}; }
int kiln_oven_size(kiln_oven *oven) { return oven ? 40 : 0; }
void kiln_oven_visit(kiln_oven *oven, void (*visit)(kiln_glaze_t, void *), void *data) { visit(oven->glaze, data); }
kiln_status kiln_oven_shelf(kiln_oven *oven, kiln_shelf **made, kiln_glaze_t *glaze) {
    return live++, *made = malloc(sizeof **made), *glaze = oven->glaze, KILN_OK;
}
void kiln_shelf_free(kiln_shelf *shelf) { live--, free(shelf); }
int kiln_live(void) { return live; }

double kiln_dot(const double *left, const double *right, size_t count) {
    return count ? *left * *right + kiln_dot(left + 1, right + 1, count - 1) : 0;
}
double kiln_trace(const double *matrix, int rows) {
    double sum = 0;
    for (int row = 0; row < rows; row++) sum += matrix[row * rows + row];
    return sum;
}
void kiln_ramp(int *steps, int count) { while (count-- > 0) steps[count] = count; }
void kiln_ramps(int *steps, int count, int *total) { kiln_ramp(steps, count), *total = count; }
int kiln_twice(int number) { return 2 * number; }
int kiln_apply(int (*function)(int), int number) { return function(number); }
int kiln_RWFromNowhere(kiln_RWops *stream) { return stream == NULL; }
