// A whole file, mapped read-only. Nothing here aborts.
#pragma once

#include "common/error.h"

struct mapping {
    const void *data; // NULL for an empty file.
    size_t size;
    char *path;     // Absolute.
    int descriptor; // Open while there is `data`, but not on Windows.
};

// On failure the error holds only the cause.
bool mapping_open(struct mapping *mapping, const char *path, size_t size_limit, struct error *error);

// Also takes a mapping that is all zeros.
void mapping_close(struct mapping *mapping);

#ifdef _WIN32
// The path in UTF-16, for free(); it may be in UTF-8 or in the system's code page. NULL on failure.
wchar_t *wide_path(const char *path);

// The reverse, to UTF-8.
char *narrow_path(const wchar_t *path);

// Sets the error from GetLastError(), and gives false.
bool fail_from_windows(struct error *error);
#endif
