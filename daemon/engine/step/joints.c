// Joints coming, changing and going.
#include "daemon/engine/step/state.h"

// A joint, with its share of the tables that find it.
#define JOINT_BYTES (sizeof(struct kept_joint) + 2 * (size_t)HANDLE_BYTES)

// How far a carried body opens a joint before it tears it. Metres.
#define TEARING_GAP 0.1

struct rigid *joint_partner(const struct sim *sim, const struct joint *joint, const struct rigid *rigid) {
    uint64_t handle = joint->a == rigid->record.handle ? joint->b : joint->a;
    return handle ? find_rigid(sim, handle) : NULL;
}

bool joint_keeps_apart(const struct rigid *a, const struct rigid *b) {
    const struct rigid *fewer = a->joint_count < b->joint_count ? a : b, *other = fewer == a ? b : a;
    for (const struct kept_joint *kept = NULL;
         (kept = joint_set_next_of_body(fewer->joints, fewer->record.handle, kept));)
        if (!kept->joint.collide &&
            (kept->joint.a == other->record.handle || kept->joint.b == other->record.handle))
            return true;
    return false;
}

// The second is NULL for the world.
struct ends {
    struct rigid *at[2];
};

static struct ends ends_of(const struct sim *sim, const struct joint *joint) {
    return (struct ends){{find_rigid(sim, joint->a), joint->b ? find_rigid(sim, joint->b) : NULL}};
}

static void wake_ends(struct sim *sim, struct ends ends, const char *reason) {
    for (int i = 0; i < 2; i++)
        if (ends.at[i] && rigid_is_free(ends.at[i]))
            wake(sim, ends.at[i], reason, ends.at[!i] ? ends.at[!i]->record.handle : 0);
}

// Whether they meet may have changed.
static void renew_contacts(struct sim *sim, struct ends ends) {
    if (!ends.at[1])
        return;
    if (joint_keeps_apart(ends.at[0], ends.at[1]))
        drop_pair_between(sim, ends.at[0], ends.at[1]);
    for (int i = 0; i < 2; i++) {
        ends.at[i]->stale = ends.at[i]->unpaired = true;
        ends.at[i]->drift = INFINITY;
    }
}

static void count_joint(struct sim *sim, struct ends ends, int change) {
    for (int i = 0; i < 2 && ends.at[i]; i++) {
        linkage_dissolve(sim, ends.at[i]->linkage);
        ends.at[i]->joints = &sim->joints.set;
        ends.at[i]->joint_count += (uint32_t)change;
    }
    budget_of(sim)->bodies += (size_t)change * JOINT_BYTES;
    renew_contacts(sim, ends);
}

// Wakes its bodies if there is a reason.
static void remove_joint(struct sim *sim, struct kept_joint *kept, const char *reason) {
    struct ends ends = ends_of(sim, &kept->joint);
    joint_set_remove(&sim->joints.set, kept);
    count_joint(sim, ends, -1);
    if (reason)
        wake_ends(sim, ends, reason);
}

static void add_joint(struct sim *sim, const struct joint *joint) {
    struct ends ends = ends_of(sim, joint);
    if (!joint_acts(joint, ends.at[0] ? &ends.at[0]->record : NULL, ends.at[1] ? &ends.at[1]->record : NULL))
        return;
    if (!joint_set_put(&sim->joints.set, joint))
        out_of_memory();
    count_joint(sim, ends, 1);
    if (!joint->restored)
        wake_ends(sim, ends, "it was joined");
}

static void change_joint(struct sim *sim, struct joint *joint, const struct joint_write *write) {
    bool was_limited = joint->limited;
    if (!joint_apply(joint, write, &(struct error){0}))
        return;
    struct ends ends = ends_of(sim, joint);
    for (int i = 0; i < 2 && ends.at[i]; i++) {
        if (joint->kind == JOINT_BALL && joint->limited != was_limited)
            linkage_dissolve(sim, ends.at[i]->linkage);
        struct linkage *linkage = ends.at[i]->linkage;
        if (linkage) {
            mechanism_forget(linkage->mechanism);
            linkage->breakable |= joint->break_force > 0;
        }
    }
    if (write->setting == JOINT_SET_COLLIDE)
        renew_contacts(sim, ends);
    wake_ends(sim, ends, "a script changed its joint");
}

void joints_apply(struct sim *sim, const struct command *command) {
    struct kept_joint *kept = joint_set_find(&sim->joints.set, joint_command_handle(command));
    bool joins = command->op == COMMAND_JOIN;
    if (kept && command->op == COMMAND_SET_JOINT)
        change_joint(sim, &kept->joint, &command->set_joint);
    else if (kept)
        remove_joint(sim, kept, joins && command->join.restored ? NULL : "its joint was destroyed");
    if (joins)
        add_joint(sim, &command->join);
}

