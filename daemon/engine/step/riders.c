// A rider is a moving object that lies on or in a holder: a carried body, or a vehicle with a shape of its
// own.
//
// A holder follows poses, so it jumps, starts late and changes its speed in steps. None of that is real, and
// through contacts it would throw a rider off or leave it in a wall. So a rider is given all of its holder's
// motion outright, except for the acceleration that the poses' velocities show. Contacts must supply that.
#include "daemon/engine/step/state.h"

// Seconds, of each of the two filters that a holder's velocity passes before its riders feel it.
#define FELT_TIME 0.15

// A pose that loses this share of the last one's velocity, and so many m/s more, is a crash.
#define CRASH_SHARE 0.5
#define CRASH_SPEED 2.0

// Metres a second squared. A player turns about in a few frames, and arms would cushion that.
#define ARMS_ACCELERATION 3.0

// A script that moves both a vehicle and its load does so up to this many seconds before the pose comes.
#define PLACED_TIME 0.05

struct probe {
    struct convex core;
    vec3 way;
    double tolerance;
};

static bool misses_probe(void *context, const struct part *part) {
    const struct probe *probe = context;
    struct separation axis =
        find_separation(&probe->core, &part->convex, v3_length(probe->way), probe->tolerance);
    return axis.distance >= 0 &&
           time_of_impact(&probe->core, &part->convex, probe->way, probe->tolerance, &axis) > 1;
}

// Whether the holder lies that way from the middle of a body. With no direction, whether it is there.
static bool finds_holder(const struct rigid *holder, const struct rigid *rigid, vec3 direction) {
    double radius = max_of(rigid->inner_radius / 2, rigid->tolerance);
    double length = holder->outer_radius + v3_distance(holder->convex.centre, rigid->convex.centre);
    struct probe probe = {convex_sphere(rigid->convex.centre, radius), v3_scale(direction, length),
                          radius / 8};
    return !rigid_visit_parts(holder, aabb_sweep(convex_bounds(&probe.core), probe.way), misses_probe,
                              &probe);
}

static bool is_over(const struct rigid *holder, const struct rigid *rigid) {
    return finds_holder(holder, rigid, v3(0, 0, -1)) && !finds_holder(holder, rigid, v3_splat(0));
}

