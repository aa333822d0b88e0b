// Several servers on one daemon, and each side's faults.
#include "tests/component/pair.h"

#include <unistd.h>

enum { IDS = 16 };

TEST(a_foreign_body_has_a_local_id_and_an_object_and_its_events_go_home) {
    struct pair pair = start_pair(NULL);
    struct shard east = pair.east, west = pair.west;
    int floor = add_floor(west), zone = add_zone(west, v3(0, 0, 3), 1);
    share(west, zone, east);
    int ball = CALL(east.script, "A3D_CreateSphere", BALL_MODEL, 0.5, v3(0, 0, 0.5), 1.0, ANY, ANY);
    int seen = share(east, ball, west);
    CHECK(seen != floor && seen != zone && host_count_objects(west.host) == 1);
    CHECK_INT(host_find_event(west.host, "A3D_OnForeignCreated", 0)->args[0], seen);

    char name[65] = "";
    CHECK(CALL(west.script, "A3D_IsForeignObject", seen) && !CALL(east.script, "A3D_IsForeignObject", ball));
    CHECK(CALL(west.script, "A3D_GetObjectOwner", seen, host_text(name, 65), 65));
    CHECK_TEXT(name, "east");
    CHECK(CALL(west.script, "A3D_GetObjectOwner", floor, host_text(name, 65), 65));
    CHECK_TEXT(name, "west");
    CHECK_INT(probe_down(west, 0, 0, ANY).id, seen);

    CHECK(CALL(west.script, "A3D_ApplyImpulse", seen, v3(0, 0, 7.5)));
    CHECK(HOST_WAIT(count_events(east, "A3D_OnCollided") > 0, PATIENCE));
    CHECK(HOST_WAIT(count_events(west, "A3D_OnEntered") > 0, PATIENCE));
    CHECK_INT(host_find_event(west.host, "A3D_OnEntered", 0)->args[1], seen);
    CHECK(count_events(west, "A3D_OnCollided") == 0 && count_events(east, "A3D_OnEntered") == 0);

    CHECK(CALL(west.script, "A3D_DestroyObject", seen));
    CHECK(HOST_WAIT(count_events(east, "A3D_OnObjectLost") == 1, PATIENCE));
    CHECK(!is_valid(east, ball) && host_count_objects(east.host) == 0);
    stop_pair(pair);
}

TEST(a_late_shard_gets_everything_and_a_private_space_nothing) {
    struct pair pair = start_pair(NULL);
    share(pair.east, add_floor(pair.east), pair.west);
    CHECK(CALL(pair.west.script, "A3D_SetExtra", add_zone(pair.west, v3(1, 2, 3), 1), 0, 99));
    probe_down(pair.west, 0, 0, ANY);
    struct shard late = shard_join(pair.daemon, "late");
    struct shard apart = shard_start(shard_prepare((struct host_options){.daemon = pair.daemon}));
    CHECK(HOST_WAIT(count_events(late, "A3D_OnForeignCreated") == 2, PATIENCE));
    CHECK_VEC(position_of(late, find_tagged(late, 99, IDS)), v3(1, 2, 3), 0);
    CHECK(is_connected(apart) && !is_valid(apart, 0) && !probe_down(apart, 0, 0, ANY).hit);

    // A clean exit takes the shard's bodies at once, with no grace period.
    host_stop(pair.east.host);
    CHECK(HOST_WAIT(count_events(late, "A3D_OnForeignDestroyed") == 1, 20));
    host_destroy(late.host);
    host_destroy(apart.host);
    stop_pair(pair);
}

