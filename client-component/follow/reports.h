// What the daemon is told about objects. A report is written when the batch leaves, so it is never stale, and
// a follower has at most one waiting.
#pragma once

#include "client-component/follow/followers.h"

enum {
    REPORT_HELD = 1,    // The budget made its object fall behind the plan.
    REPORT_PLACED = 2,  // It has a new object, which stands on the body.
    REPORT_REFUSED = 4, // A move came for it, and it has no object.
    REPORT_LEFT = 8,    // It has stopped showing nearby.
};

// Tells where its object is, or that it has none, with any of those flags.
void report(struct follower *follower, unsigned why);

// The same with no flag, which only a3dctl has a use for.
void report_if_watched(struct follower *follower);
void reports_set_watched(bool watched);

// Whether the daemon should get a batch even if no command waits.
bool reports_are_due(void);
// Sets `reports`, `budget`, and what viewers.h does. The rows last until the next call.
void reports_fill_batch(struct batch *batch);
