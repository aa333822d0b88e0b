// The C face of Bullet's approximate convex decomposition (HACD). Any thread may call it.
#pragma once

#include "common/vec.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct bullet_mesh {
    const vec3 *vertices;
    const uint32_t *corners; // Three for each face, anticlockwise from outside. No face is without area.
    size_t vertex_count, face_count;
};

// Sorts the faces into patches whose convex hulls stand off the surface by no more than `concavity`, a share
// of the diagonal of the mesh's box. Gives each face's patch, and returns how many there are. It begins with
// a patch for each face and joins them; after about `seconds` it stops at those that it has.
size_t bullet_decompose(const struct bullet_mesh *mesh, double concavity, double seconds,
                        uint32_t *patch_of_face);

#ifdef __cplusplus
}
#endif
