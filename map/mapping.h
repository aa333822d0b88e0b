// The bytes of a whole file, in memory that nothing done to the file can change. Nothing here aborts.
#pragma once

#include "common/error.h"

struct mapping {
    const void *data; // NULL for an empty file.
    size_t size;
    char *path; // Absolute, or NULL.
    bool is_shareable;
    int descriptor; // If it is shareable: of the sealed copy.
    void *file;     // On Windows: the handle that keeps writers out.
};

// These three fill in a mapping that is all zeros. Close it after a failure too. An error holds only the
// cause.

// Linux copies the file; if `shareable`, into sealed memory where the system allows that. Windows maps it.
bool mapping_open(struct mapping *mapping, const char *path, size_t size_limit, bool shareable,
                  struct error *error);

// Makes a sealed copy of `data`, where the system allows that.
bool mapping_share(struct mapping *mapping, const void *data, size_t size);

// Maps another process's sealed copy. The descriptor stays the caller's.
bool mapping_open_sealed(struct mapping *mapping, int descriptor, size_t size_limit, struct error *error);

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
