#include <stddef.h>

typedef struct slab *slab_t;

/* It writes to all of its bytes. The spec does not say how many those are. */
slab_t slab_new(size_t bytes);
void slab_free(slab_t slab);
slab_t slab_part(slab_t slab);
/* Prints the most memory that the process has had so far, as a cell of a table. */
void print_peak(void);
