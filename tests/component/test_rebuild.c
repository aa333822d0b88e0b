// What a daemon's death must not cost, and what a new daemon must be told.
#include "tests/component/ledger.h"
#include "tests/support/check.h"

static struct host_daemon *daemon_with_cubes(int cubes) {
    return host_daemon_create(&(struct host_daemon_options){.database = save_cubes(cubes)});
}

static void lose(struct host_daemon *daemon, struct shard shard) {
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
}

static void regain(struct host_daemon *daemon, struct shard shard) {
    host_daemon_start(daemon);
    CHECK(HOST_WAIT(is_connected(shard), PATIENCE));
}

// The daemon answers while the server is busy elsewhere, until the socket is full.
static void tick_slowly(struct shard shard, int ticks) {
    for (; ticks > 0; ticks--) {
        host_tick(shard.host);
        system_sleep(0.1);
    }
}

TEST(removals_outlive_a_daemon_that_dies_before_its_echo_is_read_or_during_the_rebuild) {
    enum { CUBES = 10000 };
    struct host_daemon *daemon = daemon_with_cubes(CUBES);
    struct shard shard = shard_start(shard_prepare((struct host_options){.daemon = daemon}));
    for (int cube = 0; cube < CUBES; cube++)
        change_cube(shard, cube, ANY, true);
    tick_slowly(shard, 2);
    for (int ticks = 1; ticks <= 5; ticks++) {
        host_daemon_kill(daemon);
        host_daemon_start(daemon);
        CHECK(HOST_WAIT(host_count_log_lines(shard.host, "connected to") > ticks, PATIENCE));
        tick_slowly(shard, ticks);
    }
    CHECK(HOST_WAIT(is_connected(shard), PATIENCE));
    int standing = 0;
    for (int cube = 0; cube < CUBES; cube++)
        standing += cube_stands(shard, cube, 0, cube % 10 == 0);
    CHECK_INT(standing, 0);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

TEST(every_kind_of_state_outlives_kills_at_random_frames) {
    enum { SHARDS = 2, CUBES = 1000, KILLS = 20 };
    struct host_daemon *daemon = daemon_with_cubes(SHARDS * CUBES);
    struct ledger ledgers[SHARDS];
    for (int i = 0; i < SHARDS; i++)
        ledger_open(&ledgers[i], daemon, i, CUBES);
    CHECK(ledgers_endure(ledgers, SHARDS, daemon, KILLS) > 0);
    for (int i = 0; i < SHARDS; i++)
        CHECK_INT(ledger_audit(&ledgers[i], daemon), 0);
    for (int i = 0; i < SHARDS; i++)
        ledger_close(&ledgers[i]);
    host_daemon_destroy(daemon);
}

static int crate_on(struct shard shard, int cube) {
    return add_crate(shard, v3_add(cube_centre(cube), v3(0, 0, 1.5)));
}

static int cube_static(struct shard shard, int cube) {
    return CALL(shard.script, "A3D_CreateStaticBox", v3_splat(2), cube_centre(cube), v3_splat(0), 0, ANY);
}

static bool has_fallen(struct shard shard, int id) {
    return HOST_WAIT(position_of(shard, id).z < 1, 10);
}

TEST(another_map_wakes_what_slept) {
    struct host_daemon *daemon = daemon_with_cubes(3);
    struct shard shard = shard_start(shard_prepare((struct host_options){.daemon = daemon}));
    int stays = crate_on(shard, 0), falls = crate_on(shard, 1);
    int walker = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3_add(cube_centre(2), v3(0, 0, 2)), 0.6,
                      1.8, ANY, ANY);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnStopped") >= 2 && !is_moving(shard, walker), PATIENCE));
    lose(daemon, shard);
    save_cubes(1);
    regain(daemon, shard);
    CHECK(has_fallen(shard, falls) && has_fallen(shard, walker));
    CHECK_NEAR(position_of(shard, stays).z, 2.5, 0.01);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

TEST(what_lost_its_support_while_the_daemon_was_away_wakes_and_nothing_else_does) {
    enum { STAYS, REMOVED, DESTROYED, MOVED, IN_ANOTHER_WORLD, OF_A_SERVER_THAT_WENT, WAYS };
    struct host_daemon *daemon = host_daemon_create(
        &(struct host_daemon_options){.database = save_cubes(2), .config = "{\"rebuild_wait\": 0.2}"});
    struct shard shard = shard_join(daemon, "stays"), other = shard_join(daemon, "goes");
    int supports[WAYS], crates[WAYS];
    for (int way = DESTROYED; way < WAYS; way++)
        supports[way] = cube_static(way == OF_A_SERVER_THAT_WENT ? other : shard, way);
    probe_down(other, 0, 0, ANY);
    for (int way = 0; way < WAYS; way++)
        CHECK(CALL(shard.script, "A3D_SetWorld", crates[way] = crate_on(shard, way), 0));
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnStopped") == WAYS, PATIENCE));
    lose(daemon, shard);
    host_destroy(other.host);
    change_cube(shard, REMOVED, ANY, true);
    CHECK(CALL(shard.script, "A3D_DestroyObject", supports[DESTROYED]) &&
          CALL(shard.script, "A3D_SetPosition", supports[MOVED], v3(0, 90, 0)) &&
          CALL(shard.script, "A3D_SetWorld", supports[IN_ANOTHER_WORLD], 1));
    regain(daemon, shard);
    CHECK(!is_moving(shard, crates[STAYS]));
    for (int way = REMOVED; way < WAYS; way++)
        CHECK_THAT(has_fallen(shard, crates[way]), "crate %d hangs in the air", way);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}
