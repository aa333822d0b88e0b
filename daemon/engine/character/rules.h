// How a character moves in one tick. Pure: all that it knows of the world comes through an `environment`.
// Lengths are metres, velocities metres a tick, and z is up.
#pragma once

#include "protocol/records.h"

struct walker {
    vec3 position; // Of the centre of its box.
    vec3 half;     // Of the box.
    vec3 velocity;
    bool on_ground;    // The last move was cut short on its way down.
    bool against_wall; // The last move was cut short sideways.
    double fall_distance;
};

struct controls {
    vec3 move;
    bool jump, sneak;
    enum rules rules;
};

struct environment {
    void *context;
    // Offsets the walker by its velocity as far as solids allow, takes what was blocked off the velocity,
    // and sets `on_ground` and `against_wall`.
    void (*move)(void *context, struct walker *walker);
    bool (*touches_medium)(void *context, aabb box, enum medium medium);
    bool (*touches_solid)(void *context, aabb box);
};

// Returns the height of the fall that ended in this tick, or 0.
double walker_tick(struct walker *walker, const struct controls *controls, const struct environment *world);

// The STATE flags.
uint32_t walker_state(const struct walker *walker, const struct environment *world);
