// Whether a point is inside the map or a body. The daemon and the component both ask with this.
#pragma once

#include "world/ray.h"

// The map, or else the body with the lowest handle; only `found`, `party` and `point` are filled in. Water
// does not count. False if a body that is not known exactly could change the answer.
bool find_enclosure(const struct query_world *world, vec3 point, const struct query_filter *filter,
                    struct hit *found);
