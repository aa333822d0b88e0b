#include "client-component/omp/capi.h"

#include <stddef.h>

struct capi capi;

const char *capi_load(void) {
#define LOAD(result, name, ...)                                 \
    capi.name = (__typeof__(capi.name))capi_find_symbol(#name); \
    if (!capi.name)                                             \
        return #name;
    CAPI_FUNCTIONS(LOAD)
#undef LOAD
    return NULL;
}
