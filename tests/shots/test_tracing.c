// A3D_TraceShot, from the server's entities to the daemon's history and back.
#include "tests/shots/range.h"

static bool lacks_history(struct host_script *script) {
    return CALL(script, "A3D_DidShotLackHistory", &(int){0});
}

static int milliseconds_since(double time) {
    return (int)((system_now() - time) * 1000);
}

// Gives a time in the middle of a stretch in which the servers only tick.
static double let_a_moment_pass(void) {
    host_run(0.1);
    double middle = system_now();
    host_run(0.1);
    return middle;
}

TEST_ON_RANGE(a_shot_passes_its_shooter_their_car_fences_and_other_worlds) {
    struct host_entity *shooter = host_add_player(visit.host, v3(-5, 0, 1));
    struct host_entity *target = host_add_player(visit.host, v3(15, 0, 1));
    await_entity(script, target);
    const vec3 from = v3(-10, 0, 1), to = v3(50, 0, 1);
    struct answer got = trace(script, shooter->id, from, to, -1);
    CHECK(got.hit && got.type == HIT_PLAYER && got.id == target->id && got.material == SURFACE_PED);
    CHECK_VEC(got.point, v3(14.65, 0, 1), 1e-4);
    CHECK_INT(trace(script, target->id, from, to, 0).id, shooter->id);

    double on_foot = let_a_moment_pass();
    struct host_entity *car = host_add_vehicle(visit.host, 411, v3(-2, 0, 1));
    host_put_in_vehicle(shooter, car, false);
    await_entity(script, car);
    CHECK_INT(trace(script, shooter->id, from, to, 0).id, target->id);
    CHECK_INT(trace(script, shooter->id, from, to, milliseconds_since(on_foot)).id, target->id);
    shooter->world = 7;
    CHECK_INT(trace(script, shooter->id, from, to, 0).id, RANGE_PANE);
    CHECK(!trace(script, shooter->id, v3(200, 0, 5), v3(200, 0, -5), 0).hit);
    CHECK(!trace(script, 500, from, to, 0).hit && !trace(script, shooter->id, from, v3(NAN, 0, 0), 0).hit);
    CHECK(!CALL(script, "A3D_DidQueryFail"));
}

TEST(it_meets_what_has_since_moved_or_gone_also_on_another_server) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard here = start_with_history((struct host_options){.daemon = daemon, .space = "pitch"});
    struct shard there = shard_join(daemon, "there");
    struct host_entity *shooter = host_add_player(here.host, v3(-50, 0, 0));
    struct host_entity *player = host_add_player(there.host, v3(0, 0, 0));
    struct host_entity *actor = host_add_actor(here.host, v3(0, 10, 0));
    struct host_entity *car = host_add_vehicle(here.host, 411, v3(0, 20, 0));
    int ball = add_drifter(here, v3(0, 30, 0), v3_splat(0)),
        doomed = add_drifter(here, v3(0, 40, 0), v3_splat(0));
    int gate = CALL(here.script, "A3D_CreateStaticBox", v3_splat(1), v3(0, 50, 0), v3_splat(0), ANY, ANY);
    await_entity(here.script, player);
    await_entity(here.script, car);
    double before = let_a_moment_pass();

    player->position.z = car->position.z = 9;
    host_remove_entity(here.host, actor);
    CHECK(CALL(here.script, "A3D_SetVelocity", ball, v3(0, 0, 50)) &&
          CALL(here.script, "A3D_DestroyObject", doomed));
    CHECK(CALL(here.script, "A3D_MoveObject", gate, v3(0, 50, 2), 50.0, v3_splat(-1000)));
    CHECK(HOST_WAIT(position_of(here, ball).z > 2 && position_of(here, gate).z == 2, PATIENCE));
    await_entity(here.script, player);
    await_entity(here.script, car);
    const int types[] = {HIT_PLAYER, HIT_ACTOR, HIT_VEHICLE, HIT_OBJECT, HIT_OBJECT, HIT_STATIC};
    const int ids[] = {65536, 0, car->id, ball, -1, gate};
    for (int i = 0; i < 6; i++) {
        check_context("target %d", i);
        vec3 from = v3(-10, 10 * i, 0), to = v3(10, 10 * i, 0);
        shooter->ping = milliseconds_since(before);
        struct answer then = trace(here.script, shooter->id, from, to, -1);
        int ago = 0;
        CHECK(!CALL(here.script, "A3D_DidShotLackHistory", &ago) && ago == shooter->ping);
        CHECK_INT(then.type, types[i]);
        CHECK_INT(then.id, ids[i]);
        CHECK(!trace(here.script, shooter->id, from, to, 0).hit);
    }
    host_destroy(there.host);
    host_destroy(here.host);
    host_daemon_destroy(daemon);
}

