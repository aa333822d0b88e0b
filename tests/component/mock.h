// A daemon that says only what a test tells it to. It runs inside its server's ticks, so a query, which
// blocks, never gets an answer.
#pragma once

#include "protocol/codec.h"
#include "tests/component/shard.h"

struct mock {
    struct shard shard;

    // Yours to change.
    struct welcome welcome;        // The answer to the next greeting.
    const struct failure *refusal; // If set, the answer in its place.
    bool deaf;                     // It reads nothing.

    // What it has heard.
    int greetings;
    struct hello hello; // Without its text and lists.
    ARRAY(struct command) commands;
    uint64_t first_batch, last_batch; // On this connection.
    uint64_t events_seen, bytes_heard;
    bool rebuilding;

    int listener, peer;
    struct decoder *decoder;
};

// Starts a server and waits until it has connected. `configure`, if any, may change the host or the mock
// first; then there is no wait.
struct mock *mock_start(void (*configure)(struct mock *mock));
void mock_stop(struct mock *mock);

// Ticks until every write so far has arrived.
void mock_catch_up(struct mock *mock);

// A frame that acknowledges all that has arrived.
struct frame mock_frame(const struct mock *mock);

// Each sends, and ticks until the component has read it all.
void mock_send(struct mock *mock, const struct frame *frame);
void mock_send_bytes(struct mock *mock, const void *bytes, size_t size);

// A frame with one state, one motion, or some events.
void mock_send_body(struct mock *mock, struct body body, uint64_t applied);
void mock_send_motion(struct mock *mock, struct motion motion, uint64_t applied);
void mock_send_events(struct mock *mock, const struct event *events, size_t count, uint64_t before);

// Closes the connection, and waits for the next greeting.
void mock_reconnect(struct mock *mock);

int mock_count(const struct mock *mock, enum command_op op);

// Catches up, and gives the latest creation of that kind with that id.
struct body mock_created(struct mock *mock, enum body_kind kind, int id);
