#include "living.h"

living_colour_t living_other(living_colour_t colour) { return colour == LIVING_RED ? LIVING_GREEN : LIVING_RED; }
void living_limits(size_t *least, size_t *most) { *least = 1, *most = (size_t)-1; }
living_pair living_swap(living_pair pair) { return (living_pair){pair.im, pair.re}; }
int größe(int äußere) { return äußere + 1; }
size_t max(size_t n) { return n; }
int _hidden(int invisible) { return invisible + 2; }
