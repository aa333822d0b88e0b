// The benchmark's scene of characters: they walk the synthetic map, each turning every two seconds.
#pragma once

#include "common/random.h"
#include "daemon/engine/engine.h"

enum { WALKERS_TURN_STEPS = 120 };

// Their handles are 1 to `count`.
void walkers_create(struct engine *engine, const struct map *map, size_t count);

// Gives a new heading to those whose turn is due before step number `step`.
void walkers_steer(struct engine *engine, size_t count, int step, struct random *random);
