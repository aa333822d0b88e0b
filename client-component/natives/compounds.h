// The lists of parts that scripts are putting together.
#pragma once

#include <stdint.h>

enum { COMPOUND_DRAFTS_LIMIT = 1024 };

void drafts_drop_script(uint32_t script);
void drafts_stop(void);
