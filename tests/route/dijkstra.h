// The rules of routes a second time, in the plainest way: link by link on the map's own graphs, with no
// stretches, no tree and no hierarchy.
#pragma once

#include "common/random.h"
#include "daemon/route/router.h"

struct dijkstra;

struct dijkstra *dijkstra_create(const struct map *map, enum route_type type);
void dijkstra_destroy(struct dijkstra *all);

// A point beside a random link that the type can use.
vec3 dijkstra_random_point(const struct dijkstra *all, struct random *random);

// What the type keeps least. Infinity if the links nearest the ends are not joined; NaN if an end is nearest
// to a node, where it is open which link counts.
double dijkstra_cost(struct dijkstra *all, const struct route_query *query);

// Follows a route to those ends point by point. False, with the cause, unless it keeps to usable links, costs
// `least`, and has the length and the time that it says.
bool dijkstra_approves(struct dijkstra *all, const struct route_query *query,
                       const struct route_answer *answer, double least, struct error *error);
