// The sockets on which the daemon takes connections.
#pragma once

#include "daemon/net/connection.h"

// All zeros is none.
struct listeners {
    struct network *network;
    ARRAY(struct listener *) open;
};

// Opens those that a service manager has handed over, and those of the settings; with neither,
// ADDRESS_PRIVATE. Peers wait until the loop runs. The error names the address and says what to do.
bool listeners_open(struct listeners *listeners, struct network *network, struct error *error);

// Also after a failure.
void listeners_close(struct listeners *listeners);
