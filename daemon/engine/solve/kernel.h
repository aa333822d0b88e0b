// The solver's inner loops, for one width of vector.
#pragma once

#include "daemon/engine/solve/task.h"

enum { KERNEL_ALIGNMENT = 32 };

// How the passes are going for one island.
struct island_progress {
    float beta; // The share of its search direction that it follows; negative once converged.
    float residual, last_residual; // The squared norm of the changes in this pass and the last.
    float error;                   // The largest change of velocity in this pass.
    uint32_t stages;               // Those that it needs.
};

struct kernel {
    uint32_t width;
    size_t wide_size;

    // `order` holds `width` contact numbers for each wide contact; the task's count of contacts marks an
    // empty lane. No body that can move is in one wide contact twice. `memory` has room for them all.
    void (*run)(const struct solver_task *task, const uint32_t *order, size_t wide_count, void *memory,
                struct island_progress *islands, uint32_t *unconverged);
};

const struct kernel *kernel_portable(void);
const struct kernel *kernel_avx2(void);
