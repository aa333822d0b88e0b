// Searches, the screen and geometry.
#include "tests/natives/visit.h"

static int found[8];
#define FOUND host_cells(found, 8)

// Checks a search's count and `found` against ids such as "2 0".
static void check_found(int count, const char *expected) {
    char text[64] = "";
    for (int i = 0; i < count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%d", i ? " " : "", found[i]);
    CHECK_TEXT(text, expected);
}

TEST_BOTH_WAYS(who_is_in_a_ball) {
    struct host *host = visit.host;
    vec3 centre = v3(10, 0, 1);
    host_add_player(host, v3(10, 6, 1));
    host_add_player(host, v3(18, 0, 1)); // In the house.
    host_add_player(host, v3(10, -6, 1))->interior = 3;
    host_add_player(host, v3(10, 2, 1))->world = 2;
    host_add_player(host, v3(10, 1, 1))->state = HOST_DEAD;
    host_add_player(host, v3(10, 1, 1))->state = HOST_SPECTATING;
    struct host_entity *car = host_add_vehicle(host, 411, v3(0, 0, 1));
    host_put_in_vehicle(host_add_player(host, car->position), car, true);
    host_add_vehicle(host, 411, v3(17, 0, 1));
    host_add_actor(host, v3(19, 0, 1));
    host_add_actor(host, v3(10, 9.5, 1))->world = 2;

    check_found(CALL(script, "A3D_GetPlayersInSphere", centre, 10.0, FOUND, 8, ANY, ANY, false), "3 0 2 1 6");
    check_found(CALL(script, "A3D_GetPlayersInSphere", centre, 9.99, FOUND, 8, 0, 0, false), "0 1");
    check_found(CALL(script, "A3D_GetPlayersInSphere", centre, 10.0, FOUND, 3, 0, ANY, true), "0 2 6");
    check_found(CALL(script, "A3D_GetPlayersInSphere", centre, 10.0, FOUND, 0, ANY, ANY, false), "");
    check_found(CALL(script, "A3D_GetPlayersInSphere", centre, NAN, FOUND, 8, ANY, ANY, false), "");
    check_found(CALL(script, "A3D_GetVehiclesInSphere", centre, 10.0, FOUND, 8, ANY, ANY, false), "2 1");
    check_found(CALL(script, "A3D_GetVehiclesInSphere", centre, 10.0, FOUND, 8, ANY, ANY, true), "1");
    check_found(CALL(script, "A3D_GetActorsInSphere", centre, 10.0, FOUND, 8, 0, false), "0");
    check_found(CALL(script, "A3D_GetActorsInSphere", centre, 10.0, FOUND, 8, ANY, true), "1");

    // A wall up to z = 1.25 hides the middle of player 0, but not his chest.
    int wall = CALL(script, "A3D_CreateStaticBox", v3(2, 0.1, 2.5), v3(10, 5, 0), v3_splat(0), ANY, ANY);
    check_found(CALL(script, "A3D_GetPlayersInSphere", centre, 7.0, FOUND, 8, 0, 0, true), "0");
    CALL(script, "A3D_SetPosition", wall, v3(10, 5, 1));
    check_found(CALL(script, "A3D_GetPlayersInSphere", centre, 7.0, FOUND, 8, 0, 0, true), "");
}

TEST(who_is_in_a_cone) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    vec3 apex = v3(0, 0, 30.5), north = v3(0, 7, 0);
    static const vec3 places[] = {{0, 0, 30},  {4.9, 5, 30}, {5.1, 5, 30},
                                  {0, -3, 30}, {0, 10, 30},  {0, 0.1, 30.5}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        host_add_player(visit.host, places[i]);
        host_add_actor(visit.host, places[i]);
    }
    check_found(
        CALL(script, "A3D_GetPlayersInCone", apex, north, 45.0, 10.0, FOUND, 8, ANY, ANY, false, 65535),
        "0 1 4");
    check_found(CALL(script, "A3D_GetPlayersInCone", apex, north, 180.0, 7.5, FOUND, 8, ANY, ANY, false, 0),
                "5 3 1 2");
    check_found(CALL(script, "A3D_GetPlayersInCone", apex, v3_splat(0), 45.0, 10.0, FOUND, 8), "");
    check_found(CALL(script, "A3D_GetPlayersInCone", apex, north, 45.0, 0.0, FOUND, 8), "");
    CALL(script, "A3D_CreateStaticBox", v3_splat(1), v3(0, 8, 30.5), v3_splat(0), ANY, ANY);
    check_found(CALL(script, "A3D_GetActorsInCone", apex, north, 45.0, 10.0, FOUND, 8, ANY, false), "0 1 4");
    check_found(CALL(script, "A3D_GetActorsInCone", apex, north, 45.0, 10.0, FOUND, 8, ANY, true), "0 1");
    visit_close(visit);
}

