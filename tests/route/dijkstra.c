#include "tests/route/dijkstra.h"

// One direction of a link. The other has the index with its lowest bit flipped.
struct way {
    uint32_t from, to;
    bool has_lanes, is_road;
};

struct spot {
    vec3 position;
    uint32_t flags, listed_links;
    bool is_road;
    ARRAY(uint32_t) ways;
};

struct dijkstra {
    enum route_type type;
    ARRAY(struct spot) spots;
    ARRAY(struct way) ways;
    double *costs; // To the end of each way.
};

static int find_way(const struct dijkstra *all, uint32_t from, uint32_t to) {
    ARRAY_EACH (way, &all->spots.items[from].ways)
        if (all->ways.items[*way].to == to)
            return (int)*way;
    return -1;
}

static void join(struct dijkstra *all, uint32_t from, uint32_t to, bool has_lanes) {
    bool is_road = all->spots.items[from].is_road && all->spots.items[to].is_road;
    for (int back = find_way(all, from, to) < 0 && from != to ? 0 : 2; back < 2; back++) {
        array_push(&all->spots.items[back ? to : from].ways, (uint32_t)all->ways.count);
        array_push(&all->ways, (struct way){back ? to : from, back ? from : to, false, is_road});
    }
    if (from != to)
        all->ways.items[find_way(all, from, to)].has_lanes |= has_lanes;
}

static void add_graph(struct dijkstra *all, struct map_graph graph, bool is_road) {
    uint32_t first = (uint32_t)all->spots.count, link = 0;
    for (const struct map_path_node *node = graph.nodes; node < graph.nodes + graph.node_count; node++)
        array_push(&all->spots,
                   (struct spot){map_vec3(node->position), node->flags, node->link_count, is_road});
    for (uint32_t i = 0; i < graph.node_count; i++)
        for (uint32_t k = 0; k < graph.nodes[i].link_count; k++, link++)
            join(all, first + i, first + graph.links[link].target, graph.links[link].lanes > 0);
}

static vec3 stretched(vec3 v) {
    return v3(v.x, v.y, 2 * v.z);
}

static void add_crossovers(struct dijkstra *all, size_t roads) {
    const struct spot *spots = all->spots.items;
    for (size_t i = 0; i < all->spots.count; i++) {
        if (spots[i].listed_links == 2 || spots[i].flags & MAP_NODE_BOAT)
            continue;
        double least = 20;
        size_t nearest = i;
        for (size_t k = i < roads ? roads : 0; k < (i < roads ? all->spots.count : roads); k++) {
            if (fabs(spots[k].position.x - spots[i].position.x) > 20 || spots[k].flags & MAP_NODE_BOAT)
                continue;
            double distance = v3_length(stretched(v3_sub(spots[k].position, spots[i].position)));
            nearest = distance < least ? k : nearest;
            least = fmin(least, distance);
        }
        join(all, (uint32_t)i, (uint32_t)nearest, true);
    }
}

struct dijkstra *dijkstra_create(const struct map *map, enum route_type type) {
    struct dijkstra *all = allocate(1, sizeof *all);
    all->type = type;
    add_graph(all, map_graph(map, MAP_ROADS), true);
    if (type == ROUTE_WALK) {
        add_graph(all, map_graph(map, MAP_FOOTPATHS), false);
        add_crossovers(all, map_graph(map, MAP_ROADS).node_count);
    }
    all->costs = allocate(all->ways.count, sizeof *all->costs);
    return all;
}

void dijkstra_destroy(struct dijkstra *all) {
    ARRAY_EACH (spot, &all->spots)
        array_free(&spot->ways);
    array_free(&all->spots);
    array_free(&all->ways);
    free(all->costs);
    free(all);
}

static const struct spot *tail(const struct dijkstra *all, uint32_t way) {
    return &all->spots.items[all->ways.items[way].from];
}

static vec3 vector_of(const struct dijkstra *all, uint32_t way) {
    return v3_sub(tail(all, way ^ 1)->position, tail(all, way)->position);
}

enum { SHORE = 8 };

static uint32_t flags_of(const struct dijkstra *all, uint32_t way) {
    uint32_t a = tail(all, way)->flags, b = tail(all, way ^ 1)->flags;
    if (!all->ways.items[way].is_road)
        return 0;
    return (a & b) | ((a | b) & MAP_NODE_NO_TRAFFIC) | ((a ^ b) & MAP_NODE_BOAT ? SHORE : 0);
}

static bool drives(const struct dijkstra *all) {
    return all->type < ROUTE_BOAT;
}

