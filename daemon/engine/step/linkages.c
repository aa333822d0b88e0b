// Finds the mechanisms that joints make of bodies.
#include "daemon/engine/step/state.h"

void linkage_dissolve(struct sim *sim, struct linkage *linkage) {
    if (!linkage)
        return;
    for (uint32_t i = 0; i < linkage->free_count; i++)
        linkage->bodies.items[i]->linkage = NULL;
    budget_of(sim)->bodies -= linkage->bytes;
    mechanism_destroy(linkage->mechanism);
    array_free(&linkage->bodies);
    array_free(&linkage->joints);
    array_free(&linkage->hinged);
    free(linkage);
}

// `places` gives the index of each body by its handle.
static uint32_t place_of(struct linkage *linkage, struct table *places, struct rigid *rigid) {
    uint64_t handle = rigid ? rigid->record.handle : 0;
    uint32_t place = table_get(places, handle);
    if (place == TABLE_ABSENT) {
        table_set(places, handle, place = (uint32_t)linkage->bodies.count);
        array_push(&linkage->bodies, rigid);
    }
    return place;
}

// A breadth-first search, so joints that are near each other end up near each other.
static void gather_free_bodies(struct sim *sim, struct linkage *linkage, struct table *places) {
    for (uint32_t next = 0; next < linkage->bodies.count; next++) {
        struct rigid *rigid = linkage->bodies.items[next];
        for (struct kept_joint *kept = NULL;
             (kept = joint_set_next_of_body(&sim->joints.set, rigid->record.handle, kept));) {
            struct rigid *partner = joint_partner(sim, &kept->joint, rigid);
            if (!partner || !rigid_is_free(partner) || place_of(linkage, places, partner) > next)
                array_push(&linkage->joints, kept);
        }
    }
    linkage->free_count = (uint32_t)linkage->bodies.count;
}

static struct mechanism_joint place_joint(const struct sim *sim, struct linkage *linkage,
                                          struct table *places, const struct joint *record) {
    struct mechanism_joint joint = {record, record->handle, .arms = {record->anchor_a, record->anchor_b}};
    for (int side = 0; side < 2; side++) {
        uint64_t handle = side ? record->b : record->a;
        struct rigid *rigid = handle ? find_rigid(sim, handle) : NULL;
        uint32_t place = joint.bodies[side] = place_of(linkage, places, rigid);
        if (rigid)
            joint.arms[side] = v3_sub(joint.arms[side], rigid->offset);
        if (place < linkage->free_count && record->kind != JOINT_BALL && record->kind != JOINT_ROPE)
            linkage->hinged.items[place] = true;
    }
    linkage->breakable |= record->break_force > 0;
    return joint;
}

static bool is_lopsided(const struct linkage *linkage) {
    double mass = 0, lightest = INFINITY;
    for (uint32_t i = 0; i < linkage->free_count; i++) {
        mass += linkage->bodies.items[i]->record.mass;
        lightest = min_of(lightest, linkage->bodies.items[i]->record.mass);
    }
    return linkage->bodies.count > linkage->free_count || mass > HIGH_MASS_RATIO * lightest;
}

static struct linkage *make_linkage(struct sim *sim, struct rigid *first) {
    struct linkage *linkage = allocate(1, sizeof *linkage);
    struct table places = {0};
    place_of(linkage, &places, first);
    gather_free_bodies(sim, linkage, &places);
    array_pad(&linkage->hinged, linkage->free_count);
    struct mechanism_joint *joints = allocate(linkage->joints.count, sizeof *joints);
    for (size_t i = 0; i < linkage->joints.count; i++)
        joints[i] = place_joint(sim, linkage, &places, &linkage->joints.items[i]->joint);
    linkage->mechanism = mechanism_create(linkage->free_count, (uint32_t)linkage->bodies.count, joints,
                                          (uint32_t)linkage->joints.count, budget_of(sim)->abandon);
    linkage->lopsided = is_lopsided(linkage);
    free(joints);
    table_free(&places);
    for (uint32_t i = 0; i < linkage->free_count; i++)
        linkage->bodies.items[i]->linkage = linkage;
    linkage->bytes = sizeof *linkage + mechanism_bytes(linkage->mechanism) + ARRAY_BYTES(&linkage->hinged) +
                     (linkage->bodies.capacity + linkage->joints.capacity) * sizeof(void *);
    budget_of(sim)->bodies += linkage->bytes;
    return linkage;
}

struct linkage *linkage_of(struct sim *sim, struct rigid *rigid) {
    return rigid->linkage ? rigid->linkage : make_linkage(sim, rigid);
}

void dissolve_linkages_at(struct sim *sim, const struct rigid *rigid) {
    linkage_dissolve(sim, rigid->linkage);
    for (const struct kept_joint *kept = NULL;
         (kept = joint_set_next_of_body(&sim->joints.set, rigid->record.handle, kept));) {
        const struct rigid *partner = joint_partner(sim, &kept->joint, rigid);
        if (partner)
            linkage_dissolve(sim, partner->linkage);
    }
}

void wake_linkage(struct sim *sim, struct rigid *rigid) {
    struct linkage *linkage = linkage_of(sim, rigid);
    if (linkage->woken == sim->step_number)
        return;
    linkage->woken = sim->step_number;
    for (uint32_t i = 0; i < linkage->free_count; i++)
        if (linkage->bodies.items[i]->slot == NOWHERE)
            wake(sim, linkage->bodies.items[i], "a body that it is joined to woke", rigid->record.handle);
}

void lend_room(struct sim *sim, struct mechanism *const *mechanisms, size_t count) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += mechanism_room(mechanisms[i]);
    array_reserve(&sim->solving.mechanism_room, bytes);
    char *memory = sim->solving.mechanism_room.items;
    for (size_t i = 0; i < count; memory += mechanism_room(mechanisms[i++]))
        mechanism_lend(mechanisms[i], memory);
}

void linkage_load(const struct linkage *linkage) {
    struct mechanism_body *body = mechanism_bodies(linkage->mechanism);
    for (uint32_t i = 0; i < linkage->bodies.count; i++, body++) {
        const struct rigid *rigid = linkage->bodies.items[i];
        if (!rigid) {
            *body = (struct mechanism_body){.rotation = quat_identity()};
            continue;
        }
        const struct body *record = &rigid->record;
        body->centre = rigid->convex.centre;
        body->rotation = record->rotation;
        body->start = body->velocity = (struct twist){rigid->velocity, rigid->spin};
        if (i >= linkage->free_count)
            continue;
        body->start = (struct twist){record->velocity, record->spin};
        body->mass = record->mass;
        body->inertia = &rigid->inertia.tensor;
        body->inverse_inertia = &rigid->inertia.inverse;
        body->planar = record->planar;
        body->touches = body->pinned = false;
    }
}
