// Players, vehicles, actors and characters follow the poses that they are given.
#include "daemon/engine/step/state.h"

// A pose is extrapolated by its velocity for this long at most.
#define EXTRAPOLATION_TIME 0.1

// A player or a character may go this much faster than its pose.
#define CATCH_UP_SPEED 1.0

// Poses come unevenly, so each is off by up to this much time. Jumping to it would kick whatever is being
// pushed, so that part of the error is worked off gently.
#define JITTER_TIME 0.035
#define EASING_SPEED 0.4
#define EASING_SHARE 0.03

#define ARRIVAL_DISTANCE 1e-6

static double jump_distance(enum body_kind kind) {
    return kind == BODY_VEHICLE ? 30 : kind == BODY_ACTOR ? 10 : 1;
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
    return v3_distance(extrapolated(rigid, rigid->drive.age), origin_of(rigid)) >
           jump_distance(rigid->record.kind);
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

void take_pose(struct sim *sim, struct rigid *rigid, vec3 position, quat rotation, vec3 velocity) {
    rigid->drive = (struct drive){within_world(position), v3_limit(velocity, SPEED_LIMIT), rotation};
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
    rigid->record.rotation = rigid->drive.rotation;
    rigid_place(rigid);
    rigid->drift = INFINITY;
}

vec3 drive_velocity(struct sim *sim, struct rigid *rigid) {
    struct drive *drive = &rigid->drive;
    bool extrapolating = drive_is_extrapolating(rigid);
    vec3 now = extrapolated(rigid, drive->age), then = extrapolated(rigid, drive->age + sim->step);
    drive->age += sim->step;
    vec3 error = v3_sub(now, origin_of(rigid));
    double distance = v3_length(error), speed = v3_length(drive->velocity);
    if (distance > jump_distance(rigid->record.kind)) {
        jump(sim, rigid, now);
    } else if (distance > 0) {
        double excused = min_of(distance, speed * JITTER_TIME);
        double easing = EASING_SPEED + (extrapolating ? EASING_SHARE * speed : speed);
        double share = (distance - excused + min_of(excused, easing * sim->step)) / distance;
        now = v3_add_scaled(now, error, -share);
    }
    vec3 velocity = v3_scale(v3_sub(then, now), 1 / sim->step);
    return rigid->type == MOTION_DRIVEN ? v3_limit(velocity, speed + CATCH_UP_SPEED) : velocity;
}