TEST(no_history_is_told_from_a_miss_at_the_start_and_after_a_restart_or_a_cut) {
    struct visit visit = visit_open(range_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    int shooter = host_add_player(visit.host, v3(0, 9, 1))->id, ago = 0;
    const vec3 from = v3(0, 0, 1), sky = v3(0, 0, 50), pane = v3(25, 0, 1);
    host_run(0.15);
    CHECK(!trace(script, shooter, from, sky, 100).hit && lacks_history(script));
    CHECK(!trace(script, shooter, from, sky, 0).hit && !lacks_history(script));
    host_run(0.15);
    CHECK(!trace(script, shooter, from, sky, 100).hit && !lacks_history(script));
    CHECK(!trace(script, shooter, from, sky, INT32_MAX).hit && CALL(script, "A3D_DidShotLackHistory", &ago));
    CHECK(ago >= 150 && ago <= 1000);

    for (int cut = 0; cut <= 1; cut++) {
        double lost = system_now();
        if (cut) {
            host_cut_connections(visit.host);
            CHECK(HOST_WAIT(!CALL(script, "A3D_IsConnected"), PATIENCE));
        } else {
            visit_lose_daemon(visit);
        }
        CHECK_INT(trace(script, shooter, from, pane, 100).id, RANGE_PANE);
        CHECK(!CALL(script, "A3D_DidQueryFail") && CALL(script, "A3D_DidShotLackHistory", &ago) && ago == 0);
        if (!cut)
            visit_regain_daemon(visit);
        CHECK(HOST_WAIT(CALL(script, "A3D_IsConnected"), PATIENCE));
        host_run(0.15);
        // It began again without being asked.
        CHECK(!trace(script, shooter, from, sky, 100).hit && !lacks_history(script));
        CHECK(!trace(script, shooter, from, sky, milliseconds_since(lost) + 50).hit && lacks_history(script));
    }
    visit_close(visit);
}

TEST(the_setting_can_shorten_the_history_or_forbid_it) {
    for (int length = 0; length <= 50; length += 50) {
        struct host *host = shard_prepare((struct host_options){0});
        host_set_int(host, "a3d.history", length);
        struct shard shard = shard_start(host);
        int shooter = host_add_player(host, v3_splat(0))->id, ago = 0;
        for (int call = 0; call < 2; call++) {
            host_run(0.1);
            trace(shard.script, shooter, v3_splat(0), v3_splat(1), 51);
            CHECK(CALL(shard.script, "A3D_DidShotLackHistory", &ago) &&
                  !CALL(shard.script, "A3D_DidQueryFail"));
            CHECK_INT(ago, length);
        }
        host_destroy(host);
    }
}

TEST(a_vehicle_that_the_shooter_has_since_left_does_not_stop_their_shot) {
    for (int changes_cars = 0; changes_cars <= 1; changes_cars++) {
        struct shard shard = start_with_history((struct host_options){0});
        struct host_entity *shooter = host_add_player(shard.host, v3(0, 9, 0));
        struct host_entity *target = host_add_player(shard.host, v3(20, 0, 0));
        struct host_entity *car = host_add_vehicle(shard.host, 411, v3_splat(0));
        struct host_entity *next = host_add_vehicle(shard.host, 411, v3(0, 30, 0));
        host_put_in_vehicle(shooter, car, false);
        await_entity(shard.script, next);
        double seated = let_a_moment_pass();
        shooter->state = changes_cars ? HOST_PASSENGER : HOST_ON_FOOT;
        shooter->vehicle = changes_cars ? next->id : 0;
        host_run(0.1);
        const vec3 from = v3(-5, 0, 0), to = v3(50, 0, 0);
        struct answer then = trace(shard.script, shooter->id, from, to, milliseconds_since(seated));
        CHECK(then.type == HIT_PLAYER && then.id == target->id);
        struct answer now = trace(shard.script, shooter->id, from, to, 0);
        CHECK(now.type == HIT_VEHICLE && now.id == car->id);
        host_destroy(shard.host);
    }
}

TEST(nor_does_one_that_has_since_been_destroyed_but_the_next_with_its_id_does) {
    for (int leaves_first = 0; leaves_first <= 1; leaves_first++) {
        struct shard shard = start_with_history((struct host_options){0});
        struct host_entity *shooter = host_add_player(shard.host, v3(0, 9, 0));
        struct host_entity *target = host_add_player(shard.host, v3(20, 0, 0));
        struct host_entity *car = host_add_vehicle(shard.host, 411, v3_splat(0));
        int id = car->id;
        host_put_in_vehicle(shooter, car, false);
        await_entity(shard.script, car);
        double seated = let_a_moment_pass();
        shooter->state = HOST_ON_FOOT;
        shooter->vehicle = 0;
        shooter->position = v3(0, 9, 0);
        if (leaves_first)
            await_entity(shard.script, shooter);
        host_remove_entity(shard.host, car);
        host_run(0.1);
        struct host_entity *next = host_add_vehicle(shard.host, 412, v3(0, 30, 0));
        await_entity(shard.script, next);
        struct answer then =
            trace(shard.script, shooter->id, v3(-5, 0, 0), v3(50, 0, 0), milliseconds_since(seated));
        CHECK(then.type == HIT_PLAYER && then.id == target->id);
        struct answer now = trace(shard.script, shooter->id, v3(-5, 30, 0), v3(50, 30, 0), 0);
        CHECK(now.type == HIT_VEHICLE && now.id == id);
        host_destroy(shard.host);
    }
}

TEST(a_shot_passes_what_the_shooter_and_their_vehicle_carry_also_once_they_have_left_it) {
    struct shard shard = start_with_history((struct host_options){0});
    struct host_entity *shooter = host_add_player(shard.host, v3(0, 9, 0));
    struct host_entity *car = host_add_vehicle(shard.host, 411, v3_splat(0));
    struct host_entity *other = host_add_vehicle(shard.host, 411, v3(30, 0, 0));
    host_put_in_vehicle(shooter, car, true);
    await_entity(shard.script, other);
    int load = add_crate(shard, v3(0, 20, 0)), cargo = add_crate(shard, v3(0, 30, 0)),
        theirs = add_crate(shard, v3(0, 40, 0));
    CHECK(CALL(shard.script, "A3D_AttachToPlayer", load, shooter->id, v3(3, 0, 0), v3_splat(0)));
    CHECK(CALL(shard.script, "A3D_AttachToVehicle", cargo, car->id, v3(6, 0, 0), v3_splat(0)));
    CHECK(CALL(shard.script, "A3D_AttachToVehicle", theirs, other->id, v3(-6, 0, 0), v3_splat(0)));
    const vec3 from = v3(-5, 0, 0), to = v3(50, 0, 0);
    CHECK_INT(trace(shard.script, shooter->id, from, to, 0).id, theirs);
    double seated = let_a_moment_pass();
    shooter->state = HOST_ON_FOOT;
    shooter->vehicle = 0;
    shooter->position = v3(0, 9, 0);
    await_entity(shard.script, shooter);
    CHECK_INT(trace(shard.script, shooter->id, from, to, milliseconds_since(seated)).id, theirs);
    struct answer now = trace(shard.script, shooter->id, v3(2, 0, 0), to, 0);
    CHECK(now.type == HIT_OBJECT && now.id == cargo);
    host_destroy(shard.host);
}

TEST(what_a_shooter_carries_counts_as_it_did_at_that_moment) {
    struct shard shard = start_with_history((struct host_options){0});
    struct host_entity *shooter = host_add_player(shard.host, v3_splat(0));
    await_entity(shard.script, shooter);
    int crate = add_crate(shard, v3(3, 0, 0));
    double moments[4];
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        moments[i] = let_a_moment_pass();
        CHECK(i % 2 ? CALL(shard.script, "A3D_Detach", crate)
                    : CALL(shard.script, "A3D_AttachToPlayer", crate, shooter->id, v3(3, 0, 0), v3_splat(0)));
    }
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        check_context("moment %zu", i);
        struct answer then =
            trace(shard.script, shooter->id, v3_splat(0), v3(9, 0, 0), milliseconds_since(moments[i]));
        CHECK(!lacks_history(shard.script));
        CHECK(i % 2 ? !then.hit : then.hit && then.id == crate);
    }
    host_destroy(shard.host);
}

