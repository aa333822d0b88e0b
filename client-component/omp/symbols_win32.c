#include "client-component/omp/capi.h"

#include <windows.h>

void *capi_find_symbol(const char *name) {
    HMODULE library = GetModuleHandleA("$CAPI.dll");
    return library ? (void *)GetProcAddress(library, name) : NULL;
}
