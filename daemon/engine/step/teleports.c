// A teleport takes along what is joined to the body, through anything in the way and with no velocity. Where
// joints tie the body itself to an anchor, it comes back to the nearest place that they allow.
#include "daemon/engine/step/state.h"

// A teleported body counts as this many times heavier, so that the others come to it.
#define TELEPORTED_MASS_RATIO 1e9

void joints_note_teleport(struct sim *sim, struct rigid *rigid) {
    if (rigid->joint_count > 0 && !rigid->teleported)
        array_push(&sim->joints.teleported, rigid->record.handle);
    rigid->teleported = rigid->joint_count > 0;
}

static void put(struct sim *sim, struct rigid *rigid, const struct mechanism_body *body) {
    if (!v3_finite(body->centre) || !isfinite(quat_dot(body->rotation, body->rotation)))
        return;
    notify_neighbours(sim, rigid, "a neighbour was moved");
    rigid->record.rotation = body->rotation;
    rigid->record.position = within_world(v3_sub(body->centre, quat_rotate(body->rotation, rigid->offset)));
    rigid_place(rigid);
    rigid->supported = false;
    wake(sim, rigid, "a body that it is joined to was moved", 0);
    if (refit(sim, rigid, aabb_grow(rigid_bounds(rigid), rigid->skin)))
        rigid->stale = rigid->unpaired = true;
}

static void assemble(struct sim *sim, struct rigid *rigid) {
    struct linkage *linkage = linkage_of(sim, rigid);
    if (linkage->assembled == sim->step_number || is_abandoned(sim))
        return;
    linkage->assembled = sim->step_number;
    linkage_load(linkage);
    struct mechanism_body *bodies = mechanism_bodies(linkage->mechanism);
    for (uint32_t i = 0; i < linkage->free_count; i++)
        bodies[i].mass *= linkage->bodies.items[i]->teleported ? TELEPORTED_MASS_RATIO : 1;
    if (mechanism_assemble(linkage->mechanism, sim->step))
        for (uint32_t i = 0; i < linkage->free_count; i++)
            put(sim, linkage->bodies.items[i], &bodies[i]);
}

static void follow(struct sim *sim, struct rigid *rigid) {
    if (rigid_is_free(rigid)) {
        assemble(sim, rigid);
        return;
    }
    // Even with no gap to close, as when a rope has gone slack.
    wake_partners(sim, rigid);
    for (const struct kept_joint *kept = NULL;
         (kept = joint_set_next_of_body(&sim->joints.set, rigid->record.handle, kept));) {
        struct rigid *partner = joint_partner(sim, &kept->joint, rigid);
        if (partner && rigid_is_free(partner))
            assemble(sim, partner);
    }
}

void follow_teleports(struct sim *sim) {
    ARRAY_EACH (handle, &sim->joints.teleported) {
        struct rigid *rigid = find_rigid(sim, *handle);
        if (rigid && rigid->joint_count > 0)
            follow(sim, rigid);
    }
    ARRAY_EACH (handle, &sim->joints.teleported) {
        struct rigid *rigid = find_rigid(sim, *handle);
        if (rigid)
            rigid->teleported = false;
    }
    array_free(&sim->joints.teleported);
}
