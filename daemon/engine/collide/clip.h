// The few points that stand for the area in which two convex solids face each other. Pure functions.
#pragma once

#include "daemon/engine/collide/separation.h"

enum { PATCH_POINTS = 4 };

struct patch_point {
    vec3 arm;   // From the centre of a to its surface.
    double gap; // From there to b, along the normal.
};

struct patch {
    int count;
    struct patch_point points[PATCH_POINTS];
};

// Clips the sides that they turn to each other along the axis. Empty if those sides miss each other and
// the axis names no point.
void patch_between(const struct convex *a, const struct convex *b, const struct axis *axis, double tolerance,
                   struct patch *patch);

// Joins two patches with the same normal, keeping the lowest point and those that span the most.
void patch_merge(struct patch *patch, const struct patch *more, vec3 normal, double tolerance);

static inline double patch_gap(const struct patch *patch) {
    double gap = INFINITY;
    for (int i = 0; i < patch->count; i++)
        gap = min_of(gap, patch->points[i].gap);
    return gap;
}
