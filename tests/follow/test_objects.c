// Global objects: their lives, teleports, and what happens when the daemon or the gamemode goes.
#include "client-component/follow/follow.h"
#include "common/rotation.h"
#include "tests/follow/watch.h"

enum { INVALID_OBJECT_ID = 65535 };

static int sleeping_crate(vec3 position) {
    struct body crate = rig_box(v3_splat(0.8), v3_add(position, v3(0, 0, 0.4)));
    crate.awake = false;
    return rig_create(crate);
}

static int flying_ball(void) {
    struct body ball = weightless(rig_ball(0.2, v3(0, 0, 5)));
    ball.velocity = v3(5, 0, 0);
    return rig_create(ball);
}

static void take_move(struct move move) {
    follow_take_frame(&(struct frame){.step = move.step, .moves = {&move, 1}}, 60);
    follow_tick();
}

TEST(a_body_with_a_model_has_its_object_at_once_and_takes_it_along) {
    rig_start((struct rig_options){.draw_distance = 250});
    struct body crate = rig_box(v3_splat(0.8), v3(1, 2, 3));
    crate.rotation = quat_from_euler(v3(10, 20, 30));
    int id = rig_create(crate), object = rig_object(id);
    CHECK_INT(host_object(rig.host, object)->model, RIG_MODEL);
    CHECK_NEAR(host_object(rig.host, object)->draw_distance, 250, 0);
    check_rests_on(false, object, id);
    CHECK_INT(CALL(rig.script, "A3D_GetObjectPhysic", object), id);
    CHECK_INT(CALL(rig.script, "A3D_GetObjectPhysic", object, true), -1);
    rig_destroy(id);
    CHECK_INT(host_count_objects(rig.host), 0);
    CHECK_INT(rig_object(id), INVALID_OBJECT_ID);
    CHECK_INT(CALL(rig.script, "A3D_GetObjectPhysic", object), -1);
    CHECK_INT(follow_update_count(), 2);
    rig_stop();
}

TEST(statics_and_zones_show_nothing) {
    rig_start((struct rig_options){0});
    struct body wall = rig_wall(v3_splat(1), v3(0, 0, 1));
    wall.model = RIG_MODEL;
    CHECK_INT(rig_object(rig_create(wall)), INVALID_OBJECT_ID);
    wall.kind = BODY_ZONE;
    CHECK_INT(rig_object(rig_create(wall)), INVALID_OBJECT_ID);
    CHECK_INT(host_count_objects(rig.host), 0);
    rig_stop();
}

TEST(with_a_full_pool_the_log_says_so_once_and_the_daemon_stops_planning) {
    rig_start((struct rig_options){0});
    while (host_create_object(rig.host, 1, v3_splat(0), v3_splat(0)) != INVALID_OBJECT_ID)
        continue;
    size_t mark = watch_mark();
    CHECK_INT(rig_object(flying_ball()), INVALID_OBJECT_ID);
    CHECK_INT(rig_object(sleeping_crate(v3_splat(0))), INVALID_OBJECT_ID);
    rig_run(2);
    CHECK_INT(host_count_log_lines(rig.host, "no room for more global objects"), 1);
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    CHECK_INT(rig.moves.count, 0);
    rig_stop();
}

TEST(an_object_that_took_the_id_of_a_destroyed_one_is_never_touched) {
    rig_start((struct rig_options){0});
    int ball = flying_ball(), object = rig_object(ball);
    rig_run(0.1);
    host_destroy_object(rig.host, object);
    CHECK_INT(host_create_object(rig.host, 1, v3(7, 7, 7), v3_splat(0)), object);
    size_t mark = watch_mark();
    CHECK_INT(rig_object(ball), INVALID_OBJECT_ID);
    rig_run(1);
    rig_set_vector(ball, PROPERTY_POSITION, v3(1, 1, 1));
    rig_destroy(ball);
    rig_run(0.1);
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    rig_stop();
}

