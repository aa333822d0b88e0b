// What link_calls.c needs of link.c.
#pragma once

#include "client-component/link/link.h"

// No batch is sealed while this much waits for the socket.
enum { UNSENT_BYTES_LIMIT = 1 << 18 };

// A request that somebody waits for.
struct call {
    uint32_t id;
    enum method method;
    void *result;
    bool answered, succeeded;
};

// Whether a request can be sent now. It first looks for an answer that is overdue.
bool link_can_ask(void);

// Seals the batches that there is room for.
void link_seal(void);

// Sends what the socket takes, and says whether that was anything.
bool link_write(void);

// Takes the messages that have arrived, up to the answer to `call`, which may be NULL. False if the link is
// lost.
bool link_read(struct call *call, double now);

// The link is down until the last request is answered.
void link_set_late(double waited);

uint32_t link_last_request(void);
bool link_has_ticked(void);
