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

struct bullet_gap {
    double distance; // Negative for a depth.
    vec3 normal;     // From b towards a.
    vec3 point;      // On a.
};

// `near_point` is any point close to where the solids meet, and `guess` a likely normal.

// How far apart they are (GJK). False if they touch.
bool bullet_distance(struct bullet_solid a, struct bullet_solid b, vec3 near_point, vec3 guess,
                     struct bullet_gap *gap);

// The shortest way to part them (EPA). False if they do not overlap. Slow on curved solids.
bool bullet_depth(struct bullet_solid a, struct bullet_solid b, vec3 near_point, vec3 guess,
                  struct bullet_gap *gap);

#ifdef __cplusplus
}
#endif
