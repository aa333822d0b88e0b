// Geometric stiffness. A light link under a heavy load swings back into line faster than a step can follow,
// and would shake the chain apart however exactly the rows are solved. So for the step it gets as much more
// inertia as makes that swing slow enough (Andrews, Teichmann and Kry, 2017). Bodies under ordinary loads get
// none.
#include "daemon/engine/joint/state.h"

// Loads may come out this many times what a body was stiffened for.
#define SAFE_EXCESS 1.5

// Joints that cannot all hold, or that hold the same thing twice, would make the matrix singular. So each row
// gives way, by this share of what the mechanism's whole mass would under the same impulse.
#define SOFTNESS 1e-4

// The same for all its joints in a row while it is strained, as a tow rope is when its load is stuck. That
// keeps the force to about what would stop the whole mass in a step.
#define STRAINED_SOFTNESS 1.0

// The share of its motion that the added inertia has at the start of a step. Less damps the shaking more.
#define KEPT_SHARE 0.5

// In a net the load leaps from rope to rope, so each keeps this share of its last tension.
#define LASTING_SHARE 0.8

#define PINNED_MASS_RATIO 1e12

static void stiffen(const struct mechanism_body *body, struct member *member, vec3 stiffness, bool slowing) {
    double inverse_mass = 1 / body->mass;
    member->inverse_mass = v3(inverse_mass, inverse_mass, body->planar ? 0 : inverse_mass);
    vec3 own = v3_scale(diagonal_of(body->inertia), body->mass);
    member->moments = v3_max(own, stiffness);
    mat3 inverse;
    if (v3_equal(member->moments, own)) {
        inverse = mat3_scaled(body->inverse_inertia, inverse_mass);
    } else {
        vec3 added = v3_sub(member->moments, own);
        mat3 tensor = mat3_scaled(body->inertia, body->mass);
        add_to_diagonal(&tensor, added);
        inverse = definite_inverse(&tensor, v3_scale(own, 1e-9));
        vec3 *spin = &member->velocity.angular;
        vec3 lost = mat3_mul(&inverse, v3_mul(added, mat3_mul_transposed(&member->axes, *spin)));
        if (slowing)
            *spin = v3_add_scaled(*spin, mat3_mul(&member->axes, lost), KEPT_SHARE - 1);
    }
    member->inverse_inertia = in_world_axes(&inverse, &member->axes);
}

void stiffen_members(struct mechanism *mechanism, bool slowing) {
    double mass = 0, moment = 0;
    for (uint32_t i = 0; i < mechanism->free_count; i++) {
        const struct mechanism_body *body = &mechanism->bodies[i];
        struct member *member = &mechanism->members[i];
        stiffen(body, member, mechanism->stiffness[i], slowing);
        if (body->pinned) {
            member->inverse_mass = v3_scale(member->inverse_mass, 1 / PINNED_MASS_RATIO);
            member->inverse_inertia = mat3_scaled(&member->inverse_inertia, 1 / PINNED_MASS_RATIO);
        }
        mass += body->mass;
        moment += member->moments.x + member->moments.y + member->moments.z +
                  body->mass * v3_length2(v3_sub(member->pose.centre, mechanism->members->pose.centre));
    }
    double softness =
        mechanism->strained ? max_of(SOFTNESS, STRAINED_SOFTNESS / mechanism->joint_count) : SOFTNESS;
    mechanism->softness[0] = softness / mass;
    mechanism->softness[1] = softness / moment;
}

// The mass at which the ends of a rope would swing through one radian of their cycle in a step.
static double swing_mass(const struct mechanism *mechanism, const struct axis *axis, double impulse) {
    return fabs(impulse) * mechanism->step / max_of(axis->position, SIZE_LOWEST);
}

void steady_rope(struct mechanism *mechanism, struct axis *axis) {
    struct block *block = &mechanism->blocks[axis->block];
    const struct member *a = &mechanism->members[block->plan.bodies[0]],
                        *b = &mechanism->members[block->plan.bodies[1]];
    double own = 0.5 / (a->inverse_mass.x * mechanism->degrees[block->plan.bodies[0]] +
                        b->inverse_mass.x * mechanism->degrees[block->plan.bodies[1]]);
    double needed = swing_mass(mechanism, axis, axis->tension);
    axis->swing_mass = max_of(own, needed);
    block->compliance.x = block->compliance.y = needed > own ? min_of(1 / (needed - own), LIMP) : LIMP;
    vec3 was = block_speed(block, &mechanism->bodies[block->plan.bodies[0]].start,
                           &mechanism->bodies[block->plan.bodies[1]].start);
    block->target.x = was.x * KEPT_SHARE;
    block->target.y = was.y * KEPT_SHARE;
}

void weigh_rope(const struct mechanism *mechanism, struct axis *axis) {
    double impulse = fabs(mechanism->blocks[axis->block].impulse.z);
    axis->tension = isfinite(impulse) ? max_of(impulse, LASTING_SHARE * axis->tension) : 0;
}

bool weigh_loads(struct mechanism *mechanism) {
    bool stable = true;
    for (uint32_t i = 0; i < mechanism->body_count; i++)
        mechanism->stiffness[i] = v3_splat(0);
    for (const struct joint_entry *link = mechanism->links; link < mechanism->links + mechanism->joint_count;
         link++) {
        const struct block *block = &mechanism->blocks[link->block];
        double load = v3_length(block->impulse) * mechanism->step;
        for (int side = 0; side < 2; side++) {
            vec3 *stiffness = &mechanism->stiffness[block->plan.bodies[side]];
            *stiffness = v3_add_scaled(*stiffness, link->levers[side], load);
        }
        if (link->kind == JOINT_ROPE)
            stable &=
                swing_mass(mechanism, link->axis, block->impulse.z) <= SAFE_EXCESS * link->axis->swing_mass;
    }
    for (uint32_t i = 0; i < mechanism->free_count; i++) {
        vec3 excess = v3_add_scaled(mechanism->stiffness[i], mechanism->members[i].moments, -SAFE_EXCESS);
        stable &= excess.x <= 0 && excess.y <= 0 && excess.z <= 0;
        if (!v3_finite(excess))
            mechanism->stiffness[i] = v3_splat(0);
    }
    return stable;
}