TEST(a_foreign_player_pushes_and_is_never_taken_for_a_local_one) {
    struct pair pair = start_pair(NULL);
    host_add_player(pair.east.host, v3(50, 50, 1));
    host_add_player(pair.west.host, v3(70, 70, 1));
    struct host_entity *player = host_add_player(pair.west.host, v3(-2, 0, 5));
    CHECK(HOST_WAIT(probe_down(pair.east, -2, 0, ANY).hit, PATIENCE));
    int ball = add_drifter(pair.east, v3(0, 0, 5), v3_splat(0));
    player->velocity = v3(4, 0, 0);
    player->travels = true;
    CHECK(HOST_WAIT(position_of(pair.east, ball).x > 0.5, PATIENCE));

    struct probe probe = probe_down(pair.east, 70, 70, ANY);
    int remote = -1;
    char name[65] = "";
    CHECK(probe.type == HIT_PLAYER && probe.id >= 65536 && probe_down(pair.east, 50, 50, ANY).id == 0);
    CHECK(CALL(pair.east.script, "A3D_GetForeignEntity", probe.id, &remote, host_text(name, 65), 65));
    CHECK(remote == 0 && strcmp(name, "west") == 0);
    const struct host_event *hit = host_find_event(pair.east.host, "A3D_OnCollided", 0);
    CHECK(hit &&
          CALL(pair.east.script, "A3D_GetForeignEntity", hit->args[2], &remote, host_text(name, 65), 65));
    CHECK_INT(remote, player->id);
    CHECK(!CALL(pair.east.script, "A3D_GetForeignEntity", 0, &remote, host_text(name, 65), 65));
    stop_pair(pair);
}

TEST(a_dead_shard_loses_its_players_at_once_and_its_bodies_after_the_grace) {
    struct pair pair = start_pair("{\"grace\": 1}");
    host_add_player(pair.east.host, v3(500, 0, 1));
    int floor = share(pair.east, add_floor(pair.east), pair.west);
    CHECK(HOST_WAIT(probe_down(pair.west, 500, 0, ANY).hit, PATIENCE));
    host_crash(pair.east.host);
    CHECK(HOST_WAIT(!probe_down(pair.west, 500, 0, ANY).hit, PATIENCE));
    CHECK(HOST_WAIT(!is_valid(pair.west, floor), PATIENCE));
    CHECK(count_events(pair.west, "A3D_OnForeignDestroyed") == 1 &&
          count_events(pair.west, "A3D_OnConnectionLost") == 0);
    stop_pair(pair);
}

TEST(a_killed_daemon_is_rebuilt_under_the_same_ids_with_no_event_repeated) {
    struct pair pair = start_pair("{\"rebuild_wait\": 60}");
    struct shard east = pair.east, west = pair.west;
    share(west, add_floor(west), east);
    share(west, add_zone(west, v3(0, 0, 0), 4), east);
    int crate = add_crate(east, v3(0, 0, 0.5)), seen = share(east, crate, west);
    int walker = CALL(east.script, "A3D_CreateCharacter", NO_MODEL, v3(9, 9, 1), 0.6, 1.8, ANY, ANY);
    int flyer = add_drifter(east, v3(0, 50, 5), v3(1, 0, 0));
    CHECK(HOST_WAIT(!is_moving(east, crate) && !is_moving(west, seen) && !is_moving(east, walker), PATIENCE));
    CHECK(count_events(west, "A3D_OnEntered") == 1 && count_events(east, "A3D_OnStopped") >= 1);

    host_daemon_kill(pair.daemon);
    CHECK(HOST_WAIT(!is_connected(east) && !is_connected(west), PATIENCE));
    host_events(east.host)->count = host_events(west.host)->count = 0;
    CHECK(!probe_down(east, 0, 0, ANY).hit && CALL(east.script, "A3D_DidQueryFail"));
    CHECK(CALL(east.script, "A3D_SetVelocity", flyer, v3(0, 0, 1)));
    int late = add_zone(east, v3(80, 80, 80), 1);

    // The floor's owner comes back last, and nothing may fall meanwhile.
    host_pause(west.host, true);
    host_daemon_start(pair.daemon);
    CHECK(HOST_WAIT(is_connected(east), PATIENCE));
    host_run(0.2);
    host_pause(west.host, false);
    CHECK(HOST_WAIT(position_of(east, flyer).z > 5.8, PATIENCE));
    share(east, late, west);
    CHECK_VEC(position_of(west, seen), v3(0, 0, 0.5), 0.01);
    CHECK(probe_down(west, 0, 0, ANY).id == seen && probe_down(east, 9, 9, ANY).id == walker);
    CHECK(count_events(east, "A3D_OnConnectionRestored") == 1 && host_events(east.host)->count == 1);
    CHECK(count_events(west, "A3D_OnForeignCreated") == 1 && host_events(west.host)->count == 2);

    CHECK(CALL(east.script, "A3D_SetPosition", crate, v3(30, 0, 0.5)));
    CHECK(HOST_WAIT(count_events(west, "A3D_OnLeft") == 1, PATIENCE));
    stop_pair(pair);
}

