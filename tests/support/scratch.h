// A temporary folder for a test or a benchmark. Each test starts with an empty one, removed after it.
#pragma once

#include <stddef.h>

// Made on first use. Its path is short enough to hold a Unix socket.
const char *scratch_folder(void);

// The path of `name` in that folder. Valid until scratch_remove().
const char *scratch_path(const char *name);

// Writes a file there, making its folders, and returns its path.
const char *scratch_write(const char *name, const void *data, size_t size);
const char *scratch_write_text(const char *name, const char *text);

void scratch_remove(void);
