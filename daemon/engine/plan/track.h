// The planner's record of one body, and the planning of its next move.
#pragma once

#include "daemon/engine/plan/fit.h"

// How long an object takes to join a body that has halted or fallen asleep.
#define GLIDE_SECONDS 0.1

struct track {
    uint64_t handle;
    struct sync_tolerance sync;
    bool character;
    bool jointed;            // When its last move was planned.
    bool travels;            // It is a static.
    bool has_model, tracked; // With neither, only its teleports are counted.
    uint64_t unseen_by;      // Shards that have no object for it; see rate_limit.h.
    bool watched;            // See planner_watch().
    bool starts_afresh;      // Its objects are put on the body at its next motion.
    uint32_t teleports;
    bool teleport_pending; // No move has carried the count yet.

    // The body, as last heard of. A character's velocity is how it really moved, not what it stores.
    transform pose;
    vec3 velocity, last_velocity, spin, last_spin;
    uint32_t state;
    bool awake;

    struct current_move move;
    uint32_t queue_place; // One more than its index among those that wait for a move; 0 if it does not.
};

// Room to work in, too large for a stack.
struct plan_scratch {
    struct local_geometry near;
    struct forecast forecast;
};

struct track track_make(const struct body *body, const struct shape *shape, double now);

// Seconds between its motions.
double track_interval(const struct track *track, const struct physics_settings *settings);

void track_take_motion(struct track *track, const struct motion *motion);

// Sets a new move from where players see the object now. With `thrifty`, moves are too scarce to spend one
// on closing a gap quickly, or on touching something that gives way.
void track_plan(struct track *track, struct plan_scratch *scratch, const struct sim *sim,
                const struct physics_settings *settings, double now, bool scarce);

// Sets the move that ends exactly where the sleeping body lies.
void track_plan_rest(struct track *track, double now);
