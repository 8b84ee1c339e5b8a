#include "names.h"

int zq_variable;
static int zq_storage;

zq_status zq_open(const char *zq_text, zq_box_t *zq_made) { return *zq_made = (zq_box_t)&zq_storage, ZQ_OK; }
zq_status zq_close(zq_box_t zq_box) { return ZQ_OK; }
int zq_use(zq_box_t zq_box, const char *zq_text, const float *zq_array, int zq_count) { return zq_count; }
