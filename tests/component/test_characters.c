// A character's settings through the whole component and a real daemon.
#include "tests/component/mock.h"
#include "tests/support/check.h"
#include "world/character.h"

static int add_character(struct shard shard, double x, double y) {
    return CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(x, y, 0.9), 0.6, 1.8, ANY, ANY);
}

TEST(speed_and_obstacles_reach_other_shards_and_outlive_the_daemon) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard west = shard_join(daemon, "west"), east = shard_join(daemon, "east");
    add_floor(west);
    int walker = add_character(west, 0, 0), twin = add_character(west, 0, 5);
    add_character(east, 3, 0);
    CHECK(CALL(west.script, "A3D_SetCharacterSpeed", walker, 0.5) &&
          CALL(west.script, "A3D_SetExtra", walker, 0, 7));
    CHECK(CALL(west.script, "A3D_SetCharacterCollisions", walker, OBSTACLE_CHARACTERS, 30.0));
    CHECK(HOST_WAIT(find_tagged(east, 7, 9) != NO_ID && !is_moving(west, walker), PATIENCE));
    int obstacles = 0;
    double heavy = 0;
    CHECK(CALL(east.script, "A3D_GetCharacterCollisions", find_tagged(east, 7, 9), &obstacles, &heavy));
    CHECK(obstacles == OBSTACLE_CHARACTERS && heavy == 30);
    CHECK_NEAR(CALL_FLOAT(east.script, "A3D_GetCharacterSpeed", find_tagged(east, 7, 9)), 0.5, 0);

    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(west) && !is_connected(east), PATIENCE));
    host_daemon_start(daemon);
    CHECK(HOST_WAIT(is_connected(west) && is_connected(east), PATIENCE));
    CHECK(HOST_WAIT(probe_down(west, 3, 0, ANY).z > 1, PATIENCE));
    CHECK(CALL(west.script, "A3D_SetCharacterInput", walker, 1.0, 0.0, false, false));
    CHECK(CALL(west.script, "A3D_SetCharacterInput", twin, 1.0, 0.0, false, false));
    CHECK(HOST_WAIT(position_of(west, twin).x > 0.5, PATIENCE));
    CHECK_NEAR(position_of(west, walker).x, min_of(position_of(west, twin).x / 2, 2.4), 0.002);
    CHECK(HOST_WAIT(!is_moving(west, walker), PATIENCE));
    CHECK_NEAR(position_of(west, walker).x, 2.4, 0.002);
    host_destroy(west.host);
    host_destroy(east.host);
    host_daemon_destroy(daemon);
}

TEST(an_older_daemon_takes_a_plain_knockback_and_nothing_newer) {
    struct mock *mock = mock_start(NULL);
    mock->welcome.properties = PROPERTY_SPEED_FACTOR;
    mock_reconnect(mock);
    struct host_script *script = mock->shard.script;
    int walker = add_character(mock->shard, 0, 0);
    CHECK(!CALL(script, "A3D_KnockBack", walker, 1.0, 0.0, 2.0) &&
          !CALL(script, "A3D_SetCharacterSpeed", walker, 2.0) &&
          !CALL(script, "A3D_SetCharacterCollisions", walker, OBSTACLE_ALL, 1.0));
    CHECK_VEC(velocity_of(mock->shard, walker), v3_splat(0), 0);
    CHECK_INT(host_count_log_lines(mock->shard.host, "older release"), 1);
    // The first is a call from a script that was compiled before there was a strength.
    CHECK(CALL(script, "A3D_KnockBack", walker, 1.0, 0.0) &&
          CALL(script, "A3D_KnockBack", walker, 1.0, 0.0, 1.0));
    CHECK_VEC(velocity_of(mock->shard, walker), v3(16, 0, 8), 1e-6);
    mock_stop(mock);
}
