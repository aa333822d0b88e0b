// What the daemon is told about objects. A report is written when the batch leaves, so it is never stale, and
// a follower has at most one waiting.
#pragma once

#include "client-component/follow/followers.h"

// Where its object is, or that it has none.
void report_if_watched(struct follower *follower);

// The budget made its object fall behind the plan.
void report_held(struct follower *follower);
// It has a new object, which stands on the body.
void report_placed(struct follower *follower);
// A move came for it, and it has no object.
void report_refused(struct follower *follower);

void reports_set_watched(bool watched);
