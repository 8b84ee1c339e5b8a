#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "heap.h"

slab_t slab_new(size_t bytes) { return memset(malloc(bytes), 1, bytes); }
void slab_free(slab_t slab) { free(slab); }
slab_t slab_part(slab_t slab) { return (slab_t)((char *)slab + 1); }

void print_peak(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    dprintf(1, " %ld |", usage.ru_maxrss / 1024);
}
