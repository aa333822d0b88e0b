// The rays of Bullet's stock world in floats, which ColAndreas is built on, on a copy of a map. Each model's
// faces become one mesh shape and each placement an object; other parts are left out.
#pragma once

#include "tests/map/fixtures.h"

struct bullet_rays *bullet_rays_create(const struct map *map);
void bullet_rays_destroy(struct bullet_rays *peer);

// Casts each ray for its nearest hit, and returns how many hit.
size_t bullet_rays_nearest(const struct bullet_rays *peer, const struct fixture_ray *rays, size_t count);
