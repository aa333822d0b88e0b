// The running daemon. All that is reached from here belongs to the loop thread, except for what
// space/stepper.h and space/job.h hand to a worker.
#pragma once

#include "daemon/dispatch.h"
#include "daemon/net/listener.h"

struct daemon {
    struct settings settings; // A reload replaces its tokens, limits and paths.
    struct network network;
    struct listeners listeners;
    struct space_set spaces;
    struct dispatcher dispatcher;
    struct http_server *metrics; // Or NULL.
};

// Set `settings` first, and the `map` and `model_cache` of `spaces` before the loop runs. They stay the
// caller's to free.
void daemon_start(struct daemon *daemon, uv_loop_t *loop);

// Runs the loop until all that daemon_stop closes has gone, and frees the rest.
void daemon_run(struct daemon *daemon);
void daemon_stop(struct daemon *daemon);

// Takes the tokens, the limits, the paths and the log level of `fresh`, and frees it. Peers whose token no
// longer allows what they are doing are dismissed.
void daemon_reload(struct daemon *daemon, struct settings *fresh);