// Looks east at the house from (0, 0, 4), with a view of 90 degrees that is twice as wide as high.
static struct host_entity *add_viewer(struct host *host) {
    struct host_entity *viewer = host_add_player(host, v3(3, 0, 4));
    viewer->camera_position = v3(0, 0, 4);
    viewer->camera_front = v3(1, 0, 0);
    viewer->camera_zoom = 90;
    viewer->camera_aspect_ratio = 2;
    return viewer;
}

static vec3 on_screen(struct host_script *script, int player, vec3 point) {
    vec3 screen = {UNTOUCHED, UNTOUCHED};
    screen.z = CALL(script, "A3D_WorldToScreen", player, point, &screen.x, &screen.y);
    return screen;
}

TEST(the_screen_is_a_pinhole) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    struct host_entity *viewer = add_viewer(visit.host);
    int blind = host_add_player(visit.host, v3(0, 0, 1))->id;
    CHECK_VEC(on_screen(script, 0, v3(10, 0, 4)), v3(320, 224, 1), 1e-3);
    CHECK_VEC(on_screen(script, 0, v3(10, 10, 9)), v3(0, 0, 1), 1e-3);
    CHECK_VEC(on_screen(script, 0, v3(10, -20, 1.5)), v3(960, 336, 1), 1e-3);
    CHECK_VEC(on_screen(script, 0, v3(0.05, 0, 4)), v3(UNTOUCHED, UNTOUCHED, 0), 0);
    CHECK(!on_screen(script, blind, v3(10, 0, 4)).z && !on_screen(script, 99, v3(10, 0, 4)).z);
    vec3 direction = {0};
    CHECK(CALL(script, "A3D_ScreenToWorld", 0, 640.0, 448.0, &direction));
    CHECK_VEC(direction, v3(2.0 / 3, -2.0 / 3, -1.0 / 3), 1e-6);
    CHECK(CALL(script, "A3D_IsPointOnScreen", 0, v3(30, 0, 4), false));
    CHECK(!CALL(script, "A3D_IsPointOnScreen", 0, v3(30, 0, 4), true));
    CHECK(CALL(script, "A3D_IsPointOnScreen", 0, v3(10, 9.9, 8.9), true));
    CHECK(!CALL(script, "A3D_IsPointOnScreen", 0, v3(10, 9.9, 9.1), false));

    viewer->camera_zoom = viewer->camera_aspect_ratio = 0;
    double edge = 10 * tan(35 * RADIANS_PER_DEGREE);
    CHECK_VEC(on_screen(script, 0, v3(10, -edge, 4 + 0.75 * edge)), v3(640, 0, 1), 1e-3);
    viewer->camera_front = v3(0, 0, -1);
    CHECK_VEC(on_screen(script, 0, v3(0, 0, 0)), v3(320, 224, 1), 1e-3);
    visit_close(visit);
}

static struct answer target_of(struct host_script *script, double range) {
    struct answer answer = untouched_answer();
    answer.hit = CALL(script, "A3D_GetPlayerTarget", 0, &answer.point, &answer.type, &answer.id,
                      &answer.material, range, COLLIDE_ALL);
    return answer;
}

static int type_before_viewer(struct host_script *script) {
    return ray_in(script, v3(0, 0, 4), v3(9, 0, 4), ANY, COLLIDE_ALL, ANY).type;
}

