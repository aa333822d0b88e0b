// Rays, sweeps, overlaps, throws and explosions.
#include "tests/natives/visit.h"

enum { SOLID = COLLIDE_MAP | COLLIDE_STATIC, WET = COLLIDE_ALL | COLLIDE_WATER };

static void check_answer(struct answer answer, vec3 point, int type, int id, int material) {
    CHECK(answer.hit);
    CHECK_VEC(answer.point, point, 1e-4);
    CHECK_INT(answer.type, type);
    CHECK_INT(answer.id, id);
    CHECK_INT(answer.material, material);
}

static void check_untouched(struct answer answer) {
    CHECK(!answer.hit && answer.type == UNTOUCHED && answer.id == UNTOUCHED && answer.material == UNTOUCHED);
    CHECK_VEC(answer.point, v3_splat(UNTOUCHED), 0);
}

static struct answer down(struct host_script *script, double x, double y, int flags) {
    return ray_in(script, v3(x, y, 50), v3(x, y, -50), ANY, flags, ANY);
}

static int add_wall(struct host_script *script, vec3 position, int world, int interior) {
    return CALL(script, "A3D_CreateStaticBox", v3(1, 4, 4), position, v3_splat(0), world, interior);
}

static int add_floater(struct host_script *script, vec3 position, double mass, int world) {
    int ball = CALL(script, "A3D_CreateSphere", NO_MODEL, 0.5, position, mass, world, ANY);
    CHECK(CALL(script, "A3D_SetGravity", ball, 0.0) && CALL(script, "A3D_SetDamping", ball, 0.0, 0.0));
    return ball;
}

TEST_BOTH_WAYS(a_ray_tells_grass_from_road) {
    check_answer(down(script, 1, 1, COLLIDE_ALL), v3(1, 1, 0), HIT_MAP, TOWN_GROUND, TOWN_GRASS);
    check_answer(down(script, 1, 15, COLLIDE_ALL), v3(1, 15, 0.125), HIT_MAP, TOWN_ROAD, TOWN_TARMAC);
    char name[32];
    CHECK(CALL(script, "A3D_GetMaterialName", TOWN_GRASS, host_text(name, 32), 32));
    CHECK_TEXT(name, "GRASS_SHORT_LUSH");
    CHECK(CALL(script, "A3D_GetMaterialName", TOWN_GRASS, host_text(name, 6), 6));
    CHECK_TEXT(name, "GRASS");
    CHECK_INT(CALL(script, "A3D_GetMaterialFlags", TOWN_GRASS), TOWN_GRASS_FLAGS);
    CHECK(!CALL(script, "A3D_GetMaterialName", 64, host_text(name, 32), 32));
    CHECK(!CALL(script, "A3D_GetMaterialName", TOWN_GRASS, host_text(name, 32), 0));
    CHECK_INT(CALL(script, "A3D_GetMaterialFlags", -1), 0);
}

TEST_BOTH_WAYS(a_ray_into_the_sea_says_water_and_a_miss_says_nothing) {
    check_answer(down(script, 150, 0, WET), v3(150, 0, -2), HIT_WATER, 0, 0);
    check_answer(down(script, 150, 0, COLLIDE_ALL), v3(150, 0, -10), HIT_MAP, TOWN_SLAB, TOWN_STONE);
    check_answer(down(script, 5000, 0, WET), v3(5000, 0, 0), HIT_WATER, 0, 0);
    CHECK_VEC(down(script, 150, 0, WET).normal, v3(0, 0, 1), 0);
    CHECK_VEC(ray_in(script, v3(150, 0, -5), v3(150, 9, 5), ANY, WET, ANY).normal, v3(0, 0, -1), 0);
    check_untouched(down(script, 5000, 0, COLLIDE_ALL));
    CHECK(!CALL(script, "A3D_DidQueryFail"));
}

TEST_BOTH_WAYS(where_there_is_no_ground_the_output_is_untouched) {
    double z = UNTOUCHED;
    CHECK(!CALL(script, "A3D_FindGround", v3(5000, 0, 50), &z, ANY, SOLID, 1000.0, ANY));
    CHECK(!CALL(script, "A3D_FindGround", v3(20, 0, 50), &z, ANY, SOLID, 41.0, ANY));
    CHECK(!CALL(script, "A3D_FindGround", v3(1, 1, -5), &z, ANY, SOLID, -10.0, ANY));
    CHECK(!CALL(script, "A3D_FindGround", v3(NAN, 1, 5), &z, ANY, SOLID, 10.0, ANY));
    CHECK(!CALL(script, "A3D_FindGround", v3(1, 1, 5), &z, ANY, SOLID, NAN, ANY));
    CHECK_NEAR(z, UNTOUCHED, 0);
    CHECK(CALL(script, "A3D_FindGround", v3(20, 0, 50), &z, ANY, SOLID, INFINITY, ANY));
    CHECK_NEAR(z, 8, 1e-5);
}

