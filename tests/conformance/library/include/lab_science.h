/* What scientific libraries do: functions in records, tables of functions, identifiers, and records for matrices. */
#include <stddef.h>
#include <wchar.h>

typedef struct { double (*height)(double x, void *extra); double (*slope)(double x, void *extra); void *extra; } curve;
typedef struct solver *solver_t;
double curve_at(const curve *line, double x);
solver_t solver_make(const curve *line);
double solver_step(solver_t solver, double x);
void solver_drop(solver_t solver);

typedef struct job job;
void *job_data(job *which);
void job_fail(job *which, int code);
void job_plan(void (*open)(job *which), void (*shut)(job *which), void *data);
void job_run(void);

typedef int (*halver)(int whole, int *half);
typedef struct { int (*add)(int augend, int addend); } toolbox;
void toolbox_fill(toolbox *tools);
halver find_halver(int is_there);

extern int lab_epoch;
extern _Thread_local int lab_per_thread;
extern const int lab_primes[];
int lab_wake(int times);
#define LAB_EPOCH (lab_wake(2), lab_epoch)
#define LAB_AWAKE (lab_wake(3))
#define LAB_NEXT_EPOCH (lab_epoch * 2 + 1)

typedef long ticket;
#define NO_TICKET 0
ticket box_open(void);
ticket bag_open(void);
void box_close(ticket box);
void bag_close(ticket bag);
void ticket_show(ticket shown, double scale, ticket spare, int copies);

#define LAB_GREETING L"gr\u00fc\u00df"
int wide_length(const wchar_t *text);
const wchar_t *wide_name(void);
void wide_fill(wchar_t *letters, int room);

typedef struct { size_t rows, columns, step; double *cells; } grid;
void grid_show(const grid *shown_grid);
const grid *grid_corner(void);
double squared(double x);

typedef struct tent *tent_t;
int camp_now(void);
void camp_enter(int camp);
tent_t tent_make(void);
void tent_drop(tent_t tent);
