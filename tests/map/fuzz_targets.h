// Feeds any bytes to one parser, then bakes and queries whatever it accepted. The sanitizers are the judges,
// and a broken promise of an interface aborts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Returns whether the parser took the input. The names are those of the fuzz_* programs.
bool fuzz_one(const char *target, const uint8_t *data, size_t size);
