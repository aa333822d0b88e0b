// Counts the system calls and the allocations of a piece of code, which runs in a child process.
#pragma once

#include <stdbool.h>

struct reading {
    long system_calls, allocations;
};

// False if the system does not let a process filter its calls. A call that is counted is not carried out.
bool meter_run(void (*work)(void *context), void *context, struct reading *reading);
