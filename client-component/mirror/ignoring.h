// Keeps a moving object's `ignored` up to date. An entity's body changes as a player gets into a vehicle or
// the daemon comes back, and a script may ask for a limited time.
#pragma once

#include "client-component/mirror/entities.h"

// Takes the place of what the body ignored before, until that time or INFINITY. False, with nothing changed,
// if there is no such entity or the write fails.
bool ignoring_start(struct mirror_body *body, struct body_name what, double until);

// After the entities' tick.
void ignoring_tick(double now);
void ignoring_stop(void);
