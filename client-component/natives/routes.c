// Finding routes, and reading them.
#include "client-component/routes/routes.h"
#include "client-component/natives/native.h"
#include "client-component/natives/walk_mesh.h"

#define DEFAULT_REACH 300.0
#define DEFAULT_POINT_REACH 100.0
#define MESH_ONLY_METRES 500.0 // A walk whose ends are no farther apart may keep to the navigation mesh.
#define MESH_LEG_METRES 3.0    // An end that is farther from the paths is joined to them over the mesh.

// The position is first, and `type`, `heading` and `reach` are at `index`.
static struct route_start arg_start(const struct server_call *call, int index) {
    return (struct route_start){arg_int_or(call, index, ROUTE_FASTEST), arg_vec3(call, 0),
                                arg_float_or(call, index + 1, -1),
                                arg_float_or(call, index + 2, DEFAULT_REACH)};
}

// An infinite reach is a large one.
static bool is_sound(struct route_start *start) {
    start->reach = start->reach > NUMBER_LIMIT ? NUMBER_LIMIT : start->reach;
    return (uint32_t)start->type <= ROUTE_WALK && v3_finite(start->position) && isfinite(start->heading) &&
           start->reach > 0;
}

static bool add_mesh_path(struct stored_route *route, struct walk_time time, vec3 from, vec3 to) {
    struct walk_answer answer;
    bool found =
        walk_ask(time, METHOD_WALK_PATH, (struct walk_query){from, to, .world = -1, .interior = -1}, &answer);
    if (found)
        route_add_walk(route, &answer);
    return found;
}

static bool add_path_route(struct stored_route *route, double deadline, const struct route_query *query) {
    struct route_answer answer;
    if (!link_call_by(deadline, METHOD_ROUTE, query, &answer) || !answer.found || answer.points.count == 0)
        return false;
    route_add_answer(route, &answer);
    return true;
}

static bool find_walk(struct stored_route *route, const struct route_query *query) {
    struct walk_time time = walk_time_begin();
    vec3 from = query->start.position, to = query->goal;
    bool is_short = hypot(to.x - from.x, to.y - from.y) <= MESH_ONLY_METRES;
    if (is_short && add_mesh_path(route, time, from, to))
        return true;
    bool mesh_failed = is_short && link_query_failed();
    struct stored_route middle = {0};
    bool found = add_path_route(&middle, time.deadline, query) && !middle.is_incomplete;
    if (found) {
        vec3 first = middle.points.items[0].position,
             last = middle.points.items[middle.points.count - 1].position;
        if (v3_distance(from, first) > MESH_LEG_METRES)
            add_mesh_path(route, time, from, first);
        route_append(route, &middle);
        if (v3_distance(last, to) > MESH_LEG_METRES)
            add_mesh_path(route, time, last, to);
    }
    route_free(&middle);
    // With no route, the script is told if the mesh might yet give one.
    link_set_query_failed(!found && (mesh_failed || link_query_failed()));
    return found;
}

// The route is to be freed or kept only if this is true.
static bool find_route(const struct server_call *call, int index, bool brief, struct stored_route *route) {
    struct route_query query = {arg_start(call, index), arg_vec3(call, 3), brief};
    *route = (struct stored_route){0};
    if (!is_sound(&query.start) || !v3_finite(query.goal))
        return answer_nothing();
    bool found = query.start.type == ROUTE_WALK ? find_walk(route, &query)
                                                : add_path_route(route, link_deadline(), &query);
    if (!found)
        route_free(route);
    return found;
}

NATIVE(A3D_FindRoute, 6, NO_ROUTE) {
    struct stored_route route;
    return find_route(call, 6, false, &route) ? routes_keep(&route, server_script_serial(call->script))
                                              : NO_ROUTE;
}

NATIVE(A3D_MeasureRoute, 8, false) {
    struct stored_route route;
    if (!find_route(call, 8, true, &route))
        return false;
    route_free(&route);
    return PUT(call, 6, cell_from_float(route.length), cell_from_float(route.time));
}

