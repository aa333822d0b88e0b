// Where moves go, and when a new one is sent.
#include "tests/follow/watch.h"

#define STEP (1 / 60.0)

static int moving(struct body body, vec3 velocity) {
    body.velocity = velocity;
    return rig_create(body);
}

TEST_CASES(a_move_aims_at_where_the_body_will_be_at_the_horizon, 3) {
    const double horizons[] = {0.05, 0.3, 1};
    rig_start((struct rig_options){.sync_horizon = horizons[number]});
    moving(weightless(rig_ball(0.2, v3(0, 0, 5))), v3(4, 0, 0));
    rig_run(3);
    ARRAY_EACH (move, &rig.moves) {
        CHECK_NEAR(move->duration, horizons[number], 1e-9);
        CHECK_VEC(move->position, v3(4 * (rig_step_time(move->step) + horizons[number]), 0, 5), 1e-6);
    }
    // The only reason for each is that the one before has run its course.
    CHECK_NEAR(count_since(0, HOST_RPC_MOVE), 3 / horizons[number], 1);
    rig_stop();
}

TEST(a_body_that_slides_to_a_halt_is_aimed_at_its_stop) {
    rig_start((struct rig_options){.sync_horizon = 1});
    struct body crate = rig_box(v3_splat(0.8), v3(0, 0, 0.4));
    crate.linear_damping = 0;
    moving(crate, v3(1.5, 0, 0));
    rig_run(0.03);
    double braking = sqrt(0.5 * 0.2) * 9.81;
    CHECK_VEC(rig.moves.items[0].position, v3(1.5 * 1.5 / (2 * braking), 0, 0.4), 0.02);
    CHECK_NEAR(rig.moves.items[0].duration + STEP, 1.5 / braking, 2 * STEP);
    rig_stop();
}

TEST(a_falling_crate_costs_three_or_four_updates_a_second) {
    rig_start((struct rig_options){0});
    rig_create(rig_box(v3_splat(0.8), v3(0, 0, 200)));
    struct gauge *gauge = gauge_start(0, 0.1);
    rig_run(5);
    struct reading reading = gauge_finish(gauge);
    CHECK_NEAR(reading.traffic.updates, 3.5, 0.5);
    check_quality(&reading, 0.1);
    rig_stop();
}

TEST(a_move_ends_where_and_when_the_body_touches_a_wall) {
    rig_start((struct rig_options){0});
    rig_create(rig_wall(v3(0.05, 10, 10), v3(1.325, 0, 5)));
    moving(weightless(rig_ball(0.25, v3(0, 0, 5))), v3(6, 0, 0));
    rig_run(0.03);
    const struct host_rpc *move = rpc_since(0, HOST_RPC_MOVE, 0);
    CHECK_VEC(move->target, v3(1.05, 0, 5), 0.02);
    CHECK_NEAR(move->time + rpc_duration(move), 0.175, 0.002);
    rig_stop();
}

TEST(a_move_ends_at_a_pole_that_no_corner_would_meet) {
    rig_start((struct rig_options){0});
    struct body pole = rig_wall(v3_splat(1), v3(1.6, 0, 5));
    pole.shape = cylinder_spec(0.05, 10);
    rig_create(pole);
    moving(weightless(rig_box(v3_splat(1), v3(0, 0, 5))), v3(6, 0, 0));
    rig_run(0.03);
    CHECK_VEC(rpc_since(0, HOST_RPC_MOVE, 0)->target, v3(1.05, 0, 5), 0.02);
    rig_stop();
}

TEST_CASES(a_move_ends_at_a_player_an_actor_a_vehicle_or_a_sleeping_crate, 4) {
    const enum body_kind kinds[] = {BODY_PLAYER, BODY_ACTOR, BODY_VEHICLE, BODY_MOVING};
    rig_start((struct rig_options){0});
    struct body other = body_defaults(kinds[number]);
    other.position = v3(1.65, 0, 5);
    other.awake = false;
    if (number >= 2)
        other.shape = box_spec(v3_splat(0.7));
    rig_create(other);
    moving(weightless(rig_ball(0.25, v3(0, 0, 5))), v3(6, 0, 0));
    rig_run(0.03);
    CHECK_VEC(rpc_since(0, HOST_RPC_MOVE, 0)->target, v3(1.05, 0, 5), 0.02);
    rig_stop();
}

