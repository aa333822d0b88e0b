// The demo's scene: a walled yard with two ramps, and what the scripts of two servers put in it.
#pragma once

#include "tests/host/host.h"

enum { YARD_BODIES_LIMIT = 64 };

// The bodies that one script made in this round.
struct yard_bodies {
    int ids[YARD_BODIES_LIMIT];
    int count;
};

// Bakes the ground and the ramps, and returns the file's path.
const char *yard_bake(void);

// The walls, and a zone at the far end.
void yard_fence(struct host_script *script);

// Each clears away the round before: a pyramid of crates with more falling on it, and balls on the ramps.
void yard_drop_crates(struct host_script *script, struct yard_bodies *bodies);
void yard_drop_balls(struct host_script *script, struct yard_bodies *bodies);
