// One move of an object, as players see it, and how to plan one that the game will carry out.
#pragma once

#include "common/vec.h"

struct linear_move {
    transform from, to;
    double start, end; // It stands at `to` from the end on.
};

// A move that waits, on this server's clock.
struct waiting_move {
    transform target;
    double arrival, duration, priority;
    bool rest;
};

static inline struct linear_move move_still(transform pose) {
    return (struct linear_move){pose, pose, -INFINITY, -INFINITY};
}

vec3 move_position(const struct linear_move *move, double now);
transform move_pose(const struct linear_move *move, double now);

// Too close for anybody to tell apart.
bool positions_match(vec3 a, vec3 b);
bool rotations_match(quat a, quat b);

// The move that comes closest to taking an object from `from` to `to` in `duration` seconds. It always has
// some length, because an object turns only while it travels. It is never so slow that a tick of `tick`
// seconds is lost in the server's floats, because it would never end. With `exact`, it ends within a
// millimetre of `to`, at the price of ending early.
struct linear_move move_plan(transform from, transform to, double now, double duration, double tick,
                             bool exact);

// Angles in [0, 360) for that rotation. Unlike the ones that the server reports, they are exact also for a
// model that points almost straight up or down, as a crate on its side does.
vec3 exact_angles(quat rotation);

// Metres a second.
double move_speed(const struct linear_move *move);

// False if an object on `current` is there already, or on its way to be there in time.
bool move_is_needed(const struct linear_move *current, const struct waiting_move *move, double now);

// How long it should take if it is sent now. `late` says that the budget has held it back.
double move_seconds_left(const struct waiting_move *move, double now, bool late);

// Whether what the daemon sent fits the server's floats.
bool pose_is_sane(vec3 position, quat rotation);
bool duration_is_sane(double seconds);
