// The natives that find and read routes, on the stand-in server.
#include "client-component/routes/routes.h"
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/route/streets.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { UNTOUCHED = -777 };

static struct host_daemon *town_daemon;

// A road runs east from (0, 0) to a fork at (220, 0). North of that lies (220, 440). East of it a one-way
// road goes on to (1000, 0), and from there back along y = -8 to (300, -8). A node stands every 20 m. There
// is ground for 40 m round the origin, with a wall on it.
static const char *save_town(void) {
    struct streets streets = {0};
    for (uint32_t i = 0; i <= 50 + 36; i++) {
        street_node(&streets, MAP_ROADS, i <= 50 ? v3(20.0 * i, 0, 0) : v3(1000 - 20.0 * (i - 51), -8, 0), 0);
        if (i > 0)
            street_link(&streets, MAP_ROADS, i - 1, i, i <= 11 ? TWO_WAY : ONE_WAY);
    }
    street_link(&streets, MAP_ROADS, 11, street_node(&streets, MAP_ROADS, v3(220, 440, 0), 0), TWO_WAY);
    struct map_builder *builder = map_builder_create();
    streets_finish(&streets, builder);
    fixture_add_grid(builder, 1, 8, 10, 1);
    fixture_add_box_mesh(builder, 2, aabb_make(v3(0, 10, 0), v3(20, 11, 5)), 1);
    fixture_place(builder, 1, v3_splat(0), quat_identity());
    fixture_place(builder, 2, v3_splat(0), quat_identity());
    struct map *map = fixture_bake(builder);
    struct error error;
    fixture_require(map_save(map, scratch_path("town.a3dmap"), &error), &error);
    map_close(map);
    return scratch_path("town.a3dmap");
}

static struct shard open_town(void) {
    town_daemon = host_daemon_create(&(struct host_daemon_options){.database = save_town()});
    return shard_join(town_daemon, "north");
}

static void close_town(struct shard shard) {
    host_destroy(shard.host);
    host_daemon_destroy(town_daemon);
}

static int find(struct host_script *script, vec3 from, vec3 to, int type, double heading) {
    return CALL(script, "A3D_FindRoute", from, to, type, heading, 300.0);
}

static int find_north(struct host_script *script) {
    return find(script, v3(110, 4, 1), v3(215, 330, 0), ROUTE_FASTEST, -1);
}

static vec3 point_of(struct shard shard, int route, int index) {
    vec3 point = v3_splat(UNTOUCHED);
    CALL(shard.script, "A3D_GetRoutePoint", route, index, &point);
    return point;
}

TEST(a_route_is_found_measured_and_read) {
    struct shard shard = open_town();
    int route = find_north(shard.script);
    CHECK(route == 0 && CALL(shard.script, "A3D_IsValidRoute", route));
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetRouteLength", route), 440, 1e-3);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetRouteTime", route), 440 / 22.0 + 5, 1e-4);
    double length = 0, time = 0, distance = 0;
    CHECK(CALL(shard.script, "A3D_MeasureRoute", v3(110, 4, 1), v3(215, 330, 0), &length, &time,
               ROUTE_FASTEST, 90.0, 9.0));
    CHECK_VEC(v3(length, time, 0), v3(440, 25 + 30, 0), 1e-3);

    CHECK_INT(CALL(shard.script, "A3D_GetRoutePointCount", route), 8);
    CHECK_VEC(point_of(shard, route, 0), v3(110, 0, 0), 1e-4);
    CHECK_VEC(point_of(shard, route, 7), v3(220, 330, 0), 1e-4);
    CHECK(point_of(shard, route, 8).x == UNTOUCHED && point_of(shard, route, -1).x == UNTOUCHED);
    float x[4] = {0}, y[4] = {0}, z[4];
    static const int copies[][3] = {{-1, 4, 0}, {8, 4, 0}, {0, 0, 0}, {0, -5, 0}, {1, 4, 4}, {6, 4, 2}};
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        CHECK_INT(CALL(shard.script, "A3D_GetRoutePoints", route, host_cells(x, 4), host_cells(y, 4),
                       host_cells(z, 4), copies[i][0], copies[i][1]),
                  copies[i][2]);
    CHECK(x[0] == 220 && y[1] == 330 && x[2] == 160 && x[3] == 180);

    vec3 junction = {0};
    CHECK_INT(CALL(shard.script, "A3D_GetRouteTurnCount", route), 1);
    CHECK_INT(CALL(shard.script, "A3D_GetRouteTurn", route, 0, &junction, &distance), TURN_LEFT);
    CHECK_VEC(v3(junction.x, junction.y, distance), v3(220, 0, 110), 1e-4);
    CHECK_INT(CALL(shard.script, "A3D_GetRouteTurn", route, 1, &junction, &distance), TURN_NONE);
    int back = find(shard.script, v3(220, 99, 0), v3(9, 0, 0), ROUTE_FASTEST, 0);
    CHECK_INT(CALL(shard.script, "A3D_GetRouteTurn", back, 0, &junction, &distance), TURN_BACK);
    CHECK_INT(CALL(shard.script, "A3D_GetRouteTurn", back, 1, &junction, &distance), TURN_RIGHT);

    double angle = 0;
    CHECK(CALL(shard.script, "A3D_GetNearestPathPoint", v3(505, -20, 0), &junction, &angle, ROUTE_FASTEST,
               100.0));
    CHECK_VEC(v3(junction.x, junction.y, angle), v3(505, -8, 90), 1e-4);
    close_town(shard);
}

