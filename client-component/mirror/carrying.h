// Moving objects that this server's players and vehicles carry. Such a body gets a pose whenever its carrier
// has moved, as an entity does. So it keeps its place while a player sits in a vehicle and has no body.
#pragma once

#include "client-component/mirror/mirror.h"
#include "client-component/omp/server.h"

// Holds the body at `offset` in the carrier's frame; with none, where it is now. False, with nothing changed,
// if it is no moving object, the offset is invalid, or the carrier is not in the world.
bool carrying_start(struct mirror_body *body, enum server_entity_kind kind, int id, const transform *offset);

// Lets it go with its carrier's velocity, whichever shard that is on. False if it is not carried.
bool carrying_end(struct mirror_body *body);

// After each scan of the entities.
void carrying_tick(double now);

// After the bodies and the shards of each frame: frees the bodies that nobody moves any more.
void carrying_take_frame(const struct frame *frame);

// Call it with the outbox closed. A rebuild puts what lay in a carried body where the last frame had it, so
// that body begins there too, and takes it along.
void carrying_rebuild(void);

void carrying_stop(void);
