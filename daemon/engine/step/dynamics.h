// How a body moves when nothing touches it. Shared by the step, the planner's forecast and predictions.
#pragma once

#include "common/turn.h"
#include "world/command.h"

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

// Lift is dv/dt = lift (spin x v), which turns the velocity about the spin. Drag is dv/dt = -k |v| v, which
// divides it by 1 + k s t for some speed s. The speed `before` the step's forces makes that exact for drag
// alone. For a body that gains speed, s is that of implicit Euler, s + k s^2 t = |v|, which is stable for any
// k. With either, a fall ends at the true terminal speed.
static inline vec3 through_air(const struct body *body, double step, vec3 before, vec3 velocity, vec3 spin) {
    if (body->lift > 0)
        velocity = quat_rotate(quat_from_turn(v3_scale(spin, body->lift * step)), velocity);
    if (body->air_drag == 0)
        return velocity;
    double drag = body->air_drag * step, speed = v3_length(velocity);
    double implicit = 2 * speed / (1 + sqrt(1 + 4 * drag * speed));
    return v3_scale(velocity, 1 / (1 + drag * max_of(v3_length(before), implicit)));
}

static inline vec3 body_acceleration(const struct body *body) {
    return v3_sub(body->acceleration, v3(0, 0, body->gravity));
}

// One step of all the forces of free flight, out of water. `acceleration` is normally body_acceleration().
// The centre then moves by the mean of the velocities before and after, times `step`.
static inline void apply_flight_forces(const struct body *body, vec3 acceleration, double step,
                                       vec3 *velocity, vec3 *spin) {
    vec3 pulled = v3_add_scaled(*velocity, acceleration, step);
    if (body->planar)
        velocity->z = pulled.z = 0;
    *velocity = through_air(body, step, *velocity, pulled, *spin);
    if (body->planar)
        velocity->z = 0;
    apply_rolling_friction(body, step, velocity, spin);
    // An explicit Euler step of dv/dt = -damping v.
    *velocity = v3_limit(v3_scale(*velocity, max_of(0, 1 - body->linear_damping * step)), SPEED_LIMIT);
    *spin = body_limit_spin(body, v3_scale(*spin, max_of(0, 1 - body->angular_damping * step)));
}
