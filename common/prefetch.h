// For loops over more bodies than the cache holds, which would otherwise mostly wait for memory.
#pragma once

#include <stddef.h>

// How many items ahead of its work such a loop looks.
enum { PREFETCH_AHEAD = 6, CACHE_LINE_BYTES = 64 };

// Forced inline, or the compiler takes a call of it for one with no effect and drops it.
static inline __attribute__((always_inline)) void prefetch_bytes(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)memory + at);
}
