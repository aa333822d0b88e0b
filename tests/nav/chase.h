// The scenes of the benchmarks, in the largest town of the synthetic map.
#pragma once

#include "common/random.h"
#include "map/map.h"

enum { CHASERS = 500, PLAYERS = 10, PLACES = 15 };

#define CHASE_SECONDS 12.0

// Each player runs round a circle of their own, through whatever is there.
vec3 chase_runner(int player, double seconds);

// The feet of one who chases player `chaser % PLAYERS`.
vec3 chase_start(const struct map *map, int chaser, struct random *random);

// The two ends of a walk of about 40 m, away from the chase and from the other places.
vec3 chase_errand(const struct map *map, int place, struct random *random, vec3 *to);
