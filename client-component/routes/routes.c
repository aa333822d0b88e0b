#include "client-component/routes/routes.h"

#include "client-component/omp/server.h"
#include "world/route_line.h"

static struct {
    ARRAY(struct stored_route *) by_id;
    ARRAY(int) free_ids; // It has room for every id.
    size_t points;
    uint64_t last_serial;
    bool has_complained; // Since a route was last kept.
} routes;

static void add_point(struct stored_route *route, vec3 position, bool may_merge) {
    struct stored_point point = {position, 0};
    if (route->points.count > 0) {
        struct stored_point last = route->points.items[route->points.count - 1];
        if (may_merge && route_points_merge(last.position, position))
            return;
        point.along = last.along + v3_distance(last.position, position);
    }
    route->is_incomplete |= !array_try_push(&route->points, point);
}

static enum turn_kind kind_of_turn(double angle) {
    double size = fabs(angle);
    return size >= 160 ? TURN_BACK
                       : (angle > 0 ? TURN_SLIGHT_LEFT : TURN_SLIGHT_RIGHT) + (size >= 60) + (size >= 120);
}

void route_add_answer(struct stored_route *route, const struct route_answer *answer) {
    route->is_incomplete |= !array_try_reserve(&route->points, route->points.count + answer->points.count);
    for (size_t i = 0; i < answer->points.count; i++)
        add_point(route, answer->points.items[i].position, false);
    ARRAY_EACH (turn, &answer->turns)
        if (!route->is_incomplete && turn->point < answer->points.count)
            route->is_incomplete =
                !array_try_push(&route->turns, (struct stored_turn){turn->point, kind_of_turn(turn->angle)});
    route->length += answer->length;
    route->time += answer->time;
}

void route_add_walk(struct stored_route *route, const struct walk_answer *answer) {
    double length = 0;
    for (size_t i = 0; i < answer->points.count; i++) {
        add_point(route, answer->points.items[i].position, true);
        length +=
            i > 0 ? v3_distance(answer->points.items[i - 1].position, answer->points.items[i].position) : 0;
    }
    route->length += length;
    route->time += length / ROUTE_WALKING_SPEED;
}

void route_append(struct stored_route *route, const struct stored_route *more) {
    for (size_t i = 0; i < more->points.count; i++)
        add_point(route, more->points.items[i].position, i == 0);
    uint32_t first = (uint32_t)(route->points.count - more->points.count);
    ARRAY_EACH (turn, &more->turns)
        route->is_incomplete |=
            !array_try_push(&route->turns, (struct stored_turn){first + turn->point, turn->kind});
    route->length += more->length;
    route->time += more->time;
}

void route_free(struct stored_route *route) {
    array_free(&route->points);
    array_free(&route->turns);
}

static bool has_free_id(void) {
    if (routes.free_ids.count == 0 && routes.by_id.count < ROUTES_LIMIT &&
        array_try_reserve(&routes.free_ids, routes.by_id.count + 1) && array_try_push(&routes.by_id, NULL))
        routes.free_ids.items[routes.free_ids.count++] = (int)routes.by_id.count - 1;
    return routes.free_ids.count > 0;
}

int routes_keep(struct stored_route *route, uint32_t script) {
    bool fits = routes.points + route->points.count <= STORED_POINTS_LIMIT && has_free_id();
    struct stored_route *kept = fits && !route->is_incomplete ? malloc(sizeof *kept) : NULL;
    if (!kept) {
        if (!routes.has_complained)
            server_log(SERVER_LOG_WARNING, "a route is not kept: %s; destroy those that are no longer needed",
                       fits ? "the server is out of memory"
                            : "routes are at their limit of 65,536, or of 2,097,152 points");
        routes.has_complained = true;
        route_free(route);
        return NO_ROUTE;
    }
    int id = routes.free_ids.items[--routes.free_ids.count];
    *kept = *route;
    kept->script = script;
    kept->serial = ++routes.last_serial;
    routes.by_id.items[id] = kept;
    routes.points += kept->points.count;
    routes.has_complained = false;
    return id;
}

struct stored_route *route_find(int id) {
    return (size_t)id < routes.by_id.count ? routes.by_id.items[id] : NULL;
}

bool routes_destroy(int id) {
    struct stored_route *route = route_find(id);
    if (!route)
        return false;
    routes.by_id.items[id] = NULL;
    routes.free_ids.items[routes.free_ids.count++] = id;
    routes.points -= route->points.count;
    route_free(route);
    free(route);
    return true;
}

// From the top down, so that the next script gets the low ids first.
void routes_script_unloading(uint32_t script) {
    for (size_t id = routes.by_id.count; id-- > 0;)
        if (routes.by_id.items[id] && routes.by_id.items[id]->script == script)
            routes_destroy((int)id);
}

void routes_stop(void) {
    for (size_t id = 0; id < routes.by_id.count; id++)
        routes_destroy((int)id);
    array_free(&routes.by_id);
    array_free(&routes.free_ids);
}
