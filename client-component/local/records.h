// The records of the space as this shard knows them: those that frames have told of, and on top of them its
// own commands that are not settled. That is enough to tell a new daemon this shard's part,
// and to keep the local map in step.
#pragma once

#include "world/record_store.h"

enum { RECORD_COMMANDS_LIMIT = 1 << 16 }; // That wait for the daemon.

// Sends a command whose subject is a record, and applies it here. It is kept even if the daemon is away.
// False if it is invalid or memory runs out.
bool records_submit(struct command command);

// Keeps a command, one for each op, to submit when that script unloads. False when memory runs out.
bool records_release_with(uint32_t script, struct command command);
void records_script_unloading(uint32_t script);

// How many commands are not settled.
size_t records_waiting(void);

// The session's hooks. Call the first two after the local map's.
void records_connected(const struct welcome *welcome, bool other_map);
void records_frame(const struct frame *frame);
bool records_restate(struct command_sink commands);
bool records_await_barrier(void);
void records_settle(uint64_t mark);

void records_stop(void);
