#include "daemon/engine/step/state.h"

// The part of the spin that changes the room which the body takes up.
static double sweeping_spin(const struct rigid *rigid) {
    if (rigid->convex.kind == CONVEX_SPHERE)
        return 0;
    if (rigid->convex.kind == CONVEX_CAPSULE || rigid->convex.kind == CONVEX_CYLINDER)
        return v3_length(v3_cross(rigid->spin, rigid->convex.axes.z));
    return v3_length(rigid->spin);
}

void apply_forces(const struct sim *sim, struct rigid *rigid) {
    struct body *record = &rigid->record;
    double step = sim->step;
    rigid->velocity = v3_add_scaled(record->velocity, body_acceleration(record), step);
    rigid->spin = record->spin;
    // The water's implicit step must see gravity, so that is added first.
    rigid->wet = record->buoyancy > 0 && apply_water(sim, rigid);
    if (!rigid->wet)
        rigid->velocity = record->velocity;
    apply_flight_forces(record, rigid->wet ? v3_splat(0) : body_acceleration(record), step, &rigid->velocity,
                        &rigid->spin);
    if (record->planar)
        record->velocity.z = 0;

    // Free flight covers (v + dv/2) dt. What supported a body in the last step most likely cancels dv again.
    vec3 gain = v3_sub(rigid->velocity, record->velocity);
    rigid->motion = v3_scale(v3_add_scaled(record->velocity, gain, rigid->supported ? 0 : 0.5), step);
    rigid->angular_margin =
        min_of(sweeping_spin(rigid) * step * rigid->outer_radius, rigid->outer_radius - rigid->inner_radius);
    rigid->margin = rigid->skin + rigid->angular_margin + v3_length(gain) * step;
}
