/* What tank.h and the cases leave out, and names and texts that could break Ada. */
#include <stddef.h>
#include "nodes.h"
#include "sub/system.h"

#define INFINITE (1.0 / 0.0)
#define NEGATIVE_ZERO (-0.0f)
#define TINY 4.9406564584124654e-324
#define LARGEST_FLOAT 3.40282346638528859811704183484516925e+38F
#define NEGATIVE (-1.5L)
#define BYTES "`Ada`.X \"$q\" [\"03C0\"] -- \n\0\xff; with a tail long enough that it cannot stay on the one line"
#define A_NAME_THAT_IS_FAR_TOO_LONG_FOR_ANY_LINE_OF_SEVENTY_NINE_CHARACTERS_HOWEVER_IT_IS_LAID_OUT 1
#define STANDARD 2
#define MODE_FAST 1
#define MODE_SAFE 4

typedef float lanes __attribute__((vector_size(16)));
typedef int combiner(int, int);
typedef struct { int left, right; } pair;
typedef struct door *door;

extern const char motto[];
extern const int answer;
extern const pair origin;

/** größe: π `System`.Address
 *  bindgen-multi: begin declarations */
int größe(int support, int thin, int string, int c_types);
int support(int awkward, int api);
int image(int item);
int mode_number(int mode);
float lane_sum(lanes all);
int squeezed_sum(squeezed all);
int narrow_sum(narrow all);
int combine(combiner *with, int x);

int split(int whole, int *tens, int *ones);
int spell(int number, char *text, size_t room);
int count_up(int *numbers, size_t room);
int add_all(const int *some, const int *others, size_t count);
int *make_squares(int count);
void let_go(void *block);
void describe(char *name, size_t room, int *number);

/* With no user data. */
void set_hook(int which, int (*hook)(int));
int run_hook(int which, int x);
pair map_pair(pair (*map)(pair), pair given);

void open_doors(door *front, door *back);
void shut(door which);
void watch(door which, const pair *place);
int watched(void);
int open_count(void);
