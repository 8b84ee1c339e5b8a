/* Launching kernels with ordinary values. It is in C so that a launch costs little more than C's own. */
#include <limits.h>
#include <string.h>

#include "package-api.h"

/* Most kernels' arguments fit on the stack. */
enum { FEW = 16, INVALID_VALUE = 1 };

typedef union {
    uint64_t bits;
    float single;
    double twice;
} cell;

typedef unsigned get_parameter(void *function, size_t index, size_t *offset, size_t *size);
typedef unsigned launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **values, void **extra);

static void read_dims(SEXP x, const char *name, unsigned dims[3]) {
    int type = TYPEOF(x);
    R_xlen_t count = type == INTSXP || type == REALSXP ? XLENGTH(x) : 0;
    if (count < 1 || count > 3) Rf_error("`%s` must be one, two or three numbers", name);
    dims[1] = dims[2] = 1;
    for (R_xlen_t axis = 0; axis < count; axis++) {
        double size = type == INTSXP ? INTEGER(x)[axis] : REAL(x)[axis];
        if (!(size >= 1 && size <= INT_MAX) || size != (unsigned)size) {
            Rf_error("`%s` must be whole numbers from 1 to %d", name, INT_MAX);
        }
        dims[axis] = (unsigned)size;
    }
}

/* The size of each of the kernel's parameters. The driver is asked once, and the handle keeps the answer. */
static SEXP parameter_sizes(SEXP f, void *function) {
    static SEXP attribute;
    if (!attribute) attribute = Rf_install("parameter_sizes");
    if (!function) Rf_error("`f` must not be NULL");
    SEXP sizes = Rf_getAttrib(f, attribute);
    if (TYPEOF(sizes) == INTSXP) return sizes;

    get_parameter *get = (get_parameter *)pkg_resolve(&pkg_function_cuFuncGetParamInfo);
    size_t count = 0, offset, size;
    unsigned status;
    while (!(status = get(function, count, &offset, &size))) count++;
    if (status != INVALID_VALUE) pkg_check(&pkg_function_cuFuncGetParamInfo, status);
    sizes = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)count));
    for (size_t index = 0; index < count; index++) {
        pkg_check(&pkg_function_cuFuncGetParamInfo, get(function, index, &offset, &size));
        INTEGER(sizes)[index] = (int)size;
    }
    Rf_setAttrib(f, attribute, sizes);
    UNPROTECT(1);
    return sizes;
}

static int holds(int size, int value) {
    if (value == NA_INTEGER || size > 8) return 0;
    return size >= 4 || (value >= -(1 << (8 * size - 1)) && value < 1 << 8 * size);
}

/* The address of `size` bytes that are `x`. CUDA's hosts are little-endian, so a narrow integer starts its cell. */
static void *argument(SEXP x, int index, int size, cell *to) {
    int type = TYPEOF(x);
    if (type == RAWSXP) {
        if (XLENGTH(x) == size) return RAW(x);
    } else if (type == EXTPTRSXP || type == NILSXP) {
        to->bits = pkg_as_CUdeviceptr(x, "...");
        if (size == sizeof(void *)) return to;
    } else if ((type == INTSXP || type == LGLSXP) && XLENGTH(x) == 1) {
        int value = type == INTSXP ? INTEGER(x)[0] : LOGICAL(x)[0];
        to->bits = (uint64_t)(int64_t)value;
        if (holds(size, value)) return to;
    } else if (type == REALSXP && XLENGTH(x) == 1 && !Rf_isObject(x)) {
        if (size == sizeof(float)) to->single = (float)REAL(x)[0];
        else to->twice = REAL(x)[0];
        if (size == sizeof(float) || size == sizeof(double)) return to;
    }
    Rf_error("the kernel's argument %d takes %d byte(s), which this %s does not fit: see ?launch_kernel", index + 1, size,
             Rf_type2char((SEXPTYPE)type));
}

static int count_arguments(SEXP sizes, SEXP values) {
    int wanted = LENGTH(sizes), given = LENGTH(values);
    if (wanted != given) Rf_error("the kernel takes %d argument(s), not %d", wanted, given);
    return wanted;
}

SEXP pkg_kernel_dims(SEXP x) {
    static const char *axes[] = {"x", "y", "z", ""};
    unsigned dims[3];
    read_dims(x, "x", dims);
    SEXP result = Rf_mkNamed(INTSXP, axes);
    for (int axis = 0; axis < 3; axis++) INTEGER(result)[axis] = (int)dims[axis];
    return result;
}

SEXP pkg_kernel_bytes(SEXP f, SEXP values) {
    SEXP sizes = parameter_sizes(f, pkg_as_CUfunction(f, "f"));
    int count = count_arguments(sizes, values);
    SEXP all = PROTECT(Rf_allocVector(VECSXP, count));
    for (int index = 0; index < count; index++) {
        int size = INTEGER(sizes)[index];
        cell converted;
        SET_VECTOR_ELT(all, index, Rf_allocVector(RAWSXP, size));
        const void *bytes = argument(VECTOR_ELT(values, index), index, size, &converted);
        memcpy(RAW(VECTOR_ELT(all, index)), bytes, (size_t)size);
    }
    UNPROTECT(1);
    return all;
}

/* Bytes do not say which objects they came from, and a graph has to keep those. */
SEXP pkg_kernel_parameters(SEXP addresses, SEXP values) {
    pkg_depend_on(addresses, values);
    return addresses;
}

SEXP pkg_kernel_launch(SEXP f, SEXP grid, SEXP block, SEXP values, SEXP shared, SEXP stream) {
    unsigned blocks[3], threads[3], bytes = PKG_AS(unsigned, &pkg_type_unsigned_int, shared, "shared");
    read_dims(grid, "grid", blocks);
    read_dims(block, "block", threads);
    void *function = pkg_as_CUfunction(f, "f"), *queue = stream == R_NilValue ? NULL : pkg_as_CUstream(stream, "stream");
    SEXP sizes = parameter_sizes(f, function);
    int count = count_arguments(sizes, values);
    const int *size = INTEGER(sizes);

    cell few_cells[FEW], *cells = count <= FEW ? few_cells : (cell *)R_alloc((size_t)count, sizeof *cells);
    void *few_addresses[FEW], **addresses = count <= FEW ? few_addresses : (void **)R_alloc((size_t)count, sizeof *addresses);
    for (int index = 0; index < count; index++) {
        addresses[index] = argument(VECTOR_ELT(values, index), index, size[index], &cells[index]);
    }
    if (*pkg_open_captures) {
        pkg_record(f);
        pkg_record(values);
    }
    launch *start = (launch *)pkg_resolve(&pkg_function_cuLaunchKernel);
    unsigned status = start(function, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2], bytes, queue,
                            count ? addresses : NULL, NULL);
    if (status) pkg_check(&pkg_function_cuLaunchKernel, status);
    return R_NilValue;
}

/* `plan` is the list that kernel_launcher makes. */
SEXP pkg_kernel_launch_planned(SEXP plan, SEXP values) {
    return pkg_kernel_launch(VECTOR_ELT(plan, 0), VECTOR_ELT(plan, 1), VECTOR_ELT(plan, 2), values, VECTOR_ELT(plan, 3),
                             VECTOR_ELT(plan, 4));
}