TEST_BOTH_WAYS(a_player_does_not_aim_at_himself_or_his_vehicle) {
    struct host_entity *viewer = add_viewer(visit.host);
    CHECK(HOST_WAIT(type_before_viewer(script) == HIT_PLAYER, PATIENCE));
    CHECK_VEC(target_of(script, 100).point, v3(15, 0, 4), 1e-5);
    CHECK(!target_of(script, 14.9).hit && !target_of(script, -100).hit);
    host_put_in_vehicle(viewer, host_add_vehicle(visit.host, 411, v3(3, 0, 4)), true);
    CHECK(HOST_WAIT(type_before_viewer(script) == HIT_VEHICLE, PATIENCE));
    CHECK_INT(target_of(script, 100).id, TOWN_HOUSE);

    struct answer answer = untouched_answer();
    CHECK(CALL(script, "A3D_GetScreenTarget", 0, 320.0, 448.0, &answer.point, &answer.type, &answer.id,
               &answer.material, 100.0, COLLIDE_ALL));
    CHECK_VEC(answer.point, v3(8, 0, 0), 1e-5);
    CHECK_INT(answer.material, TOWN_GRASS);
    viewer->interior = 4;
    CHECK(!target_of(script, 100).hit);

    viewer->interior = 0;
    static const vec3 places[] = {{30, 0, 4}, {12, 3, 4}, {-10, 0, 4}, {10, 0, 8.75}, {10, 0, 5}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        host_add_player(visit.host, places[i])->interior = i == 4;
        host_add_vehicle(visit.host, 411, places[i])->world = i == 4;
        host_add_actor(visit.host, places[i]);
    }
    check_found(CALL(script, "A3D_GetPlayersOnScreen", 0, FOUND, 8, false, 300.0), "2 1");
    check_found(CALL(script, "A3D_GetPlayersOnScreen", 0, FOUND, 8, true, 300.0), "2");
    check_found(CALL(script, "A3D_GetVehiclesOnScreen", 0, FOUND, 8, false, 20.0), "5 3");
    check_found(CALL(script, "A3D_GetActorsOnScreen", 0, FOUND, 8), "4 1 0");
    check_found(CALL(script, "A3D_GetActorsOnScreen", 99, FOUND, 8), "");
}

static vec3 offset_by(struct host_script *script, vec3 angles, vec3 offset) {
    vec3 point = {0};
    CHECK(CALL(script, "A3D_GetOffsetPosition", v3_splat(0), angles, offset, &point));
    return point;
}

TEST(rotations_follow_the_game) {
    struct shard shard = shard_alone();
    struct host_script *script = shard.script;
    double w = 0;
    vec3 out = {0};
    CHECK(CALL(script, "A3D_EulerToQuaternion", v3(10, 20, 30), &w, &out));
    CHECK_NEAR(w, 0.94371, 1e-5);
    CHECK_VEC(out, v3(-0.03813, -0.18931, -0.26854), 1e-5);
    CHECK(CALL(script, "A3D_QuaternionToEuler", 0.72332, v3(-0.02226, -0.43968, -0.53198), &out));
    CHECK_VEC(out, v3(30, 45, 60), 0.01);
    CHECK(CALL(script, "A3D_GetOffsetPosition", v3(100, 0, 0), v3(10, 20, 30), v3(1, 2, 3), &out));
    CHECK_VEC(out, v3(100.93265, 2.31610, 2.78672), 1e-4);
    CHECK(CALL(script, "A3D_GetPositionOffset", v3(100, 0, 0), v3(30, 45, 60),
               v3(100.52659, 2.96196, 2.22474), &out));
    CHECK_VEC(out, v3(1, 2, 3), 1e-4);
    CHECK(CALL(script, "A3D_GetOffsetRotation", v3(30, 0, 60), v3(0, 45, 0), &out));
    CHECK_VEC(out, v3(30, 45, 60), 1e-4);
    CHECK(CALL(script, "A3D_GetLookRotation", v3(1, 1, 1), v3(3, 1, -1), &out));
    CHECK_VEC(out, v3(315, 0, 270), 1e-4);
    CHECK(CALL(script, "A3D_GetReflection", v3(1, 2, -3), v3(0, 0, 9), &out));
    CHECK_VEC(out, v3(1, 2, 3), 0);

    // Tilted towards the east, what faced west after its yaw faces up the slope.
    CHECK(CALL(script, "A3D_GetSurfaceRotation", v3(3, 0, 4), &out, 90.0));
    CHECK_VEC(offset_by(script, out, v3(0, 0, 1)), v3(0.6, 0, 0.8), 1e-5);
    CHECK_VEC(offset_by(script, out, v3(0, 1, 0)), v3(-0.8, 0, 0.6), 1e-5);
    CHECK(CALL(script, "A3D_GetSurfaceRotation", v3(0, 0, -1), &out, 0.0));
    CHECK_VEC(offset_by(script, out, v3(0, 0, 1)), v3(0, 0, -1), 1e-5);

    out = v3_splat(UNTOUCHED);
    CHECK(!CALL(script, "A3D_GetSurfaceRotation", v3_splat(0), &out, 0.0));
    CHECK(!CALL(script, "A3D_GetReflection", v3(1, 2, 3), v3_splat(0), &out));
    CHECK(!CALL(script, "A3D_GetLookRotation", v3(1, 1, 1), v3(1, 1, 1), &out));
    CHECK_VEC(out, v3_splat(UNTOUCHED), 0);
    CHECK(!CALL(script, "A3D_IsMapLoaded"));
    CHECK(!CALL(script, "A3D_GetWaterLevel", 9000.0, 0.0, &w));
    host_destroy(shard.host);
}

