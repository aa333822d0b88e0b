// Rays against the bodies whose `shape_spec` says all. The daemon and the component both cast them with
// this code, so they get the same bits.
#pragma once

#include "protocol/records.h"

enum { MATERIAL_PED = 62, MATERIAL_CAR = 63 };

// The surface of a body that is not a mesh.
static inline uint32_t kind_material(enum body_kind kind) {
    return kind == BODY_VEHICLE ? MATERIAL_CAR : kind == BODY_PLAYER || kind == BODY_ACTOR ? MATERIAL_PED : 0;
}

// Where the segment enters a sphere, a box, a cylinder or a capsule whose body is at `place`. It misses
// one that it starts in. The normal is the surface's, in the world.
bool primitive_ray(const struct shape_spec *spec, transform place, vec3 from, vec3 to, double *fraction,
                   vec3 *normal);

// Whether a body's hit takes the place of the nearest so far. Of equally near ones the map wins, then
// water, then the lowest handle, so the order in which they are tried does not matter.
static inline bool hit_is_beaten(const struct hit *nearest, double fraction, uint64_t handle) {
    return !nearest->found || fraction < nearest->fraction ||
           (fraction == nearest->fraction && handle < nearest->party.handle);
}
