// The object of a follower, global or the streamer's. See sending.h for what "runs scripts" demands.
#pragma once

#include "client-component/follow/followers.h"

// For one with no object. As its mode says, it shows nearby, or the next flush gives it a global object.
void object_request(struct follower *follower, const struct body *body);

// Gives one that is pending or wants it a global object at the body's pose, if the pool has room. Runs
// scripts.
void object_create(struct follower *follower, const struct body *body, enum budget_use use);

// Has the next flush destroy a global object, or lets go of a streamer object, or stops showing it nearby.
void object_drop(struct follower *follower);

// The same for one that is gone already.
void object_forget(struct follower *follower);

// Swaps its object for that streamer object, and puts it on the body. Runs scripts.
void object_attach_dynamic(struct follower *follower, const struct body *body, int id, uint32_t script);

// Queues the move, unless the object is there already or on its way to rest there.
void object_offer_move(struct follower *follower, const struct body *body, struct waiting_move move);

// Each clears its WANT flag and gives true, or gives false with nothing done if the budget has no room. Each
// runs scripts.
bool object_try_place(struct follower *follower, const struct body *body, enum budget_use use);
bool object_try_move(struct follower *follower, const struct body *body);
