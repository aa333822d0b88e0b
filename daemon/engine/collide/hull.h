// Builds the convex hull of a cloud of points.
#pragma once

#include "world/hull.h"

// Free the result with free(). NULL if the points are flat or all but flat.
struct hull *hull_build(const vec3 *points, size_t count);
