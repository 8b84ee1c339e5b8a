/* Just enough of the driver and of NVRTC to show what the packages pass. Each call of interest prints a line. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define SAY(...) (printf(__VA_ARGS__), fflush(stdout), 0)

static uintptr_t current;

int cuDevicePrimaryCtxRetain(uintptr_t *context, int device) { return *context = 1 + (uintptr_t)device, 0; }
int cuCtxGetCurrent(uintptr_t *context) { return *context = current, 0; }
int cuCtxSetCurrent(uintptr_t context) { return current = context, 0; }
int cuCtxDestroy_v2(uintptr_t context) { return SAY("context %d destroyed\n", (int)context); }
int cuGetErrorString(int code, const char **text) { return *text = code ? "failure" : "success", 0; }

int cuMemAlloc_v2(uint64_t *address, size_t bytes) { return *address = bytes, 0; }
int cuMemFree_v2(uint64_t address) { return SAY("memory %d freed in context %d\n", (int)address, (int)current); }

int cuModuleLoad(uintptr_t *module, const char *path) { return *module = 1, !path; }
int cuModuleUnload(uintptr_t module) { return !module; }
int cuModuleGetFunction(uintptr_t *function, uintptr_t module, const char *name) { return *function = module, !name; }

/* Every kernel takes (int, float, double, float *). */
int cuFuncGetParamInfo(uintptr_t function, size_t index, size_t *offset, size_t *size) {
    if (!function || index > 3) return 1;
    *offset = 0;
    *size = index < 2 ? 4 : 8;
    return 0;
}

static int show(const char *what, const unsigned sizes[7], void **values) {
    return SAY("%s %ux%ux%u of %ux%ux%u, %u shared: %d %g %g memory %d\n", what, sizes[0], sizes[1], sizes[2], sizes[3],
               sizes[4], sizes[5], sizes[6], *(int *)values[0], *(float *)values[1], *(double *)values[2],
               (int)*(uint64_t *)values[3]);
}

int cuLaunchKernel(uintptr_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **values, void **extra) {
    if (!function || stream || extra) return 1;
    return show("launch", (unsigned[]){grid_x, grid_y, grid_z, block_x, block_y, block_z, shared}, values);
}

struct node {
    void *function;
    unsigned sizes[7];
    void **values;
};

int cuGraphCreate(uintptr_t *graph, unsigned flags) { return *graph = 1, (int)flags; }
int cuStreamBeginCapture_v2(void *stream, int mode) { return stream || mode; }
int cuStreamEndCapture(void *stream, uintptr_t *graph) { return *graph = 2, stream != NULL; }
int cuGraphDestroy(uintptr_t graph) { return !graph; }
int cuGraphAddKernelNode_v2(uintptr_t *made, uintptr_t graph, void *after, size_t count, const struct node *node) {
    *made = graph;
    return count && after ? 1 : show("node", node->sizes, node->values);
}

int nvrtcCreateProgram(int **program, const char *source) {
    *program = malloc(sizeof **program);
    **program = atoi(source);
    return 0;
}

int nvrtcDestroyProgram(int **program) {
    (void)SAY("program %d destroyed\n", **program);
    free(*program);
    *program = NULL;
    return 0;
}