TEST(a_shot_passes_the_cargo_of_a_vehicle_that_the_shooter_has_left_for_another) {
    struct shard shard = start_with_history((struct host_options){0});
    struct host_entity *shooter = host_add_player(shard.host, v3(0, 9, 0));
    struct host_entity *first = host_add_vehicle(shard.host, 411, v3_splat(0));
    struct host_entity *second = host_add_vehicle(shard.host, 411, v3(0, 30, 0));
    host_put_in_vehicle(shooter, first, true);
    await_entity(shard.script, second);
    int cargo = add_crate(shard, v3(0, 60, 0)), beyond = add_crate(shard, v3(20, 0, 0));
    CHECK(CALL(shard.script, "A3D_AttachToVehicle", cargo, first->id, v3(6, 0, 0), v3_splat(0)));
    double seated = let_a_moment_pass();
    host_put_in_vehicle(shooter, second, true);
    let_a_moment_pass();
    const vec3 from = v3_splat(0), to = v3(50, 0, 0);
    CHECK_INT(trace(shard.script, shooter->id, from, to, milliseconds_since(seated)).id, beyond);
    CHECK_INT(trace(shard.script, shooter->id, from, to, 0).id, cargo);
    host_destroy(shard.host);
}

TEST(a_character_is_hit_where_it_was) {
    struct shard shard = start_with_history((struct host_options){0});
    struct host_entity *shooter = host_add_player(shard.host, v3(-9, 0, 1));
    CALL(shard.script, "A3D_CreateStaticBox", v3(99, 99, 1), v3(0, 0, -0.5), v3_splat(0), ANY, ANY);
    int walker = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(0, 0, 1), 0.6, 1.8, ANY, ANY);
    await_entity(shard.script, shooter);
    double standing = let_a_moment_pass();
    CHECK(CALL(shard.script, "A3D_SetCharacterInput", walker, 0.0, 1.0, false, false));
    CHECK(HOST_WAIT(position_of(shard, walker).y > 1, PATIENCE));
    const vec3 from = v3(-9, 0, 1), to = v3(9, 0, 1);
    struct answer then = trace(shard.script, shooter->id, from, to, milliseconds_since(standing));
    CHECK(then.hit && then.id == walker);
    CHECK_NEAR(then.point.x, -0.3, 0.001);
    CHECK(!trace(shard.script, shooter->id, from, to, 0).hit);
    host_destroy(shard.host);
}

