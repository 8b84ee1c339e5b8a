/* Just enough of the driver and of NVRTC to show what the packages pass. Each call of interest prints a line. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAY(...) (printf(__VA_ARGS__), fflush(stdout), 0)

static uintptr_t current;

int cuDevicePrimaryCtxRetain(uintptr_t *context, int device) { return *context = 1 + (uintptr_t)device, 0; }
int cuCtxGetCurrent(uintptr_t *context) { return *context = current, 0; }
int cuCtxSetCurrent(uintptr_t context) { return current = context, 0; }
int cuCtxDestroy_v2(uintptr_t context) { return SAY("context %d destroyed\n", (int)context); }
int cuGetErrorString(int code, const char **text) { return *text = code ? "failure" : "success", 0; }

int cuMemAlloc_v2(uint64_t *address, size_t bytes) { return *address = bytes, 0; }
int cuMemFree_v2(uint64_t address) { return SAY("memory %d freed in context %d\n", (int)address, (int)current); }

/* Real names, of kernels that take (int, float, double, and a pointer). Only the PTX settles the last one's float. */
static const char *const mangled[] = {
    "_Z5plainifdPf",
    "_ZN5outer5inner5twiceIfdEEviT_T0_PKS2_",
    "_Z6packedIJifdPfEEvDpT_",
    "_Z4sameIfLi3EEviT_dPN2ns1VIS0_XT0_EEE",
    "_Z4pickIN2ns1VIfLi3EEEEviNT_5valueEdPS3_",
};

static const char ptx[] =
    ".version 7.8\n"
    ".visible .entry typed(\n"
    "    .param .u32 n, /* , .param .f32 b */\n"
    "    .param .f32 a, .param .f64 b, .param .u64 .ptr .align 1 x) { ret; }\n"
    "// Caf\xe9: .entry typed(.param .f32 n, .param .u32 a, .param .u64 b, .param .f64 x)\n"
    ".visible .entry bits(.param .b32 n, .param .align 4 .b8 a[4], .param .b64 b, .param .u64 x) { ret; }\n"
    ".weak .entry _Z4pickIN2ns1VIfLi3EEEEviNT_5valueEdPS3_(.param .u32 n, .param .f32 a, .param .f64 b, .param .u64 x) {}\n";

/* A module or a library takes the first free slot, so that its address and its functions' are used again. */
enum { SLOTS = 16, KERNELS = 16 };
static struct module {
    int is_loaded;
    struct function {
        char name[64];
    } functions[KERNELS];
} modules[SLOTS];

static int load(struct module **made) {
    for (*made = modules; *made < modules + SLOTS; ++*made) {
        if (!(*made)->is_loaded) return **made = (struct module){.is_loaded = 1}, 0;
    }
    return 2;
}

int cuModuleLoad(struct module **made) { return load(made); }
int cuModuleLoadData(struct module **made) { return load(made); }
int cuModuleLoadDataEx(struct module **made) { return load(made); }
int cuLibraryLoadData(struct module **made) { return load(made); }
int cuLibraryLoadFromFile(struct module **made) { return load(made); }
int cuModuleUnload(struct module *module) { return module->is_loaded = 0; }
int cuLibraryUnload(struct module *library) { return library->is_loaded = 0; }
int cuLibraryGetModule(struct module **module, struct module *library) { return *module = library, 0; }

int cuModuleGetFunction(struct function **found, struct module *module, const char *name) {
    for (*found = module->functions; *found < module->functions + KERNELS; ++*found) {
        if (*(*found)->name && strcmp((*found)->name, name)) continue;
        return snprintf((*found)->name, sizeof (*found)->name, "%s", name), 0;
    }
    return 2;
}

int cuLibraryGetKernel(struct function **found, struct module *library, const char *name) {
    return cuModuleGetFunction(found, library, name);
}

int cuKernelGetFunction(struct function **function, struct function *kernel) { return *function = kernel, 0; }
int cuFuncGetName(const char **name, struct function *function) { return *name = function->name, 0; }
int cuModuleGetFunctionCount(unsigned *count) { return *count = sizeof mangled / sizeof *mangled, 0; }

int cuModuleEnumerateFunctions(struct function **all, unsigned count, struct module *module) {
    for (unsigned index = 0; index < count; index++) cuModuleGetFunction(&all[index], module, mangled[index]);
    return 0;
}

/* One kernel takes (signed char, unsigned short, bool, size_t), and every other (int, float, double, float *). */
static int is_narrow(const struct function *function) { return !strcmp(function->name, "_Z6narrowatbm"); }

int cuFuncGetParamInfo(struct function *function, size_t index, size_t *offset, size_t *size) {
    if (!function || index > 3) return 1;
    *offset = 0;
    *size = (is_narrow(function) ? (size_t[]){1, 2, 1, 8} : (size_t[]){4, 4, 8, 8})[index];
    return 0;
}

static int show(const char *what, const unsigned sizes[7], void **values) {
    return SAY("%s %ux%ux%u of %ux%ux%u, %u shared: %d %g %g memory %d\n", what, sizes[0], sizes[1], sizes[2], sizes[3],
               sizes[4], sizes[5], sizes[6], *(int *)values[0], *(float *)values[1], *(double *)values[2],
               (int)*(uint64_t *)values[3]);
}

int cuLaunchKernel(struct function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **values, void **extra) {
    if (!function || stream || extra) return 1;
    if (is_narrow(function)) {
        return SAY("narrow: %d %d %d %zu\n", *(signed char *)values[0], *(unsigned short *)values[1], *(char *)values[2],
                   *(size_t *)values[3]);
    }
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

static const char cubin[80] = "\177ELF";

int nvrtcGetPTXSize(int *program, size_t *size) { return *size = sizeof ptx, !program; }
int nvrtcGetPTX(int *program, char *into) { return memcpy(into, ptx, sizeof ptx), !program; }
int nvrtcGetCUBINSize(int *program, size_t *size) { return *size = sizeof cubin, !program; }
int nvrtcGetCUBIN(int *program, char *into) { return memcpy(into, cubin, sizeof cubin), !program; }

int nvrtcDestroyProgram(int **program) {
    (void)SAY("program %d destroyed\n", **program);
    free(*program);
    *program = NULL;
    return 0;
}
