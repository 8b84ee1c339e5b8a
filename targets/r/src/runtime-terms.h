/* The spec's expressions, as tables. A term is its kind, then any operands of its own, and then its inner terms. */
#ifndef PKG_RUNTIME_TERMS_H
#define PKG_RUNTIME_TERMS_H

#include <stdint.h>

typedef union {
    int64_t number;
    const void *pointer;
} pkg_term;

typedef struct {
    const char *text; /* for messages */
    const pkg_term *term;
} pkg_formula;

/* A table of these ends in one with no type. */
typedef struct {
    int64_t code;
    struct pkg_type *type;
} pkg_type_code;

enum {
    PKG_T_ADD, PKG_T_SUBTRACT, PKG_T_MULTIPLY, PKG_T_DIVIDE, PKG_T_REMAINDER, PKG_T_SHIFT_LEFT, PKG_T_SHIFT_RIGHT,
    PKG_T_BIT_AND, PKG_T_BIT_OR, PKG_T_BIT_XOR, PKG_T_MIN, PKG_T_MAX, PKG_T_LESS, PKG_T_AT_MOST, PKG_T_GREATER,
    PKG_T_AT_LEAST, PKG_T_EQUAL, PKG_T_UNEQUAL, PKG_T_AND, PKG_T_OR, PKG_T_ABS, PKG_T_CHOICE,
    PKG_T_NUMBER, PKG_T_LARGE, PKG_T_INTEGER, PKG_T_GIVEN, PKG_T_HAS, PKG_T_SIZE_OF,
    PKG_T_STORED, PKG_T_NOTED, PKG_T_KNOWS, PKG_T_ASKED
};

#define PKG_OWN_OPERANDS(kind) (((kind) >= PKG_T_NUMBER) + ((kind) >= PKG_T_STORED))

#define PKG_TERM(...) ((const pkg_term[]){__VA_ARGS__})
#define PKG_FORMULA(text, ...) (&(const pkg_formula){text, PKG_TERM(__VA_ARGS__)})

/* The kind is one of those from ADD to CHOICE. */
#define PKG_DO(kind, ...) {PKG_T_##kind}, __VA_ARGS__
#define PKG_NUMBER(n) {PKG_T_NUMBER}, {n}
#define PKG_LARGE(n) {PKG_T_LARGE}, {(int64_t)(n)}
#define PKG_SLOT(position) {PKG_T_INTEGER}, {position}
#define PKG_IS_GIVEN(position) {PKG_T_GIVEN}, {position}
#define PKG_HAS(function) {PKG_T_HAS}, {.pointer = function}
#define PKG_SIZE_OF(codes, ...) {PKG_T_SIZE_OF}, {.pointer = codes}, __VA_ARGS__
#define PKG_STORED(position, type, ...) {PKG_T_STORED}, {position}, {.pointer = type}, __VA_ARGS__
#define PKG_NOTED(position, name) {PKG_T_NOTED}, {position}, {.pointer = name}
#define PKG_KNOWS(position, name) {PKG_T_KNOWS}, {position}, {.pointer = name}
#define PKG_RESULT_OF(function, arguments) {PKG_T_ASKED}, {.pointer = function}, {.pointer = arguments}

#endif
