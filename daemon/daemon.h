// The running daemon. All that is reached from here belongs to the loop thread, except for what
// space/stepper.h hands to a worker.
#pragma once

#include "daemon/net/request.h"
#include "daemon/settings/settings.h"
#include "map/map.h"

#include <uv.h>

struct connection;
struct shard;
struct space;

// How daemon/inspect/ hears of things. Any may be NULL.
struct daemon_hooks {
    void *context;
    // Its `inspection` is to be freed now. Never called from within a handler or a connection_ call.
    void (*connection_closed)(void *context, struct connection *connection);
    // Its output was full and no longer is.
    void (*connection_drained)(void *context, struct connection *connection);
    // No worker is using the space, and its jobs have been called back. Its `inspection` is to be freed.
    void (*space_closed)(void *context, struct space *space);
    // The results of one or more steps are in the scene.
    void (*stepped)(void *context, struct space *space);
    // What a shard did with its objects.
    void (*reported)(void *context, struct shard *shard, const struct move_report *reports, size_t count);
    // Every connection and space has closed. Close any handles, so that the loop can end.
    void (*stopping)(void *context);
};

// Since the start.
struct daemon_counts {
    uint64_t connections, denials, malformed, messages, bytes_received, bytes_sent;
};

struct daemon {
    uv_loop_t *loop;
    struct settings settings; // SIGHUP replaces its tokens and limits.
    const struct map *map;    // map_empty() if there is none.
    double started;           // By system_now(), as are all times.
    struct daemon_counts counts;
    struct daemon_hooks hooks;
    request_handler *handlers[METHOD_UNKNOWN]; // Called once the peer's role and the params are checked.
    ARRAY(struct space *) spaces;              // Oldest first.
    ARRAY(struct connection *) connections;    // Oldest first, those that have not greeted included.
};

// Defined by daemon/inspect/, and called once before the loop runs: sets handlers and hooks, and opens
// the metrics listener if `settings.metrics` names one.
bool inspect_start(struct daemon *daemon, struct error *error);
