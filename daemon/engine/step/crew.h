// Threads that may help with a step. Which of them does what never shows in the result.
#pragma once

#include <stddef.h>

// The most threads in one step, its own included.
enum { CREW_LIMIT = 4 };

// `hand` is below CREW_LIMIT, and no two jobs that run at once have the same.
typedef void crew_job(void *context, size_t index, unsigned hand);

struct crew {
    // Calls the job once for each index below `count`, and returns when all calls have. NULL for no help.
    void (*run)(void *owner, size_t count, crew_job *job, void *context);
    void *owner;
};