TEST(bodies_get_fresh_objects_after_a_gamemode_restart_within_the_budget) {
    rig_start((struct rig_options){.max_updates = 50});
    host_load_gamemode(rig.host);
    int ball = flying_ball();
    for (int i = 0; i < 120; i++) {
        sleeping_crate(v3(i, 5, 0));
        rig_run(0.04);
    }
    rig_run(1.1);
    host_restart_gamemode(rig.host);
    host_rpcs(rig.host)->count = 0;
    rig_run(4);
    CHECK_INT(host_count_objects(rig.host), 121);
    CHECK(count_traffic(host_rpcs(rig.host), 0, 1).most_updates <= 50);
    CHECK_VEC(seen_now(false, rig_object(ball)).position, rig_body(ball)->position, 0.15);
    for (int id = 1; id <= 120; id++)
        check_rests_on(false, rig_object(id), id);
    rig_stop();
}

TEST(a_teleport_puts_a_moving_object_there_at_once_in_three_rpcs) {
    rig_start((struct rig_options){0});
    int ball = flying_ball();
    rig_run(0.1);
    size_t mark = watch_mark();
    rig_set_vector(ball, PROPERTY_POSITION, v3(-50, 0, 9));
    CHECK_INT(host_rpcs(rig.host)->count, mark + 3);
    check_rests_on(false, rig_object(ball), ball);
    rig_run(0.2);
    CHECK_INT(count_since(mark, HOST_RPC_SET_POSITION), 1);
    CHECK_VEC(seen_now(false, rig_object(ball)).position, rig_body(ball)->position, 0.1);
    rig_stop();
}

TEST(a_thousand_teleports_in_one_tick_cost_two_updates) {
    rig_start((struct rig_options){0});
    int crate = sleeping_crate(v3_splat(0));
    for (int i = 1; i <= 1000; i++)
        rig_set_vector(crate, PROPERTY_POSITION, v3(i / 10.0, 0, 0.4));
    rig_set_rotation(crate, quat_from_euler(v3(0, 0, 40)));
    rig_run(1);
    CHECK_INT(count_since(0, HOST_RPC_SET_POSITION), 2);
    check_rests_on(false, rig_object(crate), crate);
    rig_stop();
}

TEST(a_move_planned_before_a_teleport_is_dropped) {
    rig_start((struct rig_options){0});
    int ball = flying_ball();
    rig_run(0.1);
    struct move stale = rig.moves.items[0];
    rig_set_vector(ball, PROPERTY_POSITION, v3(-50, 0, 9));
    size_t mark = watch_mark();
    take_move(stale);
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    rig_stop();
}

TEST(a_teleport_by_another_shard_is_a_jump_and_not_a_dash) {
    rig_start((struct rig_options){0});
    int crate = sleeping_crate(v3_splat(0));
    rig_write_elsewhere(&(struct command){
        COMMAND_SET_VECTOR, .set_vector = {rig_body(crate)->handle, PROPERTY_POSITION, v3(40, 0, 0.4)}});
    rig_run(0.03);
    CHECK_VEC(rpc_since(0, HOST_RPC_SET_POSITION, 0)->position, v3(40, 0, 0.4), 0.01);
    CHECK(rig_run_to_rest(crate, 2));
    CHECK_INT(count_since(0, HOST_RPC_SET_POSITION), 1);
    check_rests_on(false, rig_object(crate), crate);
    rig_stop();
}

TEST(a_late_move_starts_from_where_the_object_is_and_keeps_its_arrival_time) {
    rig_start((struct rig_options){0});
    int ball = flying_ball();
    rig_run(0.15);
    size_t mark = watch_mark();
    vec3 shown = seen_now(false, rig_object(ball)).position;
    struct move move = {rig_body(ball)->handle, v3(3, 1, 5), quat_identity(), .step = 4, .duration = 0.3};
    follow_take_frame(&(struct frame){.step = 7, .age = 0.01, .moves = {&move, 1}}, 60);
    follow_tick();
    CHECK_NEAR(rpc_since(mark, HOST_RPC_MOVE, 0)->speed, v3_distance(shown, v3(3, 1, 5)) / 0.24, 1e-3);
    rig_stop();
}