NATIVE(A3D_FindNearestByRoute, 7, -1) {
    static struct route_point targets[ROUTE_TARGETS_LIMIT];
    static cell indices[ROUTE_TARGETS_LIMIT];
    static bool has_complained;
    cell count = arg_int(call, 6);
    const cell *x = arg_array(call, 3, count), *y = arg_array(call, 4, count), *z = arg_array(call, 5, count);
    struct route_targets query = {arg_start(call, 7), {targets, 0}};
    if (count > ROUTE_TARGETS_LIMIT && !has_complained) {
        has_complained = true;
        server_log(SERVER_LOG_WARNING, "A3D_FindNearestByRoute takes at most %d targets, and was given %d",
                   ROUTE_TARGETS_LIMIT, (int)count);
    }
    link_set_query_failed(count > ROUTE_TARGETS_LIMIT);
    if (!x || !y || !z || count > ROUTE_TARGETS_LIMIT || !is_sound(&query.start))
        return -1;
    for (cell i = 0; i < count; i++) {
        indices[query.targets.count] = i;
        targets[query.targets.count].position =
            v3(cell_to_float(x[i]), cell_to_float(y[i]), cell_to_float(z[i]));
        query.targets.count += v3_finite(targets[query.targets.count].position);
    }
    struct route_target target;
    return link_call(METHOD_NEAREST_BY_ROUTE, &query, &target) && (size_t)target.index < query.targets.count
               ? indices[target.index]
               : -1;
}

NATIVE(A3D_GetNearestPathPoint, 7, false) {
    struct route_start start = {arg_int_or(call, 7, ROUTE_FASTEST), arg_vec3(call, 0), -1,
                                arg_float_or(call, 8, DEFAULT_POINT_REACH)};
    struct path_point point;
    if (!is_sound(&start))
        return answer_nothing();
    return link_call(METHOD_PATH_POINT, &start, &point) && point.found &&
           PUT(call, 3, VECTOR_CELLS(point.position), cell_from_float(point.angle));
}

static struct stored_route *arg_route(const struct server_call *call) {
    return route_find(arg_int(call, 0));
}

NATIVE_ROW(A3D_DestroyRoute, 1, false, routes_destroy(arg_int(call, 0)));
NATIVE_ROW(A3D_IsValidRoute, 1, false, arg_route(call) != NULL);
NATIVE_ROW(A3D_GetRouteLength, 1, 0, arg_route(call) ? cell_from_float(arg_route(call)->length) : 0);
NATIVE_ROW(A3D_GetRouteTime, 1, 0, arg_route(call) ? cell_from_float(arg_route(call)->time) : 0);
NATIVE_ROW(A3D_GetRoutePointCount, 1, 0, arg_route(call) ? (cell)arg_route(call)->points.count : 0);
NATIVE_ROW(A3D_GetRouteTurnCount, 1, 0, arg_route(call) ? (cell)arg_route(call)->turns.count : 0);

NATIVE(A3D_GetRoutePoint, 5, false) {
    const struct stored_route *route = arg_route(call);
    size_t index = (size_t)arg_int(call, 1);
    return route && index < route->points.count && put_vec3(call, 2, route->points.items[index].position);
}

NATIVE(A3D_GetRoutePoints, 6, 0) {
    const struct stored_route *route = arg_route(call);
    cell start = arg_int(call, 4), count = arg_int(call, 5);
    if (!route || (size_t)start >= route->points.count)
        return 0;
    count = count < (cell)route->points.count - start ? count : (cell)route->points.count - start;
    cell *axes[] = {arg_array(call, 1, count), arg_array(call, 2, count), arg_array(call, 3, count)};
    if (!axes[0] || !axes[1] || !axes[2])
        return 0;
    for (int axis = 0; axis < 3; axis++)
        for (cell i = 0; i < count; i++)
            axes[axis][i] = cell_from_float(v3_get(route->points.items[start + i].position, axis));
    return count;
}

NATIVE(A3D_GetRouteTurn, 6, TURN_NONE) {
    const struct stored_route *route = arg_route(call);
    size_t index = (size_t)arg_int(call, 1);
    if (!route || index >= route->turns.count)
        return TURN_NONE;
    const struct stored_point *point = &route->points.items[route->turns.items[index].point];
    return PUT(call, 2, VECTOR_CELLS(point->position), cell_from_float(point->along))
               ? (cell)route->turns.items[index].kind
               : TURN_NONE;
}

NATIVE(A3D_GetRouteProgress, 9, false) {
    struct stored_route *route = arg_route(call);
    if (!route || !v3_finite(arg_vec3(call, 1)) || !put_cells(call, 4, NULL, 5))
        return false;
    struct route_progress progress = route_follow(route, &route->cursor, arg_vec3(call, 1));
    return PUT(call, 4, cell_from_float(progress.remaining), cell_from_float(progress.away),
               (cell)progress.next, (cell)progress.turn, cell_from_float(progress.turn_distance));
}
