// The building removals of the space, as this shard knows them: the claims that frames have told of, and on
// top of them its own changes that the daemon has not acknowledged. That is enough to tell a new daemon
// this shard's part, and to keep the local map in step.
#pragma once

#include "protocol/records.h"

enum { BUILDING_CHANGES_LIMIT = 1 << 16 }; // That wait for the daemon.

// Removes or restores for a script, and returns how many placements that took away or brought back. The
// change is kept even if the daemon is away, when the count may be unknown and is then 0.
int32_t buildings_change(struct building_change change, uint32_t script);

void buildings_release(uint32_t script);

// Call these after the local map's.
void buildings_connected(const struct welcome *welcome);
void buildings_frame(const struct frame *frame);

void buildings_stop(void);
