/* What the runtime's files share among themselves. */
#ifndef PKG_RUNTIME_INTERNAL_H
#define PKG_RUNTIME_INTERNAL_H

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "runtime.h"

#define PKG_RAISES __attribute__((noreturn, cold))
#define PKG_INLINE static inline __attribute__((always_inline))
#define PKG_MAGIC "bindgen" PKG_LAYOUT
#define PKG_MESSAGE_SIZE 1024
/* From here R may print a double as 1e+05, so a 64-bit value gets a class that prints every digit. */
#define PKG_PRINTS_ROUNDED 100000

/* Defined by the generated files. */
PKG_SHARED const char pkg_package[];
PKG_SHARED const int pkg_uses_s4;
PKG_SHARED const int pkg_needs_bags; /* converting a record may make objects that nothing else keeps alive */
PKG_SHARED const pkg_errand pkg_on_load[];
PKG_SHARED const pkg_errors *const pkg_handled; /* those whose codes the error handler gets; or NULL */
PKG_SHARED const pkg_named_type pkg_named_types[]; /* sorted by name */
PKG_SHARED const size_t pkg_named_type_count;
PKG_SHARED const R_CallMethodDef pkg_routines[];
PKG_SHARED pkg_function *const pkg_functions[];
PKG_SHARED pkg_context *const pkg_contexts[];
PKG_SHARED pkg_pool pkg_pools[];

/* Pointer objects: external pointers whose tag is a raw vector that holds this struct. */

enum {
    PKG_IS_OWNED = 1 << 0,
    PKG_IS_AUTOMATIC = 1 << 1,
    PKG_IS_BORROWED = 1 << 2,
    PKG_IS_FREED = 1 << 3,
    PKG_IS_READ_ONLY = 1 << 4,
    PKG_IS_IN_R = 1 << 5, /* the memory is R's: it follows the struct, or is in one of its bases */
    PKG_IS_REGISTERED = 1 << 6,
    PKG_IS_ORPHAN = 1 << 7, /* R has dropped it, and it waits for its holders or for a safe moment */
    PKG_IS_QUEUED = 1 << 8,
    PKG_IS_PUT_OFF = 1 << 9,
    PKG_IS_GOING = 1 << 10,    /* it is being freed, and not by a wrapper */
    PKG_IS_LINKED = 1 << 11,   /* it is among its parent's children */
    PKG_HAS_HANDLES = 1 << 12, /* it dies with any of the handles among its bases */
    PKG_IS_BLOCK = 1 << 13,    /* the table finds it from any address inside it */
    PKG_IS_HOLDER = 1 << 14,   /* it has been named as one, so its other names must lead to the same bags */
    PKG_IS_CLOSED = 1 << 15,   /* to R it has been freed, though C's free has to wait */
    PKG_IS_NAME = 1 << 16,     /* it is borrowed, and in the table only in case C hands it over */
    PKG_IS_LISTED = 1 << 17    /* for pkg_family_of() */
};

/* The elements of the list that the external pointer protects. Its bases are what it may point into, its wards are the
   borrowed children that R has dropped, and its watcher is the weak reference that has its finalizer. */
enum {
    PKG_ITS_PARENT,
    PKG_ITS_SOURCE,
    PKG_ITS_BASES,
    PKG_ITS_POINTEES,
    PKG_ITS_KEPT,
    PKG_ITS_MARK,
    PKG_ITS_NOTES,
    PKG_ITS_WARDS,
    PKG_ITS_WATCHER,
    PKG_ITS_PARTS
};

/* One loading of one package. It is never freed, so that its objects can tell when their types are gone. */
typedef struct {
    int is_unloaded;
} pkg_module;

