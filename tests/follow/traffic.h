// What players were sent, counted from the stand-in host's record.
#pragma once

#include "tests/host/host.h"

struct traffic {
    double updates, rpcs;        // A second.
    int most_updates, most_rpcs; // In any one second, from the very start.
};

// From the RPCs alone. A stop belongs to the move or placement that follows it, and a placement is one
// update.
struct traffic count_traffic(const host_rpc_list *rpcs, double from, double until);