static struct route_progress progress_at(struct shard shard, int route, vec3 position) {
    struct route_progress progress = {0};
    int next = 0, turn = 0;
    CHECK(CALL(shard.script, "A3D_GetRouteProgress", route, position, &progress.remaining, &progress.away,
               &next, &turn, &progress.turn_distance));
    progress.next = (size_t)next;
    progress.turn = turn;
    return progress;
}

TEST(progress_names_the_next_turn_and_keeps_to_its_side_of_the_road) {
    struct shard shard = open_town();
    int route = find(shard.script, v3(110, 0, 0), v3(220, 330, 0), ROUTE_FASTEST, 90);
    struct route_progress at = progress_at(shard, route, v3(110.5, 0, 0));
    CHECK(at.turn == TURN_BACK && at.turn_distance == 0);
    at = progress_at(shard, route, v3(150, 3, 4));
    CHECK(at.turn == TURN_LEFT && at.next == 3);
    CHECK_VEC(v3(at.remaining, at.away, at.turn_distance), v3(400, 5, 70), 1e-3);
    at = progress_at(shard, route, v3(219.5, 0, 0));
    CHECK(at.turn == TURN_NONE && at.turn_distance == at.remaining);
    CHECK_NEAR(progress_at(shard, route, v3(220, 999, 0)).remaining, 0, 0);

    // At x = 810 the way back is nearer, but lies 388 m farther along.
    route = find(shard.script, v3(10, 0, 0), v3(310, -8, 0), ROUTE_FASTEST, -1);
    progress_at(shard, route, v3(800, 0, 0));
    CHECK_NEAR(progress_at(shard, route, v3(810, -5, 0)).remaining, 190 + 8 + 690, 1e-3);
    progress_at(shard, route, v3(990, -8, 0));
    CHECK_NEAR(progress_at(shard, route, v3(820, -5, 0)).remaining, 510, 1e-3);
    CHECK_NEAR(progress_at(shard, route, v3(20, 0, 0)).remaining, 980 + 8 + 690, 1e-3);

    at = progress_at(shard, find(shard.script, v3(50, 1, 0), v3(50, -1, 0), ROUTE_FASTEST, -1), v3(53, 4, 0));
    CHECK(at.remaining == 0 && at.next == 1 && fabs(at.away - 5) < 1e-4);
    close_town(shard);
}

static int nearest(struct shard shard, float *x, float *y, int count, int type) {
    static float z[ROUTE_TARGETS_LIMIT + 1];
    int size = count > 0 ? count : 1;
    return CALL(shard.script, "A3D_FindNearestByRoute", v3(510, 0, 0), host_cells(x, size),
                host_cells(y, size), host_cells(z, size), count, type, -1.0, 20.0);
}