TEST(a_move_that_makes_no_sense_is_ignored) {
    rig_start((struct rig_options){0});
    uint64_t handle = rig_body(sleeping_crate(v3_splat(0)))->handle;
    size_t mark = watch_mark();
    take_move((struct move){handle, v3(NAN, 0, 0), quat_identity(), .duration = 0.3});
    take_move((struct move){handle, v3(1e30, 0, 0), quat_identity(), .duration = 0.3});
    take_move((struct move){handle, v3(1, 0, 0), quat_make(0, 0, 0, 0), .duration = 0.3});
    take_move((struct move){handle, v3(1, 0, 0), quat_identity(), .duration = 0});
    take_move((struct move){handle + 1, v3(1, 0, 0), quat_identity(), .duration = 0.3});
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    rig_stop();
}

TEST(objects_stay_right_while_the_daemon_is_away_and_after_it_returns) {
    rig_start((struct rig_options){0});
    int ball = flying_ball(), crate = sleeping_crate(v3(0, 5, 0));
    rig_set_vector(ball, PROPERTY_POSITION, v3(0, 0, 2));
    rig_run(0.1);
    rig_lose_daemon();
    rig_run(0.15);
    check_rests_on(false, rig_object(ball), ball);

    int late = rig_create(rig_box(v3_splat(0.5), v3(0, -5, 2)));
    rig_set_vector(crate, PROPERTY_POSITION, v3(9, 9, 3));
    check_rests_on(false, rig_object(late), late);
    check_rests_on(false, rig_object(crate), crate);

    rig_restore_daemon();
    rig_run(0.25);
    CHECK_VEC(seen_now(false, rig_object(ball)).position, rig_body(ball)->position, 0.1);
    for (int id = crate; id <= late; id++) {
        CHECK(rig_run_to_rest(id, 10));
        check_rests_on(false, rig_object(id), id);
    }
    rig_stop();
}

TEST(a_sleeper_whose_last_move_was_lost_still_gets_its_object) {
    rig_start((struct rig_options){0});
    int crate = sleeping_crate(v3_splat(0));
    rig_body(crate)->position.x = 3;
    struct body_state state = {*rig_body(crate)};
    follow_take_frame(&(struct frame){.bodies = {&state, 1}}, 60);
    rig_run(0.12);
    check_rests_on(false, rig_object(crate), crate);
    rig_stop();
}

static size_t throw_and_count(bool watched) {
    rig_start((struct rig_options){0});
    rig.watched = watched;
    struct body crate = rig_box(v3_splat(0.5), v3(0, 0, 2));
    crate.velocity = v3(3, 0, 2);
    crate.spin = v3(1, 2, 3);
    CHECK(rig_run_to_rest(rig_create(crate), 10));
    return host_rpcs(rig.host)->count;
}

static void count_unwatched(void *count) {
    *(size_t *)count = throw_and_count(false);
    CHECK_INT(rig.reports.count, 0);
    rig_stop();
}

TEST(an_observer_hears_of_every_move_and_changes_none) {
    size_t alone = 0;
    rig_apart(count_unwatched, &alone, sizeof alone);

    CHECK_INT(throw_and_count(true), alone);
    int moves = count_since(0, HOST_RPC_MOVE);
    CHECK_INT(rig.reports.count, moves);
    for (int i = 0; i < moves; i++) {
        const struct host_rpc *move = rpc_since(0, HOST_RPC_MOVE, i);
        CHECK_VEC(rig.reports.items[i].position, move->position, 1e-6);
        CHECK_VEC(rig.reports.items[i].target_position, move->target, 1e-6);
        CHECK_NEAR(rig.reports.items[i].duration, rpc_duration(move), 1e-4);
    }
    rig_stop();
}

TEST(an_observer_that_comes_late_hears_of_sleepers) {
    rig_start((struct rig_options){0});
    sleeping_crate(v3(4, 0, 0));
    rig_run(0.1);
    rig.watched = true;
    rig_run(0.1);
    CHECK_INT(rig.reports.count, 1);
    CHECK_VEC(rig.reports.items[0].position, v3(4, 0, 0.4), 1e-6);
    rig_stop();
}
