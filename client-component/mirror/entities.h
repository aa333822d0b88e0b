// The server's players, vehicles and actors as bodies. Only what changed is written.
#pragma once

#include "client-component/mirror/mirror.h"
#include "client-component/omp/server.h"

// Compares the server with the mirror, at most `rate` times a second. Says whether it did.
bool entities_tick(double now, double rate);

// For the daemon's history: while it is on, each pose says in which tick of the server it appeared.
void entities_date_poses(bool on);

// NULL if it has no body now.
struct mirror_body *entities_body(enum server_entity_kind kind, int id);

// The same, once the server and the mirror have been compared for that one.
struct mirror_body *entities_body_now(enum server_entity_kind kind, int id);

// Destroys all their bodies, as the daemon does when a connection ends. The next tick makes new ones.
void entities_forget(void);

// The shape of the bodies that vehicles of that model get from now on. The second gives all the box again.
void entities_shape_vehicles(int model, const struct shape_spec *shape);
void entities_box_vehicles(void);
