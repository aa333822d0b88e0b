// The solver's inner loops, for one width of vector.
#pragma once

#include "daemon/engine/solve/solver.h"

enum { KERNEL_ALIGNMENT = 32 };

enum stage { STAGE_SPEEDS = 1, STAGE_OVERLAPS = 2, STAGE_REBOUND = 4 };

// How the passes are going for one island.
struct progress {
    float momentum;            // How much of its trend it follows; negative once it has settled.
    float energy, last_energy; // The size of the changes in this pass and the last.
    float error;               // The largest change of speed in this pass.
    uint32_t stages;           // Those that it needs.
};

struct kernel {
    uint32_t width;
    size_t bundle_size;

    // `order` holds `width` contact numbers for each bundle; the task's count of contacts marks an empty
    // lane. No body that can move is in a bundle twice. `memory` has room for the bundles.
    void (*run)(const struct solver_task *task, const uint32_t *order, size_t bundle_count, void *memory,
                struct progress *islands, uint32_t *going);
};

const struct kernel *kernel_portable(void);
const struct kernel *kernel_avx2(void);
