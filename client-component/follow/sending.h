// When players are sent something, and who gets the budget: teleports first, then the objects furthest from
// their bodies, with a share for those that have waited longest.
//
// Whatever sends to players runs scripts, and those may destroy any body. So the hooks of follow.h only note
// what is to be sent, and it goes from here, where no caller holds a pointer or is in a loop. Code that sends
// writes its records first, passes copies, and finds its follower again by handle. One send does not start
// another, since the server still uses the object that the first is about.
#pragma once

#include "client-component/follow/followers.h"

// Sends what does not wait for the tick: destructions, creations, and teleports that the budget has room for.
// Inside a send it does nothing. Runs scripts.
void sending_flush(void);

// Flushes, then sends what waits until the budget has no more room. Runs scripts.
void sending_run(void);

// Puts its object on the body: at the next flush if it can, else first thing when there is room.
void sending_teleport(struct follower *follower);
