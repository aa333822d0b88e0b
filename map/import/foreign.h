// Tells archives and stand-in files that are not read, so that a message can name them.
#pragma once

#include <stddef.h>
#include <stdint.h>

// What a file that starts with these bytes is, and what to do about it; or NULL.
const char *foreign_file_kind(const uint8_t *start, size_t length);
