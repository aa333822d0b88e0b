// Everything that players see: the global, streamer or player objects of each body, and the actors and NPCs
// that follow characters, all within their budgets. These are the hooks that the rest of the component calls,
// on the server's thread. Each takes a body of any kind, and ignores those that show nothing. Only
// follow_tick() runs scripts; what the others cause goes out at the next sending_flush().
#pragma once

#include "client-component/follow/setup.h"
#include "client-component/omp/attachments.h"

void follow_start(const struct follow_setup *setup);
void follow_stop(void);

// A body has entered the mirror, from a script or from another shard. It gets an object.
void follow_body_added(int id, const struct body *body);
// Its global object is destroyed, and whatever else followed it is let go.
void follow_body_removed(uint64_t handle);
// A script here wrote its position or rotation, and the mirror has the new pose. `counts` says that the
// daemon will get this write as a command of its own. Teleports by other shards arrive with the moves.
void follow_body_teleported(const struct body *body, bool counts);
// A player or a vehicle here now carries it; or with NULL, no longer does.
void follow_body_attached(const struct body *body, const struct server_attachment *attachment);
// Attaches its object again if the server has taken it off.
void follow_check_attachment(uint64_t handle);
// The mirror took a motion or a state of a character. Other kinds need no call.
void follow_character_moved(const struct body *body);

// After the mirror has taken the frame. `rate` is the space's steps a second.
void follow_take_frame(const struct frame *frame, double rate);
// Once a tick, after the frames and the scripts' callbacks: sends what is due.
void follow_tick(void);

// The link has gone, or has come back (call it as the rebuild starts, or on resuming). No move can be
// counted on across either, so objects glide to where the mirror has their bodies.
void follow_link_changed(bool rebuilding);
// A new daemon has another shard's body again. It dropped whatever was reported of that body until now.
void follow_body_rebuilt(uint64_t handle);

// With each welcome: whether that daemon can show bodies nearby.
void follow_daemon_changed(bool streams);

// From the component_ hooks of the same names.
void follow_reset(void);
void follow_object_destroyed(int object_id);

// Updates sent since the start, for A3D_GetStats.
uint64_t follow_update_count(void);