TEST_BOTH_WAYS(worlds_and_interiors_are_kept_apart) {
    int wall = add_wall(script, v3(5, 0, 30), 1, INT32_MAX);
    vec3 from = v3(0, 0, 30), to = v3(10, 0, 30);
    check_answer(ray_in(script, from, to, 1, COLLIDE_ALL, ANY), v3(4.5, 0, 30), HIT_STATIC, wall, 0);
    check_untouched(ray_in(script, from, to, 2, COLLIDE_ALL, ANY));
    check_untouched(ray_in(script, from, to, 1, COLLIDE_ALL, 0));
    CHECK(!CALL(script, "A3D_IsLineOfSight", from, to, -5, SOLID, INT32_MAX));
    CHECK(CALL(script, "A3D_IsLineOfSight", from, to, 0, SOLID, ANY));
    CHECK(CALL(script, "A3D_IsLineOfSight", from, to, 1, COLLIDE_MAP, ANY));

    // The shop is in interior 5 alone; the lamp behind it shows in all.
    from = v3(-9, 30, 1000), to = v3(20, 30, 1000);
    CHECK_NEAR(ray_in(script, from, to, 0, COLLIDE_ALL, 5).point.x, -2, 1e-5);
    CHECK_NEAR(ray_in(script, from, to, 0, COLLIDE_ALL, 6).point.x, 8, 1e-5);
}

TEST_BOTH_WAYS(faces_have_two_sides_and_solids_no_inside) {
    struct answer inner = ray_in(script, v3(20, 0, 4), v3(40, 0, 4), ANY, COLLIDE_ALL, ANY);
    check_answer(inner, v3(25, 0, 4), HIT_MAP, TOWN_HOUSE, TOWN_STONE);
    CHECK_VEC(inner.normal, v3(-1, 0, 0), 1e-6);
    add_wall(script, v3(0, 0, 30), ANY, ANY);
    CHECK(CALL(script, "A3D_CreateZone", v3_splat(4), v3(5, 0, 30), v3_splat(0), ANY, ANY) != NO_ID);
    check_untouched(ray_in(script, v3(0, 0, 30), v3(10, 0, 30), ANY, COLLIDE_ALL, ANY));
    check_untouched(ray_in(script, v3(1, 1, 0), v3(1, 1, 0), ANY, WET, ANY));
    check_untouched(ray_in(script, v3(1, 1, 5), v3(1, 1, -INFINITY), ANY, WET, ANY));
}

TEST_BOTH_WAYS(a_ray_names_each_kind_of_body) {
    int ball = add_floater(script, v3(0, 0, 20), 1, ANY);
    check_answer(down(script, 0, 0, COLLIDE_ALL), v3(0, 0, 20.5), HIT_OBJECT, ball, 0);
    CHECK(CALL(script, "A3D_SetPosition", ball, v3(3, 0, 25)));
    check_answer(down(script, 3, 0, COLLIDE_ALL), v3(3, 0, 25.5), HIT_OBJECT, ball, 0);
    CHECK(CALL(script, "A3D_DestroyObject", ball));
    CHECK_INT(down(script, 3, 0, COLLIDE_ALL).type, HIT_MAP);
    int crate = CALL(script, "A3D_CreateStaticObject", TOWN_CRATE, v3(3, 0, 10), v3(90, 0, 0), ANY, ANY);
    check_answer(down(script, 3, -2.5, COLLIDE_ALL), v3(3, -2.5, 11), HIT_STATIC, crate, TOWN_WOOD);

    host_add_player(visit.host, v3(0, -10, 1));
    int player = host_add_player(visit.host, v3(5, -10, 1))->id;
    int vehicle = host_add_vehicle(visit.host, 411, v3(10, -10, 1))->id;
    int actor = host_add_actor(visit.host, v3(-5, -10, 1))->id;
    CHECK(HOST_WAIT(down(script, -5, -10, COLLIDE_ALL).type == HIT_ACTOR, PATIENCE));
    check_answer(down(script, 5, -10, COLLIDE_ALL), v3(5, -10, 1.9), HIT_PLAYER, player, 62);
    check_answer(down(script, 10, -10, COLLIDE_ALL), v3(10, -10, 1.75), HIT_VEHICLE, vehicle, 63);
    check_answer(down(script, -5, -10, COLLIDE_ALL), v3(-5, -10, 1.9), HIT_ACTOR, actor, 62);
    CHECK_INT(down(script, 5, -10, COLLIDE_ALL & ~COLLIDE_PLAYERS).type, HIT_MAP);
}

