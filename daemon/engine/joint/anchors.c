// Anchors that move against each other can ask for the impossible, as when they pull a chain past its length.
// Even on the way there, a chain that is nearly straight would have to whip sideways at any speed. So the
// velocity stage takes only as much of their movement as the bodies can follow calmly, and the position
// stage, which gives no velocity, does what can be done about the rest.
#include "daemon/engine/joint/state.h"

// How many times faster than the anchors their movement may make any body go, and all of them on average.
#define GAIN_LIMIT 3.0
#define MEAN_GAIN_LIMIT 2.0

// What an anchor does that it would not if it were part of the first.
static struct twist own_movement(const struct mechanism_body *anchor, const struct mechanism_body *first) {
    vec3 carried = v3_add(first->velocity.linear,
                          v3_cross(first->velocity.angular, v3_sub(anchor->centre, first->centre)));
    return (struct twist){v3_sub(anchor->velocity.linear, carried),
                          v3_sub(anchor->velocity.angular, first->velocity.angular)};
}

// Solves for the anchors' movement alone, on bodies at rest, and returns the share of it that they can
// follow. The members' velocities and the blocks' impulses are left as that made them.
static double probe(struct mechanism *mechanism) {
    double anchors2 = 0, bodies2 = 0, mass = 0, energy = 0;
    for (uint32_t i = 0; i < mechanism->block_count; i++) {
        struct block *block = &mechanism->blocks[i];
        mechanism->memories[i].direction = present_speed(mechanism, block);
        mechanism->memories[i].target = block->target;
        block->target = v3_splat(0);
        anchors2 = max_of(anchors2, v3_length2(mechanism->memories[i].direction));
    }
    ARRAY_EACH (patch, &mechanism->patches)
        patch_solve(mechanism, patch);
    for (uint32_t i = 0; i < mechanism->block_count; i++) {
        energy -= v3_dot(mechanism->blocks[i].impulse, mechanism->memories[i].direction);
        mechanism->blocks[i].target = mechanism->memories[i].target;
        mechanism->blocks[i].impulse = v3_splat(0);
    }
    for (uint32_t i = 0; i < mechanism->free_count; i++) {
        mass += mechanism->bodies[i].mass;
        bodies2 = max_of(bodies2, v3_length2(mechanism->members[i].velocity.linear));
    }
    double gain2 =
        max_of(bodies2 / (GAIN_LIMIT * GAIN_LIMIT), energy / mass / (MEAN_GAIN_LIMIT * MEAN_GAIN_LIMIT));
    return gain2 > anchors2 ? sqrt(anchors2 / gain2) : 1;
}

void temper_anchors(struct mechanism *mechanism) {
    struct mechanism_body *bodies = mechanism->bodies, *first = &bodies[mechanism->free_count];
    struct member *members = mechanism->members;
    bool moving = false;
    for (uint32_t i = mechanism->free_count + 1; i < mechanism->body_count; i++) {
        struct twist own = own_movement(&bodies[i], first);
        moving |= v3_length2(own.linear) + v3_length2(own.angular) > 0;
    }
    if (!moving)
        return;
    // `move` is free until the stage ends.
    for (uint32_t i = 0; i < mechanism->body_count; i++) {
        bodies[i].move = members[i].velocity;
        members[i].velocity = i > mechanism->free_count ? own_movement(&bodies[i], first) : (struct twist){0};
    }
    double left_out = 1 - probe(mechanism);
    for (uint32_t i = 0; i < mechanism->body_count; i++) {
        struct twist own = i > mechanism->free_count ? members[i].velocity : (struct twist){0};
        members[i].velocity = (struct twist){v3_add_scaled(bodies[i].move.linear, own.linear, -left_out),
                                             v3_add_scaled(bodies[i].move.angular, own.angular, -left_out)};
    }
}
