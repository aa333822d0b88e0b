// Who may connect, and as what.
#pragma once

#include "daemon/space/space.h"

// Admins may go this far past `max_connections`, so that a full daemon can still be looked into.
enum { SPARE_ADMIN_CONNECTIONS = 8 };

void answer_hello(const struct request *request);

// Points the peer at the same token among new settings, or dismisses it if they would not let it in.
void greeting_review(struct space_peer *peer, const struct settings *settings);
