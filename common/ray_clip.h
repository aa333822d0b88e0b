// Clips the line `from + t * by` to the simple solids, for every ray in a3d that meets one.
#pragma once

#include "common/vec.h"

// The range of t that lies in a solid. Start from WHOLE_LINE: each function below narrows it to one more
// solid, and is false once nothing is left.
struct span {
    double enter, leave;
    vec3 normal; // Of the surface where it enters; of any length.
};

#define WHOLE_LINE ((struct span){-INFINITY, INFINITY})

static inline vec3 v3_along(int axis, double length) {
    return v3(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

static inline bool span_narrow(struct span *span, double enter, double leave, vec3 normal) {
    if (enter > span->enter) {
        span->enter = enter;
        span->normal = normal;
    }
    span->leave = min_of(span->leave, leave);
    return span->enter <= span->leave;
}

// The slab between two planes across `axis`. A line that passes within `tolerance` of an edge counts as
// inside, and one that crosses by less than a hundredth of that as parallel, so it does not enter there.
static inline bool clip_to_slab(struct span *span, vec3 from, vec3 by, int axis, aabb box, double tolerance) {
    double start = v3_get(from, axis), step = v3_get(by, axis);
    double low = v3_get(box.min, axis) - start, high = v3_get(box.max, axis) - start;
    if (fabs(step) <= tolerance / 100)
        return low <= tolerance && high >= -tolerance;
    return span_narrow(span, (step > 0 ? low : high) / step,
                       (step > 0 ? high + tolerance : low - tolerance) / step, v3_along(axis, -step));
}

static inline bool clip_to_box(struct span *span, vec3 from, vec3 by, aabb box, double tolerance) {
    return clip_to_slab(span, from, by, 0, box, tolerance) &&
           clip_to_slab(span, from, by, 1, box, tolerance) && clip_to_slab(span, from, by, 2, box, tolerance);
}

// The half-space dot(normal, point) <= offset.
static inline bool clip_to_plane(struct span *span, vec3 from, vec3 by, vec3 normal, double offset) {
    double height = v3_dot(normal, from) - offset, rise = v3_dot(normal, by);
    if (rise == 0)
        return height <= 0;
    return rise < 0 ? span_narrow(span, -height / rise, INFINITY, normal)
                    : span_narrow(span, -INFINITY, -height / rise, normal);
}

// A ball around the origin. With one axis of `from` and `by` zeroed, this is an endless cylinder.
static inline bool clip_to_ball(struct span *span, vec3 from, vec3 by, double radius) {
    double length2 = v3_length2(by);
    if (length2 == 0)
        return v3_length2(from) <= radius * radius;
    // Working from the closest approach keeps a small ball sharp on a long ray.
    double middle = -v3_dot(from, by) / length2;
    vec3 closest = v3_add_scaled(from, by, middle);
    double inside2 = radius * radius - v3_length2(closest);
    if (!(inside2 >= 0))
        return false;
    double half = sqrt(inside2 / length2);
    return span_narrow(span, middle - half, middle + half, v3_add_scaled(closest, by, -half));
}
