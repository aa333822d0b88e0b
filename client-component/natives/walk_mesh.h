// Questions about the daemon's navigation mesh.
#pragma once

#include "protocol/records.h"

// The longest that one question waits for tiles to be built. They are built on all the same.
#define WALK_WAIT_SECONDS 0.5

// True if the answer is WALK_FOUND. Otherwise its outcome says why not; it is WALK_PENDING if the query
// failed. The points last until the next link_ or mirror_ call.
bool walk_ask(enum method method, struct walk_query query, struct walk_answer *answer);
