/* What a careful author writes without a generator: R's own coercions, a tag check and a status check. */
#include <Rinternals.h>
#include <tank.h>

static SEXP tag;

static tank_t as_tank(SEXP x) {
    tank_t tank = TYPEOF(x) == EXTPTRSXP && R_ExternalPtrTag(x) == tag ? R_ExternalPtrAddr(x) : NULL;
    if (!tank) error("not a tank");
    return tank;
}

static void check(tank_status status) {
    if (status != TANK_OK) error("%s", tank_strerror(status));
}

static SEXP open_tank(void) {
    tank_t tank;
    check(tank_open("main", 100, &tank));
    return R_MakeExternalPtr(tank, tag, R_NilValue);
}

static SEXP step(SEXP code) {
    int status = tank_step(asInteger(code));
    if (status != TANK_RC_OK && status != TANK_RC_ROW) error("%s", tank_step_text(status));
    return ScalarInteger(status);
}

static SEXP level(SEXP tank) {
    double litres;
    check(tank_level(as_tank(tank), &litres));
    return ScalarReal(litres);
}

static SEXP fill(SEXP tank, SEXP litres) {
    check(tank_fill(as_tank(tank), asReal(litres), 42));
    return R_NilValue;
}

void R_init_byhand(DllInfo *dll) {
    static const R_CallMethodDef routines[] = {{"open_tank", (DL_FUNC)open_tank, 0}, {"step", (DL_FUNC)step, 1},
                                               {"level", (DL_FUNC)level, 1}, {"fill", (DL_FUNC)fill, 2}, {NULL, NULL, 0}};
    tag = install("tank");
    R_registerRoutines(dll, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(dll, FALSE);
}