static bool is_usable(const struct dijkstra *all, uint32_t way) {
    uint32_t flags = flags_of(all, way);
    bool has_lanes = all->ways.items[way].has_lanes, is_dry = !(flags & (SHORE | MAP_NODE_BOAT));
    const bool verdicts[] = {[ROUTE_FASTEST] = is_dry && has_lanes,
                             [ROUTE_SHORTEST] = is_dry && has_lanes,
                             [ROUTE_ANY_WAY] = is_dry,
                             [ROUTE_TRAFFIC] = is_dry && has_lanes && !(flags & MAP_NODE_NO_TRAFFIC),
                             [ROUTE_BOAT] = flags & MAP_NODE_BOAT,
                             [ROUTE_WALK] = is_dry};
    return verdicts[all->type];
}

static double seconds_on(const struct dijkstra *all, uint32_t way, double metres) {
    uint32_t flags = flags_of(all, way);
    return metres / (all->type == ROUTE_WALK       ? 5
                     : all->type == ROUTE_BOAT     ? 15
                     : flags & MAP_NODE_HIGHWAY    ? 36
                     : flags & MAP_NODE_NO_TRAFFIC ? 14
                                                   : 22);
}

static double cost_on(const struct dijkstra *all, uint32_t way, double metres) {
    if (all->type == ROUTE_SHORTEST)
        return metres;
    bool is_unpleasant = all->type == ROUTE_WALK && all->ways.items[way].is_road;
    return seconds_on(all, way, metres) * (!is_unpleasant                          ? 1
                                           : flags_of(all, way) & MAP_NODE_HIGHWAY ? 2.5
                                                                                   : 1.25);
}

// The way that goes on from the end of this one; or -1 at a junction.
static int onward(const struct dijkstra *all, uint32_t way) {
    const struct spot *end = tail(all, way ^ 1);
    if (end->ways.count != 2)
        return -1;
    uint32_t next = end->ways.items[end->ways.items[0] == (way ^ 1)];
    const struct way *ways = all->ways.items;
    bool is_alike = flags_of(all, way) == flags_of(all, next) &&
                    ways[way].has_lanes == ways[next].has_lanes &&
                    ways[way ^ 1].has_lanes == ways[next ^ 1].has_lanes;
    return is_alike ? (int)next : -1;
}

static vec3 chord_from(const struct dijkstra *all, int way) {
    vec3 chord = v3_splat(0);
    for (double left = 12; way >= 0 && left > 0; way = onward(all, (uint32_t)way)) {
        vec3 step = vector_of(all, (uint32_t)way);
        chord = v3_add(chord, v3_scale(step, fmin(1, left / v3_length(step))));
        left -= v3_length(step);
    }
    return chord;
}

static double turn_seconds(const struct dijkstra *all, uint32_t way, uint32_t next) {
    size_t neighbours = tail(all, next)->ways.count;
    if (next == (way ^ 1))
        return neighbours == 2 ? INFINITY : drives(all) ? 30 : 0;
    if (!drives(all) || onward(all, way) >= 0)
        return 0;
    vec3 in = v3_scale(chord_from(all, (int)way ^ 1), -1), out = chord_from(all, (int)next);
    double angle = atan2(in.x * out.y - in.y * out.x, in.x * out.x + in.y * out.y) * 180 / PI;
    return fabs(angle) > 150 ? 30 : neighbours < 3 ? 0 : angle > 30 ? 5 : angle < -30 ? 2 : 0;
}

static double start_seconds(const struct dijkstra *all, uint32_t way, double heading) {
    vec3 step = vector_of(all, way), facing = v3(-sin(heading * PI / 180), cos(heading * PI / 180), 0);
    return drives(all) && heading >= 0 && v3_dot(step, facing) / hypot(step.x, step.y) < -0.3 ? 30 : 0;
}

static double turn_cost(const struct dijkstra *all, double seconds) {
    return all->type != ROUTE_SHORTEST || isinf(seconds) ? seconds : seconds == 30 ? 100 : 0;
}

struct snapped {
    uint32_t way;
    double fraction;
};

static struct snapped snap(const struct dijkstra *all, vec3 point) {
    struct snapped best = {0};
    double least = INFINITY;
    for (uint32_t way = 0; way < all->ways.count; way += 2) {
        vec3 step = stretched(vector_of(all, way)),
             offset = stretched(v3_sub(point, tail(all, way)->position));
        double fraction = clamp(v3_dot(offset, step) / v3_dot(step, step), 0, 1);
        double distance = v3_distance(offset, v3_scale(step, fraction));
        if (distance < least && (is_usable(all, way) || is_usable(all, way + 1))) {
            least = distance;
            best = (struct snapped){way, fraction};
        }
    }
    return best;
}

static double metres_into(const struct dijkstra *all, struct snapped place, uint32_t way) {
    return v3_length(vector_of(all, way)) * (way == place.way ? place.fraction : 1 - place.fraction);
}

