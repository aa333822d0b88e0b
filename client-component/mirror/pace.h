// The velocity of an entity that the server or a script moves, judged by its positions.
//
// An NPC reports its velocity in one unit while it walks or drives to a point, in one 20 times larger while
// it plays a recording, and not at all when a script puts it from place to place, as it may an actor or a
// vehicle.
#pragma once

#include "common/vec.h"

#include <stdbool.h>

// All zeros is an entity that has stood still.
struct pace {
    vec3 way;       // The latest steps, the older ones counting less,
    double seconds; // and the time that they took.
    vec3 latest;    // The velocity over the last step alone.
    int steady;     // How many steps in a row were like the one before. A teleport is not.
    bool walks;     // What it reports has proved to be in the unit of a walk.
};

// It has moved by `step`, `seconds` after it last did.
void pace_note(struct pace *pace, vec3 step, double seconds);

// `reported` is in m/s if it is in the unit of a walk. Steps faster than `fastest` count as teleports unless
// the report bears them out.
vec3 pace_velocity(struct pace *pace, vec3 reported, double fastest);
