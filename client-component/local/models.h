// What the daemon has said about models. queries.h has the look-ups.
#pragma once

#include <stdint.h>

enum { MODEL_CACHE_LIMIT = 32768 };

// Each answer is asked for again at its next use, and stands in for as long as that fails.
void models_expire_all(void);
void models_expire(int32_t model);

void models_stop(void);
