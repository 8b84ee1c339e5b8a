#include "sensor.h"

static struct sensor {
    char name[8];
    sensor_setup setup;
} only;

const uint8_t sensor_setup_size = sizeof(sensor_setup);
volatile uint32_t sensor_calls;

sensor_status sensor_open(const char *name, sensor_t *sensor) {
    sensor_calls++;
    if (only.name[0]) return SENSOR_BUSY;
    for (int i = 0; i < 7 && name[i]; i++) only.name[i] = name[i];
    *sensor = &only;
    return SENSOR_OK;
}

sensor_status sensor_configure(sensor_t sensor, sensor_setup setup) {
    if (setup.channel > 3) return SENSOR_RANGE;
    sensor->setup = setup;
    return SENSOR_OK;
}

void sensor_describe(sensor_t sensor, sensor_setup *setup) {
    *setup = sensor->setup;
    setup->reach = setup->rate == SENSOR_FAST ? SENSOR_FAR : SENSOR_NEAR;
}

int32_t sensor_sum(sensor_trend a, sensor_rate b, sensor_status c, sensor_reach d, sensor_trend e, sensor_rate f,
                   sensor_trend g, int64_t h) {
    return a + b + c + (int32_t)d + e + f + g + (int32_t)(h >> 32);
}

sensor_trend sensor_opposite(sensor_trend trend) { return -trend; }
void sensor_last_trend(sensor_t sensor, sensor_trend *trend) { *trend = sensor->setup.trend; }
sensor_pair sensor_swap(sensor_pair pair) { return (sensor_pair){pair.second, pair.first}; }
sensor_vector sensor_scale(sensor_vector it, float factor) { return (sensor_vector){it.x * factor, it.y * factor}; }

sensor_status sensor_read(sensor_t sensor, sensor_trend *trends, size_t *count) {
    (void)sensor;
    if (*count > 3) *count = 3;
    for (size_t i = 0; i < *count; i++) trends[i] = (int)i - 1;
    return SENSOR_OK;
}

int sensor_name(sensor_t sensor, char *name, size_t size) {
    size_t length = 0;
    for (; sensor->name[length]; length++)
        if (length + 1 < size) name[length] = sensor->name[length], name[length + 1] = 0;
    return (int)length;
}

int32_t sensor_total(const int16_t *grid, int rows, int columns) {
    int32_t total = 0;
    for (int i = 0; i < rows * columns; i++) total += grid[i];
    return total;
}

sensor_status sensor_step(uint8_t *channel, int *before) {
    if (*channel == 3) return SENSOR_RANGE;
    *before = (*channel)++;
    return SENSOR_OK;
}

int sensor_ask(sensor_trend (*judge)(sensor_rate rate)) { return judge(SENSOR_FAST); }
