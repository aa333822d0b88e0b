// Kinematic bodies and zones in motion: travelling statics and zones, vehicles, actors and what is carried.
#include "daemon/engine/step/state.h"

#include "world/travel.h"

// Few, because each may cost a collision test, and no body is missed past them.
enum { MOVER_VISITS = 32 };

void start_moving(struct sim *sim, struct rigid *rigid) {
    if (rigid->slot != NOWHERE)
        return;
    rigid->slot = (uint32_t)sim->movers.count;
    array_push(&sim->movers, rigid);
}

static transform next_on_drive(struct sim *sim, struct rigid *rigid) {
    vec3 velocity = drive_velocity(sim, rigid);
    return transform_make(within_world(v3_add_scaled(rigid->record.position, velocity, sim->step)),
                          drive_rotation(sim, rigid));
}

struct meeting {
    const struct rigid *rigid;
    const struct approach *approach;
};

static bool misses_part(void *context, const struct part *part) {
    const struct meeting *meeting = context;
    struct collision collision;
    for (size_t i = 0; i < rigid_part_count(meeting->rigid); i++)
        if (collide(rigid_convex(meeting->rigid, i), &part->convex, meeting->approach, &collision))
            return false;
    return true;
}

bool meets_mover(const struct rigid *rigid, const struct rigid *mover, const struct approach *approach) {
    aabb box = aabb_grow(aabb_sweep(rigid->reach, approach->motion), approach->margin);
    return !rigid_visit_parts(mover, box, misses_part, &(struct meeting){rigid, approach});
}

struct mover_sweep {
    struct sim *sim;
    const struct rigid *mover;
};

static bool wake_if_hit(void *context, struct rigid *rigid) {
    struct mover_sweep *sweep = context;
    const struct rigid *mover = sweep->mover;
    rigid->stale = true;
    if (rigid->slot != NOWHERE || rigid->sunk || !rigid_meets_fixed(rigid, mover) ||
        !aabb_overlaps(rigid->reach, mover->reach))
        return true;
    vec3 motion = v3_neg(rigid_motion_at(mover, rigid->convex.centre, sweep->sim->step));
    double angular_margin = v3_length(mover->spin) * sweep->sim->step * rigid->outer_radius;
    struct approach approach = {motion, angular_margin, angular_margin + 2 * rigid->skin, rigid->tolerance};
    if (meets_mover(rigid, mover, &approach))
        wake(sweep->sim, rigid, "touched", mover->record.handle);
    return true;
}

static void plan(struct sim *sim, struct rigid *rigid) {
    struct body *record = &rigid->record;
    bool entity = body_is_posed(record);
    vec3 before = rigid->convex.centre;
    transform from = body_place(record);
    if (is_holder(rigid))
        find_riders(sim, rigid);
    rigid->next = entity ? next_on_drive(sim, rigid) : travel_pose_after(record, sim->step);
    bool jumped = !v3_equal(before, rigid->convex.centre) || !quat_equal(from.rotation, record->rotation);
    bool turns =
        record->kind != BODY_ACTOR && fabs(quat_dot(record->rotation, rigid->next.rotation)) < 1 - 1e-15;
    vec3 turn = turns ? quat_turn_between(record->rotation, rigid->next.rotation) : v3_splat(0);
    vec3 motion = v3_sub(transform_point(rigid->next, rigid->offset), rigid->convex.centre);
    rigid->velocity = v3_limit(v3_scale(motion, sim->settings.rate), SPEED_LIMIT);
    rigid->spin = v3_limit(v3_scale(turn, sim->settings.rate), SPIN_LIMIT);
    rigid->motion = v3_scale(rigid->velocity, sim->step);
    if (entity)
        drive_limit_push(sim, rigid);
    rigid->steady = !jumped && !turns && v3_length2(motion) < 1e-18;
    if (jumped)
        joints_note_teleport(sim, rigid, from);
    if (is_holder(rigid))
        move_riders(sim, rigid, from, jumped);
    if (rigid->joint_count > 0 && !rigid->steady)
        wake_partners(sim, rigid);
    if (rigid->type == MOTION_SENSOR) {
        notify_neighbours(sim, rigid, NULL);
        return;
    }
    double angular_margin = min_of(v3_length(turn), 2) * rigid->outer_radius;
    refit(sim, rigid,
          aabb_grow(aabb_sweep(rigid_bounds(rigid), rigid->motion), rigid->skin + angular_margin));
    struct lookup lookup = lookup_near(rigid, rigid->reach);
    lookup.visits = MOVER_VISITS;
    if (rigid->steady ||
        visit_rigids(sim, MOTION_DYNAMIC, &lookup, wake_if_hit, &(struct mover_sweep){sim, rigid}))
        return;
    // There are too many to test, so it wakes all that it might hit.
    notify_neighbours(sim, rigid, NULL);
    struct notice notice = notice_from(rigid, EFFECT_WAKE, rigid->reach);
    notice.reason = "touched";
    notify(sim, notice);
}

void plan_movers(struct sim *sim) {
    ARRAY_EACH (rigid, &sim->movers)
        if (!is_abandoned(sim))
            plan(sim, *rigid);
}

// True if it is still in motion.
static bool advance(struct sim *sim, struct rigid *rigid, struct sim_output *output) {
    struct body *record = &rigid->record;
    vec3 before = rigid->convex.centre;
    record->position = rigid->next.position;
    record->rotation = rigid->next.rotation;
    rigid_place(rigid);
    aabb bounds = rigid_bounds(rigid);
    if (rigid->type == MOTION_SENSOR) {
        // It also notices what it has passed on the way.
        rigid->moved = v3_sub(rigid->convex.centre, before);
        rigid->travel_step = sim->step_number;
        bounds = aabb_sweep(bounds, v3_neg(rigid->moved));
    }
    if (!aabb_contains(rigid->reach, bounds)) {
        // A zone, or something too fast for the solver, which then only sees it arrive.
        notify(sim, notice_from(rigid, EFFECT_DISTURB, rigid->reach));
        refit(sim, rigid, aabb_grow(bounds, rigid->skin));
        notify_neighbours(sim, rigid, "a neighbour was moved");
    } else if (!body_is_posed(record)) {
        if (rigid->type == MOTION_SENSOR)
            notify(sim, notice_from(rigid, EFFECT_CHECK_ZONES, rigid->box));
        notify(sim, notice_from(rigid, EFFECT_DISTURB, rigid->reach));
    }
    if (body_is_posed(record)) {
        bool moves = drive_is_extrapolating(rigid) || !drive_has_arrived(rigid) || rigid->ride.owes_stop;
        if (!moves)
            rigid->ride.twist = (struct twist){0};
        return body_is_carried(record) ? carrying_report(sim, rigid, moves, output) : moves;
    }

    record->awake = !travel_has_arrived(record);
    record->velocity = record->awake ? rigid->velocity : v3_splat(0);
    record->spin = record->awake ? rigid->spin : v3_splat(0);
    if (!record->awake) {
        record->travel_speed = record->turn_speed = 0;
        array_push(&output->events,
                   (struct event){EVENT_MOVED, record->handle, .position = record->position});
    }
    array_push(&output->motions, body_motion(record));
    return record->awake;
}

void advance_movers(struct sim *sim, struct sim_output *output) {
    for (size_t i = 0; i < sim->movers.count && !is_abandoned(sim);) {
        struct rigid *rigid = sim->movers.items[i];
        if (advance(sim, rigid, output))
            i++;
        else
            deactivate(sim, rigid);
    }
}