TEST_BOTH_WAYS(the_older_signatures_and_bad_references) {
    struct answer answer = untouched_answer();
    vec3 from = v3(1, 1, 5), to = v3(1, 1, -5);
    CHECK(!CALL(script, "A3D_RayCast", from, to, &answer.point, &answer.type, &answer.id, 0x7ffffff0, ANY,
                COLLIDE_ALL));
    CHECK(!CALL(script, "A3D_RayCast", from, to, &answer.point));
    check_untouched(answer);
    answer.hit = CALL(script, "A3D_RayCast", from, to, &answer.point, &answer.type, &answer.id,
                      &answer.material, ANY, COLLIDE_ALL);
    check_answer(answer, v3(1, 1, 0), HIT_MAP, TOWN_GROUND, TOWN_GRASS);
}

TEST_BOTH_WAYS(a_ray_can_tell_where_the_thing_stands) {
    int wedge = CALL(script, "A3D_CreateStaticObject", TOWN_WEDGE, v3(0, 0, 30), v3(0, 0, 90), ANY, ANY),
        model = UNTOUCHED;
    struct answer answer = untouched_answer();
    vec3 origin = {0}, angles = {0};
    answer.hit = CALL(script, "A3D_RayCastObject", v3(-0.25, 0.25, 50), v3(-0.25, 0.25, 0), &answer.point,
                      &answer.normal, &model, &origin, &angles, &answer.type, &answer.id, &answer.material);
    check_answer(answer, v3(-0.25, 0.25, 30.5), HIT_STATIC, wedge, TOWN_STONE);
    CHECK_VEC(answer.normal, v3_normalize(v3(-1, 1, 1)), 1e-6);
    CHECK_INT(model, TOWN_WEDGE);
    CHECK_VEC(origin, v3(0, 0, 30), 0);
    CHECK_VEC(angles, v3(0, 0, 90), 1e-4);
    CHECK(CALL(script, "A3D_RayCastObject", v3(-18, 1, 50), v3(-18, 1, 0), &answer.point, &answer.normal,
               &model, &origin, &angles, &answer.type, &answer.id, &answer.material));
    CHECK_INT(model, TOWN_HOUSE);
    CHECK_VEC(origin, v3(-20, 0, 0), 0);
}

TEST_BOTH_WAYS(all_hits_come_nearest_first) {
    add_wall(script, v3(0, 0, 4), ANY, ANY);
    float x[8] = {0}, y[8], z[8];
    int types[8] = {0}, ids[8], materials[8];
    static const float expected[] = {25, 15, 0.5f, -15, -25};
    for (int size = 8; size >= 0; size -= 4) {
        memset(x, 0, sizeof x);
        int count = CALL(script, "A3D_RayCastAll", v3(40, 1, 4), v3(-40, 1, 4), host_cells(x, 8),
                         host_cells(y, 8), host_cells(z, 8), host_cells(types, 8), host_cells(ids, 8),
                         host_cells(materials, 8), size, ANY, COLLIDE_ALL, ANY);
        CHECK_INT(count, size < 5 ? size : 5);
        for (int i = 0; i < 8; i++) {
            CHECK_NEAR(x[i], i < count ? expected[i] : 0, 1e-5);
            CHECK(i >= count || types[i] == (i == 2 ? HIT_STATIC : HIT_MAP));
        }
    }
    CHECK_INT(CALL(script, "A3D_RayCastAll", v3(40, 1, 4), v3(-40, 1, 4), host_cells(x, 8), host_cells(y, 8),
                   host_cells(z, 8), host_cells(types, 8), host_cells(ids, 8), host_cells(materials, 8),
                   1 << 28, ANY, COLLIDE_ALL, ANY),
              0);
}

