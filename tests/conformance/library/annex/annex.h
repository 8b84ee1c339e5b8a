/* A second library, read as C++, that takes the first one's handles. */
extern "C" {
#include <lab.h>

#define ANNEX_VERSION FROM_PKG_CONFIG

void annex_weigh(jar_t jar, int *grams);
typedef struct bulb *bulb_t;
bulb_t annex_bulb(int id);
void annex_bulb_drop(bulb_t bulb);
void annex_add(queue_t queue, jar_t added);
void annex_run(jar_t jar);
int annex_start(int level);
void annex_set_handler(void (*handler)(const char *reason, int line, int code));
typedef struct { int depth; const char *text; } annex_frame;
void annex_walk(int (*visit)(const annex_frame *frame, void *data), void *data);
double annex_root(double x);
long annex_find(int key);
extern int annex_level;
#define ANNEX_LEVEL (annex_start(0), annex_level)
int not_included(void);
#if ANNEX_VERSION < 2
#define ANNEX_RETIRED 7
#endif
}
