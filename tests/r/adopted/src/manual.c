#include <stdlib.h>

#include "generated.h"
#include "pier.h"

static SEXP reference(void *address, const char *class) {
    SEXP object = PROTECT(R_do_new_object(PROTECT(R_do_MAKE_CLASS(class))));
    R_do_slot_assign(object, install("ref"), PROTECT(R_MakeExternalPtr(address, R_NilValue, R_NilValue)));
    UNPROTECT(3);
    return object;
}

SEXP R_launchByHand(SEXP berth) {
    pier_boat boat;
    pier_status status = pier_launch(&boat, asInteger(berth));
    return status ? enum_to_R_pier_status_enum(status) : reference(boat, "Barge");
}

SEXP R_sinkByHand(SEXP boat) {
    SEXP pointer = R_do_slot(boat, install("ref"));
    pier_status status = pier_sink(R_ExternalPtrAddr(pointer));
    R_ClearExternalPtr(pointer);
    return enum_to_R_pier_status(status);
}

SEXP R_cargo(SEXP byte) {
    static char held;
    held = (char)asInteger(byte);
    return reference(&held, "Cargo");
}

SEXP R_tide(SEXP number) { return enum_to_R_pier_tide((pier_tide)asInteger(number)); }
SEXP R_afloat(void) { return R_pier_afloat(); }

/* A routine of its own, though it has the name that the generated one would get. */
SEXP R_pier_depth(void) { return ScalarInteger(pier_depth() + 1); }

#if 0
SEXP R_pier_newest(void) { return R_NilValue; }
#endif
