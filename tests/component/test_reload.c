// A new map or models.json, as scripts see it.
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <signal.h>

enum { BALL = 7, FLATBED = 455, WORLD = -1 };

// Ground at that height, and a cube of 2 m at (20, 0, 1).
static const char *save_map(double ground) {
    struct error error;
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, MAP_GROUND_MODEL, 20, 10, 1);
    fixture_add_box_mesh(builder, MAP_CRATE_MODEL, aabb_around(v3_splat(0), v3_splat(1)), 43);
    fixture_place(builder, MAP_GROUND_MODEL, v3(0, 0, ground), quat_identity());
    fixture_place(builder, MAP_CRATE_MODEL, v3(20, 0, 1), quat_identity());
    struct map *map = fixture_bake(builder);
    fixture_require(map_save(map, scratch_path("town.a3dmap"), &error), &error);
    map_close(map);
    return scratch_path("town.a3dmap");
}

static const char *save_models(const char *mass) {
    char text[128];
    snprintf(text, sizeof text, "{\"%d\": {\"shape\": \"sphere\", \"radius\": 0.5, \"mass\": %s}}", BALL,
             mass);
    return scratch_write_text("models.json", text);
}

static struct shard start_alone(void) {
    struct host *host = shard_prepare((struct host_options){.database = save_map(0)});
    host_set_string(host, "3dandreas.models", save_models("3"));
    return shard_start(host);
}

static int add_model(struct shard shard, vec3 position) {
    return CALL(shard.script, "A3D_CreateObject", BALL, position, v3_splat(0), 0.0, ANY, ANY);
}

static bool await_reload(struct shard shard, int number) {
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnReloaded") > number, PATIENCE));
    return host_find_event(shard.host, "A3D_OnReloaded", number)->args[0];
}

static double ground_at(struct shard shard, double x) {
    double z = NAN;
    CALL(shard.script, "A3D_FindGround", v3(x, 0, 50), &z);
    return z;
}

TEST(a_script_reloads_its_private_daemon_and_loses_nothing) {
    struct shard shard = start_alone();
    int ball = add_model(shard, v3(3, 3, 0.5));
    int crate =
        CALL(shard.script, "A3D_CreateStaticObject", MAP_CRATE_MODEL, v3(-20, 0, 5), v3_splat(0), ANY, ANY);
    CHECK_INT(CALL(shard.script, "A3D_RemoveBuilding", MAP_CRATE_MODEL, v3(20, 0, 1), 1.0, ANY, ANY), 1);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnStopped") == 1, PATIENCE));
    char socket[1024];
    snprintf(socket, sizeof socket, "%s/a3d.sock", host_folder(shard.host));
    pid_t daemon = host_socket_owner(socket);

    save_map(-1);
    save_models("8");
    CHECK(CALL(shard.script, "A3D_Reload"));
    CHECK(await_reload(shard, 0));
    CHECK_NEAR(ground_at(shard, 0), -1, 1e-4);
    CHECK_NEAR(ground_at(shard, 20), -1, 1e-4);
    CHECK_NEAR(probe_down(shard, 20, 0, ANY).z, -1, 0.01);
    CHECK_INT(probe_down(shard, -20, 0, ANY).id, crate);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMass", ball), 3, 0);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMass", add_model(shard, v3(9, 9, 9))), 8, 0);
    CHECK(HOST_WAIT(fabs(position_of(shard, ball).z + 0.5) < 0.02 && !is_moving(shard, ball), PATIENCE));

    save_map(0);
    CHECK_INT(kill(daemon, SIGHUP), 0);
    CHECK(await_reload(shard, 1));
    CHECK_NEAR(ground_at(shard, 0), 0, 1e-4);
    CHECK_INT(host_socket_owner(socket), daemon);
    CHECK_INT(count_events(shard, "A3D_OnConnectionLost") + count_events(shard, "A3D_OnObjectLost"), 0);
    CHECK_INT(host_count_log_lines(shard.host, "[Error]") + host_count_log_lines(shard.host, "[Warning]"), 0);
    host_destroy(shard.host);
}

TEST(a_script_hears_of_a_bad_file_and_of_no_change) {
    struct shard shard = start_alone();
    CHECK(CALL(shard.script, "A3D_Reload"));
    CHECK(await_reload(shard, 0));
    save_models("\"heavy\"");
    CHECK(CALL(shard.script, "A3D_Reload"));
    CHECK(!await_reload(shard, 1));
    CHECK(HOST_WAIT(host_count_log_lines(shard.host, "\"mass\" takes a number") == 1, PATIENCE));
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMass", add_model(shard, v3(9, 9, 9))), 3, 0);
    CHECK_INT(host_count_log_lines(shard.host, "connected to"), 1);
    host_destroy(shard.host);
}