TEST(the_nearest_target_is_the_nearest_by_road) {
    struct shard shard = open_town();
    static float x[ROUTE_TARGETS_LIMIT + 1] = {NAN, 490, 510, 510, 900},
                                         y[ROUTE_TARGETS_LIMIT + 1] = {0, 0, 99, -8, 0};
    CHECK_INT(nearest(shard, x, y, 4, ROUTE_FASTEST), 3);
    CHECK_INT(nearest(shard, x, y, 5, ROUTE_FASTEST), 4);
    CHECK_INT(nearest(shard, x, y, ROUTE_TARGETS_LIMIT, ROUTE_ANY_WAY), 1);
    CHECK_INT(nearest(shard, x, y, 3, ROUTE_FASTEST), -1);
    CHECK_INT(nearest(shard, x, y, 0, ROUTE_FASTEST), -1);
    CHECK_INT(nearest(shard, x, y, ROUTE_TARGETS_LIMIT + 1, ROUTE_FASTEST), -1);
    CHECK_INT(host_count_log_lines(shard.host, "at most 1024 targets"), 1);
    close_town(shard);
}

TEST(bad_numbers_and_hopeless_ends_give_no_route_and_change_nothing) {
    struct shard shard = open_town();
    static const struct {
        double x, heading, reach;
        int type;
    } cases[] = {{NAN, -1, 9},  {INFINITY, -1, 9},      {9, NAN, 9},
                 {9, -1, 0},    {9, -1, NAN},           {9, -1, -4},
                 {9, -1, 9, 6}, {9, -1, 9, -1},         {-50, -1, 9},
                 {500, -1, 9},  {9, -1, 9, ROUTE_BOAT}, {3e38, -1, 1e30}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("case %zu", i);
        vec3 from = v3(cases[i].x, 0, 0);
        double length = UNTOUCHED, time = UNTOUCHED;
        CHECK_INT(CALL(shard.script, "A3D_FindRoute", from, v3(90, 0, 0), cases[i].type, cases[i].heading,
                       cases[i].reach),
                  NO_ROUTE);
        CHECK(!CALL(shard.script, "A3D_MeasureRoute", from, v3(90, 0, 0), &length, &time, cases[i].type,
                    cases[i].heading, cases[i].reach));
        CHECK(length == UNTOUCHED && time == UNTOUCHED && !CALL(shard.script, "A3D_DidQueryFail"));
    }
    CHECK_INT(CALL(shard.script, "A3D_FindRoute", v3(-5000, 0, 0), v3(90, 0, 0), 0, -1.0, (double)INFINITY),
              0);
    CHECK(!CALL(shard.script, "A3D_DestroyRoute", NO_ROUTE) && !CALL(shard.script, "A3D_GetRouteLength", 1));
    CHECK_INT(host_count_log_lines(shard.host, "[Warning]"), 0);
    close_town(shard);
}

TEST(routes_belong_to_their_script_and_outlast_the_daemon) {
    struct shard shard = open_town();
    struct host_script *other = host_load_filterscript(shard.host);
    CHECK_INT(find_north(shard.script), 0);
    CHECK_INT(find_north(shard.script), 1);
    CHECK_INT(find_north(other), 2);
    CHECK(CALL(other, "A3D_DestroyRoute", 0) && CALL(other, "A3D_DestroyRoute", 1));
    CHECK_INT(find_north(shard.script), 1);
    host_unload_script(other);
    CHECK(!CALL(shard.script, "A3D_IsValidRoute", 2));

    host_daemon_kill(town_daemon);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    CHECK(find_north(shard.script) == NO_ROUTE && CALL(shard.script, "A3D_DidQueryFail"));
    CHECK_NEAR(progress_at(shard, 1, v3(220, 30, 0)).remaining, 300, 1e-3);
    host_daemon_start(town_daemon);
    CHECK(HOST_WAIT(is_connected(shard), PATIENCE));
    CHECK_INT(find_north(shard.script), 2);
    close_town(shard);
}

