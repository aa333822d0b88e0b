// Connections, and their fair share of the loop: each takes its input in short turns, within its quotas. A
// connection is freed only from the top of the loop, so no call here makes a pointer stale.
#pragma once

#include "daemon/settings/settings.h"
#include "protocol/codec.h"

#include <uv.h>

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
    struct network *network;
    uint64_t id;    // Never reused.
    enum role role; // ROLE_STRANGER until it has greeted.
    struct name_text name;
    char origin[80]; // "uid 1000" or "127.0.0.1:40000".
    double opened;
    enum role local_role;                  // What its socket grants without a token.
    const struct access_token *token;      // In the settings, or NULL.
    double messages_until, commands_until; // Its quotas are used up until these times.

    union uv_any_handle socket;
    uv_timer_t timer; // Ends the time for a greeting, a wait for a quota, or the lingering.
    uv_write_t write;
    struct decoder *decoder;
    byte_buffer output, writing;
    enum connection_state state;
    bool reading, in_turn, wants_turn, peer_gone;
    bool greedy;   // Its last messages took long.
    double served; // When it last had a turn while greedy.
    unsigned open_handles;
};

// What connections ask of the code that gives their messages a meaning.
struct connection_callbacks {
    // Zeroed memory for free(), which starts with a struct connection and may hold more.
    struct connection *(*allocate)(void *context);
    // Whether its input must wait. Whatever ends the wait must wake it.
    bool (*is_blocked)(struct connection *connection);
    // Takes a message from the decoder, or goes on with one that is half done. False if no whole one has
    // arrived.
    bool (*take_message)(struct connection *connection);
    // It was woken and has taken its input, so now is the time to add output.
    void (*turn_ending)(struct connection *connection);
    // Its output was full and no longer is.
    void (*drained)(struct connection *connection);
    // Drop every pointer to it. Never called from within another callback or a connection_ call.
    void (*ended)(struct connection *connection);
};

// Since the start.
struct traffic {
    uint64_t connections, denials, malformed, messages, bytes_received, bytes_sent;
};

// All connections. Set the first four members, then call network_open.
struct network {
    uv_loop_t *loop;
    const struct settings *settings;
    const struct connection_callbacks *callbacks;
    void *context;

    ARRAY(struct connection *) connections; // Oldest first, those that have not greeted included.
    struct traffic traffic;
    uv_idle_t turns;  // Active while a connection has work that no input will announce.
    size_t lingering; // Connections that have ended, and wait for the peer to read why.
    bool stopping;
};

void network_open(struct network *network);

// Call once the loop has run out of connections, and then run it again.
void network_close(struct network *network);

// Makes a connection with a socket of that kind, for the caller to accept or open.
struct connection *connection_create(struct network *network, enum address_kind kind);
void connection_start(struct connection *connection);

// Counts that many messages, or commands, against its quota.
void connection_charge(struct connection *connection, double now, size_t messages, size_t commands);

// Gives it a turn soon.
void connection_wake(struct connection *connection);

// The same, by that time at the latest. Does nothing until it has greeted.
void connection_wake_at(struct connection *connection, double when);

// Closes it soon, once the output so far is sent.
void connection_end(struct connection *connection);

static inline bool connection_is_open(const struct connection *connection) {
    return connection->state == CONNECTION_OPEN;
}

// Sends what has been added to `output`: at the end of its turn, or else now.
void connection_flush(struct connection *connection);

// Call it in the connection's turn, after adding output. On a Unix socket that has room, the descriptor
// reaches the peer with the first of that output. Otherwise the output goes without it.
void connection_pass_descriptor(struct connection *connection, int descriptor);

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
