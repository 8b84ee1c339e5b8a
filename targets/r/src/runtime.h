/* How the package describes C's types and functions, and what it offers hand-written C.

   The generated files hold tables of these structs, and the runtime-*.c files act on them. Packages
   read each other's tables when they exchange pointers, so a change to a struct here or in
   runtime-internal.h needs a new PKG_LAYOUT. */
#ifndef PKG_RUNTIME_H
#define PKG_RUNTIME_H

#ifndef R_NO_REMAP
#define R_NO_REMAP
#endif
#ifndef STRICT_R_HEADERS
#define STRICT_R_HEADERS
#endif

#include <stddef.h>
#include <stdint.h>

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <Rinternals.h>

#include "runtime-terms.h"

#ifdef __cplusplus
#define PKG_SHARED extern "C" attribute_hidden
#else
#define PKG_SHARED extern attribute_hidden
#endif

#define PKG_LAYOUT "5"
#define PKG_UNKNOWN_SIZE ((size_t)-1)

typedef struct pkg_type pkg_type;
typedef struct pkg_function pkg_function;
typedef struct pkg_callback pkg_callback;
typedef void (*pkg_address)(void);

#ifdef __FLT16_MAX__
__extension__ typedef _Float16 pkg_half;
#else
typedef uint16_t pkg_half;
#endif

/* Types */

typedef enum {
    PKG_VOID,
    PKG_OPAQUE,
    PKG_CODE, /* what a function pointer points at */
    PKG_INTEGER,
    PKG_BOOLEAN,
    PKG_ENUM,
    PKG_REAL,
    PKG_COMPLEX,
    PKG_STRING, /* a pointer to text */
    PKG_TEXT,   /* text in an array of its own */
    PKG_POINTER,
    PKG_HANDLE,
    PKG_RECORD,
    PKG_ARRAY,
    PKG_BYTES,   /* known only by its size */
    PKG_REPLACED /* `to`, which the R functions <label>_to_c and <label>_from_c convert */
} pkg_kind;

typedef enum { PKG_UNDECIDED, PKG_HOST, PKG_DEVICE, PKG_EITHER } pkg_space;

enum {
    PKG_SIGNED = 1,
    PKG_RAW = 2,      /* an array of these is a raw vector */
    PKG_CONST = 4,    /* C only reads through the pointer */
    PKG_FLAGS = 8,    /* the enum's values combine */
    PKG_OVERLAPS = 16, /* some of the record's fields share their bytes */
    PKG_PRESETS = 32  /* the record, or one inside it, has a field with a fixed value */
};

typedef struct {
    const char *name;
    const char *short_name;
    uint64_t value; /* in two's complement, like every uint64_t that stands for any integer */
} pkg_enumerator;

typedef struct {
    const char *name;
    pkg_type *type;
    size_t offset;
    unsigned char first_bit, width; /* of a bit-field, counted from `offset` */
    unsigned char is_preset;
    uint64_t preset;
    pkg_callback *callback; /* if it takes an R function */
    ptrdiff_t user_data;    /* how far from it the pointer to that function's bundle lies */
} pkg_field;

typedef struct pkg_context {
    const char *name;    /* with that of its package */
    const char *package; /* if that is another, which has all the rest */
    const char *shared_as;
    pkg_type *type;
    pkg_function *current, *enter; /* NULL if the library has only one */
    pkg_function *retain, *release, *active;
    /* The runtime fills in the rest. */
    void (*find_functions)(struct pkg_context *);
    int is_studied;
    struct pkg_references *references;
    struct pkg_context *next;
} pkg_context;

/* Arguments that C keeps, and that are let go together. */
typedef struct {
    const char *name; /* with that of its package */
    SEXP symbol;
} pkg_pool;

typedef struct {
    const char *label;
    pkg_function *free, *drain, *wait;
    pkg_context *context;
    unsigned char automatic, is_memory;
    unsigned char is_kind;        /* one of several on its type */
    unsigned char minds_captures; /* it is not freed automatically during one */
    unsigned char is_studied;     /* its functions have been looked for */
    unsigned char by_value; /* an integer or a record, which is no address */
    const char *picture;    /* of a record that is known by a digest: an x for each byte that is no padding */
    SEXP classes;
} pkg_handle;

