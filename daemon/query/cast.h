// The geometry of queries. What these give is of no use if the world's work has passed its limit.
#pragma once

#include "daemon/engine/collide/shape.h"
#include "world/ray.h"

typedef ARRAY(struct party) party_array;

struct hit cast_ball(const struct query_world *world, double radius, vec3 from, vec3 to,
                     const struct query_filter *filter);

// The same for an upright capsule, which is a ball if `height` is no more than its width.
struct hit cast_capsule(const struct query_world *world, double radius, double height, vec3 from, vec3 to,
                        const struct query_filter *filter);

// Leaves up to `count` in `found`. The shape is any but a mesh.
void find_overlaps(const struct query_world *world, const struct shape *shape, transform place,
                   const struct query_filter *filter, size_t count, party_array *found);

// Flies a body as the engine would, in steps of `step` seconds, with all else held still. The hit's `point`
// is the body's origin, and its `fraction` the time.
struct hit cast_flight(const struct query_world *world, const struct body *body, const struct shape *shape,
                       double step, double duration, double floor);