TEST(a_vehicle_that_was_left_before_the_oldest_moment_stops_a_shot_however_far_back_it_asks) {
    struct host *host = shard_prepare((struct host_options){0});
    host_set_int(host, "a3d.history", 50);
    struct shard shard = shard_start(host);
    struct host_entity *shooter = host_add_player(host, v3(0, 9, 0));
    struct host_entity *car = host_add_vehicle(host, 411, v3_splat(0));
    host_put_in_vehicle(shooter, car, false);
    await_entity(shard.script, car);
    shooter->state = HOST_ON_FOOT;
    shooter->vehicle = 0;
    shooter->position = v3(0, 9, 0);
    await_entity(shard.script, shooter);
    host_run(0.1);
    struct answer oldest = trace(shard.script, shooter->id, v3(-5, 0, 0), v3(50, 0, 0), INT32_MAX);
    CHECK(oldest.hit && oldest.type == HIT_VEHICLE && oldest.id == car->id);
    host_destroy(host);
}

TEST(a_shot_of_this_moment_sees_what_the_script_has_just_written) {
    struct shard shard = start_with_history((struct host_options){0});
    struct host_script *script = shard.script;
    int shooter = host_add_player(shard.host, v3(0, 50, 0))->id;
    for (int round = 0; round < 20; round++) {
        int gate = CALL(script, "A3D_CreateStaticBox", v3_splat(1), v3_splat(0), v3_splat(0), ANY, ANY);
        CHECK_INT(trace(script, shooter, v3(-5, 0, 0), v3(5, 0, 0), 0).id, gate);
        CHECK(CALL(script, "A3D_SetPosition", gate, v3(0, 5, 0)));
        CHECK_INT(trace(script, shooter, v3(-5, 5, 0), v3(5, 5, 0), 0).id, gate);
        CHECK(CALL(script, "A3D_DestroyObject", gate));
        CHECK(!trace(script, shooter, v3(-5, 5, 0), v3(5, 5, 0), 0).hit);
    }
    host_destroy(shard.host);
}

TEST(a_shot_meets_a_player_in_the_world_and_the_interior_that_they_were_in) {
    struct shard shard = start_with_history((struct host_options){0});
    struct host_entity *shooter = host_add_player(shard.host, v3(0, 50, 0));
    struct host_entity *target = host_add_player(shard.host, v3_splat(0));
    const struct { int world, interior; } layers[] = {{0, 0}, {5, 0}, {5, 3}};
    double times[COUNT_OF(layers)];
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        target->world = layers[i].world;
        target->interior = layers[i].interior;
        target->position.x = (double)i;
        await_entity(shard.script, target);
        times[i] = let_a_moment_pass();
    }
    for (size_t then = 0; then < COUNT_OF(layers); then++) {
        for (size_t own = 0; own < COUNT_OF(layers); own++) {
            shooter->world = layers[own].world;
            shooter->interior = layers[own].interior;
            struct answer got =
                trace(shard.script, shooter->id, v3(-5, 0, 0), v3(5, 0, 0), milliseconds_since(times[then]));
            CHECK_THAT(got.hit == (own == then), "from layer %zu at moment %zu", own, then);
        }
    }
    host_destroy(shard.host);
}
