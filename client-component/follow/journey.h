// One move of an object, as players see it, and how to phrase one that the game will carry out.
#pragma once

#include "common/vec.h"

struct journey {
    transform from, to;
    double start, end; // It stands at `to` from the end on.
};

static inline struct journey journey_still(transform pose) {
    return (struct journey){pose, pose, -INFINITY, -INFINITY};
}

vec3 journey_position(const struct journey *journey, double now);
transform journey_pose(const struct journey *journey, double now);

// Too close for anybody to tell apart.
bool positions_match(vec3 a, vec3 b);
bool rotations_match(quat a, quat b);

// The journey that comes closest to taking an object from `from` to `to` in `duration` seconds. It always has
// some length, because an object turns only while it travels. It is never so slow that a tick of `tick`
// seconds is lost in the server's floats, because it would never end. With `exact`, it ends within a
// millimetre of `to`, at the price of ending early.
struct journey journey_plan(transform from, transform to, double now, double duration, double tick,
                            bool exact);

// Angles in [0, 360) for that rotation. Unlike the ones that the server reports, they are exact also for a
// model that points almost straight up or down, as a crate on its side does.
vec3 journey_angles(quat rotation);

// Metres a second.
double journey_speed(const struct journey *journey);
