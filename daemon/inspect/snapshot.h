// The commands that rebuild a live space. Contact caches and the order of trees are in no snapshot, so a
// recording makes the live space start again from these, just as its replay will.
//
// The engine has the bodies and the records. Their shapes and extras are copied from the state, a slice at a
// time, and each copy is kept up to date until the worker takes over.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/space/state.h"

typedef ARRAY(struct resolved_command) resolved_list;

struct snapshot;

// It is the state's watcher until snapshot_detach.
struct snapshot *snapshot_create(struct state *state);

// True once all is copied.
bool snapshot_copy_slice(struct snapshot *snapshot, double deadline);
void snapshot_detach(struct snapshot *snapshot);

// On the worker, whose engine holds what the state did at snapshot_detach: the records, the bodies in handle
// order, each with its extras, the joints that act, and who is in which zone.
void snapshot_restate(struct snapshot *snapshot, const struct engine *engine, resolved_list *commands);

// Takes NULL too.
void snapshot_destroy(struct snapshot *snapshot);
