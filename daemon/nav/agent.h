// A character as the navigator sees it. Lengths are metres, and a step is the level move of one tick.
#pragma once

#include "daemon/engine/character/rules.h"
#include "daemon/nav/way.h"

struct agent {
    uint64_t handle;

    // As of the last look.
    struct goal goal;
    struct way_ends ends;
    bool has_target;  // Else the body that it follows is missing,
    bool can_meet;    // or is in another world or interior, or off the edge of the mesh.
    bool target_gone; // It is missing for good.
    int patience;     // Ticks left until a body of a script, which it has seen, counts as that. Or 0.
    bool over_limit;
    double width, height;
    vec3 velocity; // A tick's.
    uint32_t state;
    struct handling handling;
    bool holds_jump; // Its script does.

    struct way *way; // NULL once its goal has ended. It is still walked round.
    struct heading heading;
    double top_step;
    vec3 wish, step;

    // It stands because it can get no nearer: 1 at the end of its path, and one more than its neighbour if it
    // stands behind others who do. 0 while it goes.
    unsigned rank;
    unsigned neighbour_rank; // The least of those next to it with the same goal, or 0.
    unsigned standing;       // How many with its goal stand.
    bool held_up;            // By other characters, in this tick,
    bool held_by_strangers;  // among whom is one with another goal, or none.

    // In ticks.
    int held, squeezing, stalled, bumping, wading;
    int skirting;
    bool changed_side;
    int waited; // Since it last came nearer than `least_left`, to a goal at `awaited_goal`.
    double least_left;
    vec3 awaited_goal;
    vec3 anchor, bearing; // Where it was when `stalled` began to count, and which way it was bound.

    struct steering last;
    bool unsent; // The engine may not have `last`.
};
