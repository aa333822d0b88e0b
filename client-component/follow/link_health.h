// How many RPCs a second one player's link is trusted with, from what the server tells of its queues.
#pragma once

#include "client-component/omp/server.h"
#include "protocol/records.h"

// RPCs a second that a link which loses a few packets in a hundred still delivers within a second.
enum { LOSSY_LINK_RPCS = 200 };

struct link_health {
    enum link_state state;
    double ceiling; // Also while it is silent, when nothing may go.

    struct server_link last;
    double sampled, troubled;
    double recent_sent, recent_resent; // Both fade.
    uint32_t sent;                     // RPCs since the last sample.
};

struct link_health link_health_make(double full_ceiling, double now);

// Asking costs as much as several RPCs, so a quiet, sound link is seldom asked.
bool link_health_wants_sample(const struct link_health *health, double now);
void link_health_take(struct link_health *health, struct server_link sample, double full_ceiling, double now);

// How many more RPCs may go before the next sample. None may before the first.
double link_health_room(const struct link_health *health);
