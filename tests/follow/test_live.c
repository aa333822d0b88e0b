// The real component and the real daemon over a socket. Nothing here depends on how fast the machine is.
#include "tests/follow/live.h"
#include "tests/follow/screen.h"
#include "tests/follow/traffic.h"
#include "tests/host/script_words.h"
#include "tests/support/check.h"

static struct traffic all_traffic(struct live live) {
    return count_traffic(host_rpcs(live.host), 0, 2 * host_now(live.host));
}

static int recorded_updates(struct live live) {
    return (int)lround(all_traffic(live).updates * 2 * host_now(live.host));
}

TEST(an_object_follows_a_thrown_box_and_the_statistics_count_its_updates) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct live live = live_start(daemon, NULL, 1000, true);
    int box = live_box(live, 0.5, v3(0, 0, 1), v3(4, 0, 3));
    CHECK(HOST_WAIT(live_shows_at_rest(live, box), PATIENCE));
    CHECK(host_count_rpcs(live.host, HOST_RPC_MOVE) >= 3);
    CHECK_INT(host_count_rpcs(live.host, HOST_RPC_SET_POSITION), 0);
    CHECK_INT(live_updates(live), recorded_updates(live));
    host_destroy(live.host);
    host_daemon_destroy(daemon);
}

TEST(after_a_teleport_no_move_heads_back) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct live live = live_start(daemon, NULL, 1000, true);
    int box = live_box(live, 0.5, v3(0, 0, 1), v3(0, 9, 0));
    for (int jump = 1; jump <= 30; jump++) {
        CHECK(CALL(live.script, "A3D_SetPosition", box, v3(5 * jump, 0, 1)));
        CHECK(CALL(live.script, "A3D_SetVelocity", box, v3(0, 9, 0)));
        host_run(0.003 * jump);
    }
    CHECK(HOST_WAIT(live_shows_at_rest(live, box), PATIENCE));
    const host_rpc_list *rpcs = host_rpcs(live.host);
    for (size_t i = 0; i < rpcs->count; i++) {
        if (rpcs->items[i].kind == HOST_RPC_MOVE)
            CHECK_NEAR(rpcs->items[i].target.x, rpcs->items[i].position.x, 2.5);
    }
    CHECK_INT(host_count_rpcs(live.host, HOST_RPC_SET_POSITION), 30);
    host_destroy(live.host);
    host_daemon_destroy(daemon);
}

TEST(shards_of_one_space_show_the_same_crates_each_within_its_own_budget) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct live owner = live_start(daemon, "yard", 1000, true), guest = live_start(daemon, "yard", 25, false);
    for (int i = 0; i < 15; i++)
        live_box(owner, 0.5, v3(0, 4 * i, 1), v3(3, 0, 3));
    CHECK(HOST_WAIT(host_count_objects(guest.host) == 15, PATIENCE));
    for (int object = 1; object <= 15; object++) {
        CHECK(HOST_WAIT(live_shows_at_rest(owner, CALL(owner.script, "A3D_GetObjectPhysic", object)),
                        PATIENCE));
        CHECK(HOST_WAIT(live_shows_at_rest(guest, CALL(guest.script, "A3D_GetObjectPhysic", object)),
                        PATIENCE));
    }
    CHECK(all_traffic(guest).most_updates <= 25);

    CHECK(CALL(guest.script, "A3D_SetPosition", CALL(guest.script, "A3D_GetObjectPhysic", 1), v3(-90, 0, 1)));
    CHECK(HOST_WAIT(host_count_rpcs(owner.host, HOST_RPC_SET_POSITION) == 1, PATIENCE));
    for (int object = 1; object <= 15; object++)
        CHECK(HOST_WAIT(live_shows_at_rest(owner, CALL(owner.script, "A3D_GetObjectPhysic", object)),
                        PATIENCE));
    host_destroy(guest.host);
    host_destroy(owner.host);
    host_daemon_destroy(daemon);
}

