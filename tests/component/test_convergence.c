// Whatever happens to the connections and the daemon, the mirrors end up with the daemon's state. A shard
// that joins afterwards is the witness, since all that it knows is the daemon's.
#include "common/random.h"
#include "tests/component/agreement.h"
#include "tests/component/relay.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { IDS = 400, SHARDS = 3 };

#define PUSH (1.0 / 128) // Exact as a float, and far from the speed limit after any run.

static void check_converges(const struct host_daemon *daemon, const struct shard *shards, int count) {
    struct shard witness = shard_join(daemon, "witness");
    for (int i = 0; i < count; i++) {
        struct error difference = {"it has no connection"};
        CHECK_THAT(HOST_WAIT(is_connected(shards[i]) && mirrors_agree(shards[i], witness, IDS, &difference),
                             PATIENCE),
                   "shard %d: %s\n%s", i, difference.text, host_log(shards[i].host));
    }
    host_destroy(witness.host);
}

// The wait between tries would make one server's walk through the cuts take minutes, so several share it.
static void run_cuts(int servers, int cuts, size_t span, size_t longest_piece) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard *shards = allocate((size_t)servers, sizeof *shards);
    pid_t *relays = allocate((size_t)servers, sizeof *relays);
    for (int i = 0; i < servers; i++) {
        char name[32], address[128];
        snprintf(name, sizeof name, "relay-%d", i);
        snprintf(address, sizeof address, "unix:%s", scratch_path(name));
        size_t stride = span / (size_t)cuts;
        relays[i] =
            relay_start(scratch_path(name), host_daemon_address(daemon) + strlen("unix:"),
                        (struct relay_plan){i, longest_piece, 1 + i * stride / servers, stride, cuts});
        struct host *host = shard_prepare((struct host_options){.space = "pitch"});
        host_set_string(host, "3dandreas.daemon", address);
        host_set_int(host, "3dandreas.start_wait", 0);
        shards[i] = shard_start(host);
    }

    // Each push adds to the speed of a ball that nothing slows, so one that is lost or doubled shows.
    int *pushes = allocate((size_t)servers, sizeof *pushes), tag = 0;
    for (int i = 0; i < servers; i++) {
        CHECK_INT(add_drifter(shards[i], v3(0, i * 5, 0), v3_splat(0)), 0);
        CHECK(CALL(shards[i].script, "A3D_SetExtra", 0, 0, ++tag));
    }
    for (double end = system_now() + 0.13 * cuts; system_now() < end; host_run(0.02)) {
        for (int i = 0; i < servers; i++) {
            CHECK(CALL(shards[i].script, "A3D_ApplyImpulse", 0, v3(PUSH, 0, 0)));
            CHECK(CALL(shards[i].script, "A3D_SetExtra", 0, 1, ++pushes[i]));
        }
    }
    struct shard witness = shard_join(daemon, "counter");
    for (int i = 0; i < servers; i++) {
        check_context("server %d", i);
        CHECK(
            HOST_WAIT(CALL(witness.script, "A3D_GetExtra", find_tagged(witness, i + 1, IDS), 1) == pushes[i],
                      PATIENCE));
        CHECK_NEAR(velocity_of(witness, find_tagged(witness, i + 1, IDS)).x, PUSH * pushes[i], 1e-4);
        CHECK_THAT(cuts < 2 || count_events(shards[i], "A3D_OnConnectionLost") > 0, "%s",
                   host_log(shards[i].host));
        CHECK(CALL(shards[i].script, "A3D_SetVelocity", 0, v3_splat(0)));
    }
    host_destroy(witness.host);
    check_converges(daemon, shards, servers);
    for (int i = 0; i < servers; i++) {
        host_destroy(shards[i].host);
        relay_stop(relays[i]);
    }
    host_daemon_destroy(daemon);
    free(shards);
    free(relays);
    free(pushes);
}

// A3D_CUTS=3000 cuts at each of the first 12,000 bytes, of one direction or the other. That must reach well
// past the welcome and the batches that pile up meanwhile, or no server is ever up before a cut.
TEST(connections_that_are_cut_at_any_byte) {
    const char *cuts = getenv("A3D_CUTS");
    run_cuts(4, cuts ? (int)strtol(cuts, NULL, 10) : 16, 12000, 512);
}

TEST(messages_that_are_split_at_any_byte) {
    run_cuts(1, 1, 1, 3);
}

struct player {
    struct random random;
    int last_tag;
};

