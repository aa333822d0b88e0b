// A daemon that answers, but later than the timeout.
#include "tests/component/relay.h"
#include "tests/component/shard.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

static bool answers(struct shard shard) {
    probe_down(shard, 0, 0, ANY);
    return !CALL(shard.script, "A3D_DidQueryFail");
}

TEST(a_round_trip_above_the_timeout_fails_queries_and_leaves_the_physics_running) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    pid_t relay = relay_start(scratch_path("relay"), host_daemon_address(daemon) + strlen("unix:"),
                              (struct relay_plan){.longest_piece = 4096, .delay = 0.06});
    char address[128];
    snprintf(address, sizeof address, "unix:%s", scratch_path("relay"));
    struct host *host = shard_prepare((struct host_options){0});
    host_set_string(host, "3dandreas.daemon", address);
    host_set_int(host, "3dandreas.timeout", 10);
    struct shard shard = shard_start(host);
    host_tick(host);
    for (int round = 0; round < 20; round++) {
        CHECK(!answers(shard));
        host_run(0.1);
    }
    CHECK_INT(count_events(shard, "A3D_OnConnectionLost"), 1);
    CHECK_INT(host_count_log_lines(host, "raise a3d.timeout"), 1);
    CHECK(is_connected(shard));
    simulate(shard, 0.2);
    host_destroy(host);
    relay_stop(relay);
    host_daemon_destroy(daemon);
}

TEST(queries_are_answered_again_once_the_daemon_is_quick) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct host *host = shard_prepare((struct host_options){.daemon = daemon});
    host_set_int(host, "3dandreas.timeout", 300);
    struct shard shard = shard_start(host);
    host_tick(host);
    for (int stall = 0; stall < 3; stall++) {
        host_daemon_freeze(daemon, true);
        CHECK(!answers(shard));
        host_daemon_freeze(daemon, false);
        CHECK(HOST_WAIT(answers(shard), PATIENCE));
    }
    host_tick(host);
    CHECK_INT(count_events(shard, "A3D_OnConnectionLost"), 1);
    CHECK_INT(count_events(shard, "A3D_OnConnectionRestored"), 1);
    host_destroy(host);
    host_daemon_destroy(daemon);
}
