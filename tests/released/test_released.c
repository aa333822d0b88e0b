// The last release and today's, together in one space. `./dev test` builds it from git's history.
#include "tests/component/agreement.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { IDS = 16 };

static const char *released(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/build/released/%s", getenv("A3D_SOURCE"), name);
    if (access(path, R_OK) != 0)
        check_skip("the last release is not built, which takes git's history");
    return path;
}

static struct shard join(const struct host_daemon *daemon, const char *component, const char *name) {
    struct host *host =
        shard_prepare((struct host_options){.daemon = daemon, .space = "pitch", .component = component});
    host_set_string(host, "3dandreas.name", name);
    struct shard shard = shard_start(host);
    CHECK_THAT(is_connected(shard), "no connection:\n%s", host_log(host));
    return shard;
}

static int tag(struct shard shard, int id, int number) {
    CHECK(CALL(shard.script, "A3D_SetExtra", id, 0, number));
    return id;
}

static void check_agreement(struct shard a, struct shard b, int bodies) {
    struct error difference = {0};
    CHECK_THAT(HOST_WAIT(count_bodies(a, IDS) == bodies && mirrors_agree(a, b, IDS, &difference), PATIENCE),
               "%s", difference.text);
}

// `maker` makes and removes things, and `other` sees and pushes them, before and after a kill -9.
static void play(struct host_daemon *daemon, struct shard maker, struct shard other) {
    int crate = tag(
        maker,
        CALL(maker.script, "A3D_CreateObject", MAP_CRATE_MODEL, v3(0, 0, 2), v3_splat(0), 0.0, ANY, ANY), 1);
    tag(other, add_zone(other, v3(0, 0, 5), 2), 2);
    CHECK_INT(CALL(maker.script, "A3D_RemoveBuilding", MAP_CRATE_MODEL, v3(20, 0, 1), 1.0, ANY, ANY), 1);
    for (int round = 1; round <= 2; round++) {
        CHECK(HOST_WAIT(!is_moving(maker, crate), PATIENCE));
        check_agreement(maker, other, 2);
        CHECK_NEAR(position_of(maker, crate).z, 1, 0.01);
        CHECK_NEAR(probe_down(other, 20, 0, 0).z, 0, 0.001);
        CHECK_INT(host_count_objects(other.host), 1);

        int stops = count_events(maker, "A3D_OnStopped");
        CHECK(CALL(other.script, "A3D_SetVelocity", find_tagged(other, 1, IDS), v3(0, 0, 8)));
        CHECK(HOST_WAIT(count_events(other, "A3D_OnLeft") == round &&
                            count_events(maker, "A3D_OnStopped") > stops,
                        PATIENCE));
        CHECK_INT(count_events(other, "A3D_OnEntered"), round);

        host_daemon_kill(daemon);
        CHECK(HOST_WAIT(!is_connected(maker) && !is_connected(other), PATIENCE));
        host_daemon_start(daemon);
        CHECK(HOST_WAIT(is_connected(maker) && is_connected(other), PATIENCE));
        simulate(maker, 0.1);
    }
}

static void mix(bool old_daemon, bool old_maker) {
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){
        .program = old_daemon ? released("daemon/a3dd") : NULL, .database = save_small_map()});
    struct shard old = join(daemon, released("client-component/a3d.so"), "old"),
                 new = join(daemon, NULL, "new");
    play(daemon, old_maker ? old : new, old_maker ? new : old);
    host_destroy(old.host);
    host_destroy(new.host);
    host_daemon_destroy(daemon);
}

TEST(todays_daemon_shows_a_released_components_bodies_to_todays) {
    mix(false, true);
}

TEST(todays_daemon_shows_todays_bodies_to_a_released_component) {
    mix(false, false);
}

TEST(a_released_daemon_serves_todays_component) {
    mix(true, false);
}

