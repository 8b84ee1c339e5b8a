/* Launching kernels with ordinary values. It is in C so that a launch costs little more than C's own. */
#include <Rversion.h>

#include "package-api.h"
#include "runtime-internal.h"

/* Most kernels' arguments fit on the stack. */
enum { FEW = 16 };

/* What a launch takes besides the kernel's arguments. */
enum { FUNCTION, GRID, BLOCK, SHARED, STREAM, SETTINGS };

/* signatures.R works these out, and says what the kinds are. */
typedef struct {
    int kind, size;
} parameter;

typedef unsigned launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **values, void **extra);

#define ROOM(few, count) ((count) <= FEW ? (few) : (void *)R_alloc((size_t)(count), sizeof *(few)))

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

SEXP pkg_kernel_dims(SEXP x) {
    static const char *axes[] = {"x", "y", "z", ""};
    unsigned dims[3];
    read_dims(x, "x", dims);
    SEXP result = Rf_mkNamed(INTSXP, axes);
    for (int axis = 0; axis < 3; axis++) INTEGER(result)[axis] = (int)dims[axis];
    return result;
}

/* Signatures */

static void *function_of(SEXP f) {
    void *function = pkg_as_CUfunction(f, "f");
    if (!function) Rf_error("`f` must not be NULL");
    return function;
}

/* An attribute of the function, or of what it was got from. Nothing is found by address, since those are used again. */
SEXP pkg_kernel_inherited(SEXP f, SEXP attribute) {
    SEXP found = R_NilValue;
    function_of(f);
    for (pkg_object *object = pkg_object_of(f); object && found == R_NilValue; object = object->parent) {
        found = Rf_getAttrib(object->self, attribute);
    }
    return found;
}

/* What the driver was given for a `const void *` or a name, up to its first NUL. A cubin has one in its header. */
SEXP pkg_kernel_text(SEXP x) {
    if (TYPEOF(x) == STRSXP && XLENGTH(x) == 1) return x;
    if (TYPEOF(x) == RAWSXP) return pkg_get_text((const char *)RAW(x), (size_t)XLENGTH(x));
    const pkg_object *object = pkg_object_of(x);
    return object ? pkg_get_text(pkg_memory(object), object->size) : Rf_mkString("");
}

/* The kind and the size of the type that C calls `name`. */
SEXP pkg_kernel_type(SEXP name) {
    const pkg_type *type = pkg_plain(pkg_as_complete_type(name));
    int kind = '?';
    if (type->kind == PKG_INTEGER) kind = type->flags & PKG_SIGNED ? 'i' : 'u';
    if (type->kind == PKG_ENUM) kind = 'n';
    if (type->kind == PKG_BOOLEAN) kind = 'b';
    if (type->kind == PKG_REAL && type->size <= sizeof(double)) kind = 'f';
    if (type->kind == PKG_POINTER) kind = 'p';
    SEXP result = Rf_allocVector(INTSXP, 2);
    INTEGER(result)[0] = kind;
    INTEGER(result)[1] = (int)type->size;
    return result;
}

static const parameter *parameters_of(SEXP f, int given) {
    static SEXP attribute;
    if (!attribute) attribute = Rf_install("kernel_parameters");
    SEXP known = Rf_getAttrib(f, attribute);
    if (TYPEOF(known) != INTSXP) known = pkg_evaluate(".kernel_parameters", Rf_list1(f));
    int wanted = LENGTH(known) / 2;
    if (wanted != given) Rf_error("the kernel takes %d argument(s), not %d", wanted, given);
    return (const parameter *)INTEGER(known);
}

/* Arguments. CUDA's hosts are little-endian, so a narrow value starts its cell. */

static pkg_type *real_type(int size) {
    return size == 2 ? &pkg_type_float16 : size == 4 ? &pkg_type_float : &pkg_type_double;
}

static PKG_RAISES void misfit(SEXP x, int position, int size) {
    Rf_error("the kernel's argument %d takes %d byte(s), which %s does not fit: see ?launch_kernel", position, size,
             pkg_describe(x));
}

static PKG_RAISES void refuse_to_guess(int position, int size) {
    const char *whole = size == 1 ? "int8_t" : size == 2 ? "short" : size == 4 ? "int" : "int64_t";
    Rf_error("the type of the kernel's argument %d, of %d byte(s), is not known. Give it one, as in pkg_bytes(x, \"%s\") "
             "or pkg_bytes(x, \"%s\"), or state them all with kernel_signature(f) <- c(\"int\", \"float *\", ...)",
             position, size, whole, size == 1 ? "bool" : real_type(size)->name);
}