TEST(a_wall_that_the_body_does_not_meet_ends_no_move) {
    rig_start((struct rig_options){0});
    struct body elsewhere = rig_wall(v3(0.1, 1, 1), v3(1, 0, 5)),
                ball = weightless(rig_ball(0.25, v3(0, 0, 5)));
    elsewhere.world = 1;
    ball.world = 2;
    rig_create(elsewhere);
    rig_create(rig_wall(v3(0.1, 1, 1), v3(1, 0.8, 5)));
    moving(ball, v3(6, 0, 0));
    rig_run(0.03);
    CHECK_NEAR(rig.moves.items[0].duration, 0.3, 1e-9);
    rig_stop();
}

TEST(a_ball_costs_one_move_at_each_bounce) {
    rig_start((struct rig_options){0});
    rig_create(rig_wall(v3(1, 10, 10), v3(-1.1, 0, 5)));
    rig_create(rig_wall(v3(1, 10, 10), v3(1.1, 0, 5)));
    struct body ball = weightless(rig_ball(0.1, v3(0, 0, 5)));
    ball.bounce = 1;
    moving(ball, v3(4, 0, 0));
    struct gauge *gauge = gauge_start(0, 0.2);
    rig_run(5);
    struct reading reading = gauge_finish(gauge);
    CHECK_NEAR(reading.traffic.updates, 4, 0.4);
    check_quality(&reading, 0.1);
    rig_stop();
}

TEST(a_body_that_strays_gets_a_new_move) {
    rig_start((struct rig_options){.sync_horizon = 1});
    int ball = moving(weightless(rig_ball(0.2, v3(0, 0, 5))), v3(2, 0, 0));
    rig_run(0.2);
    size_t mark = watch_mark();
    rig_set_vector(ball, PROPERTY_VELOCITY, v3(2, 0.5, 0));
    rig_run(0.15);
    CHECK_INT(count_since(mark, HOST_RPC_MOVE), 0);
    rig_run(0.12);
    CHECK_INT(count_since(mark, HOST_RPC_MOVE), 1);
    rig_stop();
}

TEST(a_gap_that_the_move_is_closing_is_no_reason_for_another) {
    rig_start((struct rig_options){0});
    // One step puts it five sync errors ahead of its object.
    moving(weightless(rig_ball(0.2, v3(0, 0, 5))), v3(30, 0, 0));
    rig_run(1);
    CHECK(count_since(0, HOST_RPC_MOVE) <= 5);
    rig_stop();
}

TEST(a_body_that_brakes_gets_a_new_move_before_its_object_overshoots) {
    rig_start((struct rig_options){.sync_horizon = 1});
    int ball = moving(weightless(rig_ball(0.2, v3(0, 0, 5))), v3(1, 0, 0));
    rig_run(0.1);
    size_t mark = watch_mark();
    double from = rig_body(ball)->position.x;
    rig_set(ball, PROPERTY_ROLLING_FRICTION, 2);
    rig_run(0.06); // By now it is 4 mm behind its object.
    CHECK_NEAR(rpc_since(mark, HOST_RPC_MOVE, 0)->target.x, from + 1.0 / (2 * 2), 0.02);
    rig_stop();
}

TEST(a_spin_that_changes_gets_a_new_move_once_the_far_end_would_be_off) {
    rig_start((struct rig_options){.sync_horizon = 1});
    struct body plank = weightless(rig_box(v3(2, 0.1, 0.1), v3(0, 0, 5)));
    plank.spin = v3(0, 0, 1);
    int id = moving(plank, v3(1, 0, 0));
    rig_run(0.1);
    size_t mark = watch_mark();
    rig_set_vector(id, PROPERTY_SPIN, v3(0, 0, 1.07));
    rig_run(0.1);
    CHECK_INT(count_since(mark, HOST_RPC_MOVE), 0);
    rig_set_vector(id, PROPERTY_SPIN, v3(0, 0, 0.8));
    rig_run(2 * STEP);
    CHECK_INT(count_since(mark, HOST_RPC_MOVE), 1);
    rig_stop();
}

TEST(a_crate_that_stops_turning_stops_on_the_screen_within_a_tenth_of_a_second) {
    rig_start((struct rig_options){0});
    struct body crate = weightless(rig_box(v3_splat(1), v3(0, 0, 5)));
    crate.spin = v3(0, 0, 3);
    int id = rig_create(crate);
    rig_run(0.4);
    rig_set_vector(id, PROPERTY_SPIN, v3_splat(0));
    rig_run(0.1 + STEP + RIG_TICK_SECONDS);
    CHECK(rig_body(id)->awake);
    CHECK_NEAR(attitude_degrees_apart(seen_now(false, rig_object(id)).attitude,
                                      attitude_of_quaternion(rig_body(id)->rotation)),
               0, 0.1);
    rig_stop();
}

