// Jolt's rays on a copy of a map: the peer of the ray benchmarks (jolt_rays_dep, found only with Jolt).
// Each model's faces become one mesh shape and each placement a static body; other parts are left out.
#pragma once

#include "tests/map/fixtures.h"

struct jolt_rays *jolt_rays_create(const struct map *map);
void jolt_rays_destroy(struct jolt_rays *peer);

// Casts each ray, against both sides of faces, and returns how many hit. Jolt is asked for the fraction
// alone, without locks. `fractions` may be NULL; a miss gives 2.
size_t jolt_rays_nearest(const struct jolt_rays *peer, const struct fixture_ray *rays, size_t count,
                         double *fractions);

// The same, stopping at any hit, as a line of sight does.
size_t jolt_rays_any(const struct jolt_rays *peer, const struct fixture_ray *rays, size_t count);
