// A seeded run of every kind of body and command, for the tests that hold of any input.
#pragma once

#include "tests/sim/lab.h"

struct storm {
    uint64_t seed;
    int steps;
    bool wild;         // Numbers come from the whole range that command_check lets through.
    bool portable;     // See sim_avoid_avx2.
    uint64_t scramble; // Changes the handles, and nothing else.
    bool controls;     // Adds air, rolling resistance, freezing, ignoring, wake and sleep.
};

// Returns a hash of every motion and event, with bodies named by their order of creation. The checks of
// lab_step hold throughout.
uint64_t storm_run(struct storm storm);
