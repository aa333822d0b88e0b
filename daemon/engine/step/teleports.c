// A teleport that opens a joint takes along what is joined to the body, through anything in the way and with
// no velocity. A body that is put where its anchors do not let it be comes back.
#include "daemon/engine/step/state.h"

// Late poses explain a vehicle's jump of so many metres, and seconds of its travel, within so many radians.
#define DRIVEN_ON_DISTANCE 0.5
#define DRIVEN_ON_TIME 1.0
#define DRIVEN_ON_ANGLE 0.8

void joints_note_teleport(struct sim *sim, struct rigid *rigid, transform from) {
    if (rigid->joint_count == 0 || rigid->teleport)
        return;
    array_push(&sim->joints.teleported, (struct teleport){rigid->record.handle, from});
    rigid->teleport = (uint32_t)sim->joints.teleported.count;
}

static transform place_before(const struct sim *sim, const struct rigid *rigid) {
    return sim->joints.teleported.items[rigid->teleport - 1].from;
}

// A vehicle also jumps whenever its poses are late. What it tows is then drawn after it along the ground, and
// not swung round with it. After any other jump that would draw the load through the vehicle, or into it.
static bool has_driven_on(const struct sim *sim, const struct linkage *linkage, const struct rigid *vehicle) {
    transform from = place_before(sim, vehicle);
    vec3 way = v3_sub(vehicle->record.position, from.position);
    if (v3_length(way) > DRIVEN_ON_DISTANCE + DRIVEN_ON_TIME * vehicle->drive.claimed_speed ||
        fabs(quat_dot(from.rotation, vehicle->record.rotation)) < cos(DRIVEN_ON_ANGLE / 2))
        return false;
    for (uint32_t i = 0; i < linkage->free_count; i++) {
        vec3 away = v3_normalize(v3_sub(from.position, linkage->bodies.items[i]->convex.centre));
        if (v3_dot(way, away) < v3_length(way) * cos(DRIVEN_ON_ANGLE) - DRIVEN_ON_DISTANCE)
            return false;
    }
    return true;
}

// The teleported body that the rest can follow as one piece, because no anchor stayed behind; or NULL.
static const struct rigid *leader_of(const struct sim *sim, const struct linkage *linkage) {
    const struct rigid *leader = NULL;
    for (uint32_t i = 0; i < linkage->bodies.count; i++) {
        const struct rigid *rigid = linkage->bodies.items[i];
        if (rigid && rigid->teleport &&
            (rigid->record.kind != BODY_VEHICLE || !has_driven_on(sim, linkage, rigid)))
            leader = rigid;
        else if (i >= linkage->free_count)
            return NULL;
    }
    return leader;
}

static void move_by(struct mechanism_body *body, transform by) {
    body->centre = transform_point(by, body->centre);
    body->rotation = quat_normalize(quat_mul(by.rotation, body->rotation));
}

static transform leap_of(const struct sim *sim, const struct rigid *rigid) {
    return transform_mul(body_place(&rigid->record), transform_inverse(place_before(sim, rigid)));
}

// What is tried in turn for the free bodies that were teleported. Anchors always stay where they were put.
enum remedy { REMEDY_KEEP, REMEDY_MEET, REMEDY_TAKE_BACK };

static bool try_remedy(const struct sim *sim, const struct linkage *linkage, enum remedy remedy) {
    linkage_load(linkage);
    struct mechanism_body *bodies = mechanism_bodies(linkage->mechanism);
    const struct rigid *leader = leader_of(sim, linkage);
    for (uint32_t i = 0; i < linkage->free_count; i++) {
        const struct rigid *rigid = linkage->bodies.items[i];
        bodies[i].pinned = rigid->teleport && remedy == REMEDY_KEEP;
        if (rigid->teleport && remedy == REMEDY_TAKE_BACK)
            move_by(&bodies[i], transform_inverse(leap_of(sim, rigid)));
        else if (!rigid->teleport && leader && remedy != REMEDY_TAKE_BACK)
            move_by(&bodies[i], leap_of(sim, leader));
    }
    return mechanism_assemble(linkage->mechanism, sim->step);
}

static void put(struct sim *sim, struct rigid *rigid, const struct mechanism_body *body) {
    if (!v3_finite(body->centre) || !isfinite(quat_dot(body->rotation, body->rotation)))
        return;
    notify_neighbours(sim, rigid, "a neighbour was moved");
    transform place =
        transform_make(v3_sub(body->centre, quat_rotate(body->rotation, rigid->offset)), body->rotation);
    if (rigid->parts)
        put_with_riders(sim, rigid, place);
    else
        put_body(sim, rigid, place);
    rigid->supported = false;
    wake(sim, rigid, "a body that it is joined to was moved", 0);
}

static void assemble(struct sim *sim, struct rigid *rigid) {
    struct linkage *linkage = linkage_of(sim, rigid);
    if (linkage->assembled == sim->step_number || is_abandoned(sim))
        return;
    linkage->assembled = sim->step_number;
    lend_room(sim, &linkage->mechanism, 1);
    linkage_load(linkage);
    if (mechanism_holds(linkage->mechanism, sim->step))
        return;
    for (enum remedy remedy = REMEDY_KEEP; remedy <= REMEDY_TAKE_BACK && !is_abandoned(sim); remedy++)
        if (try_remedy(sim, linkage, remedy))
            break;
    for (uint32_t i = 0; i < linkage->free_count; i++)
        put(sim, linkage->bodies.items[i], &mechanism_bodies(linkage->mechanism)[i]);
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
    ARRAY_EACH (teleport, &sim->joints.teleported) {
        struct rigid *rigid = find_rigid(sim, teleport->handle);
        if (rigid && rigid->joint_count > 0)
            follow(sim, rigid);
    }
    ARRAY_EACH (teleport, &sim->joints.teleported) {
        struct rigid *rigid = find_rigid(sim, teleport->handle);
        if (rigid)
            rigid->teleport = 0;
    }
    array_free(&sim->joints.teleported);
}
