// Keeps a moving object's `ignored` up to date. An entity's body changes as a player gets into a vehicle or
// the daemon comes back, and a script may ask for a limited time.
#pragma once

#include "client-component/mirror/mirror.h"
#include "client-component/omp/server.h"

struct ignored {
    uint64_t handle; // Of a body of a script, or 0.
    bool is_entity; // In its place, the entity that the next two name. A player stands for their vehicle too.
    enum server_entity_kind kind;
    int id;
};

// Takes the place of what the body ignored before, until that time or INFINITY. False, with nothing changed,
// if there is no such entity or the write fails.
bool ignoring_start(struct mirror_body *body, struct ignored what, double until);

// After the entities' tick.
void ignoring_tick(double now);
void ignoring_stop(void);
