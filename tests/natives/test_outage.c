// What is answered while the daemon is dead or hangs.
#include "tests/natives/visit.h"

enum { ROOF = 8, HITS = 8 };

static bool failed(struct visit visit) {
    return CALL(visit.script, "A3D_DidQueryFail");
}

static int hits_down(struct visit visit, double x, double y, float z[HITS]) {
    int32_t unused[HITS];
    return CALL(visit.script, "A3D_RayCastAll", v3(x, y, 50), v3(x, y, -50), host_cells(unused, HITS),
                host_cells(unused, HITS), host_cells(z, HITS), host_cells(unused, HITS),
                host_cells(unused, HITS), host_cells(unused, HITS), HITS);
}

static int model_down(struct visit visit, double x, double y, vec3 *origin) {
    vec3 unused;
    int model = UNTOUCHED, number;
    CALL(visit.script, "A3D_RayCastObject", v3(x, y, 50), v3(x, y, -50), &unused, &unused, &model, origin,
         &unused, &number, &number, &number);
    return model;
}

static void furnish(struct visit visit) {
    struct shard shard = {visit.host, visit.script};
    CHECK_INT(CALL(visit.script, "A3D_RemoveBuilding", TOWN_HOUSE, v3(-20, 0, 0), 1.0), 1);
    CALL(visit.script, "A3D_CreateStaticObject", TOWN_CRATE, v3(5, 0, 0), v3_splat(0), ANY, ANY);
    add_drifter(shard, v3(0, 0, 20), v3_splat(0));
    CHECK(CALL(visit.script, "A3D_SetGravity",
               CALL(visit.script, "A3D_CreateObject", TOWN_WEDGE, v3(0, -10, 20), v3_splat(0), 1.0, ANY, ANY),
               0.0));
    host_add_player(visit.host, v3(0, 5, 1));
    simulate(shard, 0.1);
}

static void check_answers(struct visit visit) {
    struct host_script *script = visit.script;
    static const struct {
        double x, y, top;
    } places[] = {{0, 0, 20.5}, {20, 0, ROOF}, {-20, 0, 0}, {5, 0, 3}, {0, 5, 1.9}, {900, 0, UNTOUCHED}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        CHECK_NEAR(top_at(script, places[i].x, places[i].y, ANY), places[i].top, 1e-4);
        CHECK(!failed(visit));
    }
    CHECK(CALL(script, "A3D_IsLineOfSight", v3(-10, 0, 4), v3(-30, 0, 4)));
    CHECK(!CALL(script, "A3D_IsLineOfSight", v3(10, 0, 4), v3(30, 0, 4)) && !failed(visit));
    double value = 0;
    CHECK(CALL(script, "A3D_FindGround", v3(5, 0, 9), &value) && fabs(value - 3) < 1e-4);
    CHECK(CALL(script, "A3D_GetWaterLevel", 150.0, 0.0, &value) && value == -2 && !failed(visit));

    float rays[] = {20, 0, 50, 20, 0, -50, 0, 0, 50, 0, 0, -50}, points[6], z[HITS];
    int32_t unused[2];
    CHECK_INT(CALL(script, "A3D_RayCastMany", host_cells(rays, 12), host_cells(points, 6),
                   host_cells(unused, 2), host_cells(unused, 2), host_cells(unused, 2), 2, ANY, COLLIDE_ALL,
                   ANY, 12, 6),
              2);
    CHECK(points[2] == ROOF && points[5] == 20.5f && !failed(visit));
    CHECK(hits_down(visit, 0.1, 0, z) == 2 && z[0] > 20 && fabsf(z[1]) < 1e-4 && !failed(visit));
    vec3 origin = {0};
    CHECK(model_down(visit, 21, 1, &origin) == TOWN_HOUSE && v3_equal(origin, v3(20, 0, 0)));
    CHECK(model_down(visit, 5, 0, &origin) == TOWN_CRATE && v3_equal(origin, v3(5, 0, 0)));

    // Only the daemon has hulls, and only it can sweep.
    CHECK(top_at(script, 0.2, -9.8, ANY) == UNTOUCHED && failed(visit));
    CHECK(hits_down(visit, 0.2, -9.8, z) == 0 && failed(visit));
    CHECK(!probe_down((struct shard){.script = script}, 20, 0, ANY).hit && failed(visit));

    CHECK_INT(CALL(script, "A3D_RestoreBuilding", TOWN_HOUSE, v3(-20, 0, 0), 1.0), 1);
    CHECK_NEAR(top_at(script, -20, 0, ANY), ROOF, 1e-4);
}

TEST(rays_are_answered_while_the_daemon_is_dead) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, "town"), other = visit_join(visit, "town");
    furnish(visit);
    visit_lose_daemon(visit);
    check_answers(visit);
    host_destroy(other.host);
    visit_close(visit);
}

TEST(rays_are_answered_while_the_daemon_hangs_even_the_one_that_finds_out) {
    struct visit first = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct host *host = shard_prepare((struct host_options){.daemon = first.daemon});
    host_set_int(host, "3dandreas.timeout", 1000);
    struct visit visit = {first.daemon, host, shard_start(host).script};
    furnish(visit);
    host_daemon_freeze(visit.daemon, true);
    check_answers(visit);
    host_daemon_freeze(visit.daemon, false);
    host_destroy(host);
    visit_close(first);
}

TEST(no_ray_fails_or_is_wrong_at_any_tick_of_a_restart) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, "town");
    furnish(visit);
    host_daemon_kill(visit.daemon);
    host_daemon_start(visit.daemon);
    for (int after = 0; after < 20; after += host_count_events(visit.host, "A3D_OnConnectionRestored")) {
        CHECK(top_at(visit.script, -20, 0, ANY) == 0 && top_at(visit.script, 0, 0, ANY) == 20.5);
        CHECK_NEAR(top_at(visit.script, 5, 0, ANY), 3, 1e-4);
        host_tick_all();
    }
    visit_close(visit);
}
