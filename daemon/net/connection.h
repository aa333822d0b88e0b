// One peer. It is freed only from the top of the loop, so no call here makes a pointer stale.
#pragma once

#include "daemon/daemon.h"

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
};

// False if the message passes a limit of the protocol. Output is never dropped, so a source of many
// notifications must heed connection_is_full.
bool connection_notify(struct connection *connection, enum method method, const void *params);

// Bytes that the peer has not taken yet.
size_t connection_backlog(const struct connection *connection);

// While this holds, the peer's input waits and it is sent no frames.
bool connection_is_full(const struct connection *connection);

// Logs the reason, sends it in a `goodbye`, and closes the connection soon.
PRINTF_LIKE(3, 4)
void connection_dismiss(struct connection *connection, enum failure_code code, const char *format, ...);

// Whether its token lets it know of that space.
bool connection_may_see(const struct connection *connection, const struct space *space);
