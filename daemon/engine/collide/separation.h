// The direction in which two convex solids are furthest apart, or overlap least. Pure functions.
#pragma once

#include "daemon/engine/collide/convex.h"

struct separation {
    vec3 normal;     // From b towards a.
    double distance; // Between their projections on the normal, so never more than the true gap.
    bool on_face;    // The normal is that of a flat face of b.
    bool has_point;
    vec3 point; // The nearest point of a, or its deepest.
};

// `a` is not a triangle. A face of b wins over any axis that is better by less than `tolerance`. Once
// some axis shows a gap above `limit`, that one is returned. It is found sooner if `hint`, which may be zero,
// is about the normal.
struct separation find_separation_near(const struct convex *a, const struct convex *b, vec3 hint,
                                       double limit, double tolerance);

static inline struct separation find_separation(const struct convex *a, const struct convex *b, double limit,
                                                double tolerance) {
    return find_separation_near(a, b, v3_splat(0), limit, tolerance);
}

// The gap between their projections on a given unit normal.
double gap_along(const struct convex *a, const struct convex *b, vec3 normal);