TEST(a_released_component_sees_its_body_hung_and_then_carried_by_todays) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard old = join(daemon, released("client-component/a3d.so"), "old"),
                 new = join(daemon, NULL, "new");
    int ball =
        tag(old, CALL(old.script, "A3D_CreateSphere", BALL_MODEL, 0.3, v3(0, 0, 10), 1.0, ANY, ANY), 1);
    CHECK(CALL(old.script, "A3D_SetGravity", ball, 0.0) &&
          HOST_WAIT(find_tagged(new, 1, IDS) != NO_ID, PATIENCE));
    int seen = find_tagged(new, 1, IDS),
        rope = CALL(new.script, "A3D_CreateRope", seen, NO_ID, v3(0, 0, 10), v3(0, 0, 11), 1.5);
    CHECK(CALL(new.script, "A3D_SetGravity", seen, 9.81));
    CHECK(HOST_WAIT(fabs(position_of(old, ball).z - 9.5) < 0.005 && !is_moving(old, ball), PATIENCE));

    struct host_entity *player = host_add_player(new.host, v3(5, 0, 10));
    CHECK(CALL(new.script, "A3D_DestroyJoint", rope) &&
          CALL(new.script, "A3D_AttachToPlayer", seen, player->id, v3(0, 1, 0), v3_splat(0)));
    const struct host_object *object = host_object(old.host, CALL(old.script, "A3D_GetObjectID", ball));
    CHECK(HOST_WAIT(v3_distance(object->position, v3(5, 1, 10)) < 0.005, PATIENCE));
    // Its own shard cannot know to let it go.
    host_destroy(new.host);
    CHECK(HOST_WAIT(position_of(old, ball).z < 9, PATIENCE));
    host_destroy(old.host);
    host_daemon_destroy(daemon);
}

