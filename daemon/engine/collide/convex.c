#include "daemon/engine/collide/convex.h"

struct convex convex_sphere(vec3 centre, double radius) {
    return (struct convex){CONVEX_SPHERE, centre, radius, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

struct convex convex_box(transform place, vec3 half) {
    return (struct convex){CONVEX_BOX, place.position, 0, .axes = mat3_from_quat(place.rotation),
                           .half = half};
}

struct convex convex_triangle(vec3 a, vec3 b, vec3 c) {
    return (struct convex){CONVEX_TRIANGLE, v3_scale(v3_add(a, v3_add(b, c)), 1.0 / 3), 0,
                           .corners = {a, b, c}};
}

struct convex convex_moved(const struct convex *convex, vec3 by) {
    struct convex moved = *convex;
    moved.centre = v3_add(moved.centre, by);
    for (int i = 0; i < 3 && moved.kind == CONVEX_TRIANGLE; i++)
        moved.corners[i] = v3_add(moved.corners[i], by);
    return moved;
}

struct convex convex_shrunk(const struct convex *convex, double by) {
    struct convex small = *convex;
    switch (small.kind) {
    case CONVEX_SPHERE:
    case CONVEX_CAPSULE:
        small.radius -= min_of(by, small.radius / 2);
        break;
    case CONVEX_BOX:
    case CONVEX_CYLINDER:
        small.half = v3_sub(
            small.half, v3_splat(min_of(by, min_of(small.half.x, min_of(small.half.y, small.half.z)) / 2)));
        break;
    case CONVEX_HULL:
        small.half.x -= min_of(by / small.hull->inner_radius, small.half.x / 2);
        break;
    case CONVEX_TRIANGLE:
        break;
    }
    return small;
}

vec3 convex_support(const struct convex *convex, vec3 direction) {
    if (convex->kind == CONVEX_SPHERE)
        return convex->centre;
    if (convex->kind == CONVEX_TRIANGLE)
        return convex->corners[furthest_point(convex->corners, 3, direction)];
    vec3 d = mat3_mul_transposed(&convex->axes, direction), half = convex->half;
    vec3 local = {copysign(half.x, d.x), copysign(half.y, d.y), copysign(half.z, d.z)};
    if (convex->kind == CONVEX_HULL) {
        const struct hull *hull = convex->hull;
        local = v3_scale(hull->points[furthest_corner(hull, d)], half.x);
    } else if (convex->kind == CONVEX_CYLINDER) {
        vec3 rim = v3_normalize(v3(d.x, d.y, 0));
        local = v3(rim.x * half.x, rim.y * half.x, local.z);
    }
    return v3_add(convex->centre, mat3_mul(&convex->axes, local));
}

aabb convex_bounds(const struct convex *convex) {
    if (convex->kind == CONVEX_TRIANGLE) {
        const vec3 *c = convex->corners;
        return aabb_make(v3_min(c[0], v3_min(c[1], c[2])), v3_max(c[0], v3_max(c[1], c[2])));
    }
    const mat3 *axes = &convex->axes;
    if (convex->kind == CONVEX_HULL) {
        aabb box = aabb_empty();
        for (size_t i = 0; i < convex->hull->point_count; i++)
            box = aabb_include(box, mat3_mul(axes, convex->hull->points[i]));
        return aabb_make(v3_add_scaled(convex->centre, box.min, convex->half.x),
                         v3_add_scaled(convex->centre, box.max, convex->half.x));
    }
    vec3 across = v3_add_scaled(v3_scale(v3_abs(axes->x), convex->half.x), v3_abs(axes->y), convex->half.y);
    if (convex->kind == CONVEX_CYLINDER) {
        vec3 square = v3_add(v3_mul(axes->x, axes->x), v3_mul(axes->y, axes->y));
        across = v3_scale(v3(sqrt(square.x), sqrt(square.y), sqrt(square.z)), convex->half.x);
    }
    return aabb_grow(aabb_around(convex->centre, v3_add_scaled(across, v3_abs(axes->z), convex->half.z)),
                     convex->radius);
}
