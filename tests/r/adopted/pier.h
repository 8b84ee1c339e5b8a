#include <stddef.h>

typedef enum pier_status_enum { PIER_OK, PIER_NO_BERTH } pier_status;
typedef enum { PIER_EBB = -1, PIER_FLOOD = 1 } pier_tide;
typedef struct boat *pier_boat;
typedef struct rope *pier_rope;
typedef int pier_berth;

#define pier_launch pier_launch_v2
pier_status pier_launch(pier_boat *boat, pier_berth berth);
pier_status pier_sink(pier_boat boat);
pier_status pier_berth_of(pier_boat boat, pier_berth *berth);
pier_status pier_newest(pier_boat *boat);
int pier_sum_berths(const pier_boat *boats, size_t count);
int pier_afloat(void);
int pier_first_byte(const void *cargo);
int pier_lamp(int lamp);
int pier_depth(void);
