/* The library behind tests/fixtures/cases, whose macros.h and names.h have no C file of their own. */
#include "../fixtures/cases/types.c"

#include "../fixtures/cases/names.h"

int work_v2(int x) { return x + 2; }
int info(struct info *it) { return it->end + it->function + it->in + it->_hidden + it->trailing_ + it->two__bars; }
int wait_for(stream s, int a, int b, int c, int d, int e, int f) { return (int)(size_t)s + a + b + c + d + e + f; }
int makeThing(void) { return 1; }
int make_thing(void) { return 2; }
int length(int c) { return c; }
int error(int Ptr) { return Ptr; }
int copy2DToArray(void) { return 5; }
int documented(void) { return 6; }
