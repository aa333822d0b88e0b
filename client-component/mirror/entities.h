// The server's players, vehicles and actors as bodies. Only what changed is written.
#pragma once

#include "client-component/mirror/mirror.h"
#include "client-component/omp/attachments.h"

// Compares the server with the mirror, at most `rate` times a second. Says whether it did.
bool entities_tick(double now, double rate);

// For the daemon's history: while it is on, each pose says in which tick of the server it appeared.
void entities_date_poses(bool on);

// The `time` for a pose that follows from that one's, straight after the scan at `now`. Between scans only
// those with a body are watched, so any other gets `now`.
double entities_pose_time(enum server_entity_kind kind, int id, double now);

// NULL if it has no body now.
struct mirror_body *entities_body(enum server_entity_kind kind, int id);

// The same, once the server and the mirror have been compared for that one.
struct mirror_body *entities_body_now(enum server_entity_kind kind, int id);

// Names a body for longer than an entity's body lasts.
struct body_name {
    uint64_t handle; // Of a body of a script, or 0.
    bool is_entity;  // In its place, the next.
    struct server_entity_ref entity;
};

// The body that stands for an entity now: its own, its vehicle's, or the character that it is attached to.
// False if the entity has gone. While it merely has no body, and for a body of a script, `handle` is left
// alone.
bool entities_resolve(struct body_name name, uint64_t *handle);

// Destroys all their bodies, as the daemon does when a connection ends. The next tick makes new ones.
void entities_forget(void);

// Call the first for each frame, and the second in place of entities_forget() for a rebuild. That puts what
// lay on a vehicle where the last frame had it, so the vehicle begins there too, and takes it along.
void entities_note_frame(void);
void entities_rebuild(void);

// The shape of the bodies that vehicles of that model get from now on. The second gives all the box again.
void entities_shape_vehicles(int model, const struct shape_spec *shape);
void entities_box_vehicles(void);
