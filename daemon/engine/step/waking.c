#include "daemon/engine/step/state.h"

// A body may sleep once it has been slower than this for this long. Its speed is taken over windows, in which
// the trembling of a heap cancels out.
#define SLEEP_SPEED 0.03
#define SLEEP_TIME 0.5
#define WINDOW_TIME 0.25

static void begin_window(struct rigid *rigid) {
    rigid->rest_centre = rigid->convex.centre;
    rigid->rest_rotation = rigid->record.rotation;
    rigid->window_time = 0;
}

static void begin_rest(struct rigid *rigid) {
    begin_window(rigid);
    rigid->rest_time = 0;
}

void wake(struct sim *sim, struct rigid *rigid, const char *reason, uint64_t waker) {
    if (rigid->record.frozen || rigid->type == MOTION_KINEMATIC)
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

static bool has_moved(const struct rigid *rigid, double distance) {
    if (v3_length2(v3_sub(rigid->convex.centre, rigid->rest_centre)) > distance * distance)
        return true;
    // The turn since the window began, about the body's axes. Its quaternion holds half the angle.
    quat from = rigid->rest_rotation,
         turn = quat_mul(quat_make(-from.x, -from.y, -from.z, from.w), rigid->record.rotation);
    vec3 half = v3(turn.x, turn.y, turn.z);
    return rigid->type == MOTION_DYNAMIC &&
           4 * v3_dot(v3_mul(half, half), rigid->sleep_arms2) > distance * distance;
}

// A small ball can turn full circle in one step, and then seems not to have turned.
static bool spins_fast(const struct rigid *rigid) {
    return v3_length2(rigid->turned) > 1;
}

bool may_sleep(const struct sim *sim, struct rigid *rigid, bool constrained) {
    rigid->window_time += sim->step;
    rigid->rest_time += sim->step;
    if (has_moved(rigid, SLEEP_SPEED * max_of(WINDOW_TIME, sim->step)) || spins_fast(rigid))
        begin_rest(rigid);
    else if (rigid->window_time > WINDOW_TIME - 1e-9)
        begin_window(rigid);
    bool rested = rigid->rest_time > SLEEP_TIME - 1e-9;
    if (rigid->type == MOTION_DYNAMIC)
        return rested && rigid->balanced;
    // This guards against a use after free. A driven body must not sleep while it owes a jump: woken by a
    // contact, it would jump within that step, and find_pairs() would free the pair whose manifold is in
    // sim->contacts.
    return !drive_is_extrapolating(rigid) &&
           (drive_has_arrived(rigid) || (rested && constrained && !drive_must_jump(rigid)));
}

bool is_pulled(const struct rigid *rigid) {
    vec3 pull = body_acceleration(&rigid->record);
    return v3_length2(rigid->record.velocity) > 0 &&
           v3_length2(v3(pull.x, pull.y, rigid->record.planar ? 0 : pull.z)) > 0;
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