struct pkg_type {
    const char *name;
    pkg_kind kind;
    size_t size, align;
    unsigned flags;
    pkg_space space;
    pkg_type *to; /* the pointee, the element, or the enum that has the enumerators */
    size_t count; /* of the elements, fields or enumerators */
    const pkg_field *fields;
    const pkg_enumerator *enumerators;
    pkg_handle *handle;
    const char *label;   /* its class in R; for a pointer, the converter of the values that may stand in for it */
    const char *aliases; /* further classes, between spaces */
    const char *caller;  /* the R function that calls a pointer to a C function */
    SEXP classes;
};

typedef struct {
    const char *name;
    pkg_type *type;
} pkg_named_type;

/* A layout as the header has it. The package does not compile where its own copy of a type differs. */
#define PKG_CHECKED(ours, expected, what)                                                         \
    ((expected) + 0 * sizeof(struct {                                                             \
         int unused;                                                                              \
         _Static_assert((ours) == (expected), what " differs on this platform: regenerate the "   \
                                                   "package with --triple");                      \
     }))
#define PKG_SIZE(type, size, align)                                                               \
    PKG_CHECKED(sizeof(type), size, "the size of " #type),                                        \
    PKG_CHECKED(__alignof__(type), align, "the alignment of " #type)
#define PKG_LIKE(type) sizeof(type), _Alignof(type)
#define PKG_OFFSET(type, member, offset)                                                          \
    PKG_CHECKED(offsetof(type, member), offset, "the offset of " #member " in " #type)

#ifdef _WIN32
#define PKG_PACKED(align) __attribute__((gcc_struct, packed, aligned(align)))
#else
#define PKG_PACKED(align) __attribute__((packed, aligned(align)))
#endif
#define PKG_ALIGNED(align) __attribute__((aligned(align)))

/* What stands in for a small value that compilers pass differently: the words of its registers, or something that no
   compiler puts in any. */
typedef double pkg_whole_vector __attribute__((vector_size(16)));
#define PKG_IN_MEMORY(size) struct __attribute__((packed)) { char first; short misplaced; char rest[(size) - 3]; } all

/* Functions. Each is a plan: slots, and then the steps that act on them. There is a slot for each of C's
   parameters, then one for the return value, and then any that the steps need for themselves. */

typedef enum {
    PKG_VALUE,    /* passed as it is */
    PKG_CELL,     /* one value, whose address C gets */
    PKG_CONSTANT,
    PKG_ELEMENTS, /* an array of `type` */
    PKG_SPAN,     /* likewise, and a record that carries it */
    PKG_CLOSURE,
    PKG_USER_DATA
} pkg_storage;

enum {
    PKG_IN = 1 << 0,         /* C reads the array */
    PKG_OUT = 1 << 1,        /* C writes it */
    PKG_NULLABLE = 1 << 2,   /* the pointer or handle, or each of them, may be NULL */
    PKG_OPTIONAL = 1 << 3,   /* the whole argument may be NULL */
    PKG_SINGLE = 1 << 4,     /* it points at exactly one value */
    PKG_AS_TEXT = 1 << 5,    /* the array is a string in R */
    PKG_IN_BYTES = 1 << 6,   /* its length counts bytes */
    PKG_TERMINATED = 1 << 7, /* it gets a null pointer at its end */
    PKG_BY_ADDRESS = 1 << 8, /* C gets a pointer to the span's record */
    PKG_KEPT = 1 << 9,       /* what C gets may have to outlive the call */
    PKG_GIVEN_UP = 1 << 10,  /* C frees it or takes it over */
    PKG_SEARCHED = 1 << 11,  /* the objects that it is made of are kept */
    PKG_COUNTED = 1 << 12    /* a NUL does not end its text */
};

typedef struct {
    pkg_type *record;
    int data, length; /* among its fields */
} pkg_span;

#define PKG_CARRIED_BY(record, data, length) (&(const pkg_span){record, data, length})

typedef struct {
    const char *name;
    pkg_type *type;
    pkg_storage storage;
    unsigned flags;
    const char *converter; /* R sees what <converter>_to_c takes and <converter>_from_c gives */
    union {
        pkg_type *element; /* of the slice that the value points at */
        uint64_t constant;
        const pkg_span *span;
        pkg_callback *callback;
        int closure; /* the slot that user data leads to */
    };
} pkg_slot;

/* In place of a slot: none, the package itself, or every holder. */
#define PKG_NOWHERE (-1)
#define PKG_EACH(...) ((const int[]){__VA_ARGS__, PKG_NOWHERE})

/* A count of bytes or of elements. */
typedef struct pkg_size {
    enum {
        PKG_IS_FIXED,
        PKG_IS_OF,      /* the slot's integer, which must not be below zero */
        PKG_IS_OR_ZERO, /* likewise, but below zero counts as zero */
        PKG_IS_FIELD,   /* of a span's record */
        PKG_IS_LENGTH,  /* the one length of those of the arrays that were given */
        PKG_IS_ASKED,   /* the result of a function, given the arguments in the slots */
        PKG_IS_PLUS,
        PKG_IS_TIMES,
        PKG_IS_CLAMPED, /* the formula's value, or the nearest that a size can have */
        PKG_IS_EXACTLY  /* the formula's value, which must be a size */
    } is;
    int slot;
    uint64_t number;
    union {
        const struct pkg_size *of;
        const pkg_formula *formula;
    };
    const int *slots;
    pkg_function *function;
} pkg_size;

#define PKG_FIXED(n) (&(const pkg_size){PKG_IS_FIXED, .number = n})
#define PKG_OF(position) (&(const pkg_size){PKG_IS_OF, .slot = position})
#define PKG_OR_ZERO(position) (&(const pkg_size){PKG_IS_OR_ZERO, .slot = position})
#define PKG_FIELD(span, field) (&(const pkg_size){PKG_IS_FIELD, .slot = span, .number = field})
#define PKG_LENGTH_OF(...) (&(const pkg_size){PKG_IS_LENGTH, .slots = PKG_EACH(__VA_ARGS__)})
#define PKG_ASKED(whom, arguments) (&(const pkg_size){PKG_IS_ASKED, .slots = arguments, .function = whom})
#define PKG_PLUS(size, n) (&(const pkg_size){PKG_IS_PLUS, .number = n, .of = size})
#define PKG_TIMES(size, n) (&(const pkg_size){PKG_IS_TIMES, .number = n, .of = size})
#define PKG_CLAMPED(what) (&(const pkg_size){PKG_IS_CLAMPED, .formula = what})
#define PKG_EXACTLY(what) (&(const pkg_size){PKG_IS_EXACTLY, .formula = what})

/* One value for R: a result, or an argument of a closure. */
typedef struct {
    const char *name;
    int slot;
    enum {
        PKG_PLAIN,
        PKG_BORROWED, /* a handle that one of `parents` must outlive, or memory of `size` bytes */
        PKG_OWNED,    /* likewise */
        PKG_VIEW,     /* it points into the one of `parents` */
        PKG_COPIED,   /* a string, which then goes to `free` */
        PKG_SLICE,    /* likewise an array of `size`, or without one up to its first null pointer */
        PKG_CONSUMED  /* `field` of a span's record */
    } reading;
    int field;
    int is_carried;     /* the condition of a failure has it */
    int unless_lent;    /* it is not owned if it has been lent to an open capture */
    const int *parents; /* the first that was given counts; may be NULL */
    const pkg_size *size;
    const pkg_size *absent; /* if there is one, a slice that is NULL is empty unless this is above zero */
    const pkg_size *used; /* how much of an array C filled */
    pkg_function *free;
} pkg_output;

typedef struct {
    size_t count;
    const uint64_t *values;
} pkg_codes;

#define PKG_SIZES(...) ((const pkg_size *const[]){__VA_ARGS__})
#define PKG_CODES(...) {sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), (const uint64_t[]){__VA_ARGS__}}
#define PKG_AMONG(...) (&(const pkg_codes)PKG_CODES(__VA_ARGS__))

/* The handles and memory that a slot leads to: by the addresses in so many `bytes`, or without those by keeping them. */
typedef struct {
    int slot;
    const pkg_size *bytes;
} pkg_leading;

#define PKG_CONTENTS(...) ((const pkg_leading[]){__VA_ARGS__, {PKG_NOWHERE, NULL}})

/* What has a better text for a failure on a handle, or on the one that `through` leads to from that. */
typedef struct {
    pkg_function *function, *through;
} pkg_detail;

#define PKG_DETAIL(...) (&(const pkg_detail){__VA_ARGS__})

typedef enum {
    PKG_GIVE_TYPE,        /* the slot points at the type that `term` stands for among `type_codes` */
    PKG_ARRANGE,          /* if R's `argument` is a matrix, check its `key` dimensions against `sizes`; put it in C's order */
    PKG_LEND,             /* if R's `argument` is a vector, make it the record of conversion `key`, unless it `is_written` */
    PKG_BUNDLE,           /* the slot leads to the closures in `slots` */
    PKG_REQUIRE_KIND,     /* the handle is of no other kind than the slot's */
    PKG_CONVERT,          /* check R's `argument`, and put it in the slot */
    PKG_INDEX_TO_C,       /* take `first` from the integer, which must not be less */
    PKG_INDEX_FROM_C,     /* add `first`; if that overflows, free the handles among `results`, and raise */
    PKG_REQUIRE_NOT_NULL,
    PKG_REQUIRE_LENGTH,   /* the array, if it was given, has exactly `size` */
    PKG_REQUIRE_ROOM,     /* the pointer has `size` bytes behind it, or nobody knows */
    PKG_REQUIRE_SIDE,     /* `slots` are not known to be on the other side than `formula` says */
    PKG_REQUIRE_UNMOVED,  /* the span's record still points at its array */
    PKG_CLEAR,            /* put zeros and presets in the cell */
    PKG_STORE,            /* put `size` in the slot */
    PKG_ALLOCATE,         /* make an output array of `size` */
    PKG_NOTE_CONTEXT,     /* put the current `context` in the slot */
    PKG_FIND_CONTEXT,     /* put there the one that `function` gives for the slot `from` */
    PKG_INSTALL,          /* from now on C may call the closure */
    PKG_UNINSTALL,
    PKG_PUT_OFF_FREE,     /* if C still needs the slot's handle, close it and return */
    PKG_PREPARE_TO_FREE,  /* refuse if C cannot free all of `slots` at once; free their children, and drain them */
    PKG_IN_CONTEXT_OF,    /* run the inner steps where the handles in `slots` were made */
    PKG_CALL,             /* with NULL for the arrays in `slots` */
    PKG_MARK_FREED,       /* what PKG_PREPARE_TO_FREE found in `slots` */
    PKG_DISOWN,           /* the slot's handles are borrowed from now on, and belong to `taker` */
    PKG_COLLECT,
    PKG_DISCARD,          /* free what C left in the slot, with `function` or else as a handle; of an array, `size` */
    PKG_CHECK,            /* on a failure not in `codes`: ask `detail` about the slot, run the inner steps, raise */
    PKG_WHEN_SUCCEEDED,   /* these seven run the inner steps or pass over them */
    PKG_WHEN_ANSWERED,
    PKG_WHEN_FAILED_WITH, /* one of `codes` */
    PKG_WHEN_POSITIVE,
    PKG_WHEN_EQUAL,       /* the slot holds one of `codes` */
    PKG_WHEN_ACCEPTED,    /* the call did not fail with one of `codes`, or without those at all */
    PKG_WHEN_KNOWN,       /* `term` holds */
    PKG_REPEAT,           /* run them while `needed` is more than the slot holds, but for a failure not in `codes` */
    PKG_REMEMBER,         /* the slot's handle has `term` under `name`, or without that nothing */
    PKG_READ,             /* make `result` now */
    PKG_KEEP,             /* the slot's handle keeps `slots` and `contents` alive in `pool`, under the slot `key` */
    PKG_LET_GO,           /* it empties `pool`, or the part under `key` */
    PKG_MARK,             /* it stands for this moment in the pools of `holder` */
    PKG_LET_GO_MARKED,    /* what `pool` had by that moment is let go */
    PKG_BEGIN_CAPTURE,    /* on the slot's handle; `work` is lent to it */
    PKG_RECORD_WORK,      /* every open capture keeps `slots` and `contents` */
    PKG_END_CAPTURE,      /* `work` keeps all that from now on */
    PKG_RETAIN_CONTEXT,   /* the `context` whose number is in the slot has one more reference */
    PKG_RELEASE_CONTEXT,  /* it has one less, and is gone with the last */
    PKG_END_NUMBERED,     /* it is gone */
    PKG_END_CONTEXT,      /* the `context` in the slot is gone; with no slot, some context is */
    PKG_RETHROW,          /* if a callback's error is waiting: free the handles among `results`, and raise it */
    PKG_HEED,             /* likewise if the error handler has been called */
    PKG_RETURN
} pkg_op;

typedef struct {
    pkg_op op;
    short slot;
    short inner; /* how many of the steps that follow are inside it */
    union { int argument, taker, result, pool, with_errno, from, holder, work, frees_kept, most, first; };
    short key;
    unsigned char is_loose;
    union { unsigned char replaces, is_written; };
    union {
        const int *slots, *results;
        const pkg_size *size;
        const pkg_size *const *sizes;
        const pkg_codes *codes;
        pkg_context *context;
        const pkg_term *term;
    };
    union {
        pkg_function *function;
        const pkg_leading *contents;
        const pkg_detail *detail;
        const pkg_type_code *type_codes;
        const pkg_formula *formula;
        const pkg_size *needed;
        const char *name;
    };
} pkg_step;

/* A call whose arguments never change. A list of them ends with one that has no function. */
typedef struct {
    pkg_function *function;
    const uint64_t *arguments;
    pkg_address listener; /* if there is one, it is the argument at `position` */
    int position;
} pkg_errand;

typedef struct {
    enum { PKG_FAILS_UNLESS, PKG_FAILS_IF_EQUAL, PKG_FAILS_IF_NEGATIVE, PKG_FAILS_IF_PREDICATE } fails;
    pkg_codes values;
    pkg_function *predicate, *code, *message;
    int uses_errno;
    enum { PKG_OF_NOTHING, PKG_OF_CODE, PKG_OF_STATUS } message_of;
    int message_is_output;
    const pkg_errand *stack; /* its listener hears the text of a failure */
    const pkg_enumerator *codes;
    size_t code_count;
} pkg_errors;

/* Makes the call itself. `arguments` holds the address of each argument. */
typedef void pkg_caller(pkg_address function, void *result, void **arguments);

#define PKG_CALLER(name)                                                                          \
    __extension__ void name(pkg_address function, __attribute__((unused)) void *result,           \
                            __attribute__((unused)) void **arguments)

typedef struct {
    const char *name; /* NULL for what only the shim can reach */
    int library;      /* from 1; 0 to try each */
    const char *since;
    pkg_address address;
    struct pkg_recipe *recipe; /* for a macro, which has this as its address once all that it needs has been found */
    const char *absence;       /* the error to raise, if only other platforms have it */
} pkg_symbol;

/* What a macro does that is computed when the program runs. */
typedef struct pkg_recipe {
    const pkg_errand *errands;
    size_t size; /* of its value */
    enum { PKG_GIVES_LAST, PKG_GIVES_CONSTANT, PKG_GIVES_CONTENTS, PKG_GIVES_ADDRESS } gives;
    uint64_t constant;
    pkg_symbol variable;
} pkg_recipe;

#define PKG_SHORTCUT_SLOTS 8

/* A plan that only passes a few scalars, reduced to one action for each slot. */
typedef struct {
    const pkg_step *after_call; /* NULL if the plan does more */
    uint64_t mask, success;     /* the status is the usual success if its bits under the mask are these */
    unsigned char actions[PKG_SHORTCUT_SLOTS];
} pkg_shortcut;

struct pkg_function {
    const char *name;
    pkg_symbol symbol;
    pkg_caller *caller;
    const pkg_errors *errors;
    int status, returned; /* slots; `returned` is also the number of C's parameters */
    int slot_count, result_count, results_as_vector;
    const pkg_slot *slots;
    const int *to_set_up; /* the slots that are more than a small value or cell of zeros; NULL if there are none */
    const pkg_output *results;
    const pkg_step *steps;
    int is_studied; /* the first call has worked out the rest */
    int makes_views;
    pkg_shortcut shortcut;
};

#define PKG_SLOTS(n) .slot_count = n, .slots = (const pkg_slot[n])
#define PKG_RESULTS(n) .result_count = n, .results = (const pkg_output[n])
#define PKG_STEPS .steps = (const pkg_step[])

/* C has no closures, so without a user-data pointer each live R function needs an entry point of its own. */
#define PKG_MOST_ENTRIES 16
#define PKG_ONE_ENTRY(X) X(0)
#define PKG_EVERY_ENTRY(X)                                                                        \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)

struct pkg_callback {
    pkg_function signature; /* its results are what the R function is given, and it has no steps */
    enum { PKG_DURING_CALL, PKG_ONCE, PKG_WHILE_KEPT, PKG_FOREVER } life;
    uint64_t on_error;
    int user_data; /* among its own slots; PKG_NOWHERE if it has every entry point */
    pkg_function *finder; /* if there is one, it gives the user data for that slot */
    int member;           /* unless 0, the user data is a bundle, in which the closure has this position from 1 */
    const pkg_errand *alarm; /* the call that tells C of an error */
    int alarm_from;          /* from 1: the parameter that is its first argument */
    const pkg_address *entries;
    SEXP occupants; /* a weak reference to the closure behind each entry point */
    SEXP held[PKG_MOST_ENTRIES]; /* the same closure while C may call it, which outlasts the reference */
};

typedef struct {
    const char *name;
    pkg_symbol symbol;
    pkg_type *type;
    int is_constant;
    pkg_function *locator; /* it gives the address of one that is thread-local */
} pkg_variable;

/* Declares a symbol for the linker to resolve, whatever the library's own header says of its type. */
#define PKG_QUOTE(text) #text
#define PKG_QUOTE_VALUE(macro) PKG_QUOTE(macro)
#define PKG_LINKED(name, symbol) extern void name(void) __asm__(PKG_QUOTE_VALUE(__USER_LABEL_PREFIX__) symbol)

PKG_SHARED pkg_type pkg_type_void, pkg_type_bool, pkg_type_char, pkg_type_signed_char, pkg_type_unsigned_char,
    pkg_type_short, pkg_type_unsigned_short, pkg_type_int, pkg_type_unsigned_int, pkg_type_long,
    pkg_type_unsigned_long, pkg_type_long_long, pkg_type_unsigned_long_long, pkg_type_int128,
    pkg_type_unsigned_int128, pkg_type_int8_t, pkg_type_uint8_t, pkg_type_int16_t, pkg_type_uint16_t,
    pkg_type_int32_t, pkg_type_uint32_t, pkg_type_int64_t, pkg_type_uint64_t, pkg_type_size_t, pkg_type_ssize_t,
    pkg_type_ptrdiff_t, pkg_type_intptr_t, pkg_type_uintptr_t, pkg_type_wchar_t, pkg_type_float16, pkg_type_float,
    pkg_type_double, pkg_type_long_double, pkg_complex_of_float, pkg_complex_of_double;

/* For the generated files */

PKG_SHARED SEXP pkg_invoke(pkg_function *function, const SEXP *arguments);
PKG_SHARED SEXP pkg_map(pkg_function *function, const SEXP *arguments);
PKG_SHARED pkg_caller pkg_follow_recipe;
PKG_SHARED void pkg_hear(const void *text, uint64_t code);
PKG_SHARED SEXP pkg_access(pkg_variable *variable, SEXP value);
PKG_SHARED void pkg_call_back(pkg_callback *callback, int entry, void *result, void **arguments);

#define PKG_ROUTINE(name, function, count) {name, (DL_FUNC)(pkg_address)function, count}

/* For hand-written C */

/* What the converters in package-api.h stand for. */
#define PKG_AS(stored, type, x, name) (*(stored *)pkg_to_c(type, x, name, (stored[1]){0}))
#define PKG_FROM(stored, type, value) pkg_to_r(type, (stored[1]){value})

/* Converts `x` to C at `to` and returns `to`, or raises an R error that calls it `name`. What the
   value points at lasts until the .Call returns. */
PKG_SHARED void *pkg_to_c(pkg_type *type, SEXP x, const char *name, void *to);
PKG_SHARED SEXP pkg_to_r(pkg_type *type, const void *from);
/* The type that C calls `name`, such as "struct point" or "const float *". */
PKG_SHARED pkg_type *pkg_type_named(const char *name);
/* The function's address in the library, or an R error that says what is missing. */
PKG_SHARED pkg_address pkg_resolve(pkg_function *function);
/* Raises the function's R condition if `status` is a failure. */
PKG_SHARED void pkg_check(pkg_function *function, uint64_t status);
/* How many captures are open in the process. While any is, give pkg_record() what a call's work needs. */
PKG_SHARED const int *pkg_open_captures;
/* Every open capture keeps the handles and memory in a value or a list of them. A raw vector is read as addresses. */
PKG_SHARED void pkg_record(SEXP values);
/* A buffer leads to the same, for whatever keeps its contents, and is refused once any of them has been freed. */
PKG_SHARED void pkg_depend_on(SEXP buffer, SEXP values);
/* Registers the package's routines together with `own`, which may be NULL. */
PKG_SHARED void pkg_register(DllInfo *dll, const R_CallMethodDef *own);

#endif
