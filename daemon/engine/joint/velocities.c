// The velocity stage.
//
// Velocities that satisfy the rows at the start of the step carry each anchor along a tangent. Closing the
// gap afterwards would drain a swing. So the stage aims at the end of the step instead: this is SHAKE
// (Ryckaert, Ciccotti and Berendsen, 1977) with one iteration, which keeps the energy.
#include "common/turn.h"
#include "daemon/engine/joint/state.h"

#define SPEED_TOLERANCE 1e-4

// Radians in a step. Past the first, a body turns so far that aiming once is not enough. Past the others it
// does not converge: sooner for the links of a chain, which flap, than on a hinge.
#define FAST_TURN 0.2
#define AIMED_SWING_LIMIT 0.4
#define AIMED_TURN_LIMIT 0.8

// A motor that moves its joint faster than this, or than half its own speed, has not stalled.
#define STALLED_SPEED 0.002

// Patches start from this share of their last impulses. Impulses that only cancel each other thus die away.
#define WARM_SHARE 0.95

enum { LAGGING_PASSES = 12 };

// A fast rotor is aimed this often. For a chain that flaps it would gain nothing.
enum { FAST_AIMS = 3 };

static void place_at_start(const struct mechanism_body *body, struct member *member) {
    member->velocity = body->velocity;
    set_pose(member, (struct pose){body->centre, body->rotation});
}

void mechanism_begin(struct mechanism *mechanism, double step) {
    mechanism->step = step;
    mechanism->unpushed_gap = INFINITY;
    mechanism->closed = false;
    for (uint32_t i = 0; i < mechanism->body_count; i++)
        place_at_start(&mechanism->bodies[i], &mechanism->members[i]);
    stiffen_members(mechanism, true);
    make_rows(mechanism);
    for (struct block *block = mechanism->blocks; block < mechanism->blocks + mechanism->block_count; block++)
        block->target = block->impulse = v3_splat(0);
    set_velocity_laws(mechanism);
    temper_anchors(mechanism);
    for (uint32_t i = 0; !mechanism_is_exact(mechanism) && !mechanism->cold && i < mechanism->block_count;
         i++)
        give_impulse(mechanism, &mechanism->blocks[i], v3_scale(mechanism->memories[i].impulse, WARM_SHARE));
    begin_stage(mechanism, SPEED_TOLERANCE);
    mechanism->cold = false;
}

static bool may_aim(const struct mechanism *mechanism, const struct joint_entry *link) {
    bool swings = link->kind == JOINT_BALL || link->kind == JOINT_ROPE;
    double limit = (swings ? AIMED_SWING_LIMIT : AIMED_TURN_LIMIT) / mechanism->step;
    for (int side = 0; side < 2; side++) {
        vec3 spin = mechanism->members[mechanism->blocks[link->block].plan.bodies[side]].velocity.angular;
        // A body that hangs by its centre may spin as it likes.
        if (!(v3_length2(spin) < limit * limit) &&
            (link->block_count == 2 || v3_length2(link->levers[side]) > 0))
            return false;
    }
    return true;
}

// What the curve of the paths adds to the speed along an axis.
static double axis_drift(const struct mechanism *mechanism, enum joint_kind kind, const struct axis *axis,
                         double speed) {
    double drift = kind == JOINT_HINGE ? 0 : (axis->measured - axis->position) / mechanism->step - speed;
    // Near its pole, a distance or a cone's angle curves without bound.
    double most = axis->position * AIMED_SWING_LIMIT * AIMED_SWING_LIMIT / 2 / mechanism->step;
    return kind == JOINT_SLIDER ? drift : clamp(drift, -fabs(most), fabs(most));
}

// Returns the square of the largest change of a target.
static double aim_joint(struct mechanism *mechanism, uint32_t joint) {
    const struct joint_entry *link = &mechanism->links[joint];
    double rate = 1 / mechanism->step, change = 0;
    vec3 errors[2];
    measure_joint(mechanism, joint, errors);
    for (uint32_t i = 0; i < link->block_count; i++) {
        struct block *block = &mechanism->blocks[link->block + i];
        struct axis *axis = link->axis && link->axis->block == link->block + i ? link->axis : NULL;
        vec3 speed = present_speed(mechanism, block), target = block->target;
        if (link->kind != JOINT_ROPE)
            target = v3_add_scaled(speed, v3_sub(errors[i], block->rows.error), -rate);
        if (axis) {
            double drift = axis_drift(mechanism, link->kind, axis, speed.z);
            target.z = block->target.z + axis->now.drift - drift;
            axis->now.drift = drift;
        }
        change = max_of(change, v3_length2(v3_sub(target, block->target)));
        block->target = target;
    }
    return change;
}

double aim(struct mechanism *mechanism) {
    double step = mechanism->step, fastest = 0, change = 0;
    for (uint32_t i = 0; i < mechanism->body_count; i++) {
        const struct mechanism_body *body = &mechanism->bodies[i];
        struct member *member = &mechanism->members[i];
        vec3 turn = v3_scale(member->velocity.angular, step);
        fastest = max_of(fastest, v3_length2(turn));
        member->kept = member->velocity;
        set_pose(member, (struct pose){v3_add_scaled(body->centre, member->velocity.linear, step),
                                       integrate_rotation(body->rotation, turn, false)});
    }
    mechanism->fast = !(fastest < FAST_TURN * FAST_TURN);
    for (uint32_t i = 0; i < mechanism->joint_count; i++)
        if (!mechanism->fast || may_aim(mechanism, &mechanism->links[i]))
            change = max_of(change, aim_joint(mechanism, i));
    return sqrt(change) * step;
}

