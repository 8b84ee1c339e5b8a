/* C that means something other than it seems. */
#include <stddef.h>
#include <stdint.h>

/* Macros that take over a name. */
enum { SHELF_LOW, SHELF_HIGH, SHELF_TOP };
#define SHELF_TOP (SHELF_TOP + 40)
static const int REACH = 5;
#define REACH 6
extern int stock, stock_today;
#define stock stock_today

/* Symbols that are not the function's name. */
#pragma redefine_extname renamed renamed_twice
int renamed(void);
int labelled(void) __asm__("labelled_anew");
int edition(void);
__asm__(".symver edition,edition@CORNERS_1");

/* Functions that may have no symbol. */
inline int tripled(int x) { return 3 * x; }
static inline enum { NORTH = 4 } heading(void) { return NORTH; }

/* The library sees GCC's branch. */
#if __GNUC__ >= 5 && !defined __clang__
typedef int64_t tally;
#else
typedef int32_t tally;
#endif
tally large_tally(void);

/* A moment after `start`, a thread sets one of these to 1: the one that `which` counts to. */
struct signals { volatile int plain; _Atomic int atomic; };
extern volatile int raised;
struct signals *signals_now(void);
volatile int *lone_signal(void);
void start(int which);
void finish(void);

extern const int primes[4];

double cell(int rows, int columns, const double grid[rows][columns], int row, int column);
double fixed_cell(const double grid[2][3], int row, int column);

/* Its parameters are called as the functions in its size are. */
int sum_between(const int *terms, int min, int max, int abs);

/* Small records that GCC passes otherwise than their fields suggest. */
typedef struct { float x; int more[]; } open_ended;
typedef struct { float x; int none[0]; } closed_off;
typedef struct __attribute__((packed)) { char tag; int value; } askew;
typedef struct __attribute__((packed)) { char length; int payload[]; } message;
typedef struct { char flag; long : 0; } padded;
typedef struct { volatile int value; } restless;
float open_ended_x(open_ended record, int seven);
float closed_off_x(closed_off record, int seven);
int askew_value(askew record, int seven);
askew askew_of(int value);
int restless_value(restless record, int seven);

#ifdef __x86_64__
#define FOREIGN __attribute__((ms_abi))
#else
#define FOREIGN
#endif
FOREIGN int foreign_difference(int left, int right);

/* For Julia. */
typedef enum { GEAR_LOW = 1, GEAR_HIGH = 4 } gear;
typedef struct chain { int digit; const struct chain *next; } chain;
int chain_digits(const chain *first);

/* For R. */
int64_t serial(int last);
int64_t same_signed(int64_t x);
uint64_t same_unsigned(uint64_t x);
void reverse(int64_t *wholes, size_t count);
void negate(double *reals, size_t count);
void count_down(int *integers, size_t count);
const char *in_hexadecimal(const char *text);
const char *accented(void);