typedef struct pkg_object {
    char magic[8];
    SEXP self;
    SEXP cell; /* its place among the session's preserved objects, or NULL */
    uint64_t address;
    size_t size;
    pkg_type *to;
    pkg_handle *handle;
    SEXP kind;          /* once it is in the table: see pkg_kind_of */
    const pkg_context *context; /* NULL if it has none, or if C did not say which */
    uint64_t made_in;
    pkg_module *module; /* that `to` and `handle` are in */
    long process;       /* that owns it */
    size_t weight;      /* its share of the session's */
    unsigned flags;
    pkg_space space;
    size_t holds, firm_holds; /* the latter leave out those of loose pools */
    uint64_t stamp;       /* of the last search that came by it */
    uint64_t recorded_at; /* when the open captures were last given all that it keeps */
    struct pkg_object *parent, *children, *next, *previous, *next_in_bucket, *next_block;
    /* For a name that was got from a borrowed handle: that one, and the others that were. */
    struct pkg_object *source, *derived, *next_derived, *previous_derived;
} pkg_object;

/* A holder: the value and the kind of the handle that has its bags, and its own value. */
typedef struct {
    uint64_t address;
    SEXP kind;
    uint64_t through;
} pkg_who;

/* Where a bag is among its holder's, or else which bags are wanted. */
typedef struct {
    SEXP pool; /* or NULL for any */
    uint64_t through, key;
    uint64_t moment; /* when it was kept; or unless 0, the moment before which they were */
    int has_key, is_loose;
    int is_anyones; /* whatever they are held through */
} pkg_pocket;

typedef struct {
    pkg_who holder;
    uint64_t moment;
} pkg_mark;

enum { PKG_OBJECTS, PKG_KNOWN_BYTES, PKG_RESIDENT_BYTES, PKG_MAPPED_BYTES, PKG_GAUGES };

/* What says when dropped handles may have piled up. */
typedef struct {
    uint64_t known_bytes;
    uint64_t floors[PKG_GAUGES]; /* the readings after the last collection */
    uint64_t read_at;            /* in microseconds */
    unsigned unread;             /* handles made since then */
    int is_due;
} pkg_scales;

/* A wrapper that is waiting for C. */
typedef struct pkg_waiter {
    const pkg_function *function; /* NULL if there is none */
    const SEXP *given;
    const struct pkg_waiter *outer; /* the one whose callback it is in */
} pkg_waiter;

/* One for the process, whichever generated package made it. */
typedef struct {
    pkg_object **buckets;
    size_t bucket_count, object_count;
    uint64_t block_scales; /* a bit for each that a block has had */
    pkg_waiter waiter;
    int attention; /* something below is waiting for a wrapper to return */
    int strays;    /* callbacks that came from another thread */
    SEXP pending;  /* the jump of a callback's error, until C returns to the wrapper */
    int callbacks; /* how many are running */
    SEXP queue;    /* its tail is the orphans that are to be freed at the next safe moment */
    SEXP put_off;  /* likewise those that could not be freed then */
    int may_have_rings; /* that only a search of the whole table finds */
    SEXP preserved; /* its tail is the objects that only C needs; the tag of each cell is the one before */
    SEXP installed; /* its tail is the closures that only C needs */
    SEXP captures;  /* its tail is the open ones */
    int open_captures;
    uint64_t last_capture_at;
    pkg_context *contexts;
    uint64_t stamps; /* they number searches, and are the clock of all moments */
    pkg_scales scales;
} pkg_session;

PKG_SHARED pkg_session *pkg_state;
PKG_SHARED pkg_module *pkg_this_module;

/* What keeps alive the things that a converted value points at. With neither, they last for the .Call. */
typedef struct {
    pkg_object *owner; /* the value is being stored in this object's memory... */
    uintptr_t shift;   /* ...this far from where it is first written */
    SEXP bag;          /* or: a pairlist to add them to */
} pkg_keeper;

/* Which part of which argument is being converted. */
typedef struct pkg_place {
    const char *name; /* NULL for an element */
    const struct pkg_place *outer;
    R_xlen_t index;
    const pkg_keeper *keeper;
} pkg_place;

typedef struct {
    pkg_object *owner; /* the object whose memory is being read, if any */
    int in_union;      /* so a string may really be some other member */
    int lost;          /* the R value cannot give back every byte */
    SEXP bases;        /* a pairlist of what a pointer may point into; or NULL */
    pkg_object *whole; /* what the spec says that it points into; or NULL */
} pkg_reader;

