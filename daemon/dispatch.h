// Takes a peer's messages: checks each against its role and the protocol's table, and calls the handler.
#pragma once

#include "daemon/query/serve.h"
#include "daemon/space/space.h"

// The network's `context`.
struct dispatcher {
    struct space_set *spaces;
    struct query_run query;
};

extern const struct connection_callbacks dispatch_callbacks;
