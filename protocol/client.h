// A blocking client of the daemon, for tools, tests and benchmarks. One thread uses it at a time.
#pragma once

#include "protocol/codec.h"

struct client;

// Decodes nothing itself: call client_read for a notification that is of interest.
typedef void client_listener(void *context, struct client *client, enum method method);

// Connects and greets. `hello.version` 0 means PROTOCOL_VERSION. `timeout`, in seconds, bounds this and
// each later call. NULL on failure, with the address and the cause.
struct client *client_connect(const char *address, struct hello hello, double timeout, struct error *error);
void client_close(struct client *client);

// Valid until the client is closed.
const struct welcome *client_welcome(const struct client *client);

void client_set_timeout(struct client *client, double seconds);

// `listener` is called for each notification but `goodbye`, from within client_call and client_poll, and
// must call neither. With none, notifications are dropped.
void client_listen(struct client *client, client_listener *listener, void *context);

// In a listener: decodes the notification into the struct that the table names for it.
bool client_read(struct client *client, void *params, struct error *error);

// Sends a request and waits for its answer. `params` and `result` are the structs that the table names,
// or NULL for `nothing`; `result` may also be NULL to ignore it. Its lists and text last until the next
// call. If the daemon refuses, the error is its reason and the client is still connected.
bool client_call(struct client *client, enum method method, const void *params, void *result,
                 struct error *error);

bool client_notify(struct client *client, enum method method, const void *params, struct error *error);

// Waits up to `seconds` for a notification, and hands over all that have come. False only if the
// connection is lost.
bool client_poll(struct client *client, double seconds, struct error *error);

// False after a time-out, a `goodbye` or any other failure of the connection.
bool client_is_connected(const struct client *client);
