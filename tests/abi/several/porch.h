/* What differs between platforms: constants, layouts, symbols, and whether a function is there at all. */
#include <fcntl.h>
#include <stddef.h>

#define PORCH_CREATE O_CREAT
#define PORCH_ALL_ONES ((char)-1)
#define PORCH_SIDES SIDES
#define PORCH_QUARTER (1.0L / 4)

typedef struct { char mark; long steps; wchar_t letter; int last; } porch;
typedef struct { long double length; int count; } porch_plank;

#ifdef _WIN32
#define PORCH_PANES 4
typedef struct { long width; long height; } porch_pane;
typedef enum { PORCH_CLEAR, PORCH_FROSTED } porch_glass;
int porch_glaze(porch_pane pane, porch_glass glass, int *area);
#define porch_number porch_number_w
#else
int porch_descriptor(void);
#endif

#ifdef __aarch64__
long double porch_wide(long double x);
#endif

int porch_number(void);
int porch_last(const porch *front);
size_t porch_size(void);
char *porch_copy(const char *text);
long double porch_twice(long double x);
void porch_halve(long double x, long double *half);
int porch_apply(int (*visit)(int n), int n);
int porch_count(porch_plank plank);
long double porch_visit(long double (*visit)(long double x));
