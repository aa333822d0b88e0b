#include "world/primitive.h"

// The part of an endless line that lies in a solid, in fractions of the segment.
struct span {
    double enter, leave;
    vec3 normal; // Where it enters; of any length.
};

static const struct span WHOLE_LINE = {-INFINITY, INFINITY};

static vec3 along_axis(int axis, double length) {
    return v3(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

// Each of these narrows `span`, and is false once nothing is left of it.

static bool narrow(struct span *span, double enter, double leave, vec3 normal) {
    if (enter > span->enter) {
        span->enter = enter;
        span->normal = normal;
    }
    span->leave = min_of(span->leave, leave);
    return span->enter <= span->leave;
}

static bool clip_to_slab(struct span *span, vec3 from, vec3 by, int axis, double half) {
    double start = v3_get(from, axis), step = v3_get(by, axis);
    if (step == 0)
        return fabs(start) <= half;
    double side = step > 0 ? -1 : 1;
    return narrow(span, (side * half - start) / step, (-side * half - start) / step, along_axis(axis, side));
}

// With one axis of `from` and `by` zeroed, this is an endless cylinder.
static bool clip_to_ball(struct span *span, vec3 from, vec3 by, double radius) {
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
    return narrow(span, middle - half, middle + half, v3_add_scaled(closest, by, -half));
}

static bool clip_to_cylinder(struct span *span, vec3 from, vec3 by, int axis, double radius, double half) {
    vec3 across = v3_sub(v3_splat(1), along_axis(axis, 1));
    return clip_to_ball(span, v3_mul(from, across), v3_mul(by, across), radius) &&
           clip_to_slab(span, from, by, axis, half);
}

// A capsule is convex, so the line enters it where it enters the first of its three pieces.
static bool enter_capsule(struct span *span, vec3 from, vec3 by, int axis, double radius, double half) {
    bool found = clip_to_cylinder(span, from, by, axis, radius, half);
    for (int end = -1; end <= 1; end += 2) {
        struct span cap = WHOLE_LINE;
        if (clip_to_ball(&cap, v3_sub(from, along_axis(axis, end * half)), by, radius) &&
            (!found || cap.enter < span->enter)) {
            *span = cap;
            found = true;
        }
    }
    return found;
}

static bool enter_primitive(struct span *span, const struct shape_spec *spec, vec3 from, vec3 by) {
    vec3 half = v3_scale(spec->size, 0.5);
    int axis = (int)spec->axis;
    double radius = v3_get(half, (axis + 1) % 3), reach = v3_get(half, axis);
    switch (spec->kind) {
    case SHAPE_SPHERE:
        return clip_to_ball(span, from, by, half.x);
    case SHAPE_BOX:
        return clip_to_slab(span, from, by, 0, half.x) && clip_to_slab(span, from, by, 1, half.y) &&
               clip_to_slab(span, from, by, 2, half.z);
    case SHAPE_CYLINDER:
        return clip_to_cylinder(span, from, by, axis, radius, reach);
    case SHAPE_CAPSULE:
        return enter_capsule(span, from, by, axis, radius, max_of(reach - radius, 0));
    default:
        return false;
    }
}

bool primitive_ray(const struct shape_spec *spec, transform place, vec3 from, vec3 to, double *fraction,
                   vec3 *normal) {
    struct span span = WHOLE_LINE;
    vec3 start = v3_sub(transform_unpoint(place, from), spec->offset);
    vec3 by = quat_unrotate(place.rotation, v3_sub(to, from));
    if (!enter_primitive(&span, spec, start, by) || !(span.enter >= 0 && span.enter <= 1))
        return false;
    *fraction = span.enter;
    *normal = quat_rotate(place.rotation, v3_normalize(span.normal));
    return true;
}
