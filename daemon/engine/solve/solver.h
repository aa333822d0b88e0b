// Finds the impulses of a group of contacts, several contacts at a time. It works in floats on velocities and
// on offsets from each body's centre, so its accuracy is the same anywhere in the world.
#pragma once

#include "common/array.h"
#include "daemon/engine/solve/task.h"

// A contact may get a wide contact to itself if its two bodies have this many earlier ones between them.
enum { SOLVER_COLOURS = 63 };

// All zeros is ready for use. It only keeps memory from one task to the next.
struct solver {
    bool portable; // Do not use AVX2 even where there is some.
    ARRAY(uint64_t) used_colours;
    ARRAY(uint32_t) colours, order, unconverged;
    ARRAY(char) rows;
    ARRAY(struct island_progress) islands;
};

void solver_run(struct solver *solver, const struct solver_task *task);
size_t solver_memory(const struct solver *solver);
void solver_free(struct solver *solver);