void joints_forget(struct sim *sim, const struct rigid *rigid) {
    while (rigid->joint_count > 0)
        remove_joint(sim, joint_set_next_of_body(&sim->joints.set, rigid->record.handle, NULL),
                     "a body that it was joined to was destroyed");
}

static bool is_torn(const struct sim *sim, const struct joint *joint, const struct rigid *carried) {
    if (joint->break_force == 0 || (joint->kind == JOINT_ROPE && joint->spring_frequency > 0))
        return false;
    const struct rigid *partner = joint_partner(sim, joint, carried);
    // Poses arrive unevenly, so a gap between two posed bodies may not be real.
    if (partner && (rigid_is_free(partner) || body_is_posed(&partner->record)))
        return false;
    struct ends ends = ends_of(sim, joint);
    return joint_gap(joint, body_place(&ends.at[0]->record),
                     joint_end_place(ends.at[1] ? &ends.at[1]->record : NULL)) > TEARING_GAP;
}

void tear_joints(struct sim *sim, struct sim_output *output) {
    ARRAY_EACH (mover, &sim->movers) {
        const struct body *record = &(*mover)->record;
        if ((*mover)->joint_count == 0 || !body_is_carried(record))
            continue;
        for (const struct kept_joint *kept = NULL;
             (kept = joint_set_next_of_body(&sim->joints.set, record->handle, kept));) {
            const struct joint *joint = &kept->joint;
            if (!is_torn(sim, joint, *mover))
                continue;
            vec3 anchor = transform_point(body_place(&find_rigid(sim, joint->a)->record), joint->anchor_a);
            array_push(&output->events, (struct event){EVENT_BROKEN, joint->handle, .position = anchor,
                                                       .amount = joint->break_force});
            array_push(&sim->joints.broken, joint->handle);
        }
    }
}

void drop_broken_joints(struct sim *sim) {
    ARRAY_EACH (handle, &sim->joints.broken)
        remove_joint(sim, joint_set_find(&sim->joints.set, *handle), "its joint broke");
    array_free(&sim->joints.broken);
}

void wake_partners(struct sim *sim, const struct rigid *rigid) {
    for (const struct kept_joint *kept = NULL;
         (kept = joint_set_next_of_body(&sim->joints.set, rigid->record.handle, kept));) {
        struct rigid *partner = joint_partner(sim, &kept->joint, rigid);
        if (partner && rigid_is_free(partner) && !partner->sunk)
            wake(sim, partner, "a body that it is joined to moved", rigid->record.handle);
    }
}

void joints_free(struct sim *sim) {
    ARRAY_EACH (slot, &sim->bodies.slots)
        if (*slot)
            linkage_dissolve(sim, ((struct rigid *)*slot)->linkage);
    joint_set_free(&sim->joints.set);
    array_free(&sim->joints.teleported);
    array_free(&sim->joints.broken);
    array_free(&sim->joints.due);
    array_free(&sim->joints.linkages);
    array_free(&sim->joints.mechanisms);
}

void sim_visit_joints(const struct sim *sim, void (*visit)(void *context, const struct joint *joint),
                      void *context) {
    uint32_t slot = 0;
    for (const struct kept_joint *kept; (kept = joint_set_next(&sim->joints.set, &slot));)
        visit(context, &kept->joint);
}

void sim_visit_joints_of(const struct sim *sim, uint64_t handle,
                         bool (*visit)(void *context, const struct joint *joint), void *context) {
    const struct kept_joint *kept = NULL;
    do
        kept = joint_set_next_of_body(&sim->joints.set, handle, kept);
    while (kept && visit(context, &kept->joint));
}

// NULL unless it has joints. Most sims have none, and are spared the search.
static const struct rigid *find_jointed(const struct sim *sim, uint64_t handle) {
    const struct rigid *rigid = joint_set_count(&sim->joints.set) > 0 ? find_rigid(sim, handle) : NULL;
    return rigid && rigid->joint_count > 0 ? rigid : NULL;
}

bool sim_is_jointed(const struct sim *sim, uint64_t handle) {
    const struct rigid *rigid = find_jointed(sim, handle);
    return rigid && rigid_is_free(rigid);
}

bool sim_keeps_apart(const struct sim *sim, uint64_t a, uint64_t b) {
    const struct rigid *first = find_jointed(sim, a), *second = first ? find_jointed(sim, b) : NULL;
    return second && joint_keeps_apart(first, second);
}
