// Convex solids placed in the world, and how two of them meet. Pure functions, safe on any thread.
#pragma once

#include "daemon/engine/collide/hull.h"

enum convex_kind { CONVEX_SPHERE, CONVEX_CAPSULE, CONVEX_BOX, CONVEX_CYLINDER, CONVEX_HULL, CONVEX_TRIANGLE };

// A core, thickened all round by `radius`.
struct convex {
    enum convex_kind kind;
    vec3 centre;
    double radius; // Of a sphere or a capsule; else 0.
    union {
        struct {
            mat3 axes; // Capsules and cylinders lie along axes.z.
            vec3 half; // Of the core: 0 for a sphere, (0, 0, h) for a capsule, (r, r, h) for a cylinder.
                       // For a hull, x is its scale about the centre.
            const struct hull *hull;
        };
        vec3 corners[3]; // Of a triangle, in the world.
    };
};

struct convex convex_sphere(vec3 centre, double radius);
struct convex convex_box(transform place, vec3 half);
struct convex convex_triangle(vec3 a, vec3 b, vec3 c);

struct convex convex_moved(const struct convex *convex, vec3 by);

// Smaller all round by at least `by`, but never by more than half of its least half-width. For sweeping
// something that already touches the ground. A triangle stays as it is.
struct convex convex_shrunk(const struct convex *convex, double by);

// The point of the core that lies furthest along `direction`.
vec3 convex_support(const struct convex *convex, vec3 direction);

// The index of the first of those that lie furthest along `direction`.
static inline size_t furthest_point(const vec3 *points, size_t count, vec3 direction) {
    size_t best = 0;
    double most = v3_dot(points[0], direction);
    for (size_t i = 1; i < count; i++) {
        double reach = v3_dot(points[i], direction);
        best = reach > most ? i : best;
        most = max_of(reach, most);
    }
    return best;
}

// The same among a hull's corners. It runs two searches side by side, since each comparison waits for the
// last.
static inline size_t furthest_corner(const struct hull *hull, vec3 direction) {
    size_t half = (hull->point_count + 1) / 2, rest = hull->point_count - half, first = 0, second = 0;
    double most_first = -INFINITY, most_second = -INFINITY;
    for (size_t i = 0; i < half; i++) {
        double low = v3_dot(hull->points[i], direction), high = v3_dot(hull->points[rest + i], direction);
        first = low > most_first ? i : first;
        second = high > most_second ? i : second;
        most_first = max_of(low, most_first);
        most_second = max_of(high, most_second);
    }
    return most_second > most_first ? rest + second : first;
}

aabb convex_bounds(const struct convex *convex);

struct convex_gap {
    double distance; // 0 or less when they touch. A depth only for as long as the cores are apart.
    vec3 normal;     // From b towards a; zero when the cores touch.
    vec3 point;      // The nearest one on b.
};

struct convex_gap convex_distance(const struct convex *a, const struct convex *b);

// The same to within `precision`, from a `guess` at the normal. Once they are known to be further apart than
// `limit`, it gives a normal that shows it, and nothing else of use.
struct convex_gap convex_gap_within(const struct convex *a, const struct convex *b, vec3 guess, double limit,
                                    double precision);

bool convex_overlap(const struct convex *a, const struct convex *b);

struct convex_hit {
    double fraction; // Of the motion, from 0 to 1.
    vec3 normal;     // Of what was hit, against the motion.
    vec3 point;
};

// The first touch, to a micrometre, of `moving` on its way along `motion`. If they overlap at the
// start, the fraction is 0 and the normal is that of convex_distance.
bool convex_sweep(const struct convex *moving, vec3 motion, const struct convex *fixed,
                  struct convex_hit *hit);
