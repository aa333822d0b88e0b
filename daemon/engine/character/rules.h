// How a character moves in one tick. Lengths are metres, velocities metres a tick, and z is up.
#pragma once

#include "daemon/engine/character/slide.h"

struct controls {
    vec3 move;
    bool jump, sneak;
    enum rules rules;
    double speed_factor;
};

// Returns the height of the fall that ended in this tick, or 0.
double walker_tick(struct walker *walker, const struct controls *controls);

// The STATE flags.
uint32_t walker_state(const struct walker *walker);

// How the move acts on one who is in that state: a move of length 1 adds `acceleration` before the box moves,
// and `drag` of the velocity is kept afterwards.
struct handling {
    double acceleration, drag;
};

struct handling walker_handling(uint32_t state, bool sneak, double speed_factor);
