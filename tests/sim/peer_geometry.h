// Bullet's GJK and hull computer, for comparing with ours.
#pragma once

#include "daemon/engine/bullet/bullet.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The normal points from b towards a. False if Bullet gives up.
bool peer_distance(struct bullet_solid a, struct bullet_solid b, vec3 guess, double *distance, vec3 *normal);

// Returns the number of corners. `visit`, unless NULL, gets the plane of each face.
size_t peer_hull(const vec3 *points, size_t count, void (*visit)(void *context, vec3 normal, double offset),
                 void *context);

#ifdef __cplusplus
}
#endif
