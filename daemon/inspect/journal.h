// What goes into and comes out of an engine, copied on its worker and turned into entries on the loop
// thread, so that recording costs a step little more than the copies.
#pragma once

#include "daemon/inspect/snapshot.h"
#include "daemon/space/stepper.h"
#include "recording/format.h"

struct journal;

// `models` outlives it.
struct journal *journal_create(const struct space_models *models);

// No engine may still have its hook.
void journal_destroy(struct journal *journal);

// On the worker: takes over the commands that rebuilt the engine, starts the clock, and gives the hook.
struct engine_hook journal_begin(struct journal *journal, resolved_list snapshot);

// From now on its hook notes nothing. What has gathered can still be drained.
void journal_close(struct journal *journal);

// On the loop thread: appends what has gathered, until `deadline`. True once a round of that is complete; the
// first is the snapshot. `cost` goes into each step.
bool journal_drain(struct journal *journal, double cost, double deadline, byte_buffer *out);

// The bytes that wait for the next round.
size_t journal_backlog(struct journal *journal);