static vec3 random_place(struct random *random) {
    return v3(random_between(random, -8, 8), random_between(random, -8, 8), random_between(random, 1, 3));
}

static void create_something(struct player *player, struct shard shard) {
    vec3 place = random_place(&player->random);
    int id;
    switch (random_below(&player->random, 6)) {
    case 0:
        id = add_zone(shard, place, 3);
        break;
    case 1:
        id = CALL(shard.script, "A3D_CreateStaticBox", v3_splat(1), place, v3_splat(0), ANY, ANY);
        break;
    case 2:
        id = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, place, 0.6, 1.8, ANY, ANY);
        break;
    default:
        id = CALL(shard.script, "A3D_CreateBox", 1220, v3_splat(0.8), place, v3_splat(0), 2.0, ANY, ANY);
    }
    CHECK(CALL(shard.script, "A3D_SetExtra", id, 0, ++player->last_tag));
}

// The id may be foreign, of the wrong kind, or unused.
static void call_something(struct player *player, struct shard shard) {
    struct random *random = &player->random;
    int id = (int)random_below(random, 50), small = (int)random_below(random, 3);
    vec3 place = random_place(random);
    switch (random_below(random, 16)) {
    case 0:
    case 1:
        create_something(player, shard);
        break;
    case 2:
    case 3:
        CALL(shard.script, "A3D_DestroyObject", id);
        break;
    case 4:
        CALL(shard.script, "A3D_SetPosition", id, place);
        break;
    case 5:
        CALL(shard.script, "A3D_SetRotation", id, v3_scale(place, 20));
        break;
    case 6:
        CALL(shard.script, "A3D_ApplyImpulseAt", id, place, place);
        break;
    case 7:
        CALL(shard.script, "A3D_SetWorld", id, small - 1);
        break;
    case 8:
        CALL(shard.script, "A3D_SetMass", id, place.z);
        break;
    case 9:
        CALL(shard.script, "A3D_SetExtra", id, 1 + small, (int)random_below(random, 1000));
        break;
    case 10:
        CALL(shard.script, "A3D_RemoveExtra", id, 1 + small);
        break;
    case 11:
        CALL(shard.script, "A3D_MoveObject", id, place, 30.0, v3(0, 0, 45));
        break;
    case 12:
        CALL(shard.script, "A3D_StopObject", id);
        break;
    case 13:
        CALL(shard.script, "A3D_KnockBack", id, place.x, place.y);
        break;
    case 14:
        CALL(shard.script, "A3D_SetVelocity", id, place);
        break;
    default:
        probe_down(shard, place.x, place.y, ANY);
    }
}

static void cause_trouble(struct random *random, struct host_daemon *daemon, struct shard *shard, int round) {
    char name[65];
    switch (round % 4) {
    case 0:
        host_cut_connections(shard->host);
        break;
    case 1:
        host_restart_gamemode(shard->host);
        shard->script = host_load_gamemode(shard->host);
        break;
    case 2:
        host_daemon_kill(daemon);
        host_daemon_start(daemon);
        break;
    default:
        CALL(shard->script, "A3D_GetShardName", host_text(name, sizeof name), (int)sizeof name);
        (random_below(random, 2) ? host_stop : host_crash)(shard->host);
        host_destroy(shard->host);
        *shard = shard_join(daemon, name);
    }
}

// A3D_SEED picks another run.
TEST(random_natives_from_three_shards_with_restarts) {
    const char *seed = getenv("A3D_SEED");
    struct player player = {{seed ? strtoull(seed, NULL, 10) : 1}};
    // Everything ends up at rest, on something or under the floor.
    struct host_daemon *daemon = host_daemon_create(
        &(struct host_daemon_options){.config = "{\"grace\": 0.5, \"rebuild_wait\": 0.5, \"floor\": -1}"});
    struct shard shards[SHARDS] = {shard_join(daemon, "a"), shard_join(daemon, "b"), shard_join(daemon, "c")};
    for (int round = 0; round < 11; round++) {
        cause_trouble(&player.random, daemon, &shards[random_below(&player.random, SHARDS)], round);
        for (int tick = 0; tick < 40; tick++) {
            for (int i = 0; i < SHARDS; i++)
                call_something(&player, shards[i]);
            host_tick_all();
        }
    }
    check_converges(daemon, shards, SHARDS);
    CHECK(count_bodies(shards[0], IDS) > 5);
    for (int i = 0; i < SHARDS; i++)
        host_destroy(shards[i].host);
    host_daemon_destroy(daemon);
}
