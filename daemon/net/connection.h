// One peer. It is freed only from the top of the loop, so no call here makes a pointer stale.
#pragma once

#include "daemon/daemon.h"
#include "protocol/codec.h"

enum {
    GREETING_BYTES_LIMIT = 4096,
    STRANGERS_LIMIT = 256,        // Connections that have not greeted. The oldest makes way for a new one.
    BACKLOG_BYTES_LIMIT = 2 << 20 // What makes a connection full.
};

enum connection_state {
    CONNECTION_OPEN,
    CONNECTION_ENDING,    // Its next turn releases all that it holds.
    CONNECTION_LINGERING, // Its last output is on the way.
    CONNECTION_CLOSED,
};

struct connection {
    struct daemon *daemon;
    uint64_t id;    // Never reused.
    enum role role; // ROLE_STRANGER until it has greeted.
    struct name name;
    char origin[80]; // "uid 1000" or "127.0.0.1:40000".
    double opened;
    uint64_t messages, bytes_received, bytes_sent;
    struct shard *shard;           // If its role is ROLE_SHARD.
    struct space *space;           // What its queries ask about, or NULL.
    struct subscriber *subscriber; // If it gets that space's frames.
    void *inspection;              // For daemon/inspect/.

    enum role local_role;      // What its socket grants without a token.
    const struct token *token; // One of the daemon's settings, or NULL.
    const struct batch *batch; // One that is half applied. It lives in the decoder.
    bool batch_is_finite;
    struct request postponed; // One that waits until so many frames have been sent.
    size_t frames_first;
    double messages_paid, commands_paid; // Its quotas are used up until these times.

    union uv_any_handle socket;
    uv_timer_t timer; // Ends the time for a greeting, a wait for a quota, or the lingering.
    uv_write_t write;
    struct decoder *decoder;
    byte_buffer output, writing;
    enum connection_state state;
    bool reading, in_turn, wants_turn, peer_gone;
    bool greedy;   // Its last messages took long.
    double served; // When it last had the turn of the greedy.
    unsigned open_handles;
};

// Makes a connection with a socket of that kind, for the caller to accept or open.
struct connection *connection_create(struct daemon *daemon, enum address_kind kind);
void connection_start(struct connection *connection);

// Gives it a turn soon, in which it takes waiting input and is offered a frame.
void connection_wake(struct connection *connection);

// Closes it soon, once the output so far is sent.
void connection_end(struct connection *connection);

static inline bool connection_is_open(const struct connection *connection) {
    return connection->state == CONNECTION_OPEN;
}

// Sends what has been added to `output`: at the end of its turn, or else now.
void connection_flush(struct connection *connection);

// "shard "north" (uid 1000)", for the log.
struct connection_label {
    char text[NAME_BYTES_LIMIT + 112];
};
struct connection_label connection_label(const struct connection *connection);

// False if the message passes a limit of the protocol. Output is never dropped, so a source of many
// notifications must heed connection_is_full.
bool connection_notify(struct connection *connection, enum method method, const void *params);

// Bytes that the peer has not taken yet.
size_t connection_backlog(const struct connection *connection);

// While this holds, the peer's input waits.
bool connection_is_full(const struct connection *connection);

// Logs the reason, sends it in a `goodbye`, and closes the connection soon.
PRINTF_LIKE(3, 4)
void connection_dismiss(struct connection *connection, enum failure_code code, const char *format, ...);

// Whether its token lets it know of that space.
bool connection_may_see(const struct connection *connection, const struct space *space);

// The same for a token, or for NULL, which a local peer has.
bool token_may_see(const struct token *token, const struct space *space);
