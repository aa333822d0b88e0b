// Where turns cost time, a vertex of the search is the end of a leg, and an arc is a turn with the leg after
// it. Elsewhere a vertex is a junction, and an arc a leg. Either way an arc's name is its leg.
#include "daemon/route/router.h"

#include "daemon/route/main_part.h"

// The cosine of the angle from the driver's heading past which a start is a reversal.
#define BACKWARDS_COSINE (-0.3)

struct route_graph {
    const struct path_network *network;
    enum route_type type;
    bool *is_main; // By vertex.
    struct hierarchy *plain;
    _Atomic(struct hierarchy *) fast;
    atomic_bool is_claimed;
};

struct router {
    struct path_network roads, walks;
    struct route_graph graphs[ROUTE_TYPES];
    atomic_bool is_abandoned;
};

static bool is_usable(const struct route_graph *graph, uint32_t leg) {
    return leg_is_usable(graph->network, graph->type, leg);
}

static uint32_t vertex_after(const struct route_graph *graph, uint32_t leg) {
    return route_type_drives(graph->type) ? leg : leg_end(graph->network, leg);
}

static double cost_of(const struct route_graph *graph, uint32_t leg, double metres) {
    return metres * stretch_cost_per_metre(graph->type, leg_stretch(graph->network, leg));
}

// The vertices from which that leg can be entered, with the cost of the turn. Returns their number.
static size_t entries_of(const struct route_graph *graph, uint32_t leg,
                         struct path_end entries[NODE_NEIGHBOURS_LIMIT]) {
    const struct path_network *network = graph->network;
    uint32_t junction = leg_start(network, leg);
    if (!route_type_drives(graph->type)) {
        entries[0] = (struct path_end){junction};
        return 1;
    }
    size_t count = 0;
    for (uint32_t i = network->first_exits.items[junction]; i < network->first_exits.items[junction + 1];
         i++) {
        uint32_t arrival = leg_reversed(network->exits.items[i]);
        struct passage passage = passage_between(network, graph->type, arrival, leg);
        if (passage.is_allowed && is_usable(graph, arrival))
            entries[count++] = (struct path_end){arrival, (float)passage_cost(graph->type, passage.seconds)};
    }
    return count;
}

static struct hierarchy *make_hierarchy(const struct route_graph *graph, const atomic_bool *stop) {
    uint32_t legs = 2 * (uint32_t)graph->network->stretches.count;
    struct arc_graph arcs = {route_type_drives(graph->type) ? legs : junction_count(graph->network)};
    for (uint32_t leg = 0; leg < legs; leg++) {
        struct path_end entries[NODE_NEIGHBOURS_LIMIT];
        double cost = cost_of(graph, leg, leg_stretch(graph->network, leg)->length);
        for (size_t i = is_usable(graph, leg) ? entries_of(graph, leg, entries) : 0; i-- > 0;)
            array_push(&arcs.arcs, (struct graph_arc){entries[i].vertex, vertex_after(graph, leg),
                                                      (float)(entries[i].cost + cost), leg});
    }
    struct hierarchy *hierarchy = hierarchy_create(&arcs, stop);
    array_free(&arcs.arcs);
    return hierarchy;
}

struct router *router_create(const struct map *map) {
    struct router *router = allocate(1, sizeof *router);
    path_network_build(&router->roads, map, false);
    path_network_build(&router->walks, map, true);
    for (int type = 0; type < ROUTE_TYPES; type++) {
        struct route_graph *graph = &router->graphs[type];
        graph->network = type == ROUTE_WALK ? &router->walks : &router->roads;
        graph->type = (enum route_type)type;
        graph->plain = make_hierarchy(graph, NULL);
        graph->is_main = main_part_find(graph->plain);
    }
    return router;
}

void router_destroy(struct router *router) {
    for (struct route_graph *graph = router->graphs; graph < router->graphs + ROUTE_TYPES; graph++) {
        hierarchy_destroy(graph->plain);
        hierarchy_destroy(graph->fast);
        free(graph->is_main);
    }
    path_network_free(&router->roads);
    path_network_free(&router->walks);
    free(router);
}

bool router_claim_speeding_up(struct router *router, enum route_type type) {
    return !atomic_exchange(&router->graphs[type].is_claimed, true);
}

void router_speed_up(struct router *router, enum route_type type) {
    router->graphs[type].fast = make_hierarchy(&router->graphs[type], &router->is_abandoned);
}

bool router_is_fast(const struct router *router, enum route_type type) {
    return router->graphs[type].fast != NULL;
}

void router_abandon(struct router *router) {
    router->is_abandoned = true;
}

void route_scratch_free(struct route_scratch *scratch) {
    hierarchy_search_free(&scratch->search);
    for (int direction = 0; direction < 2; direction++) {
        array_free(&scratch->ends[direction]);
        array_free(&scratch->end_legs[direction]);
    }
    array_free(&scratch->legs);
    itinerary_free(&scratch->itinerary);
}

