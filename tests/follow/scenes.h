// The scenes that following is measured on. Each runs on a flat mesh, in a rig of its own.
#pragma once

#include "tests/follow/gauge.h"

enum scene {
    SCENE_POOL,
    SCENE_EIGHT_POOLS,
    SCENE_WAVES,
    SCENE_CROWD,
    SCENE_CROWD_AT_REST,
    SCENE_FALLING_CRATE,
    SCENE_RAIN,
    SCENE_COUNT
};

const char *scene_name(enum scene scene);

// The most updates a second that it may cost.
double scene_goal(enum scene scene);

// Measures from second `from` to second `until`.
struct reading scene_run(enum scene scene, uint64_t seed, double from, double until);
