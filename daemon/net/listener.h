// The sockets on which the daemon takes connections.
#pragma once

#include "daemon/daemon.h"

// Opens those that a service manager has handed over, and those of the settings; with neither,
// ADDRESS_PRIVATE. Peers wait until the loop runs. The error names the address and says what to do.
bool listeners_open(struct daemon *daemon, struct error *error);

// Also after a failure.
void listeners_close(struct daemon *daemon);
