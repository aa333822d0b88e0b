// What a query sees, and rays against the bodies whose `shape_spec` says all. The daemon and the component
// both answer with this code, so they get the same bits.
#pragma once

#include "world/command.h"

// The surface of a body that is not a mesh.
static inline uint32_t kind_material(enum body_kind kind) {
    return kind == BODY_VEHICLE ? SURFACE_CAR : kind == BODY_PLAYER || kind == BODY_ACTOR ? SURFACE_PED : 0;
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

static inline bool filter_sees(const struct query_filter *filter, const struct body *body) {
    return layers_meet(body->world, filter->world) && layers_meet(body->interior, filter->interior) &&
           filter->flags & 1u << body_party(body).type && body->handle != filter->skip &&
           body->handle != filter->skip_too;
}

// These two leave the point to the caller.

static inline struct hit body_hit(const struct body *body, double fraction, vec3 normal, uint32_t material) {
    return (struct hit){true, body_party(body), .normal = normal, .fraction = fraction, .material = material};
}

static inline struct hit water_hit(vec3 from, vec3 to, double fraction) {
    return (struct hit){true, {HIT_WATER}, .normal = v3(0, 0, to.z > from.z ? -1 : 1), .fraction = fraction};
}

static inline struct hit_row row_of_hit(const struct hit *hit) {
    return (struct hit_row){hit->found,    hit->party.type, hit->party.handle,
                            hit->party.id, hit->point,      hit->material};
}
