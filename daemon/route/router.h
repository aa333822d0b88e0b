// The best routes on a map's paths, of every type. It knows no worlds, bodies or removals.
//
// Any number of threads may ask at once, each with scratch memory of its own. A type is searched by
// Dijkstra's algorithm until somebody has sped it up.
#pragma once

#include "daemon/route/hierarchy.h"
#include "daemon/route/itinerary.h"

enum { ROUTE_TYPES = ROUTE_WALK + 1 };

struct router;

// It keeps nothing of the map. With no paths there, it finds no route.
struct router *router_create(const struct map *map);
void router_destroy(struct router *router);

// True for the first caller only, who then calls router_speed_up. That takes up to seconds, unless
// router_abandon cuts it short.
bool router_claim_speeding_up(struct router *router, enum route_type type);
void router_speed_up(struct router *router, enum route_type type);
bool router_is_fast(const struct router *router, enum route_type type);
void router_abandon(struct router *router);

// All zeros at first.
struct route_scratch {
    struct hierarchy_search search;
    ARRAY(struct path_end) ends[2]; // By direction,
    name_list end_legs[2];          // with the leg on which each sets off or arrives.
    name_list legs;
    struct itinerary itinerary;
};

void route_scratch_free(struct route_scratch *scratch);

// For these the type is known, the numbers are finite, and `reach` is above 0.

// Its lists last until the next use of `scratch`.
struct route_answer router_find(const struct router *router, struct route_scratch *scratch,
                                const struct route_query *query);
struct route_target router_pick(const struct router *router, struct route_scratch *scratch,
                                const struct route_targets *query);
struct path_point router_snap(const struct router *router, const struct route_start *query);
