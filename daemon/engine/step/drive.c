// Players, vehicles, actors and characters follow the poses that they are given.
//
// A pose may be a teleport, and its velocity may be wrong. So where a body goes is one thing, and how fast it
// pushes another: never much faster than its trusted speed, which its positions have borne out. Whatever it
// then overlaps is eased out by the solver, with no velocity.
#include "daemon/engine/step/state.h"

// A pose is extrapolated by its velocity for this long at most.
#define EXTRAPOLATION_TIME 0.1

// Poses come unevenly, so each is off by up to this much time. Jumping to it would kick whatever is being
// pushed, so that part of the error is worked off gently.
#define JITTER_TIME 0.035
#define EASING_SPEED 0.4
#define EASING_SHARE 0.03

// Even that would shake the cargo off a vehicle, as would the steps between the rotations of its poses. So
// one with a shape of its own works its error off through two filters in a row, and so it does its turn.
// Seconds.
#define SMOOTH_ERROR_TIME 0.6
#define SMOOTH_EASING_TIME 0.2
#define SMOOTH_TURN_TIME 0.025

#define ARRIVAL_DISTANCE 1e-6

// A velocity that no earlier pose bears out is extrapolated at no more than this.
#define UNPROVEN_SPEED_LIMIT 15.0

// Seconds for which the evidence about a body's velocities lasts.
#define EVIDENCE_TIME 0.5

// A body jumps if it is further from its pose than this. A vehicle or an actor is never held back, so it is
// off only by rounding and by what it covers while a pose is late.
#define DRIVEN_JUMP_DISTANCE 1.0
#define KINEMATIC_JUMP_DISTANCE 0.1
#define LATE_TIME 0.2

static double jump_distance(const struct rigid *rigid) {
    return rigid->type == MOTION_DRIVEN
               ? DRIVEN_JUMP_DISTANCE
               : KINEMATIC_JUMP_DISTANCE + LATE_TIME * v3_length(rigid->drive.velocity);
}

// A character's pose is exact and comes on time.
static vec3 extrapolated(const struct rigid *rigid, double age) {
    const struct drive *drive = &rigid->drive;
    double time = rigid->record.kind == BODY_CHARACTER ? 0 : min_of(age, EXTRAPOLATION_TIME);
    return within_world(v3_add_scaled(drive->position, drive->velocity, time));
}

static vec3 origin_of(const struct rigid *rigid) {
    return rigid->type == MOTION_DRIVEN ? v3_sub(rigid->convex.centre, rigid->offset)
                                        : rigid->record.position;
}

bool drive_is_extrapolating(const struct rigid *rigid) {
    return rigid->record.kind != BODY_CHARACTER && rigid->drive.age < EXTRAPOLATION_TIME - 1e-9 &&
           v3_length2(rigid->drive.velocity) > 0;
}

bool drive_has_arrived(const struct rigid *rigid) {
    vec3 error = v3_sub(extrapolated(rigid, rigid->drive.age), origin_of(rigid));
    return v3_length2(error) < ARRIVAL_DISTANCE * ARRIVAL_DISTANCE;
}

bool drive_must_jump(const struct rigid *rigid) {
    return v3_distance(extrapolated(rigid, rigid->drive.age), origin_of(rigid)) > jump_distance(rigid);
}

// A character with no moving object near its way need not be stepped there.
static bool place_if_alone(struct sim *sim, struct rigid *rigid) {
    vec3 centre = v3_add(rigid->drive.position, rigid->offset), way = v3_sub(centre, rigid->convex.centre);
    if (rigid->neighbours.count > 0 || v3_length2(way) > 1)
        return false;
    if (refit(sim, rigid, aabb_sweep(aabb_grow(rigid_bounds(rigid), rigid->skin), way)) || rigid->unpaired)
        find_pairs(sim, rigid);
    if (rigid->neighbours.count > 0)
        return false;
    rigid->convex.centre = centre;
    return true;
}

// Holds the way that the last pose's velocity promised against the way that the body has gone since. Returns
// the share of its velocities that can be believed, or -1 with no evidence.
static double weigh_evidence(const struct sim *sim, struct drive *drive, vec3 position) {
    double elapsed = (sim->step_number - drive->step_number) * sim->step, speed = drive->claimed_speed;
    if (speed == 0 || elapsed > EVIDENCE_TIME) {
        drive->promised = drive->covered = 0;
        return -1;
    }
    double progress = v3_dot(v3_sub(position, drive->position), drive->heading),
           kept = 1 / (1 + elapsed / EVIDENCE_TIME);
    drive->promised = drive->promised * kept + speed * elapsed;
    // A teleport is no evidence of speed.
    drive->covered = drive->covered * kept + clamp(progress, 0, speed * (elapsed + JITTER_TIME));
    if (drive->promised == 0)
        return -1;
    bool agrees = drive->promised - drive->covered <= min_of(speed * JITTER_TIME, drive->promised / 2);
    // The time is uncertain, and too low a speed does less harm than too high.
    return agrees ? 1 : drive->covered / (drive->promised + speed * JITTER_TIME);
}