TEST(servers_that_share_a_space_keep_each_others_bodies) {
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.database = save_map(0)});
    struct shard north = shard_join(daemon, "north"), south = shard_join(daemon, "south");
    add_drifter(north, v3(0, 0, 9), v3(0.1, 0, 0));
    add_drifter(south, v3(0, 9, 9), v3(0.1, 0, 0));
    CHECK(HOST_WAIT(
        count_events(north, "A3D_OnForeignCreated") + count_events(south, "A3D_OnForeignCreated") == 2,
        PATIENCE));
    save_map(-1);
    CHECK(CALL(north.script, "A3D_Reload"));
    CHECK(await_reload(north, 0) && await_reload(south, 0));
    simulate(north, 0.2);
    for (int i = 0; i < 2; i++) {
        struct shard shard = i ? north : south;
        CHECK_NEAR(ground_at(shard, 5), -1, 1e-4);
        CHECK(is_valid(shard, 0) && is_valid(shard, 1));
        CHECK_INT(count_events(shard, "A3D_OnForeignDestroyed"), 0);
        CHECK_INT(count_events(shard, "A3D_OnReloaded"), 1);
    }
    host_destroy(north.host);
    host_destroy(south.host);
    host_daemon_destroy(daemon);
}

// The ground is 1 cm lower each time, so that there is something to take, and all sleepers wake.
static void reload_map(struct shard shard) {
    int number = count_events(shard, "A3D_OnReloaded");
    save_map(-0.01 * (number + 1));
    CHECK(CALL(shard.script, "A3D_Reload") && await_reload(shard, number));
}

static double joint_position(struct shard shard, int joint) {
    return CALL_FLOAT(shard.script, "A3D_GetJointPosition", joint);
}

TEST(joints_keep_their_settings_and_what_they_hold) {
    struct shard shard = start_alone();
    struct host_script *script = shard.script;
    int door = add_crate(shard, v3(1, 0, 5)), ball = add_ball(shard, v3(-5, 0, 5)),
        crate = add_crate(shard, v3(9, -6, 0.5));
    struct host_entity *truck = host_add_vehicle(shard.host, 525, v3(9, 0, 0.75));
    int hinge = CALL(script, "A3D_CreateHinge", door, WORLD, v3(0, 0, 5), v3(0, 0, 1));
    int rope = CALL(script, "A3D_CreateRope", ball, WORLD, v3(-5, 0, 5), v3(-5, 0, 7), 0.0);
    int tow = CALL(script, "A3D_CreateTowRope", crate, truck->id, v3(9, -5.5, 0.5), v3(9, -2.5, 0.5), 0.0);
    CHECK(CALL(script, "A3D_SetJointLimits", hinge, -30.0, 60.0) &&
          CALL(script, "A3D_SetJointMotor", hinge, 180.0, 100.0) &&
          CALL(script, "A3D_SetJointBreakForce", rope, 50.0));
    CHECK(HOST_WAIT(fabs(joint_position(shard, hinge) - 60) < 0.2, PATIENCE));

    reload_map(shard);
    save_models("8");
    CHECK(CALL(script, "A3D_Reload") && await_reload(shard, 1));
    simulate(shard, 0.3);
    CHECK_VEC(position_of(shard, door), v3(0.5, sqrt(0.75), 5), 0.01);
    CHECK_VEC(position_of(shard, ball), v3(-5, 0, 5), 0.005);
    CHECK_INT(count_events(shard, "A3D_OnJointBroken"), 0);

    // The hinge's zero is still where it was made.
    CHECK(CALL(script, "A3D_SetJointMotor", hinge, -180.0, 100.0));
    CHECK(HOST_WAIT(v3_distance(position_of(shard, door), v3(sqrt(0.75), -0.5, 5)) < 0.01, PATIENCE));
    CHECK(CALL(script, "A3D_SetMass", ball, 10.0) && CALL(script, "A3D_Wake", ball));
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnJointBroken") == 1, PATIENCE));
    truck->position.y = 20;
    CHECK(HOST_WAIT(fabs(position_of(shard, crate).y - 14) < 0.05, PATIENCE));
    CHECK(CALL(script, "A3D_IsValidJoint", tow));
    CHECK_INT(host_count_log_lines(shard.host, "[Error]") + host_count_log_lines(shard.host, "[Warning]"), 0);
    host_destroy(shard.host);
}

