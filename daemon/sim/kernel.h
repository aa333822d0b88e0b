// The solver's inner loops, for one width of vector.
#pragma once

#include "daemon/sim/solver.h"

enum { KERNEL_ALIGNMENT = 32 };

struct kernel {
    uint32_t width;
    size_t bundle_size;

    // `order` holds `width` contact numbers for each bundle; the task's count of contacts marks an empty
    // lane. No body that can move is in a bundle twice. `memory` has room for the bundles.
    void (*run)(const struct solver_task *task, const uint32_t *order, size_t bundle_count, void *memory);
};

const struct kernel *kernel_portable(void);
const struct kernel *kernel_avx2(void);
