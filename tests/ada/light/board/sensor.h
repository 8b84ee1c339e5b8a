/* A driver in the manner of a microcontroller's, whose enums have every size that arm-none-eabi-gcc gives. */
#include <stddef.h>
#include <stdint.h>

typedef enum { SENSOR_OK, SENSOR_BUSY, SENSOR_RANGE } sensor_status;
typedef enum { SENSOR_FALLING = -1, SENSOR_STEADY, SENSOR_RISING } sensor_trend;
typedef enum { SENSOR_SLOW = 10, SENSOR_FAST = 40000 } sensor_rate;
typedef enum { SENSOR_NEAR = 1, SENSOR_FAR = 100000 } sensor_reach;
typedef struct sensor *sensor_t;

typedef struct {
    sensor_trend trend;
    sensor_status status;
    sensor_rate rate;
    sensor_reach reach;
    uint8_t channel;
    double gain;
} sensor_setup;

typedef struct {
    sensor_trend first, second;
} sensor_pair;

typedef struct {
    float x, y;
} sensor_vector;

extern const uint8_t sensor_setup_size;
extern volatile uint32_t sensor_calls;

sensor_status sensor_open(const char *name, sensor_t *sensor);
sensor_status sensor_configure(sensor_t sensor, sensor_setup setup);
void sensor_describe(sensor_t sensor, sensor_setup *setup);
/** Gives its arguments' sum, of which the last four travel on the stack. */
int32_t sensor_sum(sensor_trend a, sensor_rate b, sensor_status c, sensor_reach d, sensor_trend e, sensor_rate f,
                   sensor_trend g, int64_t h);
sensor_trend sensor_opposite(sensor_trend trend);
void sensor_last_trend(sensor_t sensor, sensor_trend *trend);
sensor_pair sensor_swap(sensor_pair pair);
sensor_vector sensor_scale(sensor_vector vector, float factor);
/** Gives at most three. */
sensor_status sensor_read(sensor_t sensor, sensor_trend *trends, size_t *count);
int sensor_name(sensor_t sensor, char *name, size_t size);
/** Adds up a grid. */
int32_t sensor_total(const int16_t *grid, int rows, int columns);
/** Steps to the next channel, and gives the one before. The last has no next. */
sensor_status sensor_step(uint8_t *channel, int *before);
int sensor_ask(sensor_trend (*judge)(sensor_rate rate));
