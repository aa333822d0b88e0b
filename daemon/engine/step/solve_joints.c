// Takes an island that has joints through its mechanisms and the contact solver, and breaks joints.
#include "daemon/engine/joint/coupling.h"
#include "daemon/engine/step/state.h"

// An island is solved again if its loads were not foreseen, and after a joint has broken, so that what broke
// it goes on. Only the most overloaded joint breaks each time, since that may relieve the rest; all do at the
// last.
enum { ATTEMPTS_LIMIT = 4 };

// A gyroscopic torque that would turn the spin by less than this in a step is left out. Radians.
#define GYROSCOPIC_LOWEST 1e-4

void tie_islands(struct sim *sim) {
    sim->islands.ties.count = sim->joints.due.count = sim->joints.solved = 0;
    for (size_t slot = 0; joint_set_count(&sim->joints.set) > 0 && slot < sim->awake.count; slot++) {
        const struct linkage *linkage = sim->awake.items[slot]->linkage;
        if (!linkage || linkage->bodies.items[0]->slot != slot)
            continue;
        array_push(&sim->joints.due, linkage->mechanism);
        for (uint32_t i = 0; i < linkage->free_count; i++)
            array_push(&sim->islands.ties, (struct constraint_edge){linkage->bodies.items[i]->slot,
                                                                    (uint32_t)slot, linkage->lopsided});
    }
}

// What Euler's equations do to the spin in a step, which is what keeps a top up. A hinge would take back part
// of the change, and energy with it.
static vec3 gyroscopic_spin(const struct rigid *rigid, double step) {
    const struct inertia *inertia = &rigid->inertia;
    quat rotation = rigid->record.rotation;
    vec3 spin = rigid->spin, own = quat_unrotate(rotation, spin);
    vec3 change = mat3_mul(&inertia->inverse, v3_cross(mat3_mul(&inertia->tensor, own), own));
    if (v3_length2(change) * step * step <= GYROSCOPIC_LOWEST * GYROSCOPIC_LOWEST * v3_length2(spin))
        return spin;
    tumble(inertia, step, &rotation, &spin);
    return quat_rotate(rigid->record.rotation, quat_unrotate(rotation, spin));
}

static void begin_linkage(const struct sim *sim, const struct linkage *linkage) {
    linkage_load(linkage);
    struct mechanism_body *bodies = mechanism_bodies(linkage->mechanism);
    for (uint32_t i = 0; i < linkage->free_count; i++) {
        const struct rigid *rigid = linkage->bodies.items[i];
        bodies[i].solver_index = solver_index_of(sim, rigid->slot);
        bodies[i].touches = rigid->contact_count > 0 || rigid->static_contacts.count > 0;
        if (!linkage->hinged.items[i])
            bodies[i].velocity.angular = gyroscopic_spin(rigid, sim->step);
    }
    mechanism_begin(linkage->mechanism, sim->step);
}

// False if some mechanism asks to be solved again.
static bool attempt(struct sim *sim, const struct island_group *group) {
    struct joints *joints = &sim->joints;
    struct solver_task task = load_group(sim, group);
    ARRAY_EACH (linkage, &joints->linkages)
        begin_linkage(sim, *linkage);
    // With no contacts there is one mechanism.
    if (group->edge_count == 0 && mechanism_is_exact(joints->mechanisms.items[0])) {
        mechanism_solve(joints->mechanisms.items[0]);
    } else {
        struct coupling coupling =
            coupling_begin(joints->mechanisms.items, joints->mechanisms.count, task.bodies);
        task.coupling = &coupling.hooks;
        solver_run(&sim->solving.solver, &task);
        coupling_end(&coupling);
    }
    bool stable = true;
    ARRAY_EACH (mechanism, &joints->mechanisms)
        stable &= mechanism_review(*mechanism);
    return stable;
}

// Its force over what it can bear.
static double overload_of(const struct mechanism_joint *joint) {
    return joint->record->break_force > 0 && !joint->broken ? joint->force / joint->record->break_force : 0;
}