static bool is_walled_in(const struct rigid *holder, const struct rigid *rigid) {
    static const vec3 sides[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (!finds_holder(holder, rigid, sides[i]))
            return false;
    return true;
}

// A carried body passes through walls and people, which would press what it holds out through its side.
static bool shelters(const struct rigid *holder, const struct rigid *rigid) {
    const struct body *a = &holder->record, *b = &rigid->record;
    return body_is_carried(a) && rigid_is_free(rigid) && rigid_meets_fixed(rigid, holder) &&
           layers_meet(a->world, b->world) && layers_meet(a->interior, b->interior) &&
           is_walled_in(holder, rigid) && is_over(holder, rigid);
}

static bool may_ride(const struct sim *sim, const struct rigid *holder, const struct rigid *rigid) {
    return rigid != holder && rigid_is_free(rigid) && !rigid->sunk && rigid->mark != sim->marks &&
           (rigid->ridden_step != sim->step_number || rigid->holder == holder->record.handle ||
            !rigid->holder) &&
           rigid_meets_fixed(rigid, holder);
}

static void board(struct sim *sim, const struct rigid *holder, struct rigid *rigid) {
    rigid->mark = sim->marks;
    rigid->holder = holder->record.handle;
    rigid->ridden_step = sim->step_number;
    array_push(&sim->riders, rigid);
}

struct boarding {
    struct sim *sim;
    const struct rigid *holder;
    struct lookup lookup;
};

// What is in the air over a vehicle rides only if it did before, as a ball that bounces on the bed.
static bool board_if_held(void *context, struct rigid *rigid) {
    struct boarding *boarding = context;
    const struct rigid *holder = boarding->holder;
    if (!may_ride(boarding->sim, holder, rigid) || !aabb_overlaps(rigid_bounds(rigid), boarding->lookup.box))
        return true;
    bool stays =
        rigid->holder == holder->record.handle || (holder->parts && holder->record.kind == BODY_MOVING);
    struct approach at_rest = {.margin = 2 * rigid->skin, .tolerance = rigid->tolerance};
    if (is_over(holder, rigid) && (stays || meets_mover(rigid, holder, &at_rest)))
        board(boarding->sim, holder, rigid);
    else if (rigid->holder == holder->record.handle && !rigid->sheltered)
        rigid->holder = 0;
    return true;
}

void find_riders(struct sim *sim, const struct rigid *holder) {
    sim->riders.count = 0;
    sim->marks++;
    struct boarding boarding = {sim, holder,
                                lookup_near(holder, aabb_grow(rigid_bounds(holder), holder->skin))};
    visit_rigids(sim, MOTION_DYNAMIC, &boarding.lookup, board_if_held, &boarding);
    // Then what is stacked on those. A pair that has slept since it was made has no points.
    for (size_t i = 0; i < sim->riders.count && !is_abandoned(sim); i++) {
        const struct rigid *rider = sim->riders.items[i];
        ARRAY_EACH (link, &rider->neighbours) {
            struct rigid *other = link->other;
            bool touches =
                link->has_points || (link->pair->step == 0 && aabb_overlaps(rider->reach, other->reach));
            if (touches && may_ride(sim, holder, other) && is_over(holder, other))
                board(sim, holder, other);
        }
    }
}

static vec3 velocity_at(struct twist twist, vec3 centre, vec3 point) {
    return v3_add(twist.linear, v3_cross(twist.angular, v3_sub(point, centre)));
}

// A rider goes along a tangent, and in this step a holder's turn bends away from that by so much.
static vec3 bend_at(const struct sim *sim, const struct rigid *holder, vec3 point) {
    vec3 arm = v3_sub(point, holder->convex.centre);
    vec3 turn = v3_scale(holder->spin, holder->type == MOTION_KINEMATIC ? sim->step : 0);
    return v3_sub(quat_rotate(quat_from_turn(turn), arm), v3_add(arm, v3_cross(turn, arm)));
}

static bool was_just_placed(const struct sim *sim, const struct rigid *rigid) {
    return rigid->placed_step && (sim->step_number - rigid->placed_step) * sim->step < PLACED_TIME;
}

// Takes the riders from the holder as it was to the holder as it is. They are left `behind` by that velocity.
static void bring_riders(struct sim *sim, struct rigid *holder, transform from, struct twist twist,
                         vec3 behind, bool jumped) {
    transform shift = transform_mul(body_place(&holder->record), transform_inverse(from));
    vec3 old_centre = transform_point(from, holder->offset);
    struct twist old = holder->ride.twist;
    ARRAY_EACH (each, &sim->riders) {
        struct rigid *rider = *each;
        struct body *record = &rider->record;
        if (jumped && holder->record.kind == BODY_VEHICLE && was_just_placed(sim, rider))
            continue;
        vec3 own = v3_sub(record->velocity, velocity_at(old, old_centre, rider->convex.centre));
        vec3 own_spin = v3_sub(record->spin, old.angular);
        transform place = body_place(record);
        if (jumped) {
            notify_neighbours(sim, rider, "a neighbour was moved");
            joints_note_teleport(sim, rider, place);
        }
        place = transform_mul(shift, place);
        vec3 centre = transform_point(place, rider->offset);
        vec3 given = v3_sub(velocity_at(twist, holder->convex.centre, centre), behind);
        place.position = v3_add(place.position, bend_at(sim, holder, centre));
        put_body(sim, rider, transform_make(place.position, quat_normalize(place.rotation)));
        wake(sim, rider, "what it lies on moved", holder->record.handle);
        record->velocity = v3_limit(v3_add(given, quat_rotate(shift.rotation, own)), SPEED_LIMIT);
        record->spin = body_limit_spin(record, v3_add(twist.angular, quat_rotate(shift.rotation, own_spin)));
        record->velocity.z = record->planar ? 0 : record->velocity.z;
        rider->stale = true;
    }
    holder->ride.twist = twist;
}

// The velocity that a holder has really gained in this step. With no velocity to trust, as when it sets off
// or its poses have stopped coming, nothing is known and so nothing is felt.
static vec3 feel(const struct sim *sim, struct rigid *holder) {
    const struct drive *drive = &holder->drive;
    struct ride *ride = &holder->ride;
    vec3 claimed =
        v3_scale(drive->heading, min_of(drive->claimed_speed, 2 * drive->trusted_speed + CATCH_UP_SPEED));
    vec3 change = v3_sub(claimed, ride->claimed), before = ride->felt;
    double speed = v3_length(ride->claimed), share = sim->step / (sim->step + FELT_TIME);
    bool known = ride->trusted && drive->trusted_speed > 0;
    bool crashed = -v3_dot(change, ride->claimed) > speed * (CRASH_SHARE * speed + CRASH_SPEED);
    ride->trusted = drive->trusted_speed > 0;
    ride->claimed = claimed;
    ride->eased = known && !crashed ? v3_lerp(ride->eased, claimed, share) : claimed;
    ride->felt = known && !crashed ? v3_lerp(ride->felt, ride->eased, share) : claimed;
    vec3 gain = known ? v3_sub(ride->felt, before) : v3_splat(0);
    bool in_arms = body_is_carried(&holder->record) && holder->record.carrier.kind != BODY_VEHICLE;
    return in_arms ? v3_limit(gain, ARMS_ACCELERATION * sim->step) : gain;
}

// Contacts see only so much of a holder's move. It makes the rest at once.
static void skip_unseen_move(const struct sim *sim, struct rigid *holder) {
    vec3 centre = v3_sub(transform_point(holder->next, holder->offset), holder->motion);
    quat rotation =
        quat_normalize(quat_mul(quat_from_turn(v3_scale(holder->spin, -sim->step)), holder->next.rotation));
    holder->record.rotation = rotation;
    holder->record.position = within_world(v3_sub(centre, quat_rotate(rotation, holder->offset)));
    rigid_place(holder);
}

static void set_sheltered(struct sim *sim, struct rigid *rigid, bool sheltered) {
    rigid->sheltered = sheltered;
    rigid->stale = rigid->unpaired = true;
    for (size_t i = rigid->neighbours.count; sheltered && i-- > 0;)
        if (rigid->neighbours.items[i].other->type == MOTION_DRIVEN)
            drop_pair_between(sim, rigid, rigid->neighbours.items[i].other);
}

void move_riders(struct sim *sim, struct rigid *holder, transform from, bool jumped) {
    struct ride *ride = &holder->ride;
    struct twist twist = {holder->velocity, holder->spin};
    vec3 gain = feel(sim, holder);
    bool moved = v3_length2(ride->twist.linear) + v3_length2(ride->twist.angular) > 0;
    ride->owes_stop = sim->riders.count > 0 && !holder->steady;
    if (holder->steady)
        twist = (struct twist){0};
    else if (sim->riders.count > 0)
        skip_unseen_move(sim, holder);
    if (moved || !holder->steady)
        bring_riders(sim, holder, from, twist, gain, jumped);
    ARRAY_EACH (rider, &sim->riders) {
        if (!(*rider)->sheltered && shelters(holder, *rider)) {
            set_sheltered(sim, *rider, true);
            array_push(&sim->sheltered, (*rider)->record.handle);
        }
    }
}

void hand_over_riders(struct sim *sim, struct rigid *holder, transform from) {
    struct twist twist = {holder->record.velocity, holder->record.spin};
    bool jumped = !v3_equal(from.position, holder->record.position) ||
                  !quat_equal(from.rotation, holder->record.rotation);
    bring_riders(sim, holder, from, twist, v3_splat(0), jumped);
}

void put_with_riders(struct sim *sim, struct rigid *holder, transform place) {
    transform from = body_place(&holder->record);
    find_riders(sim, holder);
    // Their own joints decide where jointed bodies go.
    for (size_t i = sim->riders.count; i-- > 0;)
        if (sim->riders.items[i]->joint_count > 0)
            array_swap_remove(&sim->riders, i);
    put_body(sim, holder, place);
    holder->ride.twist = (struct twist){holder->record.velocity, holder->record.spin};
    hand_over_riders(sim, holder, from);
}

void review_shelters(struct sim *sim) {
    for (size_t i = sim->sheltered.count; i-- > 0;) {
        struct rigid *rigid = find_rigid(sim, sim->sheltered.items[i]);
        if (rigid && rigid_is_free(rigid) && rigid->slot == NOWHERE)
            continue;
        const struct rigid *holder = rigid ? find_rigid(sim, rigid->holder) : NULL;
        if (holder && shelters(holder, rigid))
            continue;
        if (rigid)
            set_sheltered(sim, rigid, false);
        array_swap_remove(&sim->sheltered, i);
    }
}
