// Reaching the daemon that the command line means. Unless they take an error, these quit on failure.
#pragma once

#include "client-debug/arguments.h"
#include "protocol/client.h"

#define BODY_HELP                                                                                   \
    "A BODY is a script's id (12), a kind and an id (player:3), either of those after the owning\n" \
    "shard's name (main/12), or a handle of 16 hexadecimal digits."

// The seconds of --timeout.
double session_timeout(const struct invocation *invocation);

// NULL with the cause.
struct client *session_try(const struct invocation *invocation, enum role role, struct error *error);
struct client *session_connect(const struct invocation *invocation, enum role role);

// Connects, and picks the space of --space.
struct client *session_enter(const struct invocation *invocation, enum role role);

// The text of --space, or "".
const char *session_space(const struct invocation *invocation);

void session_call(struct client *client, enum method method, const void *params, void *result);
void session_poll(struct client *client, double seconds);

// Visits every body that meets the criteria. The visitor must not use the client.
void session_visit_bodies(struct client *client, struct body_criteria criteria,
                          void (*visit)(void *context, const struct owned_body *found), void *context);

// The handle of the one body that `text` names; see BODY_HELP.
uint64_t session_find_body(struct client *client, const char *text);
