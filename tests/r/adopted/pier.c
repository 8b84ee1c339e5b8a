#include <stdlib.h>

#include "pier.h"

struct boat { pier_berth berth; };
static int afloat;
static pier_boat newest;

pier_status pier_launch(pier_boat *boat, pier_berth berth) {
    if (berth < 0 || berth > 3) return PIER_NO_BERTH;
    newest = *boat = malloc(sizeof **boat);
    newest->berth = berth;
    afloat++;
    return PIER_OK;
}

pier_status pier_sink(pier_boat boat) {
    if (boat == newest) newest = NULL;
    free(boat);
    afloat--;
    return PIER_OK;
}

pier_status pier_berth_of(pier_boat boat, pier_berth *berth) { return *berth = boat->berth, PIER_OK; }
pier_status pier_newest(pier_boat *boat) { return *boat = newest, PIER_OK; }
int pier_sum_berths(const pier_boat *boats, size_t count) { return count ? boats[0]->berth + pier_sum_berths(boats + 1, count - 1) : 0; }
int pier_afloat(void) { return afloat; }
int pier_first_byte(const void *cargo) { return *(const char *)cargo; }
int pier_lamp(int lamp) { return 10 * lamp; }
int pier_depth(void) { return 5; }
