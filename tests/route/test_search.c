// Routes in the daemon: against Dijkstra's algorithm, and on small maps whose answers can be worked out.
#include "tests/map/fixtures.h"
#include "tests/route/dijkstra.h"
#include "tests/route/streets.h"
#include "tests/support/check.h"

static struct route_scratch scratch;

static void compare_routes(const struct router *router, struct dijkstra *dijkstra, enum route_type type) {
    struct random random = {type};
    int compared = 0;
    for (int round = 0; round < 60; round++) {
        struct route_query query = {{type, dijkstra_random_point(dijkstra, &random), -1, 300}};
        query.start.heading = round % 2 ? random_between(&random, 0, 360) : -1;
        query.goal =
            round % 5 ? dijkstra_random_point(dijkstra, &random) : v3_add(query.start.position, v3(9, -7, 0));
        double least = dijkstra_cost(dijkstra, &query);
        struct route_answer answer = router_find(router, &scratch, &query);
        struct error error;
        CHECK_THAT(!isfinite(least) || dijkstra_approves(dijkstra, &query, &answer, least, &error),
                   "round %d: %s", round, error.text);
        compared += isfinite(least);
    }
    CHECK_THAT(compared >= 20, "only %d pairs are joined", compared);
}

static void compare_picks(const struct router *router, struct dijkstra *dijkstra, enum route_type type) {
    struct random random = {type + 10};
    for (int round = 0; round < 6; round++) {
        struct route_point targets[8];
        struct route_targets query = {{type, dijkstra_random_point(dijkstra, &random), 90, 5}, {targets, 0}};
        double least = INFINITY;
        int best = -1;
        for (size_t i = 0; i < COUNT_OF(targets); i++) {
            vec3 target = targets[query.targets.count].position = dijkstra_random_point(dijkstra, &random);
            double cost = dijkstra_cost(dijkstra, &(struct route_query){query.start, target});
            best = cost < least ? (int)query.targets.count : best;
            least = fmin(least, cost);
            query.targets.count += isfinite(cost);
        }
        CHECK_INT(router_pick(router, &scratch, &query).index, best);
    }
}

TEST(every_type_costs_what_dijkstra_finds_with_or_without_its_hierarchy) {
    struct map *map = streets_generate(14, 1);
    struct router *router = router_create(map);
    for (int type = 0; type < ROUTE_TYPES; type++) {
        struct dijkstra *dijkstra = dijkstra_create(map, type);
        for (int fast = 0; fast < 2; fast++) {
            check_context("type %d, %s", type, fast ? "contracted" : "plain");
            if (fast)
                router_speed_up(router, type);
            compare_routes(router, dijkstra, type);
            compare_picks(router, dijkstra, type);
        }
        dijkstra_destroy(dijkstra);
    }
    router_destroy(router);
    route_scratch_free(&scratch);
    map_close(map);
}

// Two hubs have too many neighbours to be taken out, so they are left as the core.
TEST(a_search_crosses_a_core) {
    enum { SPOKES = 150 };
    struct arc_graph graph = {2 + 2 * SPOKES};
    array_push(&graph.arcs, (struct graph_arc){0, 1, 10, 1000});
    for (uint32_t i = 2; i < graph.vertex_count; i++) {
        for (uint32_t k = 2; k < graph.vertex_count; k++)
            if (i % 2 == k % 2)
                array_push(&graph.arcs, (struct graph_arc){i, k, 5, 0});
        array_push(&graph.arcs, (struct graph_arc){i, i % 2, 1, i});
        array_push(&graph.arcs, (struct graph_arc){i % 2, i, 2, i + 500});
    }
    graph.vertex_count += 2;
    uint32_t start = graph.vertex_count - 2, goal = start + 1;
    array_push(&graph.arcs, (struct graph_arc){start, 4, 3, 2000});
    array_push(&graph.arcs, (struct graph_arc){7, goal, 4, 3000});
    atomic_bool stop = false;
    struct hierarchy *hierarchy = hierarchy_create(&graph, &stop);
    CHECK_INT(hierarchy->first_core, 2);
    hierarchy_spread(hierarchy, &scratch.search, SEARCH_BACKWARD, &(struct path_end){goal}, 1);
    CHECK(hierarchy_meet(hierarchy, &scratch.search, SEARCH_FORWARD, &(struct path_end){start}, 1, INFINITY));
    CHECK_NEAR(scratch.search.cost, 3 + 1 + 10 + 2 + 4, 0);
    hierarchy_trace(hierarchy, &scratch.search, &scratch.legs, (size_t[2]){0});
    CHECK(scratch.legs.count == 5 &&
          memcmp(scratch.legs.items, (uint32_t[]){2000, 4, 1000, 507, 3000}, 20) == 0);
    hierarchy_destroy(hierarchy);
    array_free(&graph.arcs);
    route_scratch_free(&scratch);
}

