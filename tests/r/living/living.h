#include <stddef.h>

#define LIVING_TEXT "%s \\Sexpr{stop()} `x` \xc3\xa9\n"
#define LIVING_BYTES "a\0\xff"

typedef enum living_colour { LIVING_RED, LIVING_GREEN = 5 } living_colour_t;
typedef enum { LIVING_READ = 1, LIVING_WRITE = 2 } living_mode;
typedef enum { recursive, plain } living_type;
typedef struct { double re, im; } living_pair;

/** \Sexpr{stop("ran")} } % and a "quote
 * @code
 * #ifdef unix
 * }
 * @endcode
 */
living_colour_t living_other(living_colour_t colour);
void living_limits(size_t *least, size_t *most);
living_pair living_swap(living_pair pair);
int größe(int äußere);
size_t max(size_t n);
int _hidden(int invisible);