TEST(a_cut_loses_no_event_and_no_destruction) {
    struct pair pair = start_pair(NULL);
    struct shard east = pair.east, west = pair.west;
    int floor = add_floor(east), doomed = add_zone(east, v3(50, 0, 0), 1),
        crate = add_crate(east, v3(0, 0, 1));
    int seen_doomed = share(east, doomed, west), seen_crate = share(east, crate, west);
    host_pause(east.host, true);
    host_cut_connections(east.host);
    CHECK(CALL(east.script, "A3D_SetExtra", floor, 0, 55) &&
          CALL(west.script, "A3D_DestroyObject", seen_doomed));
    CHECK(HOST_WAIT(!is_moving(west, seen_crate), PATIENCE));
    host_pause(east.host, false);
    CHECK(HOST_WAIT(find_tagged(west, 55, IDS) != NO_ID && !is_valid(east, doomed), PATIENCE));
    CHECK(HOST_WAIT(count_events(east, "A3D_OnStopped") > 0, PATIENCE));
    CHECK(count_events(east, "A3D_OnStopped") == 1 && count_events(east, "A3D_OnCollided") == 1);
    CHECK(host_count_log_lines(east.host, "resumed with") == 1 &&
          count_events(west, "A3D_OnForeignCreated") == 3);
    stop_pair(pair);
}

TEST(a_hung_daemon_costs_one_timeout) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct host *host = shard_prepare((struct host_options){.daemon = daemon});
    host_set_int(host, "3dandreas.timeout", 200);
    struct shard shard = shard_start(host);
    int floor = add_floor(shard);
    host_tick(host);
    host_daemon_freeze(daemon, true);
    // If each of these waited, they would take more than half an hour.
    for (int i = 0; i < 10000; i++)
        CHECK(!probe_down(shard, 0, 0, ANY).hit && CALL(shard.script, "A3D_DidQueryFail"));
    CHECK(!is_connected(shard) && CALL(shard.script, "A3D_SetPosition", floor, v3(0, 0, 2.5)));
    host_tick(host);
    CHECK(count_events(shard, "A3D_OnConnectionLost") == 1 &&
          host_count_log_lines(host, "has not answered") == 1);

    host_daemon_freeze(daemon, false);
    struct probe probe;
    CHECK(HOST_WAIT((probe = probe_down(shard, 0, 0, ANY)).hit, PATIENCE));
    CHECK_NEAR(probe.z, 3, 0.001);

    // A server that asks nothing notices too.
    host_daemon_freeze(daemon, true);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    host_daemon_freeze(daemon, false);
    CHECK(HOST_WAIT(is_connected(shard), PATIENCE));
    CHECK_INT(host_count_log_lines(host, "connected to"), 1);
    host_destroy(host);
    host_daemon_destroy(daemon);
}

static struct shard start_over_tcp(const char *address, const char *token) {
    struct host *host = shard_prepare((struct host_options){0});
    host_set_string(host, "3dandreas.daemon", address);
    host_set_string(host, "3dandreas.token", token);
    host_set_int(host, "3dandreas.start_wait", 0);
    return shard_start(host);
}

TEST(servers_may_start_before_a_daemon_that_wants_a_token) {
    char address[64];
    snprintf(address, sizeof address, "tcp:127.0.0.1:%d", free_port());
    struct shard welcome = start_over_tcp(address, "the-right-secret-word");
    struct shard stranger = start_over_tcp(address, "the-wrong-secret-word");
    add_floor(welcome);
    int ball = add_ball(welcome, v3(0, 0, 0.5));
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){
        .config = "{\"tokens\": [{\"token\": \"the-right-secret-word\", \"role\": \"shard\"}]}",
        .arguments = (const char *const[]){"--listen", address, NULL}});
    CHECK(HOST_WAIT(!is_moving(welcome, ball) && host_count_log_lines(stranger.host, "check a3d.token"),
                    PATIENCE));
    CHECK(!is_connected(stranger) && host_count_log_lines(stranger.host, "secret-word") == 0);
    host_destroy(welcome.host);
    host_destroy(stranger.host);
    host_daemon_destroy(daemon);
}