TEST_CASES(a_rolling_ball_sends_no_more_than_one_that_flies, 4) {
    const double speeds[] = {0.5, 2, 5, 9};
    rig_start((struct rig_options){0});
    struct body ball = rig_ball(0.2, v3(0, 0.5, 0.2));
    ball.linear_damping = ball.angular_damping = 0;
    ball.spin = v3(0, speeds[number] / 0.2, 0);
    moving(ball, v3(speeds[number], 0, 0));
    rig_run(3);
    CHECK_NEAR(count_since(0, HOST_RPC_MOVE), 10, 1);
    rig_stop();
}

// How far the object turns about `axis` on the screen, in radians. It must never turn back.
static double turn_on_screen(int id, vec3 axis, double seconds) {
    struct screen *screen = screen_create(0);
    struct drawn before, after;
    double total = 0;
    screen_advance(screen, host_rpcs(rig.host), rig_now());
    CHECK(screen_look(screen, false, rig_object(id), &before));
    for (double end = rig_now() + seconds; rig_now() < end; before = after) {
        rig_tick();
        screen_advance(screen, host_rpcs(rig.host), rig_now());
        CHECK(screen_look(screen, false, rig_object(id), &after));
        double turn = v3_dot(attitude_turn(before.attitude, after.attitude), axis);
        CHECK_THAT(turn > -1e-6, "it turned back by %g at %g s", -turn, rig_now());
        total += turn;
    }
    free(screen);
    return total;
}

TEST_CASES(a_fast_spin_turns_the_right_way, 12) {
    const vec3 axis = {0.6, 0, -0.8};
    int speed = 3 + 4 * number;
    rig_start((struct rig_options){0});
    struct body cube = weightless(rig_box(v3_splat(0.5), v3(0, 0, 5)));
    struct body ball = weightless(rig_ball(0.2, v3(0, 9, 5)));
    cube.spin = ball.spin = v3_scale(axis, speed);
    int cube_id = moving(cube, v3(1, 0, 0)), ball_id = moving(ball, v3(1, 0, 0));
    rig_run(0.35);
    CHECK_NEAR(turn_on_screen(cube_id, axis, 1), speed, 0.05 * speed);
    CHECK(turn_on_screen(ball_id, axis, 1) > 0.9 * min_of(speed, 9));
    rig_stop();
}

TEST(the_spin_of_a_body_no_wider_than_its_sync_error_costs_nothing) {
    rig_start((struct rig_options){0});
    struct body die = weightless(rig_box(v3_splat(0.05), v3(0, 0, 5)));
    die.spin = v3(0, 40, 0);
    moving(die, v3(1, 0, 0));
    rig_run(3);
    CHECK_NEAR(count_since(0, HOST_RPC_MOVE), 10, 1);
    rig_stop();
}

TEST(an_object_that_keeps_turning_one_way_never_reaches_the_angle_that_means_keep) {
    rig_start((struct rig_options){0});
    struct body top = weightless(rig_box(v3_splat(0.5), v3(0, 0, 5)));
    top.spin = v3(0, 0, -6);
    CHECK_NEAR(turn_on_screen(rig_create(top), v3(0, 0, -1), 10), 60, 0.5); // Over 3,400 degrees.
    ARRAY_EACH (rpc, host_rpcs(rig.host)) {
        for (int axis = 0; axis < 3; axis++)
            CHECK_NEAR(v3_get(rpc->angles, axis), 180, 180);
    }
    rig_stop();
}

TEST_CASES(an_object_turns_on_the_spot_and_comes_to_rest_far_from_the_origin, 3) {
    const vec3 places[] = {{0, 0, 0}, {2900, -2900, 20}, {2900, 2900, 1000}};
    rig_start((struct rig_options){.origin = places[number]});
    struct body top = weightless(rig_box(v3_splat(1), v3_add(places[number], v3(0, 0, 5))));
    top.spin = v3(0, 0, 2);
    int id = moving(top, v3(0.003, 0, 0));
    CHECK_NEAR(turn_on_screen(id, v3(0, 0, 1), 2), 4, 0.1);
    CHECK_VEC(seen_now(false, rig_object(id)).position, rig_body(id)->position, 0.015);
    rig_set_vector(id, PROPERTY_SPIN, v3(0, 0, 0.005));
    CHECK(rig_run_to_rest(id, 5));
    check_rests_on(false, rig_object(id), id);
    rig_stop();
}