/* Any integer from -2^63 to 2^64 - 1. */
typedef struct {
    uint64_t bits;
    int negative;
} pkg_whole;

/* What expressions are worked out in. */
#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 pkg_exact;
#else
typedef int64_t pkg_exact;
#endif

typedef union {
    _Alignas(16) uint64_t bits;
    void *pointer;
    pkg_address code;
    unsigned char bytes[16];
} pkg_scalar;

/* What a slot holds during one call. Each SEXP is NULL until it is set, and protected from then on. */
typedef struct {
    pkg_scalar small; /* the value if it fits, a span's record, a closure's entry point, or at first a pointee's type */
    void *value;      /* the value, or the array's first element */
    size_t size;      /* the bytes of an array, or behind a pointer argument; see also pkg_install */
    SEXP argument;    /* after its converter */
    SEXP carrier;     /* the R vector that C fills, or the closure that C reaches */
    SEXP bag;         /* a pairlist of what must stay alive if C keeps the argument */
    SEXP given_up;    /* a pairlist of the objects that C frees or takes over */
    SEXP result;      /* before its converter */
} pkg_contents;

typedef struct {
    pkg_function *function;
    const SEXP *given;
    pkg_contents *contents; /* one for each slot */
    void **arguments;       /* for the pkg_caller */
    uint64_t status;
    SEXP pending; /* the jump that a callback's error is waiting to make */
    int saved_errno, protections;
    int is_plain; /* the runtime is the caller, so the slots' converters are passed over */
    SEXP bases;   /* what its results may point into; NULL if they cannot */
    pkg_whole *answer; /* where the runtime wants an integer result, if it does */
} pkg_call;

/* runtime-numbers.c */
PKG_SHARED const pkg_named_type pkg_scalars[];
PKG_SHARED int pkg_is_digits(SEXP x);
PKG_SHARED pkg_whole pkg_whole_at(SEXP x, R_xlen_t index, const pkg_place *place);
PKG_SHARED void pkg_check_range(pkg_whole value, int bits, int is_signed, const pkg_place *place);
PKG_SHARED SEXP pkg_truth_as_number(const pkg_type *type, SEXP x);
PKG_SHARED void pkg_set_number(const pkg_type *type, SEXP x, R_xlen_t index, void *to, const pkg_place *place);
PKG_SHARED SEXP pkg_get_numbers(const pkg_type *type, const void *from, size_t count, pkg_reader *reader);
PKG_SHARED void pkg_print_whole(pkg_whole value, char text[24]);
PKG_SHARED size_t pkg_as_size(SEXP x, const char *name);

/* runtime-enums.c */
PKG_SHARED pkg_whole pkg_enum_at(const pkg_type *type, SEXP x, R_xlen_t index, const pkg_place *place);
PKG_SHARED pkg_whole pkg_as_enum(const pkg_type *type, SEXP x, const pkg_place *place);
PKG_SHARED SEXP pkg_label(pkg_type *type, SEXP values, const void *from);
PKG_SHARED void pkg_check_label(const pkg_type *type, SEXP x, const pkg_place *place);
PKG_SHARED SEXP pkg_classes(const char *label, const char *aliases, const char *family);

/* runtime-values.c */
PKG_SHARED void pkg_set(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place);
PKG_SHARED SEXP pkg_get(pkg_type *type, const void *from, pkg_reader *reader);
PKG_SHARED void *pkg_allocate(size_t size, size_t align, const void *at, const pkg_place *place);
PKG_SHARED void *pkg_allocate_with_spare(size_t size, size_t spare, size_t align, const void *at,
                                         const pkg_place *place);
PKG_SHARED SEXP pkg_end_symbol(void);
PKG_SHARED const char *pkg_text_at(SEXP x, R_xlen_t index);
PKG_SHARED SEXP pkg_make_text(const char *text, size_t length);
PKG_SHARED SEXP pkg_get_text(const char *text, size_t room);
PKG_SHARED SEXP pkg_from_user(const char *converter, pkg_type *type, SEXP x, int may_be_null);
PKG_SHARED SEXP pkg_each_from_user(const char *converter, pkg_type *type, SEXP x, int may_be_null);
PKG_SHARED SEXP pkg_for_user(const char *converter, SEXP x);
PKG_SHARED SEXP pkg_from_class(const char *converter, pkg_type *type, SEXP x);
PKG_SHARED SEXP pkg_to_class(const char *converter, SEXP x);
PKG_SHARED SEXP pkg_adopt(pkg_type *type, SEXP pointer);