static struct streets streets;
static struct router *router;

// A road through those points, given as x, y. It joins the nodes that are there already.
static void add_road(enum street_ways ways, const double *places, size_t count) {
    static vec3 known[64];
    uint32_t last = 0;
    for (size_t i = 0; i < count; i += 2) {
        vec3 position = v3(places[i], places[i + 1], 0);
        uint32_t node = 0;
        while (node < streets.nodes[MAP_ROADS].count && v3_distance(known[node], position) > 0)
            node++;
        if (node == streets.nodes[MAP_ROADS].count)
            known[street_node(&streets, MAP_ROADS, position, 0)] = position;
        if (i > 0)
            street_link(&streets, MAP_ROADS, last, node, ways);
        last = node;
    }
}
#define ROAD(ways, ...) \
    add_road(ways, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static void open_router(void) {
    struct map_builder *builder = map_builder_create();
    streets_finish(&streets, builder);
    struct map *map = fixture_bake(builder);
    router = router_create(map);
    map_close(map);
}

static void close_router(void) {
    router_destroy(router);
    route_scratch_free(&scratch);
}

static struct route_answer find(enum route_type type, vec3 from, vec3 to, double heading) {
    return router_find(router, &scratch, &(struct route_query){{type, from, heading, 30}, to});
}

TEST(turns_cost_seconds_and_those_that_are_close_merge) {
    ROAD(TWO_WAY, 0, -100, 0, 0, 0, 100);
    ROAD(TWO_WAY, -100, 0, 0, 0, 20, 0, 100, 0);
    ROAD(TWO_WAY, 20, 0, 20, 100);
    open_router();
    struct route_answer left = find(ROUTE_FASTEST, v3(3, -44, 0), v3(-66, 2, 0), 0);
    CHECK(left.points.count == 3 && left.turns.count == 1 && left.turns.items[0].point == 1);
    CHECK_VEC(left.points.items[0].position, v3(0, -44, 0), 1e-5);
    CHECK_VEC(v3(left.length, left.time, left.turns.items[0].angle), v3(110, 110 / 22.0 + 5, 90), 1e-4);

    // Right, and left again 20 m on: both cost time, and together they are no turn.
    struct route_answer jog = find(ROUTE_SHORTEST, v3(0, -40, 0), v3(20, 50, 0), -1);
    CHECK_VEC(v3(jog.length, jog.time, (double)jog.turns.count), v3(110, 110 / 22.0 + 2 + 5, 0), 1e-4);

    struct route_answer back = find(ROUTE_FASTEST, v3(0, -44, 0), v3(0, -88, 0), 0);
    CHECK(back.turns.count == 1 && back.turns.items[0].point == 0 && back.turns.items[0].angle == 180);
    CHECK_NEAR(back.time, 2 + 30, 1e-4);
    CHECK_NEAR(find(ROUTE_FASTEST, v3(0, -44, 0), v3(0, -88, 0), 73).time, 2, 1e-4);
    CHECK_NEAR(find(ROUTE_FASTEST, v3(0, -44, 0), v3(0, -88, 0), 72).time, 32, 1e-4);

    struct route_answer walk = find(ROUTE_WALK, v3(0, -44, 0), v3(-66, 0, 0), 180);
    CHECK(walk.turns.count == 1 && fabs(walk.time - 110 / 5.0) < 1e-4);
    struct route_answer stay = find(ROUTE_FASTEST, v3(1, -44, 0), v3(-1, -44, 0), -1);
    CHECK(stay.found && stay.points.count == 1 && stay.length == 0);
    CHECK(!find(ROUTE_BOAT, v3(0, -44, 0), v3(-66, 0, 0), -1).found);
    close_router();
}

TEST(a_one_way_ring_is_driven_round_and_an_island_is_left_for_the_main_part) {
    ROAD(ONE_WAY, 0, 0, 100, 0, 100, 100, 0, 100, 0, 0);
    ROAD(ONE_WAY, 40, 20, 60, 20);
    open_router();
    CHECK_NEAR(find(ROUTE_FASTEST, v3(60, 0, 0), v3(40, 0, 0), -1).length, 380, 1e-3);
    CHECK_NEAR(find(ROUTE_ANY_WAY, v3(60, 0, 0), v3(40, 0, 0), -1).length, 20, 1e-3);
    CHECK_NEAR(find(ROUTE_ANY_WAY, v3(45, 19, 0), v3(55, 19, 0), -1).points.items[0].position.y, 20, 0);
    close_router();

    ROAD(TWO_WAY, 0, 0, 100, 0, 100, 100, 0, 100, 0, 0, -50, 0);
    ROAD(TWO_WAY, 100, 0, 150, 0);
    ROAD(TWO_WAY, 40, 20, 60, 20);
    open_router();
    struct route_answer answer = find(ROUTE_FASTEST, v3(50, 19, 0), v3(100, 50, 0), -1);
    CHECK_VEC(answer.points.items[0].position, v3(50, 0, 0), 1e-5);
    CHECK_NEAR(answer.length, 100, 1e-3);
    CHECK(!find(ROUTE_FASTEST, v3(50, 40, 0), v3(100, 50, 0), -1).found);
    struct route_point targets[] = {{{500, 0, 0}}, {{100, 50, 0}}, {{50, 19, 0}}, {{50, 19, 0}}};
    CHECK_INT(
        router_pick(router, &scratch, &(struct route_targets){{0, v3(20, 0, 0), -1, 30}, {targets, 4}}).index,
        2);
    CHECK_INT(
        router_pick(router, &scratch, &(struct route_targets){{0, v3(20, 0, 0), -1, 30}, {targets, 1}}).index,
        -1);
    close_router();
}

TEST(the_nearest_point_counts_height_twice_and_faces_the_traffic) {
    ROAD(ONE_WAY, 100, 0, -100, 0);
    street_link(&streets, MAP_ROADS, street_node(&streets, MAP_ROADS, v3(9, 50, 10), 0),
                street_node(&streets, MAP_ROADS, v3(9, -50, 10), 0), TWO_WAY);
    open_router();
    // 8 m from the bridge and 4 m under it; or 6 m over the road, which is nearer as the crow flies.
    struct path_point point = router_snap(router, &(struct route_start){0, v3(1, 0, 6), -1, 100});
    CHECK_VEC(point.position, v3(9, 0, 10), 1e-5);
    point = router_snap(router, &(struct route_start){0, v3(-50, 3, 2), -1, 5});
    CHECK(point.found && fabs(point.angle - 90) < 1e-9);
    CHECK(!router_snap(router, &(struct route_start){0, v3(-50, 3, 2), -1, 4.99}).found);
    close_router();

    router = router_create(map_empty());
    router_speed_up(router, ROUTE_WALK);
    CHECK(!find(ROUTE_WALK, v3_splat(0), v3_splat(1), -1).found);
    CHECK(!router_snap(router, &(struct route_start){0, v3_splat(1e38), -1, 3e38}).found);
    close_router();
}
