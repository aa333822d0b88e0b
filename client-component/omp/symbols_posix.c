#include "client-component/omp/capi.h"

#include <dlfcn.h>

// The server opens $CAPI.so first, and makes its symbols global.
void *capi_find_symbol(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}
