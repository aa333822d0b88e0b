// Turns times on a shard's clock into the daemon's. The quickest message so far tells how the two differ, so
// a message that was held up on its way does not shift what it speaks of. All zeros knows nothing yet.
#pragma once

#include "common/vec.h"

// Two machines' clocks drift apart by less than this many seconds a second.
#define CLOCK_DRIFT 2e-4

// What seems to have been longer on its way is taken to have been this long.
#define CLOCK_DELAY_LIMIT 1.0

struct shard_clock {
    double offset, learnt; // `learnt` is 0 until there is an offset.
};

// `time` is from a message that was taken at `now`, or is 0 for now. The result is no later than `now`.
static inline double shard_clock_read(struct shard_clock *clock, double time, double now) {
    if (time == 0)
        return now;
    double offset = now - time, drifted = clock->offset + (now - clock->learnt) * CLOCK_DRIFT;
    clock->offset = clock->learnt == 0 ? offset : clamp(drifted, offset - CLOCK_DELAY_LIMIT, offset);
    clock->learnt = now;
    return now - (offset - clock->offset);
}