// False if none breaks.
static bool break_joints(const struct sim *sim, bool all) {
    bool any = false;
    ARRAY_EACH (linkage, &sim->joints.linkages) {
        struct mechanism_joint *joints = mechanism_joints((*linkage)->mechanism), *worst = NULL;
        for (size_t i = 0; (*linkage)->breakable && i < (*linkage)->joints.count; i++) {
            if (overload_of(&joints[i]) <= 1)
                continue;
            worst = worst && overload_of(worst) >= overload_of(&joints[i]) ? worst : &joints[i];
            joints[i].broken = all;
        }
        if (worst)
            any = worst->broken = true;
    }
    return any;
}

static void give_twist(struct solver_velocity *velocity, const struct twist *twist) {
    velocity->linear = to_float3(twist->linear);
    velocity->angular = to_float3(twist->angular);
}

static void report_loads(struct sim *sim, const struct linkage *linkage, struct sim_output *output) {
    const struct mechanism_joint *joints = mechanism_joints(linkage->mechanism);
    for (const struct mechanism_joint *joint = joints; joint < joints + linkage->joints.count; joint++) {
        array_push(&output->loads, (struct joint_load){joint->handle, joint->force, joint->torque});
        if (!joint->broken)
            continue;
        vec3 anchor = transform_point(body_place(&linkage->bodies.items[joint->bodies[0]]->record),
                                      joint->record->anchor_a);
        array_push(&output->events,
                   (struct event){EVENT_BROKEN, joint->handle, .position = anchor, .amount = joint->force});
        array_push(&sim->joints.broken, joint->handle);
    }
}

static void finish_linkage(struct sim *sim, const struct linkage *linkage, struct sim_output *output) {
    mechanism_finish(linkage->mechanism);
    const struct mechanism_body *bodies = mechanism_bodies(linkage->mechanism);
    for (const struct mechanism_body *body = bodies; body < bodies + linkage->free_count; body++) {
        struct solver_body *solved = &sim->solving.bodies.items[body->solver_index];
        give_twist(&solved->velocity, &body->velocity);
        give_twist(&solved->move, &body->move);
        give_twist(&solved->push, &body->push);
    }
    if (mechanism_is_driving(linkage->mechanism))
        linkage->bodies.items[0]->rest_time = -sim->step;
    report_loads(sim, linkage, output);
    budget_of(sim)->work += mechanism_take_work(linkage->mechanism);
}

// A pipeline: the next mechanism but one, and what the next points at.
static void prefetch_mechanisms(struct joints *joints) {
    size_t next = joints->solved += joints->mechanisms.count;
    if (next + 1 < joints->due.count)
        mechanism_prefetch(joints->due.items[next + 1], false);
    if (next < joints->due.count)
        mechanism_prefetch(joints->due.items[next], true);
}

void solve_jointed_group(struct sim *sim, const struct island_group *group, struct sim_output *output) {
    struct joints *joints = &sim->joints;
    joints->linkages.count = joints->mechanisms.count = 0;
    for (uint32_t i = 0; i < group->member_count; i++) {
        const struct rigid *rigid = sim->awake.items[sim->islands.members.items[group->first_member + i]];
        if (rigid->linkage && rigid->linkage->bodies.items[0] == rigid) {
            array_push(&joints->linkages, rigid->linkage);
            array_push(&joints->mechanisms, rigid->linkage->mechanism);
        }
    }
    lend_room(sim, joints->mechanisms.items, joints->mechanisms.count);
    prefetch_mechanisms(joints);
    for (int left = ATTEMPTS_LIMIT; left-- > 0 && !is_abandoned(sim);) {
        bool stable = attempt(sim, group);
        if (!break_joints(sim, left == 0) && stable)
            break;
    }
    ARRAY_EACH (linkage, &joints->linkages)
        if (!is_abandoned(sim))
            finish_linkage(sim, *linkage, output);
}

void sink_linkages(const struct sim *sim) {
    ARRAY_EACH (each, &sim->joints.linkages) {
        const struct linkage *linkage = *each;
        bool sunk = false;
        for (uint32_t i = 0; i < linkage->free_count; i++)
            sunk |= linkage->bodies.items[i]->sunk;
        for (uint32_t i = 0; sunk && i < linkage->free_count; i++)
            linkage->bodies.items[i]->sunk = true;
    }
}
