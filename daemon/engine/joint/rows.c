// The geometry of each kind of joint. Bullet gives the rows of a point and of a hinge. A weld is a hinge
// whose own row is rigid too. A slider is that, with b's anchor slid along to a's; a rope is the point's row
// along it. Bullet's slider is not used, because it shares out its arms by mass, which is wrong beside a
// turning static.
#include "daemon/engine/joint/state.h"

// The columns are at right angles, and z is the unit vector given.
static mat3 axes_around(vec3 z) {
    vec3 x = v3_normalize(fabs(z.z) < 0.7 ? v3(-z.y, z.x, 0) : v3(0, -z.z, z.y));
    return (mat3){x, v3_cross(z, x), z};
}

// Turns three rows that lie along the world's axes into three along these.
static void turn_rows(struct joint_rows *rows, const mat3 *axes) {
    *rows =
        (struct joint_rows){*axes,
                            {mat3_product(&rows->angular[0], axes), mat3_product(&rows->angular[1], axes)},
                            mat3_mul_transposed(axes, rows->error)};
}

static double twist_between(const mat3 frames[2]) {
    return atan2(v3_dot(frames[0].x, frames[1].y) - v3_dot(frames[0].y, frames[1].x),
                 v3_dot(frames[0].x, frames[1].x) + v3_dot(frames[0].y, frames[1].y));
}

// A hinge's angle has whole turns added to keep it near the last, or it would jump from one limit to the
// other where they are a full turn apart. It may stray this far past half a turn from the middle of its
// range.
#define WRAP_MARGIN 0.5

static double hinge_angle(const struct joint *record, const mat3 frames[2], double last) {
    if (!record->limited && record->spring_frequency == 0)
        return 0;
    double middle = record->limited ? (record->low + record->high) / 2 : record->spring_rest;
    double angle = twist_between(frames), near_last = last + remainder(angle - last, 2 * PI);
    return fabs(near_last - middle) < PI + WRAP_MARGIN ? near_last
                                                       : middle + remainder(angle - middle, 2 * PI);
}

static double rope_rows(struct joint_rows *rows) {
    double distance = v3_length(rows->error);
    mat3 axes = axes_around(distance > 1e-9 ? v3_scale(rows->error, 1 / distance) : v3(0, 0, 1));
    turn_rows(rows, &axes);
    rows->error = v3_splat(0);
    return distance;
}

static double cone_rows(const mat3 frames[2], struct joint_rows *rows) {
    vec3 across = v3_cross(frames[1].z, frames[0].z);
    double sine = v3_length(across);
    vec3 axis = sine > 1e-9 ? v3_scale(across, 1 / sine) : frames[1].x;
    *rows = (struct joint_rows){.angular = {{.z = axis}, {.z = v3_neg(axis)}}};
    return atan2(sine, v3_dot(frames[0].z, frames[1].z));
}

// Returns the position on its axis. That of a hinge stays near `last`, which is NAN if it is not known.
static double joint_rows(const struct mechanism *mechanism, uint32_t index, struct joint_rows *point,
                         struct joint_rows *turn, double last) {
    const struct mechanism_joint *joint = &mechanism->joints[index];
    const struct joint_entry *link = &mechanism->links[index];
    const struct member *a = &mechanism->members[joint->bodies[0]],
                        *b = &mechanism->members[joint->bodies[1]];
    vec3 arms[2] = {mat3_mul(&a->axes, joint->arms[0]), mat3_mul(&b->axes, joint->arms[1])};
    vec3 apart = v3_sub(b->pose.centre, a->pose.centre);
    if (link->block_count == 1) {
        bullet_point_rows(arms, apart, point);
        return link->kind == JOINT_ROPE ? rope_rows(point) : 0;
    }
    const mat3 frames[2] = {mat3_from_quat(quat_mul(a->pose.rotation, joint->record->frame_a)),
                            mat3_from_quat(quat_mul(b->pose.rotation, joint->record->frame_b))};
    if (link->kind == JOINT_BALL) {
        bullet_point_rows(arms, apart, point);
        return cone_rows(frames, turn);
    }
    double way =
        link->kind == JOINT_SLIDER ? v3_dot(v3_sub(arms[0], v3_add(apart, arms[1])), frames[1].z) : 0;
    arms[1] = v3_add_scaled(arms[1], frames[1].z, way);
    bullet_hinge_rows(arms, apart, frames, point, turn);
    if (link->kind == JOINT_HINGE)
        return hinge_angle(joint->record, frames, last);
    turn->error.z = twist_between(frames);
    if (link->kind == JOINT_SLIDER)
        turn_rows(point, &frames[1]);
    return way;
}

double row_inverse_mass(const struct mechanism *mechanism, const struct block *block, int row) {
    vec3 unit = v3(row == 0, row == 1, row == 2), linear = mat3_mul(&block->rows.linear, unit);
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        const struct member *member = &mechanism->members[block->plan.bodies[side]];
        vec3 angular = mat3_mul(&block->rows.angular[side], unit);
        sum += v3_dot(linear, v3_mul(linear, member->inverse_mass)) +
               v3_dot(angular, mat3_mul(&member->inverse_inertia, angular));
    }
    return sum + mechanism->softness[block->plan.turns];
}

void make_rows(struct mechanism *mechanism) {
    for (uint32_t i = 0; i < mechanism->joint_count; i++) {
        const struct joint_entry *link = &mechanism->links[i];
        struct block *first = &mechanism->blocks[link->block], *last = first + link->block_count - 1;
        struct axis *axis = link->axis;
        double position = joint_rows(mechanism, i, &first->rows, &last->rows,
                                     axis && !mechanism->cold ? axis->measured : NAN);
        if (mechanism->joints[i].broken) {
            first->rows = last->rows = (struct joint_rows){0};
            first->plan.form = LINEAR_ZERO;
        }
        if (axis) {
            axis->position = axis->measured = position;
            axis->inverse_mass = row_inverse_mass(mechanism, &mechanism->blocks[axis->block], 2);
        }
    }
    mark_stale(mechanism);
}

void measure_any_joint(const struct mechanism *mechanism, uint32_t joint, vec3 errors[2]) {
    const struct joint_entry *link = &mechanism->links[joint];
    const struct block *blocks = &mechanism->blocks[link->block];
    errors[0] = errors[1] = v3_splat(0);
    if (mechanism->joints[joint].broken)
        return;
    struct joint_rows point, turn;
    double position = joint_rows(mechanism, joint, &point, &turn, link->axis ? link->axis->measured : 0);
    errors[0] = link->kind == JOINT_SLIDER
                    ? mat3_mul_transposed(&blocks[0].rows.linear, mat3_mul(&point.linear, point.error))
                    : point.error;
    if (link->block_count == 2)
        errors[1] = mat3_mul_transposed(&blocks[1].rows.angular[0], mat3_mul(&turn.angular[0], turn.error));
    if (link->axis) {
        link->axis->measured = position;
        errors[link->axis->block - link->block].z = 0;
    }
}