// One question.
struct enquiry {
    const struct route_graph *graph;
    const struct hierarchy *hierarchy;
    const struct route_start *start;
    struct route_scratch *scratch;
};

static struct enquiry begin(const struct router *router, struct route_scratch *scratch,
                            const struct route_start *start) {
    const struct route_graph *graph = &router->graphs[start->type];
    const struct hierarchy *fast = graph->fast;
    return (struct enquiry){graph, fast ? fast : graph->plain, start, scratch};
}

static bool link_is_usable(const void *context, uint32_t point) {
    const struct route_graph *graph = context;
    uint32_t leg = 2 * graph->network->points.items[point].stretch;
    return is_usable(graph, leg) || is_usable(graph, leg + 1);
}

static bool link_is_main(const void *context, uint32_t point) {
    const struct route_graph *graph = context;
    uint32_t leg = 2 * graph->network->points.items[point].stretch;
    return link_is_usable(graph, point) &&
           (graph->is_main[vertex_after(graph, leg)] || graph->is_main[vertex_after(graph, leg + 1)]);
}

static bool snap(const struct enquiry *enquiry, vec3 position, bool to_main_part, struct path_place *place) {
    const struct path_network *network = enquiry->graph->network;
    struct segment_search search = {position, enquiry->start->reach,
                                    to_main_part ? link_is_main : link_is_usable, enquiry->graph};
    struct segment_hit hit;
    if (!segment_tree_nearest(&network->tree, search, &hit))
        return false;
    const struct stretch_point *point = &network->points.items[hit.id];
    *place = (struct path_place){
        hit.id, point->stretch, point->along + hit.fraction * (point[1].along - point->along),
        v3_lerp(map_vec3(point->position), map_vec3(point[1].position), hit.fraction)};
    return true;
}

static vec3 direction_at(const struct enquiry *enquiry, const struct path_place *place, uint32_t leg) {
    const struct stretch_point *point = &enquiry->graph->network->points.items[place->point];
    return v3_sub(map_vec3(point[!(leg % 2)].position), map_vec3(point[leg % 2].position));
}

static bool starts_backwards(const struct enquiry *enquiry, const struct path_place *start, uint32_t leg) {
    if (enquiry->start->heading < 0 || !route_type_drives(enquiry->graph->type))
        return false;
    double heading = enquiry->start->heading * RADIANS_PER_DEGREE;
    vec3 way = direction_at(enquiry, start, leg);
    return way.y * cos(heading) - way.x * sin(heading) < BACKWARDS_COSINE * hypot(way.x, way.y);
}

static double cost_of_setting_off(const struct enquiry *enquiry, const struct path_place *start,
                                  uint32_t leg) {
    return starts_backwards(enquiry, start, leg) ? passage_cost(enquiry->graph->type, REVERSAL_SECONDS) : 0;
}

// From the leg's start.
static double metres_into(const struct enquiry *enquiry, const struct path_place *place, uint32_t leg) {
    return leg % 2 ? max_of(leg_stretch(enquiry->graph->network, leg)->length - place->along, 0)
                   : place->along;
}

static void list_ends(const struct enquiry *enquiry, enum search_direction direction,
                      const struct path_place *places, size_t count) {
    const struct route_graph *graph = enquiry->graph;
    struct route_scratch *scratch = enquiry->scratch;
    scratch->ends[direction].count = scratch->end_legs[direction].count = 0;
    for (size_t way = 0; way < 2 * count; way++) {
        const struct path_place *place = &places[way / 2];
        uint32_t leg = 2 * place->stretch + way % 2;
        if (!is_usable(graph, leg))
            continue;
        struct path_end ends[NODE_NEIGHBOURS_LIMIT];
        size_t end_count = 1;
        if (direction == SEARCH_FORWARD)
            ends[0] =
                (struct path_end){vertex_after(graph, leg), (float)cost_of_setting_off(enquiry, place, leg)};
        else
            end_count = entries_of(graph, leg, ends);
        double metres = metres_into(enquiry, place, direction == SEARCH_FORWARD ? leg_reversed(leg) : leg);
        for (size_t i = 0; i < end_count; i++) {
            ends[i].cost += (float)cost_of(graph, leg, metres);
            array_push(&scratch->ends[direction], ends[i]);
            array_push(&scratch->end_legs[direction], leg);
        }
    }
}

// The cost of going straight along one stretch, and its leg; or infinity.
static float direct_cost(const struct enquiry *enquiry, const struct path_place *start,
                         const struct path_place *goal, uint32_t *best_leg) {
    double best = INFINITY;
    for (uint32_t leg = 2 * start->stretch; leg / 2 == start->stretch && leg / 2 == goal->stretch; leg++) {
        double metres = leg % 2 ? start->along - goal->along : goal->along - start->along;
        double cost = cost_of_setting_off(enquiry, start, leg) + cost_of(enquiry->graph, leg, metres);
        if (metres >= 0 && cost < best && is_usable(enquiry->graph, leg)) {
            best = cost;
            *best_leg = leg;
        }
    }
    return (float)best;
}

