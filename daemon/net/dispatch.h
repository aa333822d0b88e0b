// Takes a peer's messages: checks each against its role and the table, and calls the handler.
#pragma once

#include "daemon/net/connection.h"

// Sets the handlers of the session's own messages and of the queries.
void dispatch_add_handlers(struct daemon *daemon);

// Goes on with a message that is half done, or else takes the next message. False if no whole one has
// arrived. Work that can be split stops at `deadline`.
bool dispatch_next(struct connection *connection, double deadline);
