// What one agent does in a tick, from its heading to its input.
#pragma once

#include "daemon/nav/agent.h"

// A character that gains less than half a metre in this time, though it tries, is stuck.
#define STUCK_SECONDS 3.0

// Sets its `heading`, `rank` and `wish`.
void agent_choose_wish(struct agent *agent);

// Once its `step` is known.
struct steering agent_steering(struct agent *agent);
