// A message on its way to a handler, and the answer.
#pragma once

#include "daemon/net/connection.h"

// To answer later, keep a copy. In a copy `connection` and `params` are stale, but the calls below work,
// and do nothing if the peer has gone.
struct request {
    struct network *network;
    struct connection *connection;
    uint64_t connection_id;
    uint32_t id;
    enum method method;
    const void *params; // The struct that the table names.
};

// Each request gets exactly one reply or refusal. A notification gets none.
typedef void request_handler(const struct request *request);

// `result` is the struct that the table names, or NULL for `nothing`. One that passes a limit of the
// protocol becomes a refusal.
void request_reply(const struct request *request, const void *result);
PRINTF_LIKE(3, 4)
void request_refuse(const struct request *request, enum failure_code code, const char *format, ...);

// The peer, or NULL if it has gone.
struct connection *request_connection(const struct request *request);
