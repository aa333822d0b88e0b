// Keeps a viewer's mirror up with a daemon, as an observer. It comes back by itself after the daemon or the
// space has gone, and lets go of the space while no page is open.
#pragma once

#include "client-debug/viewer/viewer.h"

// Quits if there is no daemon, or no space of the name that --space gives.
void live_start(struct viewer *viewer, const struct invocation *invocation);
void live_stop(struct viewer *viewer);

// Call it often. It may block for as long as --timeout.
void live_tick(struct viewer *viewer);

// Says that a page is looking.
void live_touch(struct viewer *viewer);

void live_choose_space(struct viewer *viewer, uint64_t id);

bool live_call(struct viewer *viewer, enum method method, const void *params, void *result,
               struct error *error);

// Brings the models up to the daemon's.
bool live_fetch_models(struct viewer *viewer, struct error *error);
