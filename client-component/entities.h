// The server's players, vehicles and actors as bodies. Only what changed is written.
#pragma once

#include "client-component/mirror.h"
#include "client-component/omp/server.h"

// Compares the server with the mirror, at most once a step.
void entities_tick(double now);

// NULL if it has no body now.
struct mirror_body *entities_body(enum server_entity_kind kind, int id);

// Takes the body of an actor or an NPC out of the space while it follows a character, or puts it back.
void entities_leave_out(enum server_entity_kind kind, int id, bool left_out);

void entities_stop(void);