TEST_BOTH_WAYS(many_rays_in_one_call) {
    enum { COUNT = 1100 }; // More than one request holds.
    static float rays[COUNT][6], points[COUNT][3];
    static int types[COUNT], ids[COUNT], materials[COUNT];
    int ball = add_floater(script, v3(-5, 0, 20), 1, ANY);
    static const float spots[][2] = {{1, 0}, {-5, 20.5f}, {20, 8}, {900, -50}};
    for (int i = 0; i < COUNT; i++)
        memcpy(rays[i], (float[]){spots[i % 4][0], 0, 50, spots[i % 4][0], 0, -50}, sizeof rays[i]);
    for (int spare = -1; spare <= 0; spare++)
        CHECK_INT(CALL(script, "A3D_RayCastMany", host_cells(rays, 6 * COUNT), host_cells(points, 3 * COUNT),
                       host_cells(types, COUNT), host_cells(ids, COUNT), host_cells(materials, COUNT), COUNT,
                       ANY, COLLIDE_ALL, ANY, 6 * COUNT, 3 * COUNT + spare),
                  spare < 0 ? 0 : COUNT / 4 * 3);
    for (int i = 0; i < COUNT; i++) {
        CHECK_VEC(v3(points[i][0], points[i][1], points[i][2]), v3(spots[i % 4][0], 0, spots[i % 4][1]),
                  1e-5);
        CHECK_INT(types[i], ((int[]){HIT_MAP, HIT_OBJECT, HIT_MAP, -1})[i % 4]);
        CHECK_INT(ids[i], ((int[]){TOWN_GROUND, ball, TOWN_HOUSE, 0})[i % 4]);
        CHECK_INT(materials[i], ((int[]){TOWN_GRASS, 0, TOWN_STONE, 0})[i % 4]);
    }
}

// Each ray meets the box of every world's ball, which is more work than one request may be.
TEST(many_rays_through_a_crowd_of_worlds) {
    enum { COUNT = 1000, WORLDS = 400 };
    static float rays[COUNT][6], points[COUNT][3];
    static int types[COUNT], ids[COUNT], materials[COUNT];
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    for (int world = 0; world < WORLDS; world++)
        add_floater(visit.script, v3(0, 0, 20), 1, world);
    for (int i = 0; i < COUNT; i++)
        memcpy(rays[i], (float[]){(float)i / 4096, 0, 50, (float)i / 4096, 0, 10}, sizeof rays[i]);
    CHECK_INT(CALL(visit.script, "A3D_RayCastMany", host_cells(rays, 6 * COUNT),
                   host_cells(points, 3 * COUNT), host_cells(types, COUNT), host_cells(ids, COUNT),
                   host_cells(materials, COUNT), COUNT, 5, COLLIDE_ALL, ANY, 6 * COUNT, 3 * COUNT),
              COUNT);
    for (int i = 0; i < COUNT; i++) {
        double x = i / 4096.0;
        CHECK_VEC(v3(points[i][0], points[i][1], points[i][2]), v3(x, 0, 20 + sqrt(0.25 - x * x)), 1e-5);
        CHECK_INT(ids[i], 5);
    }
    visit_close(visit);
}

static struct answer sweep(struct host_script *script, double radius, vec3 from, vec3 to, int flags) {
    struct answer answer = untouched_answer();
    answer.hit = CALL(script, "A3D_SweepSphere", radius, from, to, &answer.point, &answer.type, &answer.id,
                      &answer.material, ANY, flags, ANY);
    return answer;
}

TEST(a_sweep_gives_the_centre_or_the_end) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    // It meets the edge of the roof: a triangle of 3, 4 and 5.
    check_answer(sweep(script, 2.5, v3(0, 0, 9.5), v3(30, 0, 9.5), COLLIDE_ALL), v3(13, 0, 9.5), HIT_MAP,
                 TOWN_HOUSE, TOWN_STONE);
    check_answer(sweep(script, 1, v3(150, 0, 9), v3(150, 0, -9), WET), v3(150, 0, -1), HIT_WATER, 0, 0);
    check_answer(sweep(script, 1, v3(150, 0, -8), v3(150, 0, 9), WET), v3(150, 0, -3), HIT_WATER, 0, 0);
    check_answer(sweep(script, 1, v3(150, 0, -2.5), v3(160, 0, -2.5), WET), v3(150, 0, -2.5), HIT_WATER, 0,
                 0);
    for (int radius = -1; radius <= 1; radius++) {
        struct answer miss = sweep(script, radius, v3(0, 0, 20), v3(3, 4, radius > 0 ? 20 : -20), WET);
        CHECK(!miss.hit && miss.type == UNTOUCHED);
        CHECK_VEC(miss.point, v3(3, 4, radius > 0 ? 20 : -20), 0);
    }
    visit_close(visit);
}

