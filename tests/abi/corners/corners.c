#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* What a package would find by the declared names. */
int stock = 1;
int decoy(void) { return 1; }
int second_edition(void) { return 2; }
__asm__(".globl renamed, labelled; .set renamed, decoy; .set labelled, decoy");
__asm__(".symver decoy,edition@CORNERS_1; .symver second_edition,edition@@CORNERS_2");

/* The header's `.symver` is for callers. */
#define __asm__(text)
#define labelled labelled_anew
#include "corners.h"

int stock_today = 2;
int renamed_twice(void) { return 2; }
int labelled_anew(void) { return 2; }

tally large_tally(void) { return (tally)1 << 40; }

static struct signals signals;
static volatile int lone;
volatile int raised;
static pthread_t thread;

static void *set_later(void *which) {
    usleep(50000);
    switch ((intptr_t)which) {
    case 0: signals.plain = 1; break;
    case 1: signals.atomic = 1; break;
    case 2: raised = 1; break;
    default: lone = 1;
    }
    return NULL;
}

struct signals *signals_now(void) { return &signals; }
volatile int *lone_signal(void) { return &lone; }
/* The alarm ends a program that never sees the change. */
void start(int which) { alarm(60), pthread_create(&thread, NULL, set_later, (void *)(intptr_t)which); }
void finish(void) { pthread_join(thread, NULL), alarm(0); }

const int primes[4] = {2, 3, 5, 7};

double cell(int rows, int columns, const double grid[rows][columns], int row, int column) { return grid[row][column]; }
double fixed_cell(const double grid[2][3], int row, int column) { return grid[row][column]; }

int sum_between(const int *terms, int min, int max, int abs) { return terms[min] + terms[max] + abs; }

float open_ended_x(open_ended record, int seven) { return seven == 7 ? record.x : 0; }
float closed_off_x(closed_off record, int seven) { return seven == 7 ? record.x : 0; }
int askew_value(askew record, int seven) { return seven == 7 ? record.value : 0; }
askew askew_of(int value) { return (askew){'a', value}; }
int restless_value(restless record, int seven) { return seven == 7 ? record.value : 0; }

int64_t serial(int last) { return 9000000000000000000 + last; }
int64_t same_signed(int64_t x) { return x; }
uint64_t same_unsigned(uint64_t x) { return x; }

void reverse(int64_t *wholes, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        int64_t first = wholes[i];
        wholes[i] = wholes[count - 1 - i];
        wholes[count - 1 - i] = first;
    }
}

void negate(double *reals, size_t count) {
    for (size_t i = 0; i < count; i++) reals[i] = -reals[i];
}

void count_down(int *integers, size_t count) {
    for (size_t i = 0; i < count; i++) integers[i] = (int)(count - i);
}

const char *in_hexadecimal(const char *text) {
    static char digits[64];
    for (int i = 0; text[i]; i++) sprintf(digits + 2 * i, "%02x", (unsigned char)text[i]);
    return digits;
}

const char *accented(void) { return "\xc3\xa9"; }

FOREIGN int foreign_difference(int left, int right) { return left - right; }

int chain_digits(const chain *first) { return first ? first->digit + 10 * chain_digits(first->next) : 0; }