// Its room is 0.4 m each way, and its floor is at its origin.
static int add_bucket(struct shard shard, vec3 position) {
    static const vec3 boxes[][2] = {{{0.46, 0.46, 0.03}, {0, 0, -0.015}},
                                    {{0.03, 0.46, 0.4}, {-0.215, 0, 0.2}},
                                    {{0.03, 0.46, 0.4}, {0.215, 0, 0.2}},
                                    {{0.4, 0.03, 0.4}, {0, -0.215, 0.2}},
                                    {{0.4, 0.03, 0.4}, {0, 0.215, 0.2}}};
    int parts = CALL(shard.script, "A3D_CreateCompound");
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        CHECK(CALL(shard.script, "A3D_AddBoxPart", parts, boxes[i][0], boxes[i][1], v3_splat(0), 1.0));
    return CALL(shard.script, "A3D_CreateCompoundObject", NO_MODEL, parts, position, v3_splat(0), 2.0, ANY,
                ANY);
}

// A player runs with a ball in a bucket, and a truck drives at twice that speed with a crate. With a
// `daemon`, that is away for half a second in place of a reload.
static void check_loads(struct shard shard, struct host_daemon *daemon, double speed) {
    struct host_script *script = shard.script;
    struct host_entity *player = host_add_player(shard.host, v3(0, 0, 1)),
                       *truck = host_add_vehicle(shard.host, FLATBED, v3(9, 0, 1.4));
    host_put_in_vehicle(host_add_player(shard.host, truck->position), truck, true);
    int bucket = add_bucket(shard, v3(0, 1, 0.03)), crate = add_crate(shard, v3(9, -2, 2.3)),
        strapped = add_ball(shard, v3(9, 0, 9));
    int ball = CALL(script, "A3D_CreateSphere", NO_MODEL, 0.08, v3(0, 1, 0.12), 0.3, ANY, ANY);
    CHECK(CALL(script, "A3D_AttachToVehicle", strapped, truck->id, v3(0, 2, 3), v3_splat(0)));
    CHECK(HOST_WAIT(!is_moving(shard, crate) && !is_moving(shard, ball), PATIENCE));
    CHECK(CALL(script, "A3D_AttachToPlayer", bucket, player->id, v3(0, 0.8, 0), v3_splat(0)));
    player->travels = truck->travels = true;
    player->velocity = v3(0, speed, 0);
    truck->velocity = v3(0, 2 * speed, 0);
    simulate(shard, 0.4);
    if (daemon) {
        host_daemon_kill(daemon);
        host_run(0.5);
        host_daemon_start(daemon);
        CHECK(HOST_WAIT(count_events(shard, "A3D_OnConnectionRestored") == 1, PATIENCE));
    } else {
        reload_map(shard);
    }
    simulate(shard, 0.4);
    player->velocity = truck->velocity = v3_splat(0);
    simulate(shard, 0.5);
    CHECK_VEC(position_of(shard, bucket), v3_add(player->position, v3(0, 0.8, 0)), 0.005);
    CHECK_VEC(position_of(shard, strapped), v3_add(truck->position, v3(0, 2, 3)), 0.005);
    CHECK_VEC(position_of(shard, ball), v3_add(player->position, v3(0, 0.8, 0.08)), 0.18);
    // The server knows where the daemon had the truck only to within two steps of its travel.
    CHECK_VEC(position_of(shard, crate), v3_add(truck->position, v3(0, -2, 0.6)), 0.01 + 2 * speed * 2 / 60);
    CHECK_INT(probe_down(shard, 9, truck->position.y + 2, ANY).id, strapped);
    CHECK_INT(count_events(shard, "A3D_OnDropped"), 0);
    CHECK(CALL(script, "A3D_Detach", bucket) && HOST_WAIT(position_of(shard, bucket).z < 0.5, PATIENCE));
    host_destroy(shard.host);
}

TEST(what_is_carried_stays_on_with_what_it_holds) {
    check_loads(start_alone(), NULL, 0);
}

TEST(so_it_does_while_its_carrier_is_on_the_move) {
    check_loads(start_alone(), NULL, 5);
}

TEST(and_when_the_carrier_has_gone_far_before_the_space_is_rebuilt) {
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.database = save_map(0)});
    check_loads(shard_join(daemon, "north"), daemon, 5);
    host_daemon_destroy(daemon);
}
