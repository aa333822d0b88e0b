// The bodies that wait for a move, and which of them go first when there is not room for all.
#pragma once

#include "common/array.h"

#include <stdint.h>

struct replan_request {
    uint32_t track;
    double since, priority;
};

typedef ARRAY(struct replan_request) replan_queue;

// Brings the `count` that go now to the end of the list: the highest priorities, except that one in four is
// whichever has waited longest, if that is too long. `debt` carries that share from call to call.
void replan_queue_select(replan_queue *list, size_t count, double now, unsigned *debt);