/* Whether its class says that it is an integer. Neither 2 nor 2L says so, since R users write either for both. */
static int is_typed_integer(SEXP x, int size) {
    if (TYPEOF(x) == LGLSXP) return size == 1;
    if (Rf_inherits(x, "bindgen_labelled")) return size == 4 || size == 8;
    return size == 8 && (Rf_inherits(x, "pkg_r_int64") || Rf_inherits(x, "integer64"));
}

static void set_number(SEXP x, int position, parameter wanted, pkg_scalar *to, const pkg_place *place) {
    int kind = wanted.kind;
    if (kind == 'p') pkg_expected(place, "device memory or NULL", x);
    if (!Rf_isVectorAtomic(x) || TYPEOF(x) == STRSXP || XLENGTH(x) != 1) {
        pkg_expected(place, kind == '?' || kind == 'w' ? "one number, device memory or a raw vector" : "one number", x);
    }
    if (kind == '?' && !is_typed_integer(x, wanted.size)) refuse_to_guess(position, wanted.size);
    if (kind == 'f' || kind == 'b') {
        pkg_set_number(kind == 'b' ? &pkg_type_bool : real_type(wanted.size), x, 0, to, place);
        return;
    }
    if (wanted.size > (int)sizeof *to) misfit(x, position, wanted.size);
    pkg_whole value = pkg_whole_at(x, 0, place);
    pkg_check_range(value, 8 * wanted.size, kind == 'i' || (kind != 'u' && value.negative), place);
    memset(to, value.negative ? 0xFF : 0, sizeof *to);
    to->bits = value.bits;
}

/* The address of bytes that are `x` as the parameter's type. */
static void *argument(SEXP x, int position, parameter wanted, pkg_scalar *to) {
    char name[24] = "argument 0";
    if (position < 10) name[9] = (char)('0' + position);
    else snprintf(name, sizeof name, "argument %d", position);
    const pkg_place place = {.name = name};

    int type = TYPEOF(x);
    if (type == RAWSXP) {
        if (XLENGTH(x) != wanted.size) misfit(x, position, wanted.size);
        return RAW(x);
    }
    if (type != EXTPTRSXP && type != NILSXP) {
        set_number(x, position, wanted, to, &place);
        return to;
    }
    /* A CUdeviceptr or a texture is an integer to C++. */
    if (wanted.size != sizeof(void *)) misfit(x, position, wanted.size);
    if (wanted.kind == 'f') pkg_expected(&place, "one number", x);
    const pkg_object *object = pkg_object_of(x);
    const pkg_handle *handle = object && wanted.kind != 'p' ? pkg_live_object(x, &place)->handle : NULL;
    int is_integer = handle && handle->by_value && !handle->picture && !handle->is_memory;
    to->bits = is_integer ? object->address : pkg_as_CUdeviceptr(x, name);
    return to;
}

SEXP pkg_kernel_bytes(SEXP f, SEXP values) {
    function_of(f);
    int count = LENGTH(values);
    const parameter *wanted = parameters_of(f, count);
    SEXP all = PROTECT(Rf_allocVector(VECSXP, count));
    for (int index = 0; index < count; index++) {
        pkg_scalar converted;
        SET_VECTOR_ELT(all, index, Rf_allocVector(RAWSXP, wanted[index].size));
        const void *bytes = argument(VECTOR_ELT(values, index), index + 1, wanted[index], &converted);
        memcpy(RAW(VECTOR_ELT(all, index)), bytes, (size_t)wanted[index].size);
    }
    UNPROTECT(1);
    return all;
}

/* Bytes do not say which objects they came from, and a graph has to keep those. */
SEXP pkg_kernel_parameters(SEXP addresses, SEXP values) {
    pkg_depend_on(addresses, values);
    return addresses;
}

/* Reading the frame of the R function that was called. It protects what these give. */

#if R_VERSION < R_Version(4, 5, 0)
#define FRAME_OF CLOENV

/* Most arguments are a name or a number, and R takes longer to start on such a promise than to keep it. */
static SEXP forced(SEXP x, SEXP frame) {
    if (TYPEOF(x) != PROMSXP) return x;
    SEXP code = R_PromiseExpr(x), where = PRENV(x);
    int type = TYPEOF(code);
    if (where != R_NilValue && (type == NILSXP || type == INTSXP || type == REALSXP)) return code;
    if (where == R_NilValue || type != SYMSXP) return Rf_eval(x, frame);
    SEXP value = Rf_eval(code, where);
    SET_PRVALUE(x, value);
    SET_PRENV(x, R_NilValue);
    return value;
}

