// The object of a follower, global or the streamer's. What sends to a streamer object may run a script,
// which may free the follower, so do not use its pointer afterwards.
#pragma once

#include "client-component/follow/followers.h"

// Gives it a global object at the body's pose, if the body has a model and the pool has room.
void object_create(struct follower *follower, const struct body *body, enum budget_use use);

// Destroys a global object, or lets go of a streamer object.
void object_drop(struct follower *follower);

// The same for one that is gone already.
void object_forget(struct follower *follower);

// Swaps its object for that streamer object, and puts it on the body.
void object_attach_dynamic(struct follower *follower, const struct body *body, int id, uint32_t script);

// Queues the move, unless the object is there already or on its way to rest there.
void object_offer_move(struct follower *follower, const struct body *body, struct waiting_move move);

// Each clears its WANT flag and gives true, or gives false with nothing done if the budget has no room.
bool object_try_place(struct follower *follower, const struct body *body, enum budget_use use);
bool object_try_move(struct follower *follower);
