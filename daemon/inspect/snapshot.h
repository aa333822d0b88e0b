// The commands that rebuild a live space. Contact caches and the order of trees are in no snapshot, so a
// recording makes the live space start again from these, just as its replay will.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/space/state.h"

typedef ARRAY(struct resolved_command) resolved_list;

// On the loop thread: the records, then the bodies in handle order, each with its extras.
void snapshot_state(const struct state *state, resolved_list *commands);

// On the worker: brings the bodies up to the engine's full precision, and adds who is in which zone.
void snapshot_engine(const struct engine *engine, resolved_list *commands);
