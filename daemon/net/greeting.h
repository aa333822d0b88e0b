// Who may connect, and as what.
#pragma once

#include "daemon/net/connection.h"

// Admins may go this far past `max_connections`, so that a full daemon can still be looked into.
enum { SPARE_ADMIN_CONNECTIONS = 8 };

void answer_hello(const struct request *request);

// Points the connection at the same token among new settings, or dismisses it if they would not let it in.
void greeting_review(struct connection *connection, const struct settings *settings);
