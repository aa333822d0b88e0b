// What the limits, the motor and the spring of a joint ask of its axis in a stage.
#include "daemon/engine/joint/state.h"

// Metres or radians a second. A joint that is put past its limits is brought back at this, and gains no
// speed.
#define TAKE_UP_SPEED 3.0

// A winch stops with this much rope out. At none, the rope would have no direction.
#define REELED_LENGTH 0.1

// With nothing known, a joint this near to a limit is taken to bear on it.
#define BEARING_GAP 0.001

// Limits that are a full turn apart are brought in by this, or the poses could not tell at which a hinge is.
#define FULL_TURN_INSET 0.001

// Radians of a spring's cycle in one step, beyond which steps cannot show the swing.
#define SHOWN_PHASE 2.0

void set_axis_limits(const struct mechanism *mechanism, struct axis *axis, double take_up) {
    const struct mechanism_joint *joint = &mechanism->joints[axis->joint];
    const struct joint *record = joint->record;
    double low = -INFINITY, high = INFINITY;
    if (record->kind == JOINT_ROPE) {
        high = record->spring_frequency > 0 ? INFINITY : record->length;
    } else if (record->limited) {
        low = record->kind == JOINT_BALL ? -INFINITY : record->low;
        high = record->high;
        double inset =
            record->kind == JOINT_HINGE && high - low > 2 * (PI - FULL_TURN_INSET) ? FULL_TURN_INSET : 0;
        low += inset;
        high -= inset;
    }
    axis->low = joint->broken ? -INFINITY : min_of(low, axis->position + take_up);
    axis->high = joint->broken ? INFINITY : max_of(high, axis->position - take_up);
}

// What a spring's frequency refers to: the two bodies alone, and for a hinge as if its axis stood still.
static double spring_mass(const struct mechanism *mechanism, const struct mechanism_joint *joint) {
    double inverse = 0;
    for (int side = 0; side < 2; side++) {
        if (joint->bodies[side] >= mechanism->free_count)
            continue;
        const struct mechanism_body *body = &mechanism->bodies[joint->bodies[side]];
        vec3 axis = quat_rotate(side ? joint->record->frame_b : joint->record->frame_a, v3(0, 0, 1));
        double moment =
            v3_dot(axis, mat3_mul(body->inertia, axis)) + v3_length2(v3_cross(joint->arms[side], axis));
        inverse += 1 / (body->mass * (joint->record->kind == JOINT_HINGE ? moment : 1));
    }
    return 1 / inverse;
}

// The force is taken at the mean of the last, this and the next position, weighted 1, 2, 1. That is stable at
// any stiffness and loses no energy. A spring too stiff to be seen swinging takes the next alone, and
// settles.
static void add_spring(const struct mechanism *mechanism, const struct axis *axis, struct axis_law *law) {
    const struct mechanism_joint *joint = &mechanism->joints[axis->joint];
    const struct joint *record = joint->record;
    const struct mechanism_body *bodies = mechanism->bodies;
    double step = mechanism->step, mass = spring_mass(mechanism, joint);
    double phase = 2 * PI * record->spring_frequency * step;
    double was = block_speed(&mechanism->blocks[axis->block], &bodies[joint->bodies[0]].start,
                             &bodies[joint->bodies[1]].start)
                     .z;
    bool rope = law->spring_only_pulls = record->kind == JOINT_ROPE;
    double stretch = (axis->position - (rope ? record->length : record->spring_rest)) / step;
    double stiffness = mass * phase * phase;
    double damping = rope && stretch < 0 ? 0 : 2 * mass * record->spring_damping * phase;
    if (phase > SHOWN_PHASE) {
        law->spring_impulse = -stiffness * stretch;
        law->spring_rate = stiffness + damping;
        return;
    }
    // Damping acts on the mean of the two speeds, unless it is so strong that this would reverse the motion.
    double on_last = min_of(damping / 2, mass);
    law->spring_impulse = -stiffness * (stretch - was / 4) - on_last * was;
    law->spring_rate = stiffness / 4 + damping - on_last;
}

static struct axis_piece likely_piece(const struct axis_law *law, double step) {
    enum axis_mode mode = law->backward < law->forward     ? AXIS_DRIVEN
                          : law->high * step < BEARING_GAP ? AXIS_HIGH
                          : -law->low * step < BEARING_GAP ? AXIS_LOW
                                                           : AXIS_FORWARD;
    return (struct axis_piece){mode,
                               law->spring_rate > 0 && !(law->spring_only_pulls && law->spring_impulse > 0)};
}

static void set_velocity_law(struct mechanism *mechanism, struct axis *axis) {
    const struct mechanism_joint *joint = &mechanism->joints[axis->joint];
    const struct joint *record = joint->record;
    double step = mechanism->step;
    set_axis_limits(mechanism, axis, TAKE_UP_SPEED * step);
    // A limit acts before it is reached, and allows just the way that is left.
    struct axis_law law = {min_of(axis->low - axis->position, 0) / step,
                           max_of(axis->high - axis->position, 0) / step};
    if (!joint->broken) {
        law.motor_speed = clamp(record->motor_speed, -SPEED_LIMIT, SPEED_LIMIT);
        if (record->kind == JOINT_ROPE)
            law.motor_speed = max_of(law.motor_speed, min_of(REELED_LENGTH - axis->position, 0) / step);
        law.backward = -record->motor_force * step;
        law.forward = record->kind == JOINT_ROPE ? 0 : -law.backward;
        if (record->spring_frequency > 0)
            add_spring(mechanism, axis, &law);
    }
    axis->now = (struct axis_state){law, mechanism->cold || joint->broken ? likely_piece(&law, step)
                                                                          : axis->kept.piece};
    if (record->kind == JOINT_ROPE)
        steady_rope(mechanism, axis);
}

void set_velocity_laws(struct mechanism *mechanism) {
    for (uint32_t i = 0; i < mechanism->axis_count; i++)
        set_velocity_law(mechanism, &mechanism->axes[i]);
    follow_pieces(mechanism);
}

// A motor that holds and a spring resist a correction as they would a velocity, so the factor stays good.
void set_position_laws(struct mechanism *mechanism) {
    for (struct axis *axis = mechanism->axes; axis < mechanism->axes + mechanism->axis_count; axis++) {
        const struct axis_law *kept = &axis->kept.law;
        struct axis_piece piece = axis->kept.piece;
        struct axis_law law = {(axis->low - axis->measured) / mechanism->step,
                               (axis->high - axis->measured) / mechanism->step,
                               .spring_rate = piece.sprung ? kept->spring_rate : 0};
        if (piece.mode == AXIS_DRIVEN) {
            law.backward = kept->backward;
            law.forward = kept->forward;
        }
        piece.mode = law.high < 0 ? AXIS_HIGH : law.low > 0 ? AXIS_LOW : piece.mode;
        axis->now = (struct axis_state){law, piece};
    }
    follow_pieces(mechanism);
}