static void spread(const struct enquiry *enquiry, enum search_direction direction,
                   const struct path_place *places, size_t count) {
    struct route_scratch *scratch = enquiry->scratch;
    list_ends(enquiry, direction, places, count);
    hierarchy_spread(enquiry->hierarchy, &scratch->search, direction, scratch->ends[direction].items,
                     scratch->ends[direction].count);
}

static bool meet(const struct enquiry *enquiry, enum search_direction direction,
                 const struct path_place *places, size_t count, float bound) {
    struct route_scratch *scratch = enquiry->scratch;
    list_ends(enquiry, direction, places, count);
    return hierarchy_meet(enquiry->hierarchy, &scratch->search, direction, scratch->ends[direction].items,
                          scratch->ends[direction].count, bound);
}

// Fills in the scratch's `legs`.
static bool join(const struct enquiry *enquiry, const struct path_place *start,
                 const struct path_place *goal) {
    struct route_scratch *scratch = enquiry->scratch;
    uint32_t direct_leg = 0;
    float direct = direct_cost(enquiry, start, goal, &direct_leg);
    scratch->legs.count = 0;
    array_push(&scratch->legs, direct_leg);
    spread(enquiry, SEARCH_BACKWARD, goal, 1);
    if (!meet(enquiry, SEARCH_FORWARD, start, 1, direct))
        return direct < INFINITY;
    size_t chosen[2];
    hierarchy_trace(enquiry->hierarchy, &scratch->search, &scratch->legs, chosen);
    scratch->legs.items[0] = scratch->end_legs[SEARCH_FORWARD].items[chosen[SEARCH_FORWARD]];
    array_push(&scratch->legs, scratch->end_legs[SEARCH_BACKWARD].items[chosen[SEARCH_BACKWARD]]);
    return true;
}

struct route_answer router_find(const struct router *router, struct route_scratch *scratch,
                                const struct route_query *query) {
    struct enquiry enquiry = begin(router, scratch, &query->start);
    struct route_plan plan = {enquiry.graph->network, query->start.type};
    bool found = false;
    // The nearest link may be on an island, such as a car park that no road leads to.
    for (int to_main_part = 0; to_main_part < 2 && !found; to_main_part++)
        found = snap(&enquiry, query->start.position, to_main_part, &plan.start) &&
                snap(&enquiry, query->goal, to_main_part, &plan.goal) &&
                join(&enquiry, &plan.start, &plan.goal);
    if (!found)
        return (struct route_answer){0};
    plan.legs = scratch->legs.items;
    plan.leg_count = scratch->legs.count;
    plan.starts_backwards = starts_backwards(&enquiry, &plan.start, plan.legs[0]);
    struct itinerary *made = &scratch->itinerary;
    itinerary_make(made, &plan);
    if (query->brief && made->points.count > 2) {
        made->points.items[1] = made->points.items[made->points.count - 1];
        made->points.count = 2;
    }
    return (struct route_answer){true,
                                 made->length,
                                 made->time,
                                 {made->points.items, made->points.count},
                                 {made->turns.items, query->brief ? 0 : made->turns.count}};
}

// The nearest place, and if that is on an island, the nearest on the main part too. Returns their number.
static size_t snap_twice(const struct enquiry *enquiry, vec3 position, struct path_place places[2]) {
    if (!snap(enquiry, position, false, &places[0]))
        return 0;
    return 1 + (!link_is_main(enquiry->graph, places[0].point) && snap(enquiry, position, true, &places[1]));
}

struct route_target router_pick(const struct router *router, struct route_scratch *scratch,
                                const struct route_targets *query) {
    struct enquiry enquiry = begin(router, scratch, &query->start);
    struct path_place starts[2], goals[2];
    size_t start_count = snap_twice(&enquiry, query->start.position, starts);
    spread(&enquiry, SEARCH_FORWARD, starts, start_count);
    struct route_target best = {-1};
    float least = INFINITY;
    for (size_t index = 0; start_count > 0 && index < query->targets.count; index++) {
        size_t goal_count = snap_twice(&enquiry, query->targets.items[index].position, goals);
        float cost = meet(&enquiry, SEARCH_BACKWARD, goals, goal_count, least) ? scratch->search.cost : least;
        for (size_t pair = 0; pair < start_count * goal_count; pair++)
            cost = fminf(cost, direct_cost(&enquiry, &starts[pair % start_count], &goals[pair / start_count],
                                           &(uint32_t){0}));
        if (cost < least)
            best.index = (int32_t)index;
        least = cost;
    }
    return best;
}

struct path_point router_snap(const struct router *router, const struct route_start *query) {
    struct enquiry enquiry = begin(router, NULL, query);
    struct path_place place;
    if (!snap(&enquiry, query->position, false, &place))
        return (struct path_point){0};
    vec3 way =
        direction_at(&enquiry, &place, 2 * place.stretch + !is_usable(enquiry.graph, 2 * place.stretch));
    return (struct path_point){true, place.position,
                               fmod(atan2(-way.x, way.y) / RADIANS_PER_DEGREE + 360, 360)};
}