vec3 dijkstra_random_point(const struct dijkstra *all, struct random *random) {
    uint32_t way;
    do
        way = random_below(random, (uint32_t)all->ways.count);
    while (!is_usable(all, way));
    vec3 aside =
        v3(random_between(random, -1, 1), random_between(random, -1, 1), random_between(random, -1, 1));
    return v3_add(v3_add(tail(all, way)->position, aside),
                  v3_scale(vector_of(all, way), random_between(random, 0.2, 0.8)));
}

static void reach(struct dijkstra *all, cost_heap *heap, uint32_t way, double cost) {
    if (cost < all->costs[way]) {
        all->costs[way] = cost;
        heap_push(heap, (struct costed_vertex){(float)cost, way});
    }
}

static bool is_near_a_node(const struct dijkstra *all, struct snapped place) {
    return fmin(metres_into(all, place, place.way), metres_into(all, place, place.way + 1)) < 0.05;
}

double dijkstra_cost(struct dijkstra *all, const struct route_query *query) {
    struct snapped start = snap(all, query->start.position), goal = snap(all, query->goal);
    if (is_near_a_node(all, start) || is_near_a_node(all, goal))
        return NAN;
    double best = INFINITY;
    cost_heap heap = {0};
    for (size_t way = 0; way < all->ways.count; way++)
        all->costs[way] = INFINITY;
    for (uint32_t way = start.way; way < start.way + 2; way++) {
        double cost =
            is_usable(all, way) ? turn_cost(all, start_seconds(all, way, query->start.heading)) : INFINITY;
        double ahead = metres_into(all, goal, way) - metres_into(all, start, way);
        reach(all, &heap, way, cost + cost_on(all, way, metres_into(all, start, way ^ 1)));
        if (start.way == goal.way && ahead >= 0)
            best = fmin(best, cost + cost_on(all, way, ahead));
    }
    while (heap.count > 0 && heap.items[0].cost < best) {
        uint32_t way = heap_pop(&heap).vertex;
        ARRAY_EACH (next, &tail(all, way ^ 1)->ways) {
            double cost = is_usable(all, *next)
                              ? all->costs[way] + turn_cost(all, turn_seconds(all, way, *next))
                              : INFINITY;
            reach(all, &heap, *next, cost + cost_on(all, *next, v3_length(vector_of(all, *next))));
            if (*next / 2 == goal.way / 2)
                best = fmin(best, cost + cost_on(all, *next, metres_into(all, goal, *next)));
        }
    }
    array_free(&heap);
    return best;
}

static bool is_on(const struct dijkstra *all, uint32_t way, vec3 from, vec3 to) {
    vec3 end = tail(all, way ^ 1)->position;
    return fabs(v3_distance(from, to) + v3_distance(to, end) - v3_distance(from, end)) < 1e-4;
}

// The way out of that one's end that passes the point; or -1.
static int way_towards(const struct dijkstra *all, uint32_t way, vec3 point, const struct snapped *goal) {
    ARRAY_EACH (next, &tail(all, way ^ 1)->ways)
        if (goal ? *next / 2 == goal->way / 2 : v3_distance(tail(all, *next ^ 1)->position, point) < 1e-4)
            return (int)*next;
    return -1;
}

static bool is_close(double a, double b) {
    return fabs(a - b) <= 1e-3 + 1e-5 * b;
}

bool dijkstra_approves(struct dijkstra *all, const struct route_query *query,
                       const struct route_answer *answer, double least, struct error *error) {
    const struct route_point *points = answer->points.items;
    if (!answer->found || answer->points.count < 2)
        return fail(error, "there is no route");
    struct snapped start = snap(all, query->start.position), goal = snap(all, query->goal);
    uint32_t way = start.way + !is_on(all, start.way, points[0].position, points[1].position);
    double time = start_seconds(all, way, query->start.heading), cost = turn_cost(all, time), length = 0;
    for (size_t i = 1; i < answer->points.count; i++) {
        if (i > 1) {
            int next =
                way_towards(all, way, points[i].position, i + 1 == answer->points.count ? &goal : NULL);
            if (next < 0)
                return fail(error, "no link leads to point %zu", i);
            time += turn_seconds(all, way, (uint32_t)next);
            cost += turn_cost(all, turn_seconds(all, way, (uint32_t)next));
            way = (uint32_t)next;
        }
        if (!is_usable(all, way) || !is_on(all, way, points[i - 1].position, points[i].position))
            return fail(error, "point %zu is on no link that it may use", i);
        double metres = v3_distance(points[i - 1].position, points[i].position);
        length += metres;
        time += seconds_on(all, way, metres);
        cost += cost_on(all, way, metres);
    }
    return (is_close(cost, least) && is_close(answer->length, length) && is_close(answer->time, time)) ||
           fail(error, "it costs %.4f, where %.4f is least; its %.4f m and %.4f s should be %.4f and %.4f",
                cost, least, answer->length, answer->time, length, time);
}
