#include "daemon/engine/step/state.h"

// More changes nothing, and would overflow the solver's floats.
#define FRICTION_LIMIT 1000.0
#define BOUNCE_LIMIT 1000.0

// Impulses are carried over only while the normal stays within about 14 degrees.
#define SAME_NORMAL 0.97f

_Static_assert((int)CONTACT_SET_POINTS == (int)MANIFOLD_POINTS, "a contact set becomes a manifold");

void manifold_set(struct manifold *manifold, const struct collision *collision,
                  const struct approach *approach, vec3 centre_a, vec3 centre_b) {
    const struct contact_set *set = &collision->set;
    vec3 shift = v3_scale(approach->motion, collision->time);
    vec3 arm_offset =
        v3_add_scaled(v3_add(v3_sub(centre_a, centre_b), shift), collision->normal, -contact_set_gap(set));
    double ahead = -v3_dot(shift, collision->normal);
    *manifold = (struct manifold){.normal = to_float3(collision->normal),
                                  .arm_offset = to_float3(arm_offset),
                                  .slop = (float)(2 * approach->tolerance),
                                  .time = (float)collision->time,
                                  .count = (uint8_t)set->count};
    for (int i = 0; i < set->count; i++) {
        manifold->points[i].arm = to_float3(set->points[i].arm);
        manifold->points[i].gap = (float)(set->points[i].gap + ahead);
    }
    for (int i = set->count; i < MANIFOLD_POINTS; i++)
        manifold->points[i].gap = NO_POINT_GAP;
}

// The arm at which a contact's load resists the rolling of a body.
static double rolling_arm(const struct rigid *rigid) {
    double radius = rigid->convex.kind == CONVEX_CYLINDER ? rigid->convex.half.x : rigid->inner_radius;
    if (rigid->parts)
        radius = min_of(rigid->convex.half.x, min_of(rigid->convex.half.y, rigid->convex.half.z));
    return rigid->type == MOTION_DYNAMIC ? min_of(rigid->record.rolling_resistance, FRICTION_LIMIT) * radius
                                         : 0;
}

void manifold_set_surface(struct manifold *manifold, const struct rigid *a, const struct rigid *b,
                          double friction_b, double bounce_b) {
    double bounce_limit = min_of(min_of(a->bounce_limit, b ? b->bounce_limit : INFINITY), BOUNCE_LIMIT);
    manifold->friction =
        (float)min_of(sqrt(max_of(a->record.friction, 0) * max_of(friction_b, 0)), FRICTION_LIMIT);
    manifold->bounce = (float)min_of(max_of(a->record.bounce, 0) * max_of(bounce_b, 0), bounce_limit);
    manifold->rolling_arm = (float)max_of(rolling_arm(a), b ? rolling_arm(b) : 0);
}

static float distance2(float3 a, float3 b) {
    float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return x * x + y * y + z * z;
}

void manifold_inherit(struct manifold *manifold, const struct manifold *old) {
    manifold->touching = old->touching;
    manifold->struck = old->struck;
    if (distance2(manifold->normal, old->normal) > 2 - 2 * SAME_NORMAL)
        return;
    manifold->impulses.friction = old->impulses.friction;
    manifold->impulses.twist = old->impulses.twist;
    manifold->rolling = old->rolling;
    // Each old impulse goes to the nearest new point, so the load stays whole when the points change.
    for (int from = 0; from < old->count; from++) {
        int nearest = 0;
        float best = INFINITY;
        for (int to = 0; to < manifold->count; to++) {
            float apart = distance2(old->points[from].arm, manifold->points[to].arm);
            nearest = apart < best ? to : nearest;
            best = apart < best ? apart : best;
        }
        manifold->impulses.normal[nearest] += old->impulses.normal[from];
    }
}

void manifold_take_over(struct manifold *manifold, struct manifold *old) {
    manifold_inherit(manifold, old);
    old->impulses = (struct impulses){0};
    old->rolling = (float3){0};
}

// What two bodies' moves and turns add to the gap at an arm: base + dot(arm, slope).
struct gap_change {
    double base;
    vec3 slope;
};

static struct gap_change gap_change(const struct manifold *manifold, vec3 moved, vec3 turned_a,
                                    vec3 turned_b) {
    vec3 normal = from_float3(manifold->normal);
    moved = v3_sub(moved, v3_cross(turned_b, from_float3(manifold->arm_offset)));
    return (struct gap_change){v3_dot(moved, normal), v3_cross(normal, v3_sub(turned_a, turned_b))};
}

void manifold_follow(struct manifold *manifold, const struct rigid *a, const struct rigid *b) {
    if (manifold->count == 0)
        return;
    struct gap_change change = b ? gap_change(manifold, v3_sub(a->moved, b->moved), a->turned, b->turned)
                                 : gap_change(manifold, a->moved, a->turned, v3_splat(0));
    for (int i = 0; i < manifold->count; i++)
        manifold->points[i].gap +=
            (float)(change.base + v3_dot(from_float3(manifold->points[i].arm), change.slope));
}

double manifold_gap(const struct manifold *manifold) {
    double least = INFINITY;
    for (int i = 0; i < manifold->count; i++)
        least = min_of(least, manifold->points[i].gap);
    return least;
}

double manifold_least_gap(const struct manifold *manifold, const struct rigid *a, const struct rigid *b,
                          double step) {
    struct gap_change change = b ? gap_change(manifold, v3_sub(a->velocity, b->velocity), a->spin, b->spin)
                                 : gap_change(manifold, a->velocity, a->spin, v3_splat(0));
    double least = INFINITY;
    for (int i = 0; i < manifold->count; i++) {
        double separating = change.base + v3_dot(from_float3(manifold->points[i].arm), change.slope);
        least = min_of(least, manifold->points[i].gap + min_of(separating, 0) * step);
    }
    return least;
}