TEST(the_parts_of_a_vehicle) {
    struct shard shard = shard_alone();
    static const vec3 table[] = {{2, 6, 1.5},     {0.4, 0.1, -0.2}, {0.4, -1, -0.1},
                                 {-1.1, -2, 0.2}, {0.9, 1.6, -0.3}, {0.8, -1.7, -0.4},
                                 {0, 0, 0},       {0, 0, -0.15},    {0, 0, -0.25}};
    static const vec3 parts[] = {{0, 3, -0.15},      {0, -3, -0.25},   {0, 0, 0.75},      {-0.4, 0.1, -0.2},
                                 {0.4, 0.1, -0.2},   {-1, 0.1, -0.2},  {1, 0.1, -0.2},    {-1, -1, -0.1},
                                 {1, -1, -0.1},      {-1.1, -2, 0.2},  {-0.9, 1.6, -0.3}, {0.9, 1.6, -0.3},
                                 {-0.8, -1.7, -0.4}, {0.8, -1.7, -0.4}};
    for (int kind = 1; kind <= (int)COUNT_OF(table); kind++)
        host_set_vehicle_model_info(shard.host, 420, kind, table[kind - 1]);
    struct host_entity *car = host_add_vehicle(shard.host, 420, v3(100, 200, 10));
    car->angles.z = 90;
    vec3 out = {0};
    for (int part = -1; part <= 16; part++) {
        check_context("part %d", part);
        bool exists = part >= 0 && part < (int)COUNT_OF(parts);
        CHECK_INT(CALL(shard.script, "A3D_GetVehiclePartPosition", car->id, part, &out), exists);
        if (exists)
            CHECK_VEC(out, v3(100 - parts[part].y, 200 + parts[part].x, 10 + parts[part].z), 1e-4);
    }
    CHECK(CALL(shard.script, "A3D_GetVehicleOffsetPosition", car->id, v3(1, 2, 3), &out));
    CHECK_VEC(out, v3(98, 201, 13), 1e-4);
    CHECK(CALL(shard.script, "A3D_GetVehiclePositionOffset", car->id, v3(98, 201, 13), &out));
    CHECK_VEC(out, v3(1, 2, 3), 1e-4);
    CHECK(!CALL(shard.script, "A3D_GetVehicleOffsetPosition", 7, v3(1, 2, 3), &out));
    CHECK(!CALL(shard.script, "A3D_GetVehiclePositionOffset", 7, v3(1, 2, 3), &out));
    CHECK(!CALL(shard.script, "A3D_GetVehiclePartPosition", 7, 0, &out));
    host_destroy(shard.host);
}
