// The move that an object is on, as the planner pictures it, and the reasons for replacing it.
#pragma once

#include "protocol/records.h"

// One move may turn this far, in radians. The rest of half a turn is left for a late start.
#define MOST_TURN (0.94 * PI)

// What decides how closely an object must follow.
struct sync_tolerance {
    double error; // The sync error.
    double reach; // From the model's origin to its far end.
};

// No turn can move any point of such a body by more than its sync error.
static inline bool tolerates_any_turn(struct sync_tolerance sync) {
    return 2 * sync.reach <= sync.error * (1 + 1e-6);
}

// The square of the distance by which the difference of two rotations moves the far end: the chord
// 2 reach sin(angle / 2), where the dot product of the quaternions is cos(angle / 2).
static inline double turn_distance2(struct sync_tolerance sync, quat a, quat b) {
    double cosine = quat_dot(a, b);
    return 4 * sync.reach * sync.reach * max_of(0, 1 - cosine * cosine);
}

// Times are those of steps, in seconds.
struct current_move {
    transform from, to;
    double start, end;
    double renewal; // A review after this finds that the move is over.

    double gap, turn_gap; // What it had to close at the start, in metres; the turn at the far end.
    bool lags;            // It spins faster than a move can show, so its angle says nothing.
    bool ends_at_touch;   // Or at anything else that the forecast could not see past.
    vec3 spin;            // What the body is expected to have, from `steady_from` on.
    double steady_from;

    // The rotation at `shown_time`, and its change in a step. This saves a slerp at each review.
    quat shown, step_turn;
    double shown_time;
};

struct current_move still_move(transform pose, double now);

// `interval` is the time between the reviews to come.
struct current_move straight_move(transform from, transform to, double now, double duration, double interval);

vec3 shown_position(const struct current_move *move, double now);
transform shown_pose(const struct current_move *move, double now);

// Whether the body's latest motion calls for a new move. `velocity` is the body's, and `last_velocity` that
// of `interval` seconds earlier.
bool needs_replan(struct current_move *move, struct sync_tolerance sync, const struct motion *motion,
                  vec3 velocity, vec3 last_velocity, double now, double interval);
