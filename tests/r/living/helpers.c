#include "package-api.h"

SEXP negate_colour(SEXP colour) {
    return living_r_from_living_colour_t(5 - living_r_as_living_colour_t(colour, "colour"));
}
