#include "daemon/engine/collide/support_face.h"

#define HALF_ROOT_TWO 0.70710678118654752

// How far the middle of an octagon's side falls short of the circle through its corners, in radii.
#define OCTAGON_SHORTFALL 0.0762

static void box_face(const struct convex *box, vec3 direction, struct support_face *support) {
    int axis = largest_axis(v3_abs(mat3_mul_transposed(&box->axes, direction)));
    int next = axis == 2 ? 0 : axis + 1, last = 3 - axis - next;
    support->normal = turned_towards(column(&box->axes, axis), direction);
    vec3 middle = v3_add_scaled(box->centre, support->normal, v3_get(box->half, axis));
    vec3 u = v3_scale(column(&box->axes, next), v3_get(box->half, next));
    vec3 v = v3_scale(column(&box->axes, last), v3_get(box->half, last));
    support->count = 4;
    support->corners[0] = v3_add(v3_add(middle, u), v);
    support->corners[1] = v3_add(v3_sub(middle, u), v);
    support->corners[2] = v3_sub(v3_sub(middle, u), v);
    support->corners[3] = v3_sub(v3_add(middle, u), v);
}

static bool face_holds(const struct hull *hull, const struct hull_face *face, size_t point) {
    for (int i = 0; i < face->count; i++)
        if (hull->loops[face->first + i] == point)
            return true;
    return false;
}

static const struct hull_face *best_hull_face(const struct convex *convex, vec3 direction) {
    const struct hull *hull = convex->hull;
    vec3 local = mat3_mul_transposed(&convex->axes, direction);
    size_t furthest = furthest_corner(hull, local);
    const struct hull_face *chosen = &hull->faces[0];
    // The face that faces it best nearly always holds that point, and is found with no branch.
    double best = -INFINITY;
    for (const struct hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        double facing = v3_dot(face->normal, local);
        chosen = facing > best ? face : chosen;
        best = max_of(facing, best);
    }
    if (face_holds(hull, chosen, furthest))
        return chosen;
    best = -INFINITY;
    for (const struct hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        double facing = v3_dot(face->normal, local);
        if (facing > best && face_holds(hull, face, furthest)) {
            best = facing;
            chosen = face;
        }
    }
    return chosen;
}

static void hull_face(const struct convex *convex, vec3 direction, struct support_face *support) {
    const struct hull *hull = convex->hull;
    const struct hull_face *face = best_hull_face(convex, direction);
    support->normal = mat3_mul(&convex->axes, face->normal);
    support->count = face->count;
    for (int i = 0; i < support->count; i++) {
        vec3 corner = mat3_mul(&convex->axes, hull->points[hull->loops[face->first + i]]);
        support->corners[i] = v3_add_scaled(convex->centre, corner, convex->half.x);
    }
}

static void segment(const struct convex *convex, vec3 offset, struct support_face *support) {
    vec3 middle = v3_add(convex->centre, offset);
    support->count = convex->half.z > 0 ? 2 : 1;
    support->corners[0] = v3_add_scaled(middle, convex->axes.z, convex->half.z);
    support->corners[1] = v3_add_scaled(middle, convex->axes.z, -convex->half.z);
}

static void cylinder_face(const struct convex *cylinder, vec3 direction, double tolerance,
                          struct support_face *support) {
    double along = v3_dot(direction, cylinder->axes.z), radius = cylinder->half.x;
    vec3 across = v3_add_scaled(direction, cylinder->axes.z, -along);
    double tilt = v3_length(across);
    if (fabs(along) < HALF_ROOT_TWO) {
        segment(cylinder, v3_scale(across, radius / tilt), support);
        return;
    }
    // A cap that lies flat keeps the same corners from step to step.
    bool flat = OCTAGON_SHORTFALL * radius * tilt < tolerance / 2;
    vec3 u = flat ? v3_scale(cylinder->axes.x, radius) : v3_scale(across, radius / tilt);
    vec3 v = v3_cross(cylinder->axes.z, u);
    vec3 spokes[4] = {u, v3_scale(v3_add(u, v), HALF_ROOT_TWO), v, v3_scale(v3_sub(v, u), HALF_ROOT_TWO)};
    support->normal = turned_towards(cylinder->axes.z, direction);
    vec3 middle = v3_add_scaled(cylinder->centre, support->normal, cylinder->half.z);
    support->count = 8;
    for (int i = 0; i < 4; i++) {
        support->corners[i] = v3_add(middle, spokes[i]);
        support->corners[i + 4] = v3_sub(middle, spokes[i]);
    }
}

void support_face_of(const struct convex *convex, vec3 direction, double tolerance,
                     struct support_face *support) {
    support->normal = direction;
    switch (convex->kind) {
    case CONVEX_SPHERE:
        support->count = 1;
        support->corners[0] = v3_add_scaled(convex->centre, direction, convex->radius);
        break;
    case CONVEX_CAPSULE:
        segment(convex, v3_scale(direction, convex->radius), support);
        break;
    case CONVEX_BOX:
        box_face(convex, direction, support);
        break;
    case CONVEX_CYLINDER:
        cylinder_face(convex, direction, tolerance, support);
        break;
    case CONVEX_HULL:
        hull_face(convex, direction, support);
        break;
    case CONVEX_TRIANGLE:
        support->count = 3;
        support->normal = turned_towards(triangle_normal(convex->corners), direction);
        for (int i = 0; i < 3; i++)
            support->corners[i] = convex->corners[i];
        break;
    }
}

vec3 support_face_normal(const struct convex *convex, vec3 direction) {
    switch (convex->kind) {
    case CONVEX_BOX: {
        int axis = largest_axis(v3_abs(mat3_mul_transposed(&convex->axes, direction)));
        return turned_towards(column(&convex->axes, axis), direction);
    }
    case CONVEX_CYLINDER: {
        double along = v3_dot(direction, convex->axes.z);
        return fabs(along) < HALF_ROOT_TWO ? v3_normalize(v3_add_scaled(direction, convex->axes.z, -along))
                                           : turned_towards(convex->axes.z, direction);
    }
    case CONVEX_HULL:
        return mat3_mul(&convex->axes, best_hull_face(convex, direction)->normal);
    case CONVEX_TRIANGLE:
        return turned_towards(triangle_normal(convex->corners), direction);
    default:
        return direction;
    }
}
