// Capsules, footing, points inside things, random places, and maps with no water.
#include "tests/component/relay.h"
#include "tests/shots/range.h"
#include "tests/support/scratch.h"

static struct answer sweep(struct host_script *script, double radius, double height, vec3 from, vec3 to) {
    struct answer got = untouched_answer();
    got.hit = CALL(script, "A3D_SweepCapsule", radius, height, from, to, &got.point, &got.type, &got.id,
                   &got.material, ANY, COLLIDE_ALL | COLLIDE_WATER, ANY);
    return got;
}

TEST(a_capsule_touches_with_its_side_its_ends_and_its_rounded_rims) {
    struct visit visit = visit_open(range_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    CHECK_VEC(sweep(script, 0.35, 1.8, v3(0, 0, 5), v3(0, 0, -5)).point, v3(0, 0, 0.9), 1e-4);
    CHECK_VEC(sweep(script, 0.35, 1.8, v3(200, 0, 5), v3(200, 0, -5)).point, v3(200, 0, -1.1), 1e-4);
    // The wall is a turned model, whose top is at z = 4. The lower cap's centre passes 0.21 above its edge.
    CHECK_VEC(sweep(script, 0.35, 1.8, v3(35, 0, 2), v3(45, 0, 2)).point, v3(39.65, 0, 2), 1e-4);
    CHECK_VEC(sweep(script, 0.35, 1.8, v3(35, 0, 4.76), v3(45, 0, 4.76)).point, v3(39.72, 0, 4.76), 1e-4);
    CHECK(!sweep(script, 0.35, 1.8, v3(35, 0, 4.91), v3(45, 0, 4.91)).hit);

    int beam = CALL(script, "A3D_CreateStaticBox", v3_splat(1), v3(-10, 0, 2.3), v3_splat(0), ANY, ANY);
    CHECK_INT(sweep(script, 0.35, 1.8, v3(-15, 0, 1), v3(-5, 0, 1)).id, beam);
    CHECK(!sweep(script, 0.35, 1.5, v3(-15, 0, 1), v3(-5, 0, 1)).hit);
    CHECK_NEAR(sweep(script, 0.5, 0.1, v3(0, 0, 5), v3(0, 0, -5)).point.z, 0.5, 1e-4);
    const double bad[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK(!sweep(script, 0.35, bad[i], v3(0, 0, 5), v3(0, 0, -5)).hit &&
              !CALL(script, "A3D_DidQueryFail"));
    visit_close(visit);
}

static struct answer footing(struct host_script *script, const struct host_entity *player, double tolerance) {
    struct answer got = untouched_answer();
    got.hit = CALL(script, "A3D_IsPlayerStanding", player->id, &got.type, &got.id, &got.material, tolerance,
                   COLLIDE_ALL);
    CHECK(!CALL(script, "A3D_DidQueryFail"));
    return got;
}

TEST_ON_RANGE(a_player_stands_on_the_map_an_edge_a_car_or_a_body_of_their_world) {
    struct host_entity *player = host_add_player(visit.host, v3(0, 0, 1));
    await_entity(script, host_add_vehicle(visit.host, 411, v3(-20, 0, 5)));
    int deck = CALL(script, "A3D_CreateStaticBox", v3_splat(2), v3(-30, 0, 9), v3_splat(0), 3, ANY);
    const struct {
        vec3 position;
        int world, type, id;
    } cases[] = {{{0, 0, 1}, 0, HIT_MAP, RANGE_GROUND},    {{0, 0, 1.49}, 0, HIT_MAP, RANGE_GROUND},
                 {{0, 0, 1.51}, 0, UNTOUCHED, UNTOUCHED},  {{41.25, 0, 5}, 0, HIT_MAP, RANGE_WALL},
                 {{41.35, 0, 5}, 0, UNTOUCHED, UNTOUCHED}, {{41.2, 0, 3}, 0, UNTOUCHED, UNTOUCHED},
                 {{10.1, 0, 5}, 0, HIT_MAP, RANGE_FENCE},  {{-20, 0, 6.75}, 0, HIT_VEHICLE, 1},
                 {{-30, 0, 11}, 3, HIT_STATIC, deck},      {{-30, 0, 11}, 4, UNTOUCHED, UNTOUCHED}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("case %zu", i);
        player->position = cases[i].position;
        player->world = cases[i].world;
        struct answer got = footing(script, player, 0.5);
        CHECK_INT(got.hit, cases[i].type != UNTOUCHED);
        CHECK_INT(got.type, cases[i].type);
        CHECK_INT(got.id, cases[i].id);
    }
    CHECK(footing(script, player, INFINITY).hit);
    CHECK(!footing(script, player, NAN).hit && !footing(script, player, -1).hit);
    player->state = HOST_SPECTATING;
    CHECK(!footing(script, player, 100).hit);
}

TEST_ON_RANGE(a_driver_stands_on_what_is_under_any_of_the_vehicle) {
    struct host_entity *driver = host_add_player(visit.host, v3(0, 9, 1));
    struct host_entity *car = host_add_vehicle(visit.host, 411, v3(0, 0, 0.75));
    host_put_in_vehicle(driver, car, true);
    await_entity(script, car);
    CHECK_INT(footing(script, driver, 0.5).id, RANGE_GROUND);
    car->position.z = 1.3;
    CHECK(!footing(script, driver, 0.5).hit);
    // With its nose on the wall, and then turned away from it.
    car->position = v3(40.5, -4, 4.8);
    CHECK_INT(footing(script, driver, 0.5).id, RANGE_WALL);
    car->angles.z = 90;
    CHECK(!footing(script, driver, 0.5).hit);
}

TEST_ON_RANGE(a_vehicle_that_rests_on_one_end_is_told_the_surface_that_a_ray_finds_there) {
    struct host_entity *driver = host_add_player(visit.host, v3(0, 9, 1));
    struct host_entity *car = host_add_vehicle(visit.host, 411, v3(0, 0, 30));
    host_put_in_vehicle(driver, car, true);
    await_entity(script, host_add_vehicle(visit.host, 411, v3(-20, -0.5, 3.25)));
    CALL(script, "A3D_CreateStaticObject", RANGE_PANE, v3(-30, 0, 0), v3_splat(0), ANY, ANY);
    // The map's pane and bush, a car, and a static's pane. Each top is under the nose.
    const vec3 tops[] = {{20.06, -1.9, 4}, {30, 0, 2}, {-20, -2.9, 4}, {-29.94, -1.9, 4}};
    const double gaps[] = {0.3, 0, -0.2};
    for (size_t i = 0; i < COUNT_OF(tops) * COUNT_OF(gaps); i++) {
        check_context("case %zu", i);
        vec3 top = tops[i / COUNT_OF(gaps)];
        car->position = v3_add(top, v3(0, -2.3, 0.75 + gaps[i % COUNT_OF(gaps)]));
        struct answer got = footing(script, driver, 0.5);
        struct answer ray =
            ray_in(script, v3_add(top, v3(0, 0.3, 0.01)), v3_add(top, v3(0, 0.3, -1)), ANY,
                   COLLIDE_MAP | COLLIDE_STATIC | (i / COUNT_OF(gaps) == 2 ? COLLIDE_VEHICLES : 0), ANY);
        CHECK(got.hit && ray.hit && ray.material != 0);
        CHECK(got.type == ray.type && got.id == ray.id);
        CHECK_INT(got.material, ray.material);
    }
    // Scraping along the pane, which is only beside it.
    car->position = v3(19.05, 0, 3);
    CHECK_INT(footing(script, driver, 0.5).material,
              ray_in(script, v3(20.06, 0, 9), v3(20.06, 0, 0), ANY, COLLIDE_MAP, ANY).material);
}

TEST_ON_RANGE(a_driver_stands_neither_on_what_they_carry_nor_on_their_cargo) {
    struct shard shard = {visit.host, script};
    struct host_entity *driver = host_add_player(visit.host, v3(0, 9, 1));
    struct host_entity *car = host_add_vehicle(visit.host, 411, v3(0, 0, 30));
    host_put_in_vehicle(driver, car, true);
    await_entity(script, car);
    // One straight under the car's centre, and one that only its box touches.
    for (int y = 0; y <= 2; y += 2) {
        int load = add_crate(shard, v3(-20, y, 9)), cargo = add_crate(shard, v3(-30, y, 9));
        CHECK(CALL(script, "A3D_AttachToPlayer", load, driver->id, v3(0, y, -0.6), v3_splat(0)));
        CHECK(CALL(script, "A3D_AttachToVehicle", cargo, car->id, v3(0, -y, -0.6), v3_splat(0)));
        CHECK(!footing(script, driver, 0.5).hit);
    }
    int deck = CALL(script, "A3D_CreateStaticBox", v3(9, 9, 1), v3(0, 0, 28.5), v3_splat(0), ANY, ANY);
    struct answer got = footing(script, driver, 0.5);
    CHECK(got.type == HIT_STATIC && got.id == deck);
}

// The `hitid` of what the point is in, or NOTHING.
static int enclosing(struct host_script *script, vec3 point, int world, int flags) {
    int type, id = NOTHING;
    bool inside = CALL(script, "A3D_IsPointInsideSolid", point, &type, &id, world, flags, ANY);
    CHECK(inside == (id != NOTHING) && !CALL(script, "A3D_DidQueryFail"));
    return id;
}

TEST_ON_RANGE(a_point_is_inside_the_map_or_a_static_of_any_form) {
    const int solid = COLLIDE_MAP | COLLIDE_STATIC;
    int ball = add_drifter((struct shard){visit.host, script}, v3(0, 70, 5), v3_splat(0));
    int plank = CALL(script, "A3D_CreateStaticBox", v3(8, 1, 1), v3(0, 20, 5), v3(0, 0, 45), 3, ANY);
    int drum = CALL(script, "A3D_CreateStaticCylinder", 1.0, 2.0, v3(0, 30, 5), v3_splat(0), ANY, ANY);
    int block = CALL(script, "A3D_CreateStaticObject", RANGE_WALL, v3(0, 40, -0.5), v3_splat(0), ANY, ANY);
    int hut = CALL(script, "A3D_CreateStaticObject", RANGE_HUT, v3(0, 50, 2), v3(0, 0, 30), ANY, ANY);
    int bush = CALL(script, "A3D_CreateStaticObject", RANGE_BUSH, v3(0, 80, 0), v3_splat(0), ANY, ANY);
    CALL(script, "A3D_CreateStaticObject", RANGE_AWNING, v3(0, 60, 2), v3_splat(0), ANY, ANY);
    add_zone((struct shard){visit.host, script}, v3(0, 90, 5), 4);
    const struct {
        vec3 point;
        int id;
    } cases[] = {{{40.5, 0, 2}, RANGE_WALL}, {{39.9, 0, 2}, NOTHING},  {{30, 0, 1}, RANGE_BUSH},
                 {{2, 22, 5}, plank},        {{2, 18, 5}, NOTHING},    {{0.7, 30.7, 5.9}, drum},
                 {{0.8, 30.8, 5}, NOTHING},  {{0, 30, 6.1}, NOTHING},  {{0, 30, 3.9}, NOTHING},
                 {{0, 40, 0.25}, block},     {{0, 40, 0.75}, NOTHING}, {{1, 50, 1}, hut},
                 {{0, 60, 1}, NOTHING},      {{0, 70, 5}, NOTHING},    {{0, 80, 1}, bush},
                 {{0.9, 80.9, 1}, NOTHING},  {{0, 90, 5}, NOTHING},    {{NAN, 20, 5}, NOTHING}};
    for (int away = 0; away <= 1; away++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            CHECK_THAT(enclosing(script, cases[i].point, ANY, solid) == cases[i].id, "case %zu", i);
        CHECK_INT(enclosing(script, v3(2, 22, 5), 4, solid), NOTHING);
        CHECK_INT(enclosing(script, v3(40.5, 0, 2), ANY, COLLIDE_STATIC), NOTHING);
        CHECK_INT(enclosing(script, v3(0, 70, 5), ANY, COLLIDE_ALL), ball);
        top_at(script, 0, 0, ANY);
        if (away || ray_stats(script).local == 0)
            break;
        visit_lose_daemon(visit);
    }
}

static bool is_offered(struct host_script *script, double x, double radius, double clearance) {
    vec3 spot;
    return CALL(script, "A3D_FindRandomPoint", v3(x, 50, 1), radius, &spot, 5.0, clearance, ANY, ANY);
}

TEST(a_random_place_is_in_nobody) {
    struct visit visit = visit_open(range_map(), MAP_AT_HAND, NULL);
    host_add_actor(visit.host, v3(10, 50, 1));
    host_add_player(visit.host, v3(20, 50, 1));
    await_entity(visit.script, host_add_vehicle(visit.host, 411, v3(30, 50, 0.75)));
    add_crate((struct shard){visit.host, visit.script}, v3(40, 50, 0.5));
    for (int x = 0; x <= 40; x += 10)
        CHECK_INT(is_offered(visit.script, x, 0.1, 0.5), x == 0);
    CHECK(is_offered(visit.script, 0, 0.1, 0) && !is_offered(visit.script, 30, 0.1, 0));
    CHECK(is_offered(visit.script, 0, 0, 0.5) && !is_offered(visit.script, 0, -1, 0.5));
    CHECK(!CALL(visit.script, "A3D_DidQueryFail"));
    visit_close(visit);
}

TEST(the_log_says_once_how_to_add_water_to_a_map_with_none) {
    for (int i = 0; i < 4; i++) {
        bool has_water = i & 1;
        struct map_builder *builder = map_builder_create();
        fixture_add_grid(builder, RANGE_GROUND, 1, 1, 0);
        struct map *dry = fixture_bake(builder);
        struct visit visit =
            visit_open(has_water ? range_map() : dry, i & 2 ? MAP_ELSEWHERE : MAP_AT_HAND, NULL);
        double depth;
        for (int call = 0; call < 3; call++)
            CHECK(!CALL(visit.script, "A3D_IsPointInWater", v3(0, 0, 9), &depth) &&
                  !CALL(visit.script, "A3D_DidQueryFail"));
        CHECK_INT(host_count_log_lines(visit.host, "water.dat"), !has_water);
        visit_close(visit);
        if (has_water)
            map_close(dry);
    }
}

static bool one_ray_is_answered(struct host_script *script) {
    top_at(script, 0, 0, ANY);
    return !CALL(script, "A3D_DidQueryFail");
}

// With no map, one who is in the air costs two trips. Each is within the timeout, and both together are not.
TEST(asking_for_a_footing_keeps_to_one_timeout) {
    for (int seated = 0; seated <= 1; seated++) {
        struct host_daemon *daemon = host_daemon_create(NULL);
        char address[300];
        snprintf(address, sizeof address, "unix:%s", scratch_path(seated ? "seated.sock" : "afoot.sock"));
        pid_t relay = relay_start(address + strlen("unix:"), host_daemon_address(daemon) + strlen("unix:"),
                                  (struct relay_plan){.longest_piece = 1 << 16, .delay = 0.1});
        struct host *host = shard_prepare((struct host_options){0});
        host_set_string(host, "3dandreas.daemon", address);
        host_set_int(host, "3dandreas.timeout", 190);
        struct shard shard = shard_start(host);
        struct host_entity *player = host_add_player(host, v3(0, 0, 50));
        if (seated)
            host_put_in_vehicle(player, host_add_vehicle(host, 411, v3(0, 0, 50)), true);
        host_run(0.4);
        CHECK(HOST_WAIT(one_ray_is_answered(shard.script), PATIENCE));
        int unused;
        CHECK(!CALL(shard.script, "A3D_IsPlayerStanding", player->id, &unused, &unused, &unused));
        CHECK(CALL(shard.script, "A3D_DidQueryFail"));
        host_destroy(host);
        relay_stop(relay);
        host_daemon_destroy(daemon);
    }
}