/* runtime-arrays.c */
PKG_SHARED size_t pkg_count_elements(const pkg_type *type, SEXP x, const pkg_place *place);
PKG_SHARED void *pkg_vector_data(const pkg_type *type, SEXP x, const pkg_place *place);
PKG_SHARED void pkg_set_elements(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place);
PKG_SHARED void *pkg_as_elements(pkg_type *type, SEXP x, size_t *size, unsigned flags, const void *at,
                                 const pkg_place *place);
PKG_SHARED SEXP pkg_get_elements(pkg_type *type, const void *from, size_t count, pkg_reader *reader);
PKG_SHARED void pkg_set_array(pkg_type *type, SEXP x, void *to, const pkg_place *place);
PKG_SHARED SEXP pkg_by_rows(pkg_call *call, const pkg_step *step);
PKG_SHARED SEXP pkg_get_array(pkg_type *type, const void *from, pkg_reader *reader);

/* runtime-records.c */
PKG_SHARED const pkg_field *pkg_field_named(const pkg_type *record, const char *name, const pkg_place *place);
PKG_SHARED void pkg_set_field(const pkg_field *field, SEXP x, void *record, const pkg_place *place);
PKG_SHARED SEXP pkg_get_field(const pkg_field *field, const void *record, pkg_reader *reader);
PKG_SHARED void pkg_set_record(pkg_type *type, SEXP x, void *to, const pkg_place *place);
PKG_SHARED SEXP pkg_get_record(pkg_type *type, const void *from, pkg_reader *reader);
PKG_SHARED void pkg_preset(const pkg_type *type, void *to, size_t count);

/* runtime-pointers.c */
PKG_SHARED pkg_object *pkg_live_object(SEXP x, const pkg_place *place);
PKG_SHARED const char *pkg_why_dead(SEXP x);
PKG_SHARED pkg_object *pkg_new_object(pkg_type *to, pkg_handle *handle, uint64_t address, size_t extra);
PKG_SHARED pkg_object *pkg_new_buffer(pkg_type *type, size_t count);
PKG_SHARED pkg_object *pkg_new_view(pkg_object *whole, pkg_type *to, uint64_t address, size_t size);
PKG_SHARED pkg_object *pkg_base_of(pkg_object *whole);
PKG_SHARED void pkg_set_parent(pkg_object *child, pkg_object *parent);
PKG_SHARED int pkg_compatible(const pkg_type *wanted, const pkg_type *given);
PKG_SHARED void pkg_check_space(pkg_space wanted, const pkg_object *object, const pkg_place *place);
PKG_SHARED void pkg_check_writable(const pkg_object *object, const pkg_place *place);
PKG_SHARED size_t pkg_set_pointer(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place);
PKG_SHARED void pkg_set_handle(pkg_type *type, SEXP x, void *to, unsigned flags, const pkg_place *place);
PKG_SHARED pkg_object *pkg_wrap(pkg_type *type, const void *from);
PKG_SHARED SEXP pkg_get_pointer(pkg_type *type, const void *from, pkg_reader *reader);

/* runtime-table.c */
PKG_SHARED void pkg_join_session(void);
PKG_SHARED void pkg_enrol(pkg_object *object);
PKG_SHARED void pkg_enrol_extent(pkg_object *object);
PKG_SHARED void pkg_unlink(pkg_object *object);
PKG_SHARED void pkg_withdraw(pkg_object *object);
PKG_SHARED void pkg_preserve(pkg_object *object);
PKG_SHARED void pkg_release(pkg_object *object);
PKG_SHARED pkg_object *pkg_objects_at(uint64_t address);
PKG_SHARED pkg_object *pkg_block_around(uint64_t address);
PKG_SHARED pkg_object *pkg_owner_of(uint64_t address, const pkg_type *to, const pkg_handle *handle);
PKG_SHARED SEXP pkg_select(int (*test)(const pkg_object *, const void *), const void *data);

