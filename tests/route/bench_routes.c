// Routes on a generated graph of the game's size, or on the paths of the baked map that is named.
#include "common/system.h"
#include "tests/daemon/bench_shard.h"
#include "tests/daemon/echo.h"
#include "tests/map/fixtures.h"
#include "tests/route/dijkstra.h"
#include "tests/route/streets.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <sys/wait.h>

enum { PAIRS = 60, ROUNDS = 15 };

#define ACROSS_METRES 4000.0

static const char *const type_names[ROUTE_TYPES] = {"fastest", "shortest", "any way",
                                                    "traffic", "boat",     "walk"};

// Fills `queries` with ends that are far apart and joined, and returns how many of their routes are not the
// best.
static int check_type(struct router *router, const struct map *map, enum route_type type,
                      struct route_query *queries) {
    struct dijkstra *dijkstra = dijkstra_create(map, type);
    struct route_scratch scratch = {0};
    struct random random = {1};
    int wrong = 0;
    for (struct route_query *query = queries; query < queries + PAIRS;) {
        *query = (struct route_query){
            {type, dijkstra_random_point(dijkstra, &random), random_between(&random, 0, 360), 300}};
        query->goal = dijkstra_random_point(dijkstra, &random);
        // The generated boat lanes fall into several parts.
        if (type != ROUTE_BOAT && v3_distance(query->start.position, query->goal) < ACROSS_METRES)
            continue;
        double least = dijkstra_cost(dijkstra, query);
        if (!isfinite(least))
            continue;
        struct route_answer answer = router_find(router, &scratch, query);
        struct error error;
        if (!dijkstra_approves(dijkstra, query, &answer, least, &error))
            wrong += fprintf(stderr, "%s: %s\n", type_names[type], error.text) > 0;
        query++;
    }
    route_scratch_free(&scratch);
    dijkstra_destroy(dijkstra);
    return wrong;
}

static double time_route(struct client *client, const struct route_query *query,
                         struct route_answer *answer) {
    struct error error = {"there is no route"};
    double start = system_now();
    fixture_require(client_call(client, METHOD_ROUTE, query, answer, &error) && answer->found, &error);
    return system_now() - start;
}

static void compare_with_echo(struct client *client, struct socket *echo, const struct route_query *queries,
                              double speeding_up) {
    struct route_answer answer;
    double first = time_route(client, queries, &answer), ratios[ROUNDS], echoes[ROUNDS], times[PAIRS],
           points = 0;
    system_sleep(1 + 4 * speeding_up);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < PAIRS; i++)
            times[i] = time_echo(echo);
        echoes[round] = bench_percentile(times, PAIRS, 0.5);
        for (int i = 0; i < PAIRS; i++) {
            times[i] = time_route(client, &queries[i], &answer);
            points += (double)answer.points.count / (PAIRS * ROUNDS);
        }
        ratios[round] = bench_percentile(times, PAIRS, 0.5) / echoes[round];
    }
    char name[80];
    snprintf(name, sizeof name, "a route across the map, %s", type_names[queries->start.type]);
    double median = bench_percentile(ratios, ROUNDS, 0.5);
    bench_row(
        name, median, "x a bare echo", BENCH_AT_MOST, 5,
        "%.2f to %.2f; the echo takes %.1f us; %.0f points; the first took %.1f ms, and the hierarchy %.2f s",
        ratios[0], ratios[ROUNDS - 1], bench_percentile(echoes, ROUNDS, 0.5) * 1e6, points, first * 1e3,
        speeding_up);
}

static void report_search(const struct router *router, const struct route_query *queries) {
    struct route_scratch scratch = {0};
    double start = bench_thread_time();
    for (int i = 0; i < ROUNDS * PAIRS; i++)
        router_find(router, &scratch, &queries[i % PAIRS]);
    char name[80];
    snprintf(name, sizeof name, "its search and its points alone, %s", type_names[queries->start.type]);
    bench_row(name, (bench_thread_time() - start) * 1e6 / (ROUNDS * PAIRS), "us", BENCH_NO_GOAL, 0, "%s", "");
    route_scratch_free(&scratch);
}

static uint32_t count_junctions(const struct map *map, bool for_walkers) {
    struct path_network network;
    path_network_build(&network, map, for_walkers);
    uint32_t count = junction_count(&network);
    path_network_free(&network);
    return count;
}

int main(int count, char **words) {
    struct error error;
    struct map *map = count > 1 ? map_open(words[1], &error) : streets_generate(GAME_SIZED_STREETS, 1);
    fixture_require(map && map_save(map, scratch_path("streets.a3dmap"), &error), &error);
    double start = bench_thread_time();
    struct router *router = router_create(map);
    double making = bench_thread_time() - start;
    bench_row("making the networks of routes, as a map loads", making * 1e3, "ms", BENCH_NO_GOAL, 0,
              "%u nodes and %u junctions of roads; %u nodes of footpaths, and %u junctions for walkers",
              map_graph(map, MAP_ROADS).node_count, count_junctions(map, false),
              map_graph(map, MAP_FOOTPATHS).node_count, count_junctions(map, true));

    pid_t process;
    struct socket *echo = start_echo(&process);
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.database = scratch_path("streets.a3dmap")});
    struct bench_shard *shard = bench_shard_join(daemon, "", SCENE_IDENTITY);
    int wrong = 0;
    for (int type = 0; type < ROUTE_TYPES; type++) {
        struct route_query queries[PAIRS];
        start = bench_thread_time();
        router_speed_up(router, type);
        double speeding_up = bench_thread_time() - start;
        wrong += check_type(router, map, type, queries);
        compare_with_echo(shard->client, echo, queries, speeding_up);
        report_search(router, queries);
    }
    bench_row("routes that differ from Dijkstra's in cost", wrong, "routes", BENCH_AT_MOST, 0,
              "of %d of each type", PAIRS);
    socket_close(echo);
    waitpid(process, NULL, 0);
    bench_shard_leave(shard);
    host_daemon_destroy(daemon);
    router_destroy(router);
    map_close(map);
    scratch_remove();
    return 0;
}
