/* The microseconds that C takes for a small copy and for a launch. The other programs do the same. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* A batch is short enough not to fill the driver's queue, and the device is idle when one starts. */
enum { CALLS = 500, BATCHES = 200 };

static CUfunction kernel;
static CUdeviceptr memory;

static void check(CUresult status) {
    if (status == CUDA_SUCCESS) return;
    fprintf(stderr, "the driver failed with %d\n", status);
    exit(1);
}

static void copies(void) {
    double value = 1;
    for (int call = 0; call < CALLS; call++) check(cuMemcpyHtoD(memory, &value, sizeof value));
}

static void launches(void) {
    int n = 1;
    float a = 2;
    void *arguments[] = {&n, &a, &memory, &memory};
    for (int call = 0; call < CALLS; call++) check(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, NULL, arguments, NULL));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static double median(void (*batch)(void)) {
    double times[BATCHES];
    for (int index = 0; index < BATCHES; index++) {
        check(cuCtxSynchronize());
        double start = now();
        batch();
        times[index] = (now() - start) / CALLS;
    }
    qsort(times, BATCHES, sizeof *times, ascending);
    return times[BATCHES / 2];
}

int main(void) {
    CUcontext context;
    CUmodule module;
    check(cuInit(0));
    check(cuDevicePrimaryCtxRetain(&context, 0));
    check(cuCtxSetCurrent(context));
    check(cuModuleLoad(&module, "nothing.ptx"));
    check(cuModuleGetFunction(&kernel, module, "nothing"));
    check(cuMemAlloc(&memory, 8));
    double copy = median(copies);
    printf("%.3f %.3f\n", copy, median(launches));
}
