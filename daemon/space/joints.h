// The joints of a space's state, between the shards and the engine. The state keeps each until its shard
// takes it away. The engine has only those that act, and drops one by itself when it breaks or loses a body.
#pragma once

#include "daemon/space/state.h"

// Gives the commands that the engine needs for a command of RECORD_JOINT that the state has just applied.
void joints_forward(const struct state *state, const struct command *command, struct command_sink engine);

// The same for the joints that have waited for a body that was just made.
void joints_resume(const struct state *state, uint64_t body, struct command_sink engine);

// Takes what steps gave, and tells `broken` of each joint that broke.
void joints_take_loads(struct state *state, const struct joint_load *loads, size_t count);
void joints_take_events(struct state *state, const struct event *events, size_t count,
                        struct key_sink broken);
