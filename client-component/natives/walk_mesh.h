// Questions about the daemon's navigation mesh.
#pragma once

#include "protocol/records.h"

// The time that a native has for all its questions. It waits for tiles only for the first part, so that a
// last answer has time to come. They are built on all the same.
struct walk_time {
    double waits_until, deadline;
};

struct walk_time walk_time_begin(void);

// True if the answer is WALK_FOUND. Otherwise its outcome says why not; it is WALK_PENDING if the query
// failed. The points last until the next link_ or mirror_ call.
bool walk_ask(struct walk_time time, enum method method, struct walk_query query, struct walk_answer *answer);
