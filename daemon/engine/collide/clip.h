// Contact points by clipping: the few that stand for the area in which two convex solids face each other.
// Pure functions.
#pragma once

#include "daemon/engine/collide/separation.h"

enum { CONTACT_SET_POINTS = 4 };

struct contact_point {
    vec3 arm;   // From the centre of a to its surface.
    double gap; // From there to b, along the normal.
};

struct contact_set {
    int count;
    struct contact_point points[CONTACT_SET_POINTS];
};

// Clips their support faces against each other along the axis. Empty if those faces miss each other and the
// separation names no point.
void clip_contacts(const struct convex *a, const struct convex *b, const struct separation *axis,
                   double tolerance, struct contact_set *set);

// Joins two sets with the same normal, keeping the deepest point and those that span the most.
void contact_set_merge(struct contact_set *set, const struct contact_set *more, vec3 normal,
                       double tolerance);

static inline double contact_set_gap(const struct contact_set *set) {
    double gap = INFINITY;
    for (int i = 0; i < set->count; i++)
        gap = min_of(gap, set->points[i].gap);
    return gap;
}
