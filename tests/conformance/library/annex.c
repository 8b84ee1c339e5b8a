#include <lab.h>

void annex_weigh(jar_t jar, int *grams) { jar_show(jar); *grams = 250; }
void *annex_bulb(int id) { return lamp_make(id); }
void annex_bulb_drop(void *bulb) { lamp_drop(bulb); }
void annex_add(queue_t queue, jar_t added) { queue_add(queue, added); }
void annex_run(jar_t jar) { (void)jar; }

typedef struct { int depth; const char *text; } annex_frame;
static void (*complain)(const char *, int, int);
static int has_failed;
int annex_level;

int annex_start(int level) { annex_level += level; return 0; }
void annex_set_handler(void (*handler)(const char *, int, int)) { complain = handler; }
double annex_root(double x) { if (x < 0) complain("no real root", 1, 33); return x / 2; }
long annex_find(int key) { has_failed = key < 0; return key; }

void annex_walk(int (*visit)(const annex_frame *, void *), void *data) {
    if (has_failed) { visit(&(annex_frame){0, "no such key"}, data); visit(&(annex_frame){1, "cannot find"}, data); }
    has_failed = 0;
}
