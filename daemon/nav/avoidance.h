// Keeps steered characters out of each other. Those behind give way to those in front, so that a crowd files
// through a door and does not press into it.
#pragma once

#include "common/table.h"
#include "daemon/nav/agent.h"

// Finds the agents near one. All zeros is empty.
struct neighbourhood {
    struct table first;    // By cell.
    struct table standing; // How many, by goal.
    ARRAY(uint32_t) next;
    struct agent *const *agents;
    double cell;
};

// The list may have NULLs, and must last while it is used.
void neighbourhood_fill(struct neighbourhood *neighbourhood, struct agent *const *agents, size_t count);
void neighbourhood_free(struct neighbourhood *neighbourhood);

// Makes a `step` of the agent's `wish`, and notes who holds it up.
void avoid_others(const struct neighbourhood *neighbourhood, struct agent *agent);
