// What sleeps on something that has gone must wake. The daemon sees to that, unless it dies first or never
// hears of it, and a rebuild would then put the sleeper back in mid-air. So the latest such places are kept.
#pragma once

#include "client-component/mirror/mirror.h"

// Past this many places, every sleeper wakes.
enum { SUPPORTS_LIMIT = 1024 };

// Notes the place of a body that is about to go, move or change its layer. It allocates nothing.
void supports_note(const struct body *body);

// Forgets the places that the daemon has had time to act on. Call it while the daemon answers.
void supports_tick(double now);

// Wakes this shard's sleepers at those places, or with `everywhere` all of them.
void supports_wake(bool everywhere);

void supports_stop(void);