/* runtime-lifetime.c */
PKG_SHARED void pkg_own(pkg_object *object);
PKG_SHARED void pkg_disown(pkg_object *object, pkg_object *taker);
PKG_SHARED void pkg_mark_freed(pkg_object *object);
PKG_SHARED void pkg_link_to_parent(pkg_object *object);
PKG_SHARED void pkg_move_under(pkg_object *object, pkg_object *parent);
PKG_SHARED uint64_t pkg_call_on(pkg_function *function, const pkg_handle *handle, uint64_t address, void *value);
PKG_SHARED void pkg_drain(pkg_object *object);
PKG_SHARED void pkg_wait_for(const pkg_object *object);
PKG_SHARED int pkg_free_children(pkg_object *parent, uint64_t spared, pkg_call *outcome);
PKG_SHARED int pkg_free_now(pkg_object *object, pkg_call *outcome);

/* runtime-names.c */
PKG_SHARED pkg_object *pkg_borrow(pkg_object *object, pkg_object *lender);
PKG_SHARED void pkg_forget_source(pkg_object *name);
PKG_SHARED void pkg_gather_names(pkg_object *owner);
PKG_SHARED SEXP pkg_family_of(SEXP roots);

/* runtime-closing.c */
PKG_SHARED int pkg_put_off_free(pkg_object *object, int frees_kept);
PKG_SHARED const char *pkg_why_needed(SEXP objects, int frees_kept);

/* runtime-contexts.c */
PKG_SHARED void pkg_offer_contexts(void);
PKG_SHARED int pkg_are_contexts_in_use(void);
PKG_SHARED void pkg_withdraw_contexts(void);
PKG_SHARED int pkg_current_context(pkg_context *context, uint64_t *current);
PKG_SHARED void pkg_note_context_of(pkg_object *object);
PKG_SHARED void pkg_find_context(pkg_call *call, const pkg_step *step);
PKG_SHARED int pkg_enter_context_of(const pkg_object *object, uint64_t *previous);
PKG_SHARED void pkg_leave_context_of(const pkg_object *object, uint64_t previous);
PKG_SHARED void pkg_end_context(const pkg_context *context, const uint64_t *which);
PKG_SHARED void pkg_end_numbered(const pkg_context *context, const uint64_t *number);
PKG_SHARED void pkg_retain_context(pkg_context *context, uint64_t number);
PKG_SHARED void pkg_release_context(pkg_context *context, uint64_t number);

