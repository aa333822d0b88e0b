// The shapes that take a worker to build: hollow ones, and compounds of hulls.
#pragma once

#include "daemon/space/space.h"

// Starts on the hollow shapes that requests have asked for, one at a time. No peer waits for them.
void make_wanted_hollows(struct space *space);

// For METHOD_DEFINE_COMPOUND. True if it has refused the request or given it to a worker.
bool divert_compound(const struct request *request, struct space *space);
