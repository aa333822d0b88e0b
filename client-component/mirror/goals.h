// Characters' goals. The daemon follows a body by its handle, so this keeps the handle up to date as a player
// gets into a vehicle or the daemon comes back, and ends the goal when what is followed has gone.
#pragma once

#include "client-component/mirror/entities.h"

// Each is false, with nothing changed, if the write fails or there is no such target. Giving a character the
// goal that it is busy with changes nothing either, and is true.
bool goals_go_to(struct mirror_body *character, vec3 place, double range);
bool goals_follow(struct mirror_body *character, struct body_name target, double range);
bool goals_drop(struct mirror_body *character);

// After the entities' tick.
void goals_tick(double now);
void goals_stop(void);