TEST(overlaps_list_each_thing_once) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    int wall = add_wall(script, v3(0, 0, 30), 1, ANY), types[4] = {0}, ids[4] = {0};
    struct host_argument type_list = host_cells(types, 4), id_list = host_cells(ids, 4);
    CHECK_INT(
        CALL(script, "A3D_OverlapSphere", v3(15, 0, 0), 3.0, type_list, id_list, 4, ANY, COLLIDE_ALL, ANY),
        2);
    CHECK(types[0] == HIT_MAP && types[1] == HIT_MAP && ids[0] + ids[1] == TOWN_GROUND + TOWN_HOUSE);
    CHECK_INT(
        CALL(script, "A3D_OverlapSphere", v3(15, 0, 0), 3.0, type_list, id_list, 1, ANY, COLLIDE_ALL, ANY),
        1);
    CHECK_INT(
        CALL(script, "A3D_OverlapSphere", v3(15, 0, 0), 0.0, type_list, id_list, 4, ANY, COLLIDE_ALL, ANY),
        0);
    CHECK_INT(CALL(script, "A3D_OverlapSphere", v3(150, 0, -2), 1.0, type_list, id_list, 4, ANY, WET, ANY),
              0);

    // A pole along y misses the wall, and reaches it when turned.
    for (int turned = 0; turned <= 1; turned++)
        CHECK_INT(CALL(script, "A3D_OverlapBox", v3(0.2, 6, 0.2), v3(3, 0, 30), v3(0, 0, 90 * turned),
                       type_list, id_list, 4, 1, COLLIDE_ALL, ANY),
                  turned);
    CHECK(types[0] == HIT_STATIC && ids[0] == wall);
    CHECK_INT(CALL(script, "A3D_OverlapBox", v3(9, 0, 9), v3(0, 0, 30), v3_splat(0), type_list, id_list, 4, 1,
                   COLLIDE_ALL, ANY),
              0);

    // The stool's hull spans the gap between its two cubes.
    CHECK_INT(CALL(script, "A3D_OverlapModel", TOWN_STOOL, v3(0, 0, 30), v3_splat(0), type_list, id_list, 4,
                   1, COLLIDE_ALL, ANY),
              1);
    CHECK_INT(CALL(script, "A3D_OverlapModel", TOWN_GHOST, v3(0, 0, 30), v3_splat(0), type_list, id_list, 4,
                   1, COLLIDE_ALL, ANY),
              0);
    CHECK(!CALL(script, "A3D_IsModelColliding", TOWN_CRATE, v3(0, 0, 0.01), v3_splat(0), ANY, COLLIDE_ALL,
                ANY));
    CHECK(CALL(script, "A3D_IsModelColliding", TOWN_CRATE, v3(0, 0, 2.9), v3(180, 0, 0), ANY, COLLIDE_ALL,
               ANY));
    CHECK(!CALL(script, "A3D_IsModelColliding", TOWN_CRATE, v3(0, 0, 30), v3_splat(0), 2, COLLIDE_ALL, ANY));
    CHECK(
        !CALL(script, "A3D_IsModelColliding", TOWN_CRATE, v3(0, 0, 30), v3(NAN, 0, 0), 1, COLLIDE_ALL, ANY));
    CHECK(!CALL(script, "A3D_DidQueryFail"));
    visit_close(visit);
}

static struct answer throw_ball(struct host_script *script, vec3 from, double radius, double gravity,
                                double duration, double *time) {
    struct answer answer = untouched_answer();
    answer.hit = CALL(script, "A3D_PredictTrajectory", from, v3(0, 3, 10), &answer.point, time, &answer.type,
                      &answer.id, &answer.material, radius, gravity, duration, ANY, COLLIDE_ALL, ANY);
    return answer;
}

TEST(a_throw_lands_where_the_parabola_does) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    double time = 0;
    for (int radius = 0; radius <= 1; radius++) {
        double expected = (10 + sqrt(100 + 2 * 9.81 * (5 - radius))) / 9.81;
        struct answer answer = throw_ball(visit.script, v3(0, -5, 5), radius, 9.81, 10, &time);
        CHECK(answer.hit && answer.id == TOWN_GROUND && answer.material == TOWN_GRASS);
        CHECK_NEAR(time, expected, 1e-3);
        CHECK_VEC(answer.point, v3(0, -5 + 3 * expected, radius), 3e-3);
        check_untouched(throw_ball(visit.script, v3(0, -5, 5), radius, 9.81, expected - 0.005, &time));
    }
    CALL(visit.script, "A3D_CreateStaticBox", v3(500, 500, 1), v3(5000, 0, -150), v3_splat(0), ANY, ANY);
    check_untouched(throw_ball(visit.script, v3(5000, 0, 5), 0, 9.81, INFINITY, &time));
    CHECK(!CALL(visit.script, "A3D_DidQueryFail"));

    check_untouched(throw_ball(visit.script, v3(5000, 0, 5), 0, 0, 1e9, &time));
    CHECK(CALL(visit.script, "A3D_DidQueryFail"));
    CHECK_CONTAINS(host_log(visit.host), "more than the limit");
    visit_close(visit);
}