void keep_moves(struct mechanism *mechanism) {
    for (uint32_t i = 0; i < mechanism->body_count; i++) {
        mechanism->bodies[i].move =
            i < mechanism->free_count ? mechanism->members[i].velocity : mechanism->bodies[i].velocity;
        mechanism->bodies[i].push = (struct twist){0};
        mechanism->members[i].kept = mechanism->members[i].velocity;
    }
}

// With only ball joints and one anchor, the gaps at the end of the step are those at its start, and what
// aiming missed because the spins have changed since: for each anchor, no more than its arm times the turn
// times the change of turn.
static bool is_surely_closed(const struct mechanism *mechanism) {
    if (mechanism->axis_count > 0 || mechanism->block_count > mechanism->joint_count || mechanism->fast ||
        mechanism->strained || mechanism->body_count > mechanism->free_count + 1)
        return false;
    double gap2 = 0, arm2 = 0, missed2 = 0, step2 = mechanism->step * mechanism->step;
    for (uint32_t i = 0; i < mechanism->joint_count; i++) {
        const struct mechanism_joint *joint = &mechanism->joints[i];
        gap2 = max_of(gap2, v3_length2(mechanism->blocks[i].rows.error));
        for (int side = 0; side < 2; side++)
            arm2 = joint->bodies[side] < mechanism->free_count ? max_of(arm2, v3_length2(joint->arms[side]))
                                                               : arm2;
    }
    for (const struct member *member = mechanism->members;
         member < mechanism->members + mechanism->free_count; member++) {
        vec3 aimed = member->kept.angular, spin = member->velocity.angular;
        missed2 =
            max_of(missed2, max_of(v3_length2(aimed), v3_length2(spin)) * v3_length2(v3_sub(spin, aimed)));
    }
    return sqrt(gap2) + 2 * sqrt(arm2 * missed2) * step2 <= CLOSED_GAP;
}

void mechanism_solve(struct mechanism *mechanism) {
    sweep(mechanism, LAGGING_PASSES);
    for (int i = 0; i == 0 || (i < FAST_AIMS && mechanism->fast && mechanism->axis_count > 0); i++) {
        aim(mechanism);
        sweep(mechanism, LAGGING_PASSES);
    }
    mechanism->closed = is_surely_closed(mechanism);
    keep_moves(mechanism);
}

void keep_velocity_stage(struct mechanism *mechanism) {
    for (uint32_t i = 0; i < mechanism->block_count; i++) {
        mechanism->memories[i].target = mechanism->blocks[i].target;
        mechanism->memories[i].impulse = mechanism->blocks[i].impulse;
    }
    for (uint32_t i = 0; i < mechanism->axis_count; i++)
        mechanism->axes[i].kept = mechanism->axes[i].now;
}

void resume_velocity_stage(struct mechanism *mechanism) {
    for (uint32_t i = 0; i < mechanism->block_count; i++) {
        mechanism->blocks[i].target = mechanism->memories[i].target;
        mechanism->blocks[i].impulse = mechanism->memories[i].impulse;
    }
    for (uint32_t i = 0; i < mechanism->axis_count; i++)
        mechanism->axes[i].now = mechanism->axes[i].kept;
    for (uint32_t i = 0; i < mechanism->body_count; i++)
        mechanism->members[i].velocity = mechanism->members[i].kept;
    follow_pieces(mechanism);
    begin_stage(mechanism, SPEED_TOLERANCE);
}

static bool is_driving(const struct mechanism *mechanism, const struct axis *axis) {
    const struct axis_law *law = &axis->now.law;
    if (law->backward == law->forward || law->motor_speed == 0)
        return false;
    double speed = present_speed(mechanism, &mechanism->blocks[axis->block]).z + axis->now.drift;
    return (law->motor_speed > 0 ? speed : -speed) > min_of(STALLED_SPEED, fabs(law->motor_speed) / 2);
}

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

// A block's rows are unit vectors at right angles, so its impulses have the length of what they add up to.
bool mechanism_review(struct mechanism *mechanism) {
    double rate = 1 / mechanism->step;
    mechanism->driving = false;
    for (uint32_t i = 0; i < mechanism->joint_count; i++) {
        const struct joint_entry *link = &mechanism->links[i];
        const struct block *blocks = &mechanism->blocks[link->block];
        struct mechanism_joint *joint = &mechanism->joints[i];
        if (joint->broken)
            continue;
        double impulse = link->kind == JOINT_ROPE ? fabs(blocks->impulse.z) : v3_length(blocks->impulse);
        joint->force = finite_or_zero(impulse * rate);
        joint->torque = link->block_count == 2 ? finite_or_zero(v3_length(blocks[1].impulse) * rate) : 0;
        if (link->kind == JOINT_ROPE)
            weigh_rope(mechanism, link->axis);
        mechanism->cold |= !isfinite(impulse);
        mechanism->driving |= link->axis && is_driving(mechanism, link->axis);
    }
    for (uint32_t i = 0; i < mechanism->free_count; i++)
        mechanism->bodies[i].velocity = mechanism->members[i].velocity;
    if (mechanism->axis_count > 0 || !mechanism_is_exact(mechanism))
        keep_velocity_stage(mechanism);
    return weigh_loads(mechanism);
}
