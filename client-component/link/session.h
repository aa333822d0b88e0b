// What this shard says to the daemon, and what it makes of the answers. No socket is touched here.
#pragma once

#include "protocol/codec.h"
#include "world/record_store.h"

// How the session tells what lies above it. None may call a script or wait for the daemon.
struct session_hooks {
    // After each greeting, before any batch is sent. In a rebuild, what it logs follows the bodies.
    void (*connected)(const struct welcome *welcome);
    // After the bodies of each frame were applied, and its batches acknowledged.
    void (*frame)(const struct frame *frame);
    // In a rebuild, gives the next commands that go ahead of the bodies. False at the end.
    bool (*restate)(struct command_sink commands);
    // See the functions below.
    bool (*awaits_barrier)(void);
    void (*settle)(uint64_t mark);
};

void session_start(struct session_hooks hooks);
void session_stop(void);

// From the latest greeting; its text stays valid until the next. Before the first, the epoch is 0 and the
// physics settings are those of config.json.
const struct welcome *session_welcome(void);

// Appends the request that opens a connection. False when memory runs out.
bool session_hello(uint32_t id, byte_buffer *out);

// Resumes, appending to `out` the batches that the daemon missed, or else queues a rebuild. False if neither
// can be done; the next greeting then starts afresh.
bool session_take_welcome(const struct welcome *welcome, byte_buffer *out, struct error *error);

// False if the frame cannot be true, and so the connection must end.
bool session_take_frame(const struct frame *frame, struct error *error);

// Whether some of a rebuild is not sealed yet.
bool session_is_rebuilding(void);

// A frame's `applied` does not say that all the effects of those batches have come, since they may fill many
// frames. The answer to a ping does: it is a barrier, and settles the writes up to the outbox's mark.
bool session_awaits_barrier(void);
void session_settle(uint64_t mark);

// Seals one batch, if there is anything to say and room to keep it.
bool session_seal(byte_buffer *out);

// Lets news that is not urgent, such as the reports on objects, make a batch by itself.
void session_tick(double now);

// Whether no body has been written to or heard of for a while.
bool session_is_idle(double now);

// Seconds that the daemon has spent on this space since the server started.
double session_daemon_seconds(void);
