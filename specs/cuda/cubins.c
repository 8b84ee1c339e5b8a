/* Names a cubin by its bytes, so that it need not be kept. */
#include <stdio.h>

#include "package-api.h"

/* FNV-1a */
SEXP pkg_cubin_digest(SEXP cubin) {
    const Rbyte *bytes = RAW(cubin);
    uint64_t digest = 0xcbf29ce484222325u;
    for (R_xlen_t index = 0, count = XLENGTH(cubin); index < count; index++) digest = (digest ^ bytes[index]) * 0x100000001b3u;
    char text[24];
    snprintf(text, sizeof text, "%016llx", (unsigned long long)digest);
    return Rf_mkString(text);
}
