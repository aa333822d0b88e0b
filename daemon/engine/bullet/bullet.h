// The C face of Bullet. It reaches only code that keeps its state on the stack and allocates nothing, so
// any number of threads may call it although Debian's Bullet is not built thread-safe.
#pragma once

#include "common/vec.h"

#ifdef __cplusplus
extern "C" {
#endif

// Any convex solid, given by the point of it that lies furthest along a direction of any length.
struct bullet_solid {
    vec3 (*support)(const void *shape, vec3 direction);
    const void *shape;
};

// The shortest way to part them (EPA): the normal from b towards a, and the deepest point of a. False if they
// do not overlap. `near_point` is any point close to where they meet, and `guess` a likely normal. Slow on
// curved solids.
bool bullet_penetration(struct bullet_solid a, struct bullet_solid b, vec3 near_point, vec3 guess,
                        vec3 *normal, vec3 *point);

#ifdef __cplusplus
}
#endif
