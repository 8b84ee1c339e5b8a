/* A second library, read as C++, that takes the first one's handles. */
extern "C" {
#include <lab.h>

#define ANNEX_VERSION FROM_PKG_CONFIG

void annex_weigh(jar_t jar, int *grams);
int not_included(void);
#if ANNEX_VERSION < 2
#define ANNEX_RETIRED 7
#endif
}
