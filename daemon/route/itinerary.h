// From the legs of a route to its points, its turns, its length and its time.
#pragma once

#include "daemon/route/rules.h"

// A place on a link.
struct path_place {
    uint32_t point; // The link's first.
    uint32_t stretch;
    double along; // Metres from the stretch's first point.
    vec3 position;
};

// All zeros at first, and good for any number of routes.
struct itinerary {
    ARRAY(struct route_point) points;
    ARRAY(struct route_turn) turns;
    double length, time;
};

struct route_plan {
    const struct path_network *network;
    enum route_type type;
    struct path_place start, goal;
    const uint32_t *legs; // The first holds the start and the last the goal.
    size_t leg_count;
    bool starts_backwards; // Against the driver's heading.
};

void itinerary_make(struct itinerary *itinerary, const struct route_plan *plan);
void itinerary_free(struct itinerary *itinerary);
