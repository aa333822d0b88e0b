// The building removals that this server's scripts make.
#pragma once

#include "protocol/records.h"

// Removes or restores for a script, and returns how many placements that took away or brought back. The
// change is kept even if the daemon is away, when the count may be unknown and is then 0.
int32_t buildings_change(struct building_change change, uint32_t script);

void buildings_release(uint32_t script);
void buildings_stop(void);
