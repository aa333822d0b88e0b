// The side that a convex solid turns towards a direction. Pure functions.
#pragma once

#include "daemon/engine/collide/convex.h"

enum { FACE_CORNERS_LIMIT = HULL_POINTS_LIMIT };

// A point, a segment or a polygon on the surface.
struct support_face {
    int count;
    vec3 normal; // Outward, of a polygon.
    vec3 corners[FACE_CORNERS_LIMIT];
};

// The face that best faces the unit vector `direction`, among those that hold the point furthest along it.
// A round cap becomes an octagon, whose corners hold that point to within `tolerance`.
void support_face_of(const struct convex *convex, vec3 direction, double tolerance,
                     struct support_face *support);

// The normal that support_face_of would give, or for a cylinder's side the nearest normal of that side.
// `direction` itself for a sphere or a capsule.
vec3 support_face_normal(const struct convex *convex, vec3 direction);

// The point of the surface that lies furthest along the unit vector `direction`.
static inline vec3 surface_support(const struct convex *convex, vec3 direction) {
    if (convex->kind != CONVEX_BOX)
        return v3_add_scaled(convex_support(convex, direction), direction, convex->radius);
    vec3 local = mat3_mul_transposed(&convex->axes, direction), half = convex->half;
    vec3 corner = v3(copysign(half.x, local.x), copysign(half.y, local.y), copysign(half.z, local.z));
    return v3_add(convex->centre, mat3_mul(&convex->axes, corner));
}

// Of unit length, on the side from which the corners run anticlockwise.
static inline vec3 triangle_normal(const vec3 corners[3]) {
    return v3_normalize(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
}

// Ties go to z, then to x.
static inline int largest_axis(vec3 v) {
    return v.z >= v.x && v.z >= v.y ? 2 : v.x >= v.y ? 0 : 1;
}

static inline vec3 column(const mat3 *m, int index) {
    return index == 0 ? m->x : index == 1 ? m->y : m->z;
}

static inline vec3 turned_towards(vec3 v, vec3 direction) {
    return v3_dot(v, direction) < 0 ? v3_neg(v) : v;
}

// Whether `point` lies over or under a convex polygon, whose corners run anticlockwise about `normal`.
static inline bool polygon_covers(const vec3 *corners, int count, vec3 normal, vec3 point) {
    for (int i = 0, last = count - 1; i < count; last = i++) {
        vec3 inward = v3_cross(normal, v3_sub(corners[i], corners[last]));
        if (v3_dot(inward, v3_sub(point, corners[last])) < 0)
            return false;
    }
    return true;
}

static inline vec3 nearest_on_segment(vec3 from, vec3 to, vec3 point) {
    vec3 along = v3_sub(to, from);
    double length2 = v3_length2(along);
    return length2 > 0 ? v3_add_scaled(from, along, clamp(v3_dot(v3_sub(point, from), along) / length2, 0, 1))
                       : from;
}