void drive_set_pose(const struct sim *sim, struct rigid *rigid, vec3 position, quat rotation, vec3 velocity) {
    struct drive *drive = &rigid->drive;
    position = within_world(position);
    velocity = v3_limit(velocity, SPEED_LIMIT);
    double speed = v3_length(velocity);
    if (rigid->record.kind == BODY_CHARACTER) {
        *drive = (struct drive){position, velocity, rotation, .trusted_speed = speed};
        return;
    }
    if (!drive_is_extrapolating(rigid))
        drive->aim = rigid->record.rotation;
    double share = weigh_evidence(sim, drive, position);
    // The evidence is about the last velocity, so a sudden greater one waits for the next pose.
    drive->trusted_speed = max_of(share, 0) * min_of(speed, drive->claimed_speed);
    drive->velocity =
        v3_limit(v3_scale(velocity, share < 0 ? 1 : share), drive->trusted_speed + UNPROVEN_SPEED_LIMIT);
    drive->claimed_speed = speed;
    drive->heading = v3_normalize(velocity);
    drive->position = position;
    drive->rotation = rotation;
    drive->age = 0;
    drive->step_number = sim->step_number;
}

void take_pose(struct sim *sim, struct rigid *rigid, vec3 position, quat rotation, vec3 velocity) {
    drive_set_pose(sim, rigid, position, rotation, velocity);
    rigid->record.velocity = rigid->drive.velocity;
    if (rigid->record.kind == BODY_CHARACTER) {
        rigid->record.position = rigid->drive.position;
        zones_note_body(sim, rigid);
        if (rigid->slot == NOWHERE && place_if_alone(sim, rigid))
            return;
    }
    if (rigid->type == MOTION_KINEMATIC) {
        start_moving(sim, rigid);
        return;
    }
    rigid->record.rotation = rotation;
    if (drive_is_extrapolating(rigid) || !drive_has_arrived(rigid))
        wake(sim, rigid, "given a pose", 0);
}

static void jump(struct sim *sim, struct rigid *rigid, vec3 position) {
    notify_neighbours(sim, rigid, "a neighbour was moved");
    rigid->record.position = position;
    rigid->record.rotation = rigid->drive.aim = rigid->drive.rotation;
    rigid->drive.easing = v3_splat(0);
    rigid_place(rigid);
    rigid->drift = INFINITY;
}

// How far the turn to its pose takes the far end of a vehicle or a carried body. The other kinds stay
// upright.
static double turn_distance(const struct rigid *rigid) {
    double cosine = quat_dot(rigid->record.rotation, rigid->drive.rotation);
    return rigid->record.kind == BODY_VEHICLE || body_is_carried(&rigid->record)
               ? 2 * rigid->outer_radius * sqrt(max_of(0, 1 - cosine * cosine))
               : 0;
}

// How much of its error a vehicle with a shape of its own makes up in this step.
static vec3 ease_smoothly(const struct sim *sim, struct drive *drive, vec3 error, double speed) {
    vec3 excused = v3_limit(error, speed * JITTER_TIME);
    drive->easing = v3_lerp(drive->easing, v3_scale(excused, 1 / SMOOTH_ERROR_TIME),
                            sim->step / (sim->step + SMOOTH_EASING_TIME));
    return v3_add_scaled(v3_sub(error, excused), drive->easing, sim->step);
}

quat drive_rotation(const struct sim *sim, struct rigid *rigid) {
    struct drive *drive = &rigid->drive;
    if (!has_own_vehicle_shape(rigid) || !drive_is_extrapolating(rigid))
        return drive->aim = drive->rotation;
    double share = sim->step / (sim->step + SMOOTH_TURN_TIME);
    drive->aim = quat_slerp(drive->aim, drive->rotation, share);
    return quat_slerp(rigid->record.rotation, drive->aim, share);
}

vec3 drive_velocity(struct sim *sim, struct rigid *rigid) {
    struct drive *drive = &rigid->drive;
    bool extrapolating = drive_is_extrapolating(rigid);
    vec3 now = extrapolated(rigid, drive->age), then = extrapolated(rigid, drive->age + sim->step);
    drive->age += sim->step;
    vec3 error = v3_sub(now, origin_of(rigid));
    double distance = v3_length(error), speed = v3_length(drive->velocity);
    if (distance > jump_distance(rigid) || turn_distance(rigid) > jump_distance(rigid)) {
        jump(sim, rigid, now);
    } else if (extrapolating && has_own_vehicle_shape(rigid)) {
        now = v3_sub(now, ease_smoothly(sim, drive, error, speed));
    } else if (distance > 0) {
        drive->easing = v3_splat(0);
        double excused = min_of(distance, speed * JITTER_TIME);
        double easing = EASING_SPEED + (extrapolating ? EASING_SHARE * speed : speed);
        double share = (distance - excused + min_of(excused, easing * sim->step)) / distance;
        now = v3_add_scaled(now, error, -share);
    }
    vec3 velocity = v3_scale(v3_sub(then, now), 1 / sim->step);
    return rigid->type == MOTION_DRIVEN ? v3_limit(velocity, speed + CATCH_UP_SPEED) : velocity;
}

// A surface that moves at u sends a body at rest off at up to (1 + bounce) u. With s the trusted speed, that
// is held to 2 s + CATCH_UP_SPEED.
void drive_limit_push(const struct sim *sim, struct rigid *rigid) {
    double trusted = rigid->drive.trusted_speed, fastest = 2 * trusted + CATCH_UP_SPEED;
    rigid->velocity = v3_limit(rigid->velocity, trusted + CATCH_UP_SPEED);
    rigid->motion = v3_scale(rigid->velocity, sim->step);
    double speed = v3_length(rigid->velocity);
    rigid->spin = v3_limit(rigid->spin, max_of(0, fastest - speed) / rigid->outer_radius);
    speed += v3_length(rigid->spin) * rigid->outer_radius;
    rigid->bounce_limit = speed > 0 ? max_of(0, fastest / speed - 1) : INFINITY;
}