// Asks until the mesh's tiles are built.
static int find_walk_from(struct shard shard, vec3 from, vec3 to) {
    int route;
    CHECK(HOST_WAIT((route = find(shard.script, from, to, ROUTE_WALK, -1),
                     v3_distance(point_of(shard, route, 0), from) < 0.5),
                    PATIENCE));
    return route;
}

TEST(a_walk_goes_round_a_wall_on_the_mesh_and_a_long_one_joins_the_road) {
    struct shard shard = open_town();
    if (!CALL(shard.script, "A3D_IsWalkMeshLoaded")) {
        close_town(shard);
        check_skip("the daemon was built without Recast");
    }
    // Round the wall's west end at x = 0: 5 m to each of its corners and 1 m between them, and a little for
    // the body.
    int route = find_walk_from(shard, v3(3, 15, 0), v3(3, 6, 0));
    double length = CALL_FLOAT(shard.script, "A3D_GetRouteLength", route), measured = 0, time = 0;
    CHECK_THAT(length > 11 && length < 13.5, "%g m", length);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetRouteTime", route), length / 5, 1e-5);
    CHECK_INT(CALL(shard.script, "A3D_GetRouteTurnCount", route), 0);

    route = find_walk_from(shard, v3(-20, -15, 0), v3(220, 440, 0));
    vec3 junction = {0};
    CHECK_INT(CALL(shard.script, "A3D_GetRouteTurn", route, 0, &junction, &length), TURN_LEFT);
    CHECK_VEC(v3(junction.x, junction.y, length), v3(220, 0, 25 + 220), 0.5);
    CHECK(CALL(shard.script, "A3D_MeasureRoute", v3(-20, -15, 0), v3(220, 440, 0), &measured, &time,
               ROUTE_WALK, -1.0, 300.0));
    CHECK(measured == CALL_FLOAT(shard.script, "A3D_GetRouteLength", route) &&
          fabs(time - (25 + 660) / 5.0) < 0.1);
    close_town(shard);
}

TEST(routes_past_their_limit_are_refused_with_one_line) {
    struct shard shard = open_town();
    int kept = 0;
    while (find(shard.script, v3(10, 0, 0), v3(310, -8, 0), ROUTE_FASTEST, -1) != NO_ROUTE)
        kept++;
    CHECK_INT(kept, STORED_POINTS_LIMIT / 87);
    CHECK_INT(find(shard.script, v3(10, 0, 0), v3(310, -8, 0), ROUTE_FASTEST, -1), NO_ROUTE);
    CHECK_INT(host_count_log_lines(shard.host, "routes are at their limit"), 1);
    CHECK(CALL(shard.script, "A3D_DestroyRoute", 7));
    CHECK_INT(find_north(shard.script), 7);
    close_town(shard);
}

TEST(a_walk_keeps_to_one_timeout_however_many_tiles_it_lacks) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, 1, 200, 3, 1);
    fixture_place(builder, 1, v3_splat(0), quat_identity());
    struct map *map = fixture_bake(builder);
    CHECK(map_save(map, scratch_path("plain.a3dmap"), &(struct error){0}));
    map_close(map);
    town_daemon = host_daemon_create(&(struct host_daemon_options){.database = scratch_path("plain.a3dmap")});
    struct host *host = shard_prepare((struct host_options){.daemon = town_daemon});
    host_set_int(host, "a3d.timeout", 5);
    struct shard shard = shard_start(host);
    host_run(0.02);
    if (!CALL(shard.script, "A3D_IsWalkMeshLoaded") && !CALL(shard.script, "A3D_DidQueryFail")) {
        close_town(shard);
        check_skip("the daemon was built without Recast");
    }
    // No clock is read: a call that waited for all those tiles would have found the route.
    CHECK_INT(find(shard.script, v3(-170, -170, 0), v3(170, 170, 0), ROUTE_WALK, -1), NO_ROUTE);
    CHECK(CALL(shard.script, "A3D_DidQueryFail"));
    close_town(shard);
}
