// The disc tables that scripts have made.
#pragma once

#include <stdint.h>

enum { DISC_TABLES_LIMIT = 1024 };

void disc_tables_drop_script(uint32_t script);
void disc_tables_stop(void);
