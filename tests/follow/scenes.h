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

// For a rig of your own: sets a scene around `centre`, with up to 50 walkers if it has any. Call scene_tick()
// with it in every tick, and free() it.
struct stage *scene_begin(enum scene scene, uint64_t seed, vec3 centre, int players);
void scene_tick(void *context);
vec3 scene_walker(const struct stage *stage, int index);
