#include "names.h"

int info(struct info *info) { return info->end; }
int wait_for(stream stream, int a, int b, int c, int d, int e, int f) { return stream ? a + b + c + d + e + f : 0; }
int makeThing(void) { return 1; }
int make_thing(void) { return 2; }
int length(int c) { return c; }
int error(int Ptr) { return Ptr; }
int copy2DToArray(void) { return 5; }
