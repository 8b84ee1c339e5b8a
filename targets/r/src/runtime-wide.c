/* Strings of wide characters: UTF-16 where a unit has two bytes, and otherwise UTF-32. */
#include <stddef.h>

#include <R_ext/Riconv.h>

#include "runtime-internal.h"

static const char *encoding_for(size_t width) {
    int is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    return width == 2 ? (is_little ? "UTF-16LE" : "UTF-16BE") : is_little ? "UTF-32LE" : "UTF-32BE";
}

/* Returns how many bytes of the `room` it filled, or PKG_UNKNOWN_SIZE if the text is not valid. */
static size_t recode(const char *from, const char *text, size_t size, const char *to, char *out, size_t room) {
    void *converter = Riconv_open(to, from);
    if (converter == (void *)-1) Rf_error("this R cannot convert %s to %s", from, to);
    size_t left = room, outcome = Riconv(converter, &text, &size, &out, &left);
    Riconv_close(converter);
    return outcome == (size_t)-1 ? PKG_UNKNOWN_SIZE : room - left;
}

/* A copy of UTF-8 for the pointer at `at`. */
void *pkg_to_wide(const char *text, size_t width, const void *at, const pkg_place *place) {
    size_t size = strlen(text);
    char *wide = pkg_allocate((size + 1) * width, width, at, place);
    if (recode("UTF-8", text, size, encoding_for(width), wide, size * width) == PKG_UNKNOWN_SIZE) {
        pkg_refuse(place, "is not valid Unicode");
    }
    return wide;
}

/* The string that ends at the first NUL, or else after `room` bytes. */
SEXP pkg_get_wide(const void *text, size_t width, size_t room) {
    size_t size = 0;
    while (room - size >= width && memcmp((const char *)text + size, "\0\0\0", width) != 0) size += width;
    char *narrow = R_alloc(2 * size + 1, 1);
    size_t length = recode(encoding_for(width), text, size, "UTF-8", narrow, 2 * size);
    if (length == PKG_UNKNOWN_SIZE) Rf_error("the wide string from C is not valid Unicode");
    return Rf_ScalarString(pkg_make_text(narrow, length));
}
