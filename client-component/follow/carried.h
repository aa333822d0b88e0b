// The objects of bodies that a player or a vehicle of this server carries. The game's own attachment holds
// them, so they need no moves.
#pragma once

#include "client-component/follow/followers.h"

// Whether its global or streamer object is, or should be, attached. carried_try_place() then stands in for
// object_try_place().
static inline bool carried_has_object(const struct follower *follower) {
    return (follower->object_kind == OBJECT_GLOBAL || follower->object_kind == OBJECT_DYNAMIC) &&
           (follower->attachment_number || follower->attachment_sent);
}

// Attaches the object, or puts it back on its body. Runs scripts.
bool carried_try_place(struct follower *follower, const struct body *body, enum budget_use use);

// For a follower that is about to lose its object. A streamer object outlives that, so the second of these
// takes it off its carrier, where the body was. That one runs scripts.
void carried_abandon(struct follower *follower);
void carried_free_abandoned(void);