TEST(objects_end_up_right_through_a_dead_daemon_a_cut_link_and_a_gamemode_restart) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct live live = live_start(daemon, NULL, 1000, true);
    host_load_gamemode(live.host);
    int first = live_box(live, 0.5, v3(0, 0, 3), v3(3, 0, 3));
    CHECK(HOST_WAIT(host_count_rpcs(live.host, HOST_RPC_MOVE) > 0, PATIENCE));
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!CALL(live.script, "A3D_IsConnected"), PATIENCE));

    int second = live_box(live, 0.5, v3(0, 9, 3), v3(3, 0, 0));
    CHECK(CALL(live.script, "A3D_SetPosition", first, v3(0, -9, 2)));
    host_run(0.02);
    CHECK_VEC(host_object(live.host, CALL(live.script, "A3D_GetObjectID", first))->position, v3(0, -9, 2),
              0.001);

    host_daemon_start(daemon);
    int moves = host_count_rpcs(live.host, HOST_RPC_MOVE);
    CHECK(HOST_WAIT(host_count_rpcs(live.host, HOST_RPC_MOVE) > moves + 3, PATIENCE));
    host_cut_connections(live.host);
    host_restart_gamemode(live.host);
    CHECK(HOST_WAIT(live_shows_at_rest(live, first) && live_shows_at_rest(live, second), PATIENCE));
    CHECK_INT(host_count_objects(live.host), 2);
    host_destroy(live.host);
    host_daemon_destroy(daemon);
}

TEST(player_objects_of_own_and_foreign_bodies_outlast_a_cut_and_a_killed_daemon) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct live maker = live_start(daemon, "yard", 1000, true),
                near = live_start_nearby(daemon, "yard", false);
    host_add_player(near.host, v3(0, -5, 1));
    int own = live_box(near, 0.5, v3(0, 3, 1), v3_splat(0)), foreign = own + 1;
    live_box(maker, 0.5, v3(0, 0, 1), v3(2, 0, 3));
    CHECK(HOST_WAIT(host_count_events(near.host, "A3D_OnStreamIn") == 2, PATIENCE));
    for (int i = 0; i < 2; i++) {
        int id = host_find_event(near.host, "A3D_OnStreamIn", i)->args[0];
        foreign = id == own ? foreign : id;
    }
    for (int round = 0; round < 3; round++) {
        CHECK(CALL(near.script, "A3D_SetVelocity", own, v3(1, 0, 4)));
        host_run(0.2);
        if (round == 1)
            host_cut_connections(near.host);
        if (round == 2) {
            CHECK_INT(host_count_rpcs(near.host, HOST_RPC_CREATE), 2);
            host_daemon_kill(daemon);
            host_run(0.2);
            CHECK_INT(host_count_player_objects(near.host, 0), 2);
            // The server that shows the foreign body is back before the one that owns it.
            host_pause(maker.host, true);
            host_daemon_start(daemon);
            host_run(0.7);
            host_pause(maker.host, false);
        }
        CHECK(HOST_WAIT(live_shows_at_rest(near, own) && live_shows_at_rest(near, foreign), PATIENCE));
    }
    CHECK_INT(host_count_objects(near.host), 0);
    CHECK_INT(host_count_objects(maker.host), 2);
    host_destroy(maker.host);
    host_destroy(near.host);
    host_daemon_destroy(daemon);
}

// The game keeps the player's radius and a small gap from a solid object, and reports the speed that was
// left.
static void walk_up_to(struct host_entity *player, const struct screen *screen, int object, double seconds) {
    const double radius = 0.35, gap = 0.02, half_size = 0.4, speed = 1.5;
    struct drawn crate;
    CHECK(screen_look(screen, false, object, &crate));
    double step = clamp(crate.position.y - half_size - gap - radius - player->position.y, 0, speed * seconds);
    player->position.y += step;
    player->velocity.y = step < speed * seconds ? 0 : speed;
}

TEST(a_player_who_is_stopped_by_a_crate_on_screen_still_pushes_it) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct live live = live_start_nearby(daemon, NULL, true);
    struct host_entity *player = host_add_player(live.host, v3(0, 0, 1));
    int crate =
        CALL(live.script, "A3D_CreateBox", 1271, v3_splat(0.8), v3(0, 1, 0.4), v3_splat(0), 10.0, -1, -1);
    CHECK(HOST_WAIT(live_shows_at_rest(live, crate), PATIENCE));
    int object = CALL(live.script, "A3D_GetPlayerObjectID", crate, 0);
    struct screen *screen = screen_create(0.06);
    player->walks = true;
    for (double end = system_now() + PATIENCE; player->position.y < 1.5 && system_now() < end;) {
        host_run(0.03);
        screen_advance(screen, host_rpcs(live.host), host_now(live.host));
        walk_up_to(player, screen, object, 0.03);
    }
    CHECK_THAT(player->position.y >= 1.5, "the player got to %g", player->position.y);
    free(screen);
    host_destroy(live.host);
    host_daemon_destroy(daemon);
}