/* runtime-keeping.c */
PKG_SHARED void pkg_count_holds(SEXP holders, int change);
PKG_SHARED void pkg_move_holds(pkg_object *object, pkg_object *parent);
PKG_SHARED int pkg_keeps_something(const pkg_object *object, const void *unused);
PKG_SHARED SEXP pkg_kind_of(const pkg_object *object);
PKG_SHARED SEXP pkg_kind_in(const pkg_call *call, int position);
PKG_SHARED pkg_who pkg_who_is(pkg_object *handle);
PKG_SHARED pkg_who pkg_who_is_in(const pkg_call *call, int position);
PKG_SHARED pkg_object *pkg_new_anchor(uint64_t address, SEXP kind);
PKG_SHARED pkg_object *pkg_holder_at(uint64_t address, SEXP kind, int create);
PKG_SHARED SEXP pkg_find_bag(const pkg_object *holder, const pkg_pocket *wanted);
PKG_SHARED void pkg_drop_bags(pkg_object *holder, const pkg_pocket *wanted);
PKG_SHARED void pkg_keep(pkg_object *holder, pkg_pocket pocket, int replaces, SEXP bag);
PKG_SHARED void pkg_move_bags(pkg_object *from, pkg_object *to, const uint64_t *through);
PKG_SHARED void pkg_keep_slots(pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_let_go(const pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_set_mark(pkg_object *marker, pkg_who holder);
PKG_SHARED void pkg_mark_moment(const pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_let_go_marked(const pkg_call *call, const pkg_step *step);

/* runtime-pointees.c */
PKG_SHARED void pkg_hold(const pkg_place *place, const void *at, SEXP x);
PKG_SHARED SEXP pkg_held_at(pkg_object *owner, const void *at);

/* runtime-contents.c */
PKG_SHARED void pkg_complete(SEXP bag);
PKG_SHARED SEXP pkg_gather(pkg_call *call, const pkg_step *step, int is_recording);
PKG_SHARED SEXP pkg_gather_values(SEXP values);

/* runtime-captures.c */
PKG_SHARED void pkg_begin_capture(pkg_call *call, const pkg_step *step);
PKG_SHARED int pkg_is_lent(uint64_t address);
PKG_SHARED void pkg_record_bag(SEXP bag);
PKG_SHARED void pkg_end_capture(pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_end_captures_of(uint64_t address, SEXP kind);
PKG_SHARED void pkg_abandon_captures(void);

/* runtime-collector.c */
PKG_SHARED int pkg_may_free(void);
PKG_SHARED void pkg_drop(pkg_object *object);
PKG_SHARED void pkg_revive(pkg_object *object);
PKG_SHARED void pkg_queue(pkg_object *orphan);
PKG_SHARED void pkg_queue_put_off(void);
PKG_SHARED void pkg_leave_to_c(pkg_object *object);
PKG_SHARED int pkg_free_orphan(pkg_object *object);
PKG_SHARED void pkg_free_queued(void);
PKG_SHARED void pkg_free_all_orphans(int is_exit);
PKG_SHARED void pkg_collect(void);

/* runtime-finalizers.c */
PKG_SHARED void pkg_start_module(void);
PKG_SHARED void pkg_end_module(void);
PKG_SHARED void pkg_watch(pkg_object *object);
PKG_SHARED int pkg_wait_for_pulse(SEXP x);

/* runtime-rings.c */
PKG_SHARED void pkg_free_ring_of(pkg_object *orphan);
PKG_SHARED void pkg_free_rings(int is_exit);

/* runtime-weight.c */
PKG_SHARED void pkg_weigh(pkg_object *object);
PKG_SHARED void pkg_collect_if_heavy(void);

/* runtime-views.c */
PKG_SHARED int pkg_makes_views(const pkg_function *function);
PKG_SHARED void pkg_gather_bases(pkg_call *call);
PKG_SHARED void pkg_tie(pkg_object *view, const pkg_reader *reader);
PKG_SHARED void pkg_check_pointees(pkg_object *buffer, const pkg_place *place);

/* runtime-calls.c */
PKG_SHARED SEXP pkg_interpret(pkg_function *function, const SEXP *given, int is_plain, pkg_whole *answer);
PKG_SHARED void pkg_study(pkg_function *function);
PKG_SHARED SEXP pkg_resume(pkg_function *function, const pkg_step *step, const pkg_scalar *values);

/* runtime-errands.c */
PKG_SHARED void pkg_start_library(void);
PKG_SHARED int pkg_find_recipe(pkg_recipe *recipe, int is_required);
PKG_SHARED uint64_t pkg_run_errand(const pkg_errand *errand, void *result);
PKG_SHARED size_t pkg_heard_length;
PKG_SHARED uint64_t pkg_heard_code;
PKG_SHARED const char *pkg_take_heard(void);

/* runtime-bundles.c */
PKG_SHARED SEXP pkg_code_of(SEXP x);
PKG_SHARED int pkg_takes_as_closure(const pkg_field *field, SEXP x);
PKG_SHARED void pkg_bundle_slots(pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_set_closure(const pkg_field *field, SEXP x, char *record, SEXP bundle, SEXP earlier,
                                const pkg_place *place);
PKG_SHARED SEXP pkg_bundle_at(pkg_object *record, const char *at);

/* runtime-wide.c */
PKG_SHARED void *pkg_to_wide(const char *text, size_t width, const void *at, const pkg_place *place);
PKG_SHARED SEXP pkg_get_wide(const void *text, size_t width, size_t room);

/* runtime-shortcut.c */
PKG_SHARED void pkg_find_shortcut(pkg_function *function);

/* runtime-arguments.c */
PKG_SHARED void pkg_make_room_for_views(pkg_call *call);
PKG_SHARED void pkg_set_up(pkg_call *call, int position);
PKG_SHARED SEXP pkg_lend(pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_require_kind(const pkg_call *call, int position);
PKG_SHARED void pkg_convert(pkg_call *call, int position, SEXP x);
PKG_SHARED void pkg_make_array(pkg_call *call, int position, uint64_t length);

/* runtime-formulas.c */
PKG_SHARED pkg_exact pkg_work_out(pkg_call *call, int subject, const pkg_term *term);
PKG_SHARED pkg_type *pkg_type_for(const pkg_type_code *codes, pkg_exact code);
PKG_SHARED void pkg_remember(pkg_call *call, const pkg_step *step);

/* runtime-typing.c */
PKG_SHARED size_t pkg_set_typed(const pkg_slot *slot, pkg_type *element, SEXP x, void *to, const pkg_place *place);
PKG_SHARED void pkg_require_side(pkg_call *call, const pkg_step *step);

/* runtime-sizes.c */
PKG_SHARED pkg_whole pkg_ask(pkg_call *call, pkg_function *function, const int *slots);
PKG_SHARED uint64_t pkg_size_for(pkg_call *call, int position, const pkg_size *size);
PKG_SHARED size_t pkg_length_of(const pkg_call *call, int position);
PKG_SHARED size_t pkg_bytes_used(pkg_call *call, int position, const pkg_size *used);
PKG_SHARED void pkg_store_length(const pkg_type *type, void *to, uint64_t length, const pkg_slot *array);
PKG_SHARED void pkg_index_to_c(pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_index_from_c(pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_store_size(pkg_call *call, int position, const pkg_size *size);
PKG_SHARED void pkg_require_length(pkg_call *call, int position, const pkg_size *size);
PKG_SHARED void pkg_require_room(pkg_call *call, int position, const pkg_size *size);
PKG_SHARED void pkg_require_unmoved(pkg_call *call, int position);

/* runtime-handover.c */
PKG_SHARED void pkg_find_given_up(pkg_call *call, int position);
PKG_SHARED int pkg_put_off_slot(pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_prepare_to_free(pkg_call *call, const pkg_step *step);
PKG_SHARED pkg_object *pkg_first_in_a_context(const pkg_call *call, const int *slots);
PKG_SHARED void pkg_mark_slots_freed(pkg_call *call, const int *slots);
PKG_SHARED void pkg_disown_slot(pkg_call *call, int position, int taker);
PKG_SHARED void pkg_prepare_to_close(pkg_object *object);

/* runtime-results.c */
PKG_SHARED pkg_object *pkg_live_argument(const pkg_call *call, int position);
PKG_SHARED SEXP pkg_read(pkg_call *call, const pkg_output *output);
PKG_SHARED SEXP pkg_present(pkg_call *call, const pkg_output *output);
PKG_SHARED SEXP pkg_results(pkg_call *call);
PKG_SHARED SEXP pkg_carried(pkg_call *call);
PKG_SHARED void pkg_discard(pkg_call *call, const pkg_step *step);
PKG_SHARED void pkg_abandon(pkg_call *call, const int *results);

/* runtime-types.c */
PKG_SHARED pkg_type *pkg_as_type(SEXP x);
PKG_SHARED pkg_type *pkg_as_complete_type(SEXP x);
PKG_SHARED SEXP pkg_layout_of(const pkg_type *type);

/* runtime-errors.c */
PKG_SHARED PKG_RAISES __attribute__((format(printf, 2, 3))) void pkg_refuse(const pkg_place *place, const char *format,
                                                                            ...);
PKG_SHARED PKG_RAISES void pkg_expected(const pkg_place *place, const char *what, SEXP x);
PKG_SHARED const char *pkg_describe(SEXP x);
PKG_SHARED int pkg_is_failure(const pkg_function *function, uint64_t status);
PKG_SHARED int pkg_is_among(const pkg_codes *codes, const pkg_type *type, uint64_t value);
PKG_SHARED int pkg_is_refused(const pkg_call *call, const pkg_codes *codes);
PKG_SHARED int pkg_has_code(const pkg_call *call, const pkg_codes *codes);
PKG_SHARED SEXP pkg_describe_failure(const pkg_call *call, const pkg_detail *detail, int subject);
PKG_SHARED SEXP pkg_describe_heard(const pkg_function *function);
PKG_SHARED PKG_RAISES void pkg_fail(const pkg_call *call, SEXP description);

/* runtime-callbacks.c */
PKG_SHARED void pkg_note_thread(void);
PKG_SHARED int pkg_is_on_r_thread(void);
PKG_SHARED void pkg_warn_of_strays(void);

/* runtime-closures.c */
PKG_SHARED SEXP pkg_new_closure(pkg_callback *callback, SEXP function, const pkg_place *place);
PKG_SHARED void pkg_join_bundle(SEXP closure, SEXP bundle);
PKG_SHARED void pkg_take_closure(pkg_call *call, int position, SEXP x, const pkg_place *place);
PKG_SHARED void pkg_install(const pkg_callback *callback, pkg_contents *contents);
PKG_SHARED void pkg_uninstall(pkg_contents *contents);
PKG_SHARED SEXP pkg_closure_at(const pkg_callback *callback, int entry);
PKG_SHARED SEXP pkg_enter_closure(SEXP closure);
PKG_SHARED void pkg_keep_result(SEXP closure, SEXP bag);
PKG_SHARED void pkg_refer_to_closure(SEXP closure);
PKG_SHARED void pkg_restore_closure(const pkg_contents *contents);
PKG_SHARED void pkg_hold_closure(SEXP x, int change);
PKG_SHARED void pkg_note_stray(pkg_callback *callback, int entry, void **arguments);
PKG_SHARED void pkg_sweep_closures(void);
PKG_SHARED int pkg_has_closures(void);

/* runtime-library.c */
PKG_SHARED SEXP pkg_evaluate(const char *function, SEXP arguments);
PKG_SHARED void pkg_stay_loaded(void);
PKG_SHARED pkg_address pkg_find(pkg_symbol *symbol);
PKG_SHARED pkg_address pkg_require(pkg_symbol *symbol, const char *name);
PKG_SHARED void pkg_find_helper(pkg_function *function);
PKG_SHARED void pkg_call_into(pkg_function *function, void *result, void **arguments);
PKG_SHARED uint64_t pkg_call_with(pkg_function *function, void **arguments);
PKG_SHARED int pkg_call_plainly(pkg_function *function, void *first, void *second, uint64_t *result);
PKG_SHARED int pkg_call_with_integer(pkg_function *function, uint64_t first, void *second, uint64_t *result);

/* The routines that the R half of the runtime calls, each with its number of arguments. */
#define PKG_EACH_ROUTINE(X)                                                                       \
    X(address, 1) X(as, 2) X(bits, 2) X(buffer, 3) X(bytes, 2) X(close, 1) X(decimal, 1)          \
    X(describe, 1) X(element, 2) X(field, 2) X(half, 2) X(has, 1) X(int64, 1) X(layout, 1)        \
    X(offset, 3) X(open, 1) X(pointer, 4) X(read, 2) X(record, 2) X(set_field, 3) X(sizes, 0)     \
    X(string, 1) X(symbol, 1) X(write, 3)
#define PKG_TAKES_0 void
#define PKG_TAKES_1 SEXP
#define PKG_TAKES_2 SEXP, SEXP
#define PKG_TAKES_3 SEXP, SEXP, SEXP
#define PKG_TAKES_4 SEXP, SEXP, SEXP, SEXP
#define PKG_DECLARE_ROUTINE(name, count) PKG_SHARED SEXP pkg_do_##name(PKG_TAKES_##count);
PKG_EACH_ROUTINE(PKG_DECLARE_ROUTINE)

#include "runtime-inline.h"

#endif
