// Finds the daemon's address. A host's name is looked up on another thread, so that a slow name server costs
// the game server nothing.
#pragma once

#include "protocol/socket.h"

// False if no later try can work.
bool lookup_start(const char *address, struct error *error);
void lookup_stop(void);

// Call it before each try to connect. With SOCKET_OK it gives the latest route that was found, which is good
// until the next call.
enum socket_status lookup_route(double now, const struct route **route, struct error *error);
