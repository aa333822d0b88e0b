// This server's copy of the joints of its space. As with bodies, a write changes it within the call, and any
// shard may change any joint. A joint's own shard takes it away when it breaks or loses a body.
//
// Joints go without a word to scripts, so an id is not given out twice.
#pragma once

#include "client-component/mirror/mirror.h"
#include "world/record_store.h"

enum { NO_JOINT_ID = -1, NO_VEHICLE = 0 };

// Adds a joint of this shard between bodies of the mirror, with a new handle. If `b` is the body of a
// vehicle, `vehicle` is its id. Gives the joint's id, or NO_JOINT_ID with the cause.
int joints_create(struct joint joint, uint32_t script, int vehicle, struct error *error);

// NULL if there is none. Good until the next link_call() or change to the mirror.
const struct joint *joints_by_id(int id);

// Each is false, with nothing changed, if there is no such joint or the write is invalid.
bool joints_write(int id, enum joint_setting setting, vec3 values);
bool joints_destroy(int id);

// Fills in the ids of up to `room` of a body's joints, and gives how many it has.
int joints_of_body(uint64_t body, int32_t *ids, int room);

// The places of its two bodies. False if the mirror lacks one.
bool joints_places(const struct joint *joint, transform *a, transform *b);

void joints_drop_script(uint32_t script);
void joints_body_removed(const struct mirror_body *body);

// After each scan of the entities: a vehicle gets a new body with each connection, and its ropes follow.
void joints_follow_vehicles(void);

// After each greeting; and after the bodies of each frame.
void joints_connected(bool rebuilding);
void joints_take_frame(const struct frame *frame);

// In a rebuild, gives the command that makes the next joint, if that is this shard's, for the next batch.
// False at the end. Joints go ahead of the bodies, so that none of those is ever loose.
bool joints_restate_next(struct command_sink commands);

void joints_stop(void);
