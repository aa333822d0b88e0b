// Who gets the budget: teleports first, then the objects furthest from their bodies, with a share for those
// that have waited longest.
#pragma once

#include "client-component/follow/followers.h"

// Sends what waits until the budget has no more room. It may run scripts.
void sending_run(void);

// Puts its object on the body: now if it can, else first thing when there is room. It runs no script.
void sending_teleport(struct follower *follower, const struct body *body);
