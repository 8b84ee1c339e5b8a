/* R collects when its own heap fills, and a handle takes almost none of that. So the runtime collects too, when the
   handles, their known sizes or the whole process have grown by half since it last did. */
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "runtime-internal.h"

#define PKG_MEGABYTES(n) ((uint64_t)(n) << 20)
/* Asking the system costs as much as making several handles. */
#define PKG_MOST_UNREAD 32
#define PKG_MOST_MICROSECONDS 1000

/* Less growth than this is never worth a collection. */
static const uint64_t least_growth[PKG_GAUGES] = {20000, PKG_MEGABYTES(256), PKG_MEGABYTES(128), PKG_MEGABYTES(1024)};

/* Where the system does not say, the process's size stays zero. */
static void read_process(uint64_t *readings) {
    readings[PKG_RESIDENT_BYTES] = readings[PKG_MAPPED_BYTES] = 0;
#ifdef __linux__
    unsigned long long mapped, resident;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file) return;
    if (fscanf(file, "%llu %llu", &mapped, &resident) == 2) {
        readings[PKG_RESIDENT_BYTES] = resident * (uint64_t)sysconf(_SC_PAGESIZE);
        readings[PKG_MAPPED_BYTES] = mapped * (uint64_t)sysconf(_SC_PAGESIZE);
    }
    fclose(file);
#endif
}

static int is_time_to_read(pkg_scales *scales) {
    struct timeval clock;
    gettimeofday(&clock, NULL);
    uint64_t now = (uint64_t)clock.tv_sec * 1000000 + (uint64_t)clock.tv_usec;
    if (++scales->unread < PKG_MOST_UNREAD && now - scales->read_at < PKG_MOST_MICROSECONDS) return 0;
    scales->unread = 0;
    scales->read_at = now;
    return 1;
}

/* For a handle that has just been made. Its own size counts from the next one on, since it cannot be garbage yet. */
void pkg_weigh(pkg_object *object) {
    pkg_scales *scales = &pkg_state->scales;
    if (!(object->flags & PKG_IS_AUTOMATIC)) return;
    uint64_t readings[PKG_GAUGES] = {pkg_state->object_count, scales->known_bytes};
    if (!scales->read_at) read_process(scales->floors);
    if (is_time_to_read(scales)) read_process(readings);
    for (int i = 0; i < PKG_GAUGES; i++) {
        uint64_t half = scales->floors[i] / 2;
        if (readings[i] > scales->floors[i] + (half > least_growth[i] ? half : least_growth[i])) scales->is_due = 1;
    }
    if (scales->is_due) pkg_ask_attention();
    if (object->size != PKG_UNKNOWN_SIZE) scales->known_bytes += object->weight = object->size;
}

void pkg_collect_if_heavy(void) {
    pkg_scales *scales = &pkg_state->scales;
    if (!scales->is_due || !pkg_may_free()) return;
    scales->is_due = 0;
    pkg_collect();
#ifdef __GLIBC__
    /* Freed pages that malloc() kept would count as live, and raise the floor with every round. */
    malloc_trim(0);
#endif
    scales->floors[PKG_OBJECTS] = pkg_state->object_count;
    scales->floors[PKG_KNOWN_BYTES] = scales->known_bytes;
    read_process(scales->floors);
}
