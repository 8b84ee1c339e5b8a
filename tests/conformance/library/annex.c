#include <lab.h>

void annex_weigh(jar_t jar, int *grams) { jar_show(jar); *grams = 250; }
