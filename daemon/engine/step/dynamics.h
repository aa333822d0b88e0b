// How a body moves when nothing touches it. Shared by the step and the planner's forecast.
#pragma once

#include "common/rotation.h"
#include "protocol/records.h"

// The surface of the map, for contacts.
#define MAP_FRICTION 0.2
#define MAP_BOUNCE 1.0

// Takes a steady loss off the horizontal speed, and slows the spin in proportion.
static inline void apply_rolling_friction(const struct body *body, double step, vec3 *velocity, vec3 *spin) {
    double speed =
        body->rolling_friction > 0 ? sqrt(velocity->x * velocity->x + velocity->y * velocity->y) : 0;
    if (speed == 0)
        return;
    double kept = max_of(0, 1 - body->rolling_friction * step / speed);
    *velocity = v3_mul(*velocity, v3(kept, kept, 1));
    *spin = v3_scale(*spin, kept);
}

// An explicit Euler step of dv/dt = -damping v. Negative damping multiplies by no more than `gain_limit`.
static inline void apply_damping(const struct body *body, double step, double gain_limit, vec3 *velocity,
                                 vec3 *spin) {
    *velocity = v3_scale(*velocity, clamp(1 - body->linear_damping * step, 0, gain_limit));
    *spin = v3_scale(*spin, clamp(1 - body->angular_damping * step, 0, gain_limit));
}

// Turns by the exponential map. A small turn takes the Taylor series of sin(x) / 2x and cos(x), where x is
// half the angle, and one Newton step towards unit length. That is good to 1e-11, or if `coarse` to 1e-3.
static inline quat integrate_rotation(quat rotation, vec3 turn, bool coarse) {
    double x2 = v3_length2(turn) / 4;
    if (x2 > (coarse ? 0.25 : 0.01)) {
        quat q = quat_mul(quat_from_turn(turn), rotation);
        return coarse ? q : quat_normalize(q);
    }
    double sine = coarse ? 0.5 - x2 / 12 : 0.5 - x2 * (1.0 / 12 - x2 * (1.0 / 240 - x2 / 10080));
    double cosine = coarse ? 1 - x2 / 2 + x2 * x2 / 24 : 1 - x2 * (0.5 - x2 * (1.0 / 24 - x2 / 720));
    quat q = quat_mul(quat_make(turn.x * sine, turn.y * sine, turn.z * sine, cosine), rotation);
    double scale = 1.5 - 0.5 * quat_dot(q, q);
    return quat_make(q.x * scale, q.y * scale, q.z * scale, q.w * scale);
}
