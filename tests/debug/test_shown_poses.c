// Shown poses from end to end: what the real component reports is where the stand-in server has the object.
#include "client-debug/mirror.h"
#include "protocol/client.h"
#include "tests/component/shard.h"
#include "tests/support/check.h"

static struct client *client;
static struct mirror *mirror;

static void hear(void *context, struct client *sender, enum method method) {
    (void)context;
    struct error error;
    struct frame frame;
    struct ghost_news news;
    if (method == METHOD_FRAME && client_read(sender, &frame, &error))
        mirror_take_frame(mirror, &frame);
    else if (method == METHOD_GHOSTS && client_read(sender, &news, &error))
        mirror_take_shown_poses(mirror, &news, system_now());
}

// The latest report on the only body that has one, or NULL.
static const struct move_report *latest_report(void) {
    struct error error;
    CHECK_THAT(client_poll(client, 0, &error), "%s", error.text);
    ARRAY_EACH (slot, &mirror->slots)
        if (slot->shown_poses.count)
            return &slot->shown_poses.items[0].report;
    return NULL;
}

static bool matches_a_move(struct host *host, const struct move_report *report) {
    ARRAY_EACH (rpc, host_rpcs(host))
        if (report && report->duration > 0 && rpc->kind == HOST_RPC_MOVE &&
            v3_distance(rpc->target, report->target_position) < 1e-3 &&
            v3_distance(rpc->position, report->target_position) > 0.1)
            return true;
    return false;
}

TEST(a_shown_pose_follows_the_moves_that_players_are_sent) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard shard = shard_join(daemon, "north");
    add_floor(shard);
    int ball = CALL(shard.script, "A3D_CreateSphere", BALL_MODEL, 0.5, v3(3, 4, 0.5), 1.0, ANY, ANY);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnStopped") == 1, PATIENCE));

    struct error error;
    mirror = mirror_create(map_empty());
    client =
        client_connect(host_daemon_address(daemon), (struct hello){.role = ROLE_OBSERVER}, PATIENCE, &error);
    CHECK_THAT(client, "%s", error.text);
    client_listen(client, hear, NULL);
    CHECK(client_call(client, METHOD_WATCH, &(struct watch_request){"", true, true}, NULL, &error));
    CHECK(HOST_WAIT(latest_report(), PATIENCE));
    CHECK_VEC(latest_report()->position, v3(3, 4, 0.5), 0.02);

    CALL(shard.script, "A3D_SetGravity", ball, 0.0);
    CALL(shard.script, "A3D_SetDamping", ball, 0.0, 0.0);
    CALL(shard.script, "A3D_SetVelocity", ball, v3(0, 0, 3));
    CHECK(HOST_WAIT(matches_a_move(shard.host, latest_report()), PATIENCE));

    client_close(client);
    mirror_destroy(mirror);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}