TEST(a_body_that_falls_asleep_glides_to_rest_in_a_tenth_of_a_second_and_then_sends_nothing) {
    rig_start((struct rig_options){0});
    int ball = moving(weightless(rig_ball(0.2, v3(0, 0, 5))), v3(0.02, 0, 0));
    CHECK(rig_run_to_rest(ball, 2));
    CHECK_NEAR(rpc_duration(rpc_since(0, HOST_RPC_MOVE, -1)), 0.1, 0.01);
    check_rests_on(false, rig_object(ball), ball);
    size_t mark = watch_mark();
    rig_run(5);
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    CHECK(engine_is_idle(rig.engine));
    rig_stop();
}

struct trial {
    double sync_error;
    struct reading reading;
};

static void drop_ball(void *data) {
    struct trial *trial = data;
    rig_start((struct rig_options){0});
    int ball = moving(rig_ball(0.2, v3(0, 0, 1)), v3(0.5, 0, 0));
    rig_set(ball, PROPERTY_SYNC_ERROR, trial->sync_error);
    rig_set(ball, PROPERTY_BOUNCE, 0.5);
    struct gauge *gauge = gauge_start(0, 0);
    rig_run(2);
    trial->reading = gauge_finish(gauge);
    check_quality(&trial->reading, trial->sync_error);
    rig_stop();
}

TEST(a_smaller_sync_error_looks_closer_and_costs_more) {
    struct trial loose = {0.1}, close = {0.025};
    rig_apart(drop_ball, &loose, sizeof loose);
    rig_apart(drop_ball, &close, sizeof close);
    CHECK(close.reading.traffic.updates > loose.reading.traffic.updates);
}

TEST(at_top_speed_no_object_passes_a_thin_wall) {
    rig_start((struct rig_options){0});
    rig_create(rig_wall(v3(0.05, 50, 50), v3(100.025, 0, 5)));
    moving(weightless(rig_ball(0.1, v3(0, 0, 5))), v3(500, 0, 0));
    rig_run(1);
    double furthest = 0;
    ARRAY_EACH (rpc, host_rpcs(rig.host)) {
        furthest = max_of(furthest, rpc->target.x);
    }
    CHECK_NEAR(furthest, 99.9, 0.02);
    rig_stop();
}

TEST_CASES(other_step_rates_keep_the_bounds, 3) {
    const double rates[] = {30, 50, 240};
    rig_start((struct rig_options){.rate = rates[number]});
    struct body crate = rig_box(v3(0.6, 0.4, 0.4), v3(0, 0, 1));
    crate.spin = v3(2, -3, 1);
    int id = moving(crate, v3(2, 0, 2));
    struct gauge *gauge = gauge_start(0, 0);
    CHECK(rig_run_to_rest(id, 10));
    rig_run(0.3);
    struct reading reading = gauge_finish(gauge);
    check_quality(&reading, 0.1);
    CHECK_INT(reading.rests, 1);
    rig_stop();
}

TEST(a_body_that_shows_nothing_gets_no_moves) {
    rig_start((struct rig_options){0});
    struct body ball = rig_ball(0.2, v3(0, 0, 5));
    ball.model = -1;
    rig_create(ball);
    rig_run(1);
    CHECK_INT(rig.moves.count, 0);
    CHECK_INT(host_rpcs(rig.host)->count, 0);
    rig_stop();
}

TEST(a_crate_on_a_travelling_platform_costs_no_more_than_one_that_flies) {
    rig_start((struct rig_options){0});
    int platform = rig_create(rig_wall(v3(4, 4, 0.2), v3(0, 0, 1.9)));
    int crate = rig_create(rig_box(v3_splat(0.8), v3(0, 0, 2.4)));
    rig_write(&(struct command){COMMAND_TRAVEL,
                                .travel = {rig_body(platform)->handle, v3(30, 0, 12), quat_identity(), 2}});
    rig_run(1);
    size_t mark = watch_mark();
    rig_run(3);
    CHECK(rig_body(crate)->position.x > 6);
    CHECK_NEAR(count_since(mark, HOST_RPC_MOVE), 10, 1);
    CHECK_VEC(seen_now(false, rig_object(crate)).position, rig_body(crate)->position, 0.05);
    rig_stop();
}