static vec3 velocity(struct host_script *script, int id) {
    return velocity_of((struct shard){.script = script}, id);
}

TEST(an_explosion_pushes_at_once_and_through_walls) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    vec3 centre = v3(0, 0, 200);
    int near = add_floater(script, v3(3, 4, 200), 2, 1), core = add_floater(script, centre, 4, ANY);
    int far = add_floater(script, v3(0, -10.2, 200), 1, 1),
        elsewhere = add_floater(script, v3(-2, 0, 200), 1, 2);
    // Its centre of mass is 1.5 m above its origin.
    int crate = CALL(script, "A3D_CreateObject", TOWN_CRATE, v3(-8, 0, 198.5), v3_splat(0), 10.0, ANY, ANY);
    add_wall(script, v3(-5, 0, 200), ANY, ANY);
    CHECK_INT(CALL(script, "A3D_CreateExplosion", centre, 10.0, NAN, 1, ANY), 0);
    CHECK_INT(CALL(script, "A3D_CreateExplosion", centre, 0.0, 40.0, 1, ANY), 0);
    CHECK_INT(CALL(script, "A3D_CreateExplosion", centre, 10.0, 40.0, 1, ANY), 3);
    CHECK_VEC(velocity(script, near), v3(6, 8, 0), 1e-5);
    CHECK_VEC(velocity(script, core), v3(0, 0, 10), 1e-5);
    CHECK_VEC(velocity(script, crate), v3(-0.8, 0, 0), 1e-5);
    CHECK_VEC(velocity(script, far), v3_splat(0), 0);
    CHECK_VEC(velocity(script, elsewhere), v3_splat(0), 0);

    CHECK(HOST_WAIT(position_of((struct shard){.script = script}, near).x > 4, PATIENCE));
    CHECK_VEC(velocity(script, near), v3(6, 8, 0), 1e-5);
    visit_close(visit);
}

TEST(a_long_run_of_explosions_keeps_the_connection) {
    enum { BODIES = 500, BLASTS = 600 }; // More pushes than the outbox holds.
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    for (int i = 0; i < BODIES; i++)
        add_floater(visit.script, v3(3 * i, 0, 200), 1, ANY);
    // A body that the daemon does not know yet needs no writes.
    CHECK(CALL(visit.script, "A3D_IsModelColliding", TOWN_CRATE, v3(0, 0, 199), v3_splat(0), ANY, COLLIDE_ALL,
               ANY));
    int pushed = 0;
    for (int i = 0; i < BLASTS; i++)
        pushed += CALL(visit.script, "A3D_CreateExplosion", v3(0, 0, 100), 5000.0, 0.001, ANY, ANY);
    CHECK_INT(pushed, BODIES * BLASTS);
    CHECK(CALL(visit.script, "A3D_IsModelColliding", TOWN_CRATE, v3(0, 0, -1), v3_splat(0), ANY, COLLIDE_ALL,
               ANY));
    CHECK_INT(host_count_log_lines(visit.host, "lost the daemon"), 0);
    visit_close(visit);
}

TEST(without_the_daemon_or_its_map_a_query_fails_and_is_no_miss) {
    struct visit visit = visit_open(town_map(), MAP_ELSEWHERE, NULL);
    visit_lose_daemon(visit);
    check_untouched(down(visit.script, 1, 1, COLLIDE_ALL));
    CHECK(CALL(visit.script, "A3D_DidQueryFail"));
    CHECK(!CALL(visit.script, "A3D_IsLineOfSight", v3(0, 0, 60), v3(1, 0, 60), ANY, SOLID, ANY));
    visit_regain_daemon(visit);
    CHECK(down(visit.script, 1, 1, COLLIDE_ALL).hit);
    CHECK(!CALL(visit.script, "A3D_DidQueryFail"));
    visit_close(visit);
}
