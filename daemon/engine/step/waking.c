#include "daemon/engine/step/state.h"

// A body may sleep once it has stayed within this distance for this long.
#define SLEEP_DISTANCE 0.015
#define SLEEP_TIME 0.5

// A turn counts by how far it takes a point at this share of the outer radius, but no nearer than this.
#define SLEEP_ARM_SHARE 0.6
#define SLEEP_ARM_LOWEST 0.1

static void begin_rest(struct rigid *rigid) {
    rigid->rest_centre = rigid->convex.centre;
    rigid->rest_rotation = rigid->record.rotation;
    rigid->rest_time = 0;
}

void wake(struct sim *sim, struct rigid *rigid, const char *reason, uint64_t waker) {
    if (rigid->record.frozen)
        return;
    rigid->stop_pending = false;
    begin_rest(rigid);
    rigid->drift = INFINITY;
    if (rigid->slot != NOWHERE)
        return;
    rigid->slot = (uint32_t)sim->awake.count;
    array_push(&sim->awake, rigid);
    rigid->stale = true;
    rigid->sunk = false;
    rigid->wake_reason = reason;
    rigid->waker = waker;
    if (rigid->type == MOTION_DYNAMIC)
        rigid->record.awake = true;
    else
        sim->awake_driven++;
}

void deactivate(struct sim *sim, struct rigid *rigid) {
    if (rigid->slot == NOWHERE)
        return;
    rigid_list *list = motion_traits[rigid->type].has_mass ? &sim->awake : &sim->movers;
    list->items[list->count - 1]->slot = rigid->slot;
    array_swap_remove(list, rigid->slot);
    sim->awake_driven -= rigid->type == MOTION_DRIVEN;
    rigid->slot = NOWHERE;
    rigid->motion = rigid->velocity = rigid->spin = v3_splat(0);
}

bool may_sleep(const struct sim *sim, struct rigid *rigid, bool constrained) {
    double cosine =
        rigid->type == MOTION_DYNAMIC ? quat_dot(rigid->rest_rotation, rigid->record.rotation) : 1;
    double arm = max_of(SLEEP_ARM_SHARE * rigid->outer_radius, SLEEP_ARM_LOWEST);
    // `cosine` is that of half the angle, and the chord is 2 arm sin(angle / 2).
    double chord2 = 4 * (1 - cosine * cosine) * arm * arm;
    double distance2 = v3_length2(v3_sub(rigid->convex.centre, rigid->rest_centre));
    if (max_of(chord2, distance2) > SLEEP_DISTANCE * SLEEP_DISTANCE)
        begin_rest(rigid);
    else
        rigid->rest_time += sim->step;
    bool rested = rigid->rest_time > SLEEP_TIME - 1e-9;
    if (rigid->type == MOTION_DYNAMIC)
        return rested;
    // This guards against a use after free. A driven body must not sleep while it owes a jump: woken by a
    // contact, it would jump within that step, and find_pairs() would free the pair whose manifold is in
    // sim->contacts.
    return !drive_is_extrapolating(rigid) &&
           (drive_has_arrived(rigid) || (rested && constrained && !drive_must_jump(rigid)));
}

static void come_to_rest(struct sim *sim, struct rigid *rigid) {
    rigid->motion = rigid->velocity = rigid->spin = rigid->moved = rigid->turned = v3_splat(0);
    rigid->angular_margin = 0;
    rigid->margin = rigid->skin;
    rigid->steady = false;
    rigid->reach = aabb_grow(rigid_bounds(rigid), rigid->skin);
    if (rigid->unpaired)
        find_pairs(sim, rigid);
    budget_free(budget_of(sim), &rigid->candidates);
}

void fall_asleep(struct sim *sim, struct rigid *rigid, struct sim_output *output) {
    sim->awake.items[rigid->slot] = NULL;
    rigid->slot = NOWHERE;
    come_to_rest(sim, rigid);
    if (rigid->type == MOTION_DRIVEN) {
        sim->awake_driven--;
        return;
    }
    struct body *record = &rigid->record;
    record->awake = false;
    record->velocity = record->spin = v3_splat(0);
    array_push(&output->events, (struct event){EVENT_STOPPED, record->handle, .position = record->position});
}

void put_to_sleep(struct sim *sim, struct rigid *rigid) {
    deactivate(sim, rigid);
    come_to_rest(sim, rigid);
    if (!rigid->stop_pending)
        array_push(&sim->stopped, rigid->record.handle);
    rigid->stop_pending = true;
}

void report_stopped(struct sim *sim, struct sim_output *output) {
    ARRAY_EACH (handle, &sim->stopped) {
        struct rigid *rigid = find_rigid(sim, *handle);
        if (rigid && rigid->stop_pending) {
            rigid->stop_pending = false;
            array_push(&output->motions, body_motion(&rigid->record));
        }
    }
    array_free(&sim->stopped);
}
