// Turns a rotation by the small angle of one step, faster than quat_from_turn() would.
#pragma once

#include "common/rotation.h"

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