TEST(with_a_released_daemon_statics_neither_turn_nor_show_and_the_log_says_why) {
    struct host_daemon *daemon = host_daemon_create(
        &(struct host_daemon_options){.program = released("daemon/a3dd"), .database = save_small_map()});
    struct shard shard = shard_start(shard_prepare((struct host_options){.daemon = daemon}));
    int gate =
        CALL(shard.script, "A3D_CreateStaticObject", MAP_CRATE_MODEL, v3(0, 0, 2), v3_splat(0), ANY, ANY);
    CHECK(!CALL(shard.script, "A3D_SetShowMode", gate, 0) && host_count_objects(shard.host) == 0);
    CHECK(!CALL(shard.script, "A3D_TurnObject", gate, v3(0, 0, 90), 90.0, v3_splat(0)) &&
          !is_moving(shard, gate));
    CHECK_INT(host_count_log_lines(shard.host, "an older release that lacks `turn`"), 1);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

TEST(with_a_released_daemon_filters_hold_on_the_map_and_what_it_would_get_wrong_fails) {
    struct host_daemon *daemon = host_daemon_create(
        &(struct host_daemon_options){.program = released("daemon/a3dd"), .database = save_small_map()});
    struct shard shard = shard_start(shard_prepare((struct host_options){.daemon = daemon}));
    int player = host_add_player(shard.host, v3(5, 5, 1))->id, type, id = 0, material;
    vec3 from = v3(20, 0, 9), to = v3(20, 0, -9), point;
    CHECK(CALL(shard.script, "A3D_RayCast", from, to, &point, &type, &id, &material, ANY, COLLIDE_ALL, ANY, 0,
               HIT_MAP, MAP_CRATE_MODEL));
    CHECK_INT(id, MAP_GROUND_MODEL);
    for (int call = 0; call < 2; call++)
        CHECK(!CALL(shard.script, "A3D_SweepCapsule", 0.35, 1.8, from, to, &point, &type, &id, &material) &&
              CALL(shard.script, "A3D_DidQueryFail"));
    CHECK_INT(host_count_log_lines(shard.host, "too old for a capsule"), 1);
    CHECK(!CALL(shard.script, "A3D_TraceShot", player, from, to, &point, &type, &id, &material, 100) &&
          CALL(shard.script, "A3D_DidQueryFail"));
    host_run(0.1);
    CHECK_NEAR(probe_down(shard, 5, 5, 0).z, 1.9, 0.001);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

TEST(with_a_released_daemon_nearby_objects_are_global_and_the_log_says_why) {
    struct host_daemon *daemon = host_daemon_create(
        &(struct host_daemon_options){.program = released("daemon/a3dd"), .database = save_small_map()});
    struct host *host = shard_prepare((struct host_options){.daemon = daemon});
    host_set_string(host, "3dandreas.objects", "nearby");
    struct shard shard = shard_start(host);
    host_add_player(host, v3(5, 5, 1));
    for (int i = 0; i < 2; i++)
        CALL(shard.script, "A3D_CreateObject", MAP_CRATE_MODEL, v3(0, 3 * i, 2), v3_splat(0), 0.0, ANY, ANY);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnStopped") == 2, PATIENCE));
    CHECK_INT(host_count_objects(host), 2);
    CHECK(host_count_rpcs(host, HOST_RPC_MOVE) >= 2);
    CHECK_INT(host_count_log_lines(host, "needs a newer daemon"), 1);
    host_destroy(host);
    host_daemon_destroy(daemon);
}

static int add_dumbbell(struct shard shard) {
    int draft = CALL(shard.script, "A3D_CreateCompound");
    for (int side = -1; side <= 1; side += 2)
        CHECK(CALL(shard.script, "A3D_AddSpherePart", draft, 0.5, v3(side, 0, 0), 1.0));
    return CALL(shard.script, "A3D_CreateStaticCompound", draft, v3_splat(0), v3_splat(0), ANY, ANY);
}

TEST(a_released_daemon_refuses_compounds_in_words_and_a_released_component_meets_them) {
    for (int old_daemon = 0; old_daemon < 2; old_daemon++) {
        struct host_daemon *daemon = host_daemon_create(
            &(struct host_daemon_options){.program = old_daemon ? released("daemon/a3dd") : NULL});
        struct shard old = join(daemon, released("client-component/a3d.so"), "old"),
                     new = join(daemon, NULL, "new");
        CHECK_INT(add_dumbbell(new) == NO_ID, old_daemon);
        CHECK_INT(host_count_log_lines(new.host, "older release that lacks compounds"), old_daemon);
        host_add_vehicle(new.host, 455, v3(9, 0, 0));
        CHECK(HOST_WAIT(probe_down(old, 9, -2, 0).hit, PATIENCE));
        CHECK_NEAR(probe_down(old, 9, -2, 0).z, old_daemon ? 0.75 : 0.1, 1e-4);
        CHECK(probe_down(old, 1, 0, 0).hit == !old_daemon && !probe_down(old, 0, 0, 0).hit);
        CHECK(is_connected(old) && is_connected(new));
        host_destroy(old.host);
        host_destroy(new.host);
        host_daemon_destroy(daemon);
    }
}

TEST(a_released_component_keeps_its_bodies_through_a_reload_and_gets_the_new_models) {
    const char *const arguments[] = {"--models",
                                     scratch_write_text("models.json", "{\"1001\": {\"mass\": 3}}"), NULL};
    struct host_daemon *daemon = host_daemon_create(
        &(struct host_daemon_options){.database = save_small_map(), .arguments = arguments});
    struct shard old = join(daemon, released("client-component/a3d.so"), "old"),
                 new = join(daemon, NULL, "new");
    for (int round = 1; round <= 2; round++) {
        int crate = tag(old,
                        CALL(old.script, "A3D_CreateObject", MAP_CRATE_MODEL, v3(5 * round, 5, 1),
                             v3_splat(0), 0.0, ANY, ANY),
                        round);
        CHECK_NEAR(CALL_FLOAT(old.script, "A3D_GetMass", crate), 3 * round, 0);
        CHECK(HOST_WAIT(!is_moving(old, crate), PATIENCE));
        check_agreement(old, new, round);
        scratch_write_text("models.json", round == 1 ? "{\"1001\": {\"mass\": 6}}" : "{}");
        CHECK_INT(kill(host_daemon_pid(daemon), SIGHUP), 0);
        CHECK(HOST_WAIT(count_events(old, "A3D_OnConnectionRestored") == round &&
                            count_events(new, "A3D_OnReloaded") == round,
                        PATIENCE));
        check_agreement(old, new, round);
    }
    CHECK_INT(count_events(old, "A3D_OnObjectLost") + count_events(new, "A3D_OnForeignDestroyed"), 0);
    host_destroy(old.host);
    host_destroy(new.host);
    host_daemon_destroy(daemon);
}

TEST(with_a_released_daemon_a_reload_and_a_route_fail) {
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.program = released("daemon/a3dd")});
    struct shard shard = shard_start(shard_prepare((struct host_options){.daemon = daemon}));
    CHECK(!CALL(shard.script, "A3D_Reload"));
    CHECK_INT(host_count_log_lines(shard.host, "has no such method"), 1);
    CHECK_INT(CALL(shard.script, "A3D_FindRoute", v3_splat(0), v3_splat(9)), NO_ID);
    CHECK(CALL(shard.script, "A3D_DidQueryFail") && is_connected(shard));
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}
