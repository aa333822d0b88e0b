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

    struct model_cache *library;
    struct pool *pool;
    struct frame_parts *frame_parts;
    ARRAY(struct listener *) listeners;
    uv_idle_t turns; // Active while a connection has work that no input will announce.
    uint64_t last_space_id;
    size_t lingering; // Connections that have ended, and wait for the peer to read why.
    size_t holds;
    bool stopping;
};

// Call once `loop`, `settings`, `map` and `library` are set. They stay the caller's to free.
void daemon_start(struct daemon *daemon);

// Closes everything, after which the loop runs out.
void daemon_stop(struct daemon *daemon);

// Each connection and space holds the daemon until it is freed.
void daemon_retain(struct daemon *daemon);
void daemon_release(struct daemon *daemon);

// Takes the tokens, the limits and the log level of `fresh`, and frees it. Peers whose token no longer
// allows what they are doing are dismissed.
void daemon_reload(struct daemon *daemon, struct settings *fresh);

// Removes each item that equals `value`, and keeps the order of the rest.
#define ARRAY_DROP(array, value)                                 \
    do {                                                         \
        size_t kept_ = 0;                                        \
        for (size_t each_ = 0; each_ < (array)->count; each_++)  \
            if ((array)->items[each_] != (value))                \
                (array)->items[kept_++] = (array)->items[each_]; \
        (array)->count = kept_;                                  \
    } while (0)

// Defined by daemon/inspect/, and called once before the loop runs: sets handlers and hooks, and opens
// the metrics listener if `settings.metrics` names one.
bool inspect_start(struct daemon *daemon, struct error *error);