static SEXP read_argument(SEXP name, SEXP frame) {
    SEXP x = Rf_findVarInFrame(frame, name);
    return x == R_MissingArg ? Rf_eval(name, frame) : forced(x, frame);
}

static SEXP *read_dots(SEXP frame, SEXP *few, int *count) {
    SEXP dots = Rf_findVarInFrame(frame, R_DotsSymbol);
    *count = TYPEOF(dots) == DOTSXP ? Rf_length(dots) : 0;
    SEXP *values = ROOM(few, *count);
    for (int index = 0; index < *count; index++, dots = CDR(dots)) {
        if (CAR(dots) == R_MissingArg) Rf_error("argument %d is empty", index + 1);
        values[index] = forced(CAR(dots), frame);
    }
    return values;
}
#else
/* Packages may no longer look inside a promise. */
#define FRAME_OF R_ClosureEnv
#define read_argument Rf_eval

static SEXP *read_dots(SEXP frame, SEXP *few, int *count) {
    static SEXP call;
    if (!call) R_PreserveObject(call = Rf_lang2(Rf_findFun(Rf_install("list"), R_BaseEnv), R_DotsSymbol));
    SEXP list = PROTECT(Rf_eval(call, frame));
    *count = LENGTH(list);
    SEXP *values = ROOM(few, *count);
    for (int index = 0; index < *count; index++) values[index] = VECTOR_ELT(list, index);
    UNPROTECT(1);
    return values;
}
#endif

/* Launching */

static void record(SEXP f, const SEXP *values, int count) {
    SEXP all = PROTECT(Rf_allocVector(VECSXP, count));
    for (int index = 0; index < count; index++) SET_VECTOR_ELT(all, index, values[index]);
    pkg_record(f);
    pkg_record(all);
    UNPROTECT(1);
}

static SEXP start(const SEXP *settings, SEXP frame) {
    int count;
    SEXP few_values[FEW], *values = read_dots(frame, few_values, &count);
    SEXP f = settings[FUNCTION], stream = settings[STREAM];
    unsigned blocks[3], threads[3], bytes = PKG_AS(unsigned, &pkg_type_unsigned_int, settings[SHARED], "shared");
    read_dims(settings[GRID], "grid", blocks);
    read_dims(settings[BLOCK], "block", threads);
    void *function = function_of(f), *queue = stream == R_NilValue ? NULL : pkg_as_CUstream(stream, "stream");
    const parameter *wanted = parameters_of(f, count);

    pkg_scalar few_cells[FEW], *cells = few_cells;
    if (count > FEW) cells = pkg_allocate((size_t)count * sizeof *cells, sizeof *cells, NULL, &(pkg_place){.name = "..."});
    void *few_addresses[FEW], **addresses = ROOM(few_addresses, count);
    for (int index = 0; index < count; index++) {
        addresses[index] = argument(values[index], index + 1, wanted[index], &cells[index]);
    }
    if (*pkg_open_captures) record(f, values, count);
    launch *call = (launch *)pkg_resolve(&pkg_function_cuLaunchKernel);
    unsigned status = call(function, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2], bytes, queue,
                           count ? addresses : NULL, NULL);
    if (status) pkg_check(&pkg_function_cuLaunchKernel, status);
    return R_NilValue;
}

/* `inside` is a function that was made in the frame. */
SEXP pkg_kernel_launch(SEXP inside) {
    static const char *const names[SETTINGS] = {"f", "grid", "block", "shared", "stream"};
    static SEXP symbols[SETTINGS];
    SEXP frame = FRAME_OF(inside), settings[SETTINGS];
    for (int index = 0; index < SETTINGS; index++) {
        if (!symbols[index]) symbols[index] = Rf_install(names[index]);
        settings[index] = read_argument(symbols[index], frame);
    }
    return start(settings, frame);
}

/* `plan` is the list that kernel_launcher makes. */
SEXP pkg_kernel_launch_planned(SEXP plan, SEXP inside) {
    SEXP settings[SETTINGS];
    for (int index = 0; index < SETTINGS; index++) settings[index] = VECTOR_ELT(plan, index);
    return start(settings, FRAME_OF(inside));
}
