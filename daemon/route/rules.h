// What each type of route may use, and what that costs. The figures are those of 3DAndreas.
#pragma once

#include "daemon/route/path_network.h"
#include "protocol/records.h"

#define REVERSAL_SECONDS 30.0

// Whether turns cost anything, and a heading counts.
static inline bool route_type_drives(enum route_type type) {
    return type != ROUTE_BOAT && type != ROUTE_WALK;
}

bool leg_is_usable(const struct path_network *network, enum route_type type, uint32_t leg);

// In metres a second.
double stretch_speed(enum route_type type, const struct stretch *stretch);

// What the search adds up: seconds, weighted for walkers; or metres.
double stretch_cost_per_metre(enum route_type type, const struct stretch *stretch);

struct passage {
    double angle; // Degrees to the left.
    double seconds;
    bool is_allowed;
    bool is_choice; // There was another way to go, or it goes back.
};

// From one leg to another that starts where it ends.
struct passage passage_between(const struct path_network *network, enum route_type type, uint32_t from,
                               uint32_t to);

double passage_cost(enum route_type type, double seconds);
