#include "porch.h"
#include <string.h>

#ifdef _WIN32
int porch_glaze(porch_pane pane, porch_glass glass, int *area) { *area = pane.width * pane.height; return glass; }
int porch_number(void) { return 2; }
#else
int porch_descriptor(void) { return 7; }
int porch_number(void) { return 1; }
#endif

int porch_last(const porch *front) { return front->last; }
size_t porch_size(void) { return sizeof(porch); }
char *porch_copy(const char *text) { return strdup(text); }
long double porch_twice(long double x) { return 2 * x; }
void porch_halve(long double x, long double *half) { *half = x / 2; }
int porch_apply(int (*visit)(int n), int n) { return visit(n); }
int porch_count(porch_plank plank) { return plank.count; }
long double porch_visit(long double (*visit)(long double x)) { return visit(5); }
