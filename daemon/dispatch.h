// Takes a peer's messages: checks each against its role and the protocol's table, and calls the handler.
#pragma once

#include "daemon/query/serve.h"
#include "daemon/reload.h"

// The network's `context`.
struct dispatcher {
    struct space_set *spaces;
    struct query_run query;
    struct route_scratch routes;
    struct reloader reloader;
};

extern const struct connection_callbacks dispatch_callbacks;
