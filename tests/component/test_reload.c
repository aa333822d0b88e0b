// A new map or models.json, as scripts see it.
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <signal.h>

enum { BALL = 7 };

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
