// The measure of nearness that both ends use for routes: differences in height count twice.
#pragma once

#include "common/vec.h"

// In metres a second.
#define ROUTE_WALKING_SPEED 5.0

// A point this near the one before it, on every axis, is left out of a route.
static inline bool route_points_merge(vec3 a, vec3 b) {
    return fabs(a.x - b.x) <= 0.01 && fabs(a.y - b.y) <= 0.01 && fabs(a.z - b.z) <= 0.01;
}

static inline double route_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + 4 * a.z * b.z;
}

static inline double route_distance2(vec3 difference) {
    return route_dot(difference, difference);
}

// The squared distance from `point` to the segment, and how far along that is nearest.
static inline double route_project(vec3 from, vec3 to, vec3 point, double *fraction) {
    vec3 along = v3_sub(to, from), offset = v3_sub(point, from);
    double length2 = route_distance2(along);
    *fraction = length2 > 0 ? clamp(route_dot(offset, along) / length2, 0, 1) : 0;
    return route_distance2(v3_sub(offset, v3_scale(along, *fraction)));
}
