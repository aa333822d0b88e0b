// Two cylinders are nearest where their axes are, or else at a rim of one. A capsule's core is a cylinder
// with no radius. Any two points bound the distance from above and any direction from below, so an answer is
// taken only once the two bounds agree.
#include "daemon/engine/collide/cylinders.h"

#include "daemon/engine/collide/support_face.h"

enum { RIM_ROUNDS = 8 };

#define RIM_STEP_LIMIT 0.6 // Radians.
#define APART 1e-6

static double reach_along(const struct convex *cylinder, vec3 direction) {
    double along = v3_dot(direction, cylinder->axes.z);
    return cylinder->half.z * fabs(along) + cylinder->half.x * sqrt(max_of(1 - along * along, 0));
}

static double core_gap_along(const struct convex *a, const struct convex *b, vec3 normal) {
    return v3_dot(v3_sub(a->centre, b->centre), normal) - reach_along(a, normal) - reach_along(b, normal);
}

// Of parallel axes it takes a pair near the centre of a.
static void nearest_on_axes(const struct convex *a, const struct convex *b, vec3 *on_a, vec3 *on_b) {
    vec3 apart = v3_sub(a->centre, b->centre);
    double cosine = v3_dot(a->axes.z, b->axes.z), sine2 = 1 - cosine * cosine;
    double along_a = v3_dot(apart, a->axes.z), along_b = v3_dot(apart, b->axes.z);
    double s = sine2 > 1e-12 ? clamp((cosine * along_b - along_a) / sine2, -a->half.z, a->half.z) : 0;
    double t = clamp(along_b + cosine * s, -b->half.z, b->half.z);
    *on_a = v3_add_scaled(a->centre, a->axes.z, clamp(cosine * t - along_a, -a->half.z, a->half.z));
    *on_b = v3_add_scaled(b->centre, b->axes.z, t);
}

// Newton's method for the point on a rim of a that is nearest to b, on half the squared distance. It starts
// at the point that lies furthest against `normal`.
static bool rim_gap(const struct convex *a, const struct convex *b, vec3 normal, double precision,
                    struct convex_gap *gap) {
    vec3 cap = turned_towards(a->axes.z, v3_neg(normal)), axis = b->axes.z;
    vec3 hub = v3_add_scaled(v3_sub(a->centre, b->centre), cap, a->half.z);
    vec3 spoke = v3_sub(v3_scale(cap, v3_dot(normal, cap)), normal);
    spoke = v3_length2(spoke) > 1e-12 ? spoke : a->axes.x;
    for (int round = 0; round < RIM_ROUNDS; round++) {
        spoke = v3_scale(spoke, a->half.x / v3_length(spoke));
        vec3 point = v3_add(hub, spoke), tangent = v3_cross(cap, spoke);
        double height = v3_dot(point, axis), above = height - clamp(height, -b->half.z, b->half.z);
        vec3 across = v3_add_scaled(point, axis, -height);
        double across2 = v3_length2(across);
        double outside = across2 > b->half.x * b->half.x ? 1 - b->half.x / sqrt(across2) : 0;
        vec3 away = v3_add_scaled(v3_scale(across, outside), axis, above);
        double distance = v3_length(away);
        if (distance < APART)
            return false;
        normal = v3_scale(away, 1 / distance);
        if (distance - core_gap_along(a, b, normal) <= precision) {
            *gap = (struct convex_gap){distance, normal, v3_add(b->centre, v3_sub(point, away))};
            return true;
        }
        double rising = v3_dot(tangent, axis), leaving = v3_dot(tangent, across);
        double slope = v3_dot(away, tangent), bend = (above != 0 ? rising * rising : 0) - v3_dot(away, spoke);
        if (outside > 0)
            bend += outside * (a->half.x * a->half.x - rising * rising) +
                    (1 - outside) * leaving * leaving / across2;
        double step = fabs(slope) < RIM_STEP_LIMIT * bend ? -slope / bend : copysign(RIM_STEP_LIMIT, -slope);
        // The best point of this rim is not the best of the solid.
        if (fabs(step) < 1e-7)
            return false;
        spoke = v3_add_scaled(spoke, tangent, step);
    }
    return false;
}

static bool rim_of_b_gap(const struct convex *a, const struct convex *b, vec3 normal, double precision,
                         struct convex_gap *gap) {
    if (b->half.x == 0 || !rim_gap(b, a, v3_neg(normal), precision, gap))
        return false;
    gap->point = v3_add_scaled(gap->point, gap->normal, gap->distance);
    gap->normal = v3_neg(gap->normal);
    return true;
}

static bool cores_gap(const struct convex *a, const struct convex *b, double limit, double precision,
                      struct convex_gap *gap) {
    vec3 on_a, on_b;
    nearest_on_axes(a, b, &on_a, &on_b);
    double length = v3_distance(on_a, on_b);
    if (length < APART)
        return false;
    vec3 normal = v3_scale(v3_sub(on_a, on_b), 1 / length);
    double lean_a = a->half.x * fabs(v3_dot(normal, a->axes.z)),
           lean_b = b->half.x * fabs(v3_dot(normal, b->axes.z));
    *gap = (struct convex_gap){core_gap_along(a, b, normal), normal, v3_add_scaled(on_b, normal, b->half.x)};
    if (gap->distance > limit || lean_a + lean_b <= precision)
        return gap->distance > APART;
    bool b_first = lean_b > lean_a;
    return (b_first && rim_of_b_gap(a, b, normal, precision, gap)) ||
           (a->half.x > 0 && rim_gap(a, b, normal, precision, gap)) ||
           (!b_first && rim_of_b_gap(a, b, normal, precision, gap));
}

bool cylinders_gap(const struct convex *a, const struct convex *b, double limit, double precision,
                   struct convex_gap *gap) {
    if (!cores_gap(a, b, limit + a->radius + b->radius, precision, gap))
        return false;
    gap->distance -= a->radius + b->radius;
    gap->point = v3_add_scaled(gap->point, gap->normal, b->radius);
    return true;
}
