// Rays by brute force, by other formulas than the product's, and a comparison with the product.
#pragma once

#include "map/map.h"

// Compares map_ray, map_ray_any and map_ray_all with every part of every placement. Where the ray passes
// within a hair of an edge or an end, either answer is allowed. Returns whether the product hit.
bool check_ray(const struct map *map, vec3 from, vec3 to);
