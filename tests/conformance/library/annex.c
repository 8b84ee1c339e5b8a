#include <lab.h>

void annex_weigh(jar_t jar, int *grams) { jar_show(jar); *grams = 250; }
void *annex_bulb(int id) { return lamp_make(id); }
void annex_bulb_drop(void *bulb) { lamp_drop(bulb); }
void annex_add(queue_t queue, jar_t added) { queue_add(queue, added); }
void annex_run(jar_t jar) { (void)jar; }
