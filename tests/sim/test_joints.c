// What each kind of joint does.
#include "tests/sim/joint_lab.h"

#include <stdio.h>

static const vec3 UP = {0, 0, 1};

TEST(welded_bodies_take_a_blow_as_one) {
    struct joint_lab lab = joint_lab_open(1);
    struct body struck = weightless(cube_spec(1), v3(1, 0, 0), 2);
    struck.velocity = v3(0, 1, 0);
    uint64_t a = lab_add(&lab.lab, struck), b = lab_add(&lab.lab, weightless(cube_spec(1), v3(-1, 0, 0), 2));
    join(&lab, JOINT_WELD, a, b, v3(0.3, 0.2, 0.1), v3(1, 2, 3));
    joint_lab_run(&lab, 4);
    // The angular momentum is 2, and the moment 2 (2 / 6 + 2).
    double spin = 2 / (2 * (2.0 / 6 + 2));
    CHECK_VEC(lab_body(&lab.lab, a)->spin, v3(0, 0, spin), 0.001);
    CHECK_VEC(v3_lerp(lab_position(&lab.lab, a), lab_position(&lab.lab, b), 0.5), v3(0, 2, 0), 0.001);
    CHECK_VEC(quat_turn_between(lab_body(&lab.lab, a)->rotation, lab_body(&lab.lab, b)->rotation),
              v3_splat(0), 0.001);
    CHECK(lab.widest_gap < 0.001);
    joint_lab_close(&lab);
}

TEST(a_welded_beam_holds_a_tonne_at_its_end) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t last = 0, root = 0;
    for (int i = 0; i < 10; i++) {
        uint64_t next =
            lab_add(&lab.lab, ghost(box_spec(v3(0.5, 0.1, 0.1)), v3(0.25 + 0.5 * i, 0, 0), i < 9 ? 1 : 1000));
        uint64_t weld = join(&lab, JOINT_WELD, next, last, v3(0.5 * i, 0, 0), UP);
        root = root ? root : weld;
        last = next;
    }
    joint_lab_run(&lab, 0.25);
    CHECK_NEAR(load_of(&lab, root).force, 1009 * GRAVITY, 10);
    CHECK_NEAR(load_of(&lab, root).torque, (4750 + 9 * 2.25) * GRAVITY, 50);
    joint_lab_settle(&lab, 1);
    CHECK_VEC(lab_position(&lab.lab, last), v3(4.75, 0, 0), 0.002);
    joint_lab_close(&lab);
}

TEST(a_slider_runs_down_its_slope_to_its_limit) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t body = lab_add(&lab.lab, ghost(cube_spec(0.4), v3(0, 1, 0.5), 7));
    uint64_t slider = join(&lab, JOINT_SLIDER, body, 0, v3_splat(0), v3(4, 0, -3));
    set_joint(&lab, slider, JOINT_SET_LIMITS, -1, 5, 0);
    joint_lab_run(&lab, 1);
    CHECK_VEC(lab_body(&lab.lab, body)->velocity, v3_scale(v3(0.8, 0, -0.6), 0.6 * GRAVITY), 0.001);
    joint_lab_settle(&lab, 2);
    CHECK_VEC(lab_position(&lab.lab, body), v3(4, 1, -2.5), 0.001);
    joint_lab_close(&lab);
}

TEST(a_bead_flies_out_along_a_turning_rail) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t rail = lab_add(&lab.lab, fixed(BODY_STATIC, cube_spec(1), v3_splat(0)));
    struct body like = weightless(cube_spec(0.2), v3(1, 0, 0), 1);
    like.velocity = v3(0, 1, 0);
    uint64_t bead = lab_add(&lab.lab, like),
             slider = join(&lab, JOINT_SLIDER, bead, rail, like.position, v3(1, 0, 0));
    lab_apply(&lab.lab, (struct command){COMMAND_TURN, .turn = {rail, quat_identity(), 1, .axis = UP}});
    joint_lab_run(&lab, 2);
    CHECK_NEAR(1 + position_of(&lab, slider), cosh(2), 0.005);
    CHECK(lab.widest_gap < 0.001);
    joint_lab_close(&lab);
}

TEST(a_rope_pulls_and_never_pushes) {
    struct joint_lab lab = joint_lab_open(1);
    struct body like = ghost(sphere_spec(0.2), v3(0, 0, -3), 50);
    like.velocity = v3(0, 0, 4);
    uint64_t ball = lab_add(&lab.lab, like), rope = join_rope(&lab, ball, 0, like.position, v3_splat(0));
    joint_lab_run(&lab, 0.5);
    CHECK_NEAR(lab_body(&lab.lab, ball)->velocity.z, 4 - GRAVITY / 2, 1e-4);
    CHECK_NEAR(load_of(&lab, rope).force, 0, 1e-6);
    joint_lab_run(&lab, 0.5);
    CHECK_NEAR(load_of(&lab, rope).force, 50 * GRAVITY, 0.1);
    joint_lab_settle(&lab, 1);
    CHECK_NEAR(position_of(&lab, rope), 3, 0.0005);
    CHECK(lab.widest_gap < 0.0005);
    joint_lab_close(&lab);
}

TEST(a_shortened_rope_is_taken_up_with_no_fling) {
    struct joint_lab lab = joint_lab_open(0);
    uint64_t ball = lab_add(&lab.lab, ghost(sphere_spec(0.2), v3(0, 0, -10), 50));
    uint64_t rope = join_rope(&lab, ball, 0, v3(0, 0, -10), v3_splat(0));
    joint_lab_settle(&lab, 1);
    set_joint(&lab, rope, JOINT_SET_LENGTH, 4, 0, 0);
    joint_lab_run(&lab, 1);
    CHECK_NEAR(position_of(&lab, rope), 7, 0.01);
    joint_lab_settle(&lab, 2);
    CHECK_NEAR(position_of(&lab, rope), 4, 0.001);
    CHECK(lab.fastest < 0.01);
    joint_lab_close(&lab);
}

TEST(a_winch_lifts_what_it_can_and_holds_a_swinging_load) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t ball = lab_add(&lab.lab, ghost(sphere_spec(0.2), v3(3, 0, -4), 100));
    uint64_t rope = join_rope(&lab, ball, 0, v3(3, 0, -4), v3_splat(0));
    set_joint(&lab, rope, JOINT_SET_MOTOR, -0.5, 5000, 0);
    joint_lab_run(&lab, 4);
    CHECK_NEAR(position_of(&lab, rope), 3, 0.01);
    set_joint(&lab, rope, JOINT_SET_MOTOR, 0, 5000, 0);
    joint_lab_run(&lab, 0.2);
    double held = position_of(&lab, rope);
    joint_lab_run(&lab, 5);
    CHECK_NEAR(position_of(&lab, rope), held, 0.001);
    set_joint(&lab, rope, JOINT_SET_MOTOR, -0.5, 100, 0);
    joint_lab_run(&lab, 3);
    CHECK_NEAR(position_of(&lab, rope), 5, 0.001);
    joint_lab_close(&lab);
}

TEST(a_winch_that_is_left_running_stops_at_its_end) {
    for (int i = 0; i < 2; i++) {
        struct joint_lab lab = joint_lab_open(i);
        uint64_t box = lab_add(&lab.lab, solid(cube_spec(0.6), v3(0, 0, -2), 1));
        uint64_t rope = join_rope(&lab, box, 0, v3(0, 0, -2 + 0.3 * i), v3_splat(0));
        set_joint(&lab, rope, JOINT_SET_MOTOR, -2, 1000, 0);
        joint_lab_settle(&lab, 5);
        CHECK(position_of(&lab, rope) < 0.101);
        joint_lab_close(&lab);
    }
}

TEST(an_elastic_rope_stretches_by_its_load) {
    struct joint_lab lab = joint_lab_open(0);
    uint64_t ball = lab_add(&lab.lab, ghost(sphere_spec(0.2), v3(0, 0, -1), 80));
    uint64_t rope = join_rope(&lab, ball, 0, v3(0, 0, -1), v3_splat(0));
    set_joint(&lab, rope, JOINT_SET_LENGTH, 5, 0, 0);
    set_joint(&lab, rope, JOINT_SET_SPRING, 0.5, 0.5, 0);
    joint_lab_run(&lab, 0.8);
    CHECK_NEAR(lab_body(&lab.lab, ball)->velocity.z, -0.8 * GRAVITY, 1e-4);
    joint_lab_settle(&lab, 10);
    CHECK_NEAR(position_of(&lab, rope), 5 + GRAVITY / (PI * PI), 0.01);
    joint_lab_close(&lab);
}

TEST(light_knots_on_ropes_hold_a_tonne) {
    for (int site = 0; site < JOINT_SITES; site++) {
        struct joint_lab lab = joint_lab_open(site);
        uint64_t last = 0;
        // Slack at first for one site, and taut for the other.
        for (int i = 1; i <= 10; i++) {
            uint64_t knot = lab_add(&lab.lab, ghost(sphere_spec(0.1), v3(0.5 * i, 0, 0), i < 10 ? 1 : 1000));
            uint64_t rope = join_rope(&lab, knot, last, v3(0.5 * i, 0, 0), v3(0.5 * i - 0.5, 0, 0));
            set_joint(&lab, rope, JOINT_SET_LENGTH, site ? 0.5 : 0.6, 0, 0);
            last = knot;
        }
        double rise = -INFINITY;
        for (int step = 0; step < 400; step++) {
            joint_lab_step(&lab);
            rise = step > 100 ? max_of(rise, lab_position(&lab.lab, last).z) : rise;
        }
        printf("# gap %.2f mm, back up to %.2f m, fastest %.1f m/s\n", lab.widest_gap * 1000, rise,
               lab.fastest);
        CHECK(lab.widest_gap < 0.002);
        CHECK(rise < 0.05 && rise > (site ? -0.5 : -3));
        joint_lab_close(&lab);
    }
}

TEST(four_ropes_share_a_platform_and_go_slack_one_by_one) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t platform = lab_add(&lab.lab, solid(box_spec(v3(2, 2, 0.1)), v3_splat(0), 100)), ropes[4];
    for (int i = 0; i < 4; i++) {
        vec3 corner = v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, 0);
        ropes[i] = join_rope(&lab, platform, 0, corner, v3_add(corner, v3(0, 0, 3)));
    }
    joint_lab_run(&lab, 0.25);
    for (int i = 0; i < 4; i++)
        CHECK_NEAR(load_of(&lab, ropes[i]).force, 25 * GRAVITY, 0.5);
    uint64_t crate = lab_add(&lab.lab, solid(cube_spec(0.4), v3(-0.5, -0.5, 0.25), 100));
    set_joint(&lab, ropes[3], JOINT_SET_LENGTH, 4, 0, 0);
    joint_lab_run(&lab, 0.4);
    static const double shares[] = {50, 75, 75, 0};
    for (int i = 0; i < 4; i++)
        CHECK_NEAR(load_of(&lab, ropes[i]).force, shares[i] * GRAVITY, 10);
    joint_lab_settle(&lab, 2);
    CHECK_NEAR(lab_position(&lab.lab, crate).z, 0.25, 0.003);
    joint_lab_close(&lab);
}

TEST(a_ball_joint_stays_in_its_cone) {
    struct joint_lab lab = joint_lab_open(1);
    struct body pole = solid(box_spec(v3(0.1, 0.1, 2)), v3(0, 0, 1), 5);
    pole.velocity = v3(0.3, 0.2, 0);
    uint64_t body = lab_add(&lab.lab, pole), joint = join_ball(&lab, body, 0, v3_splat(0));
    joint_lab_step(&lab);
    set_joint(&lab, joint, JOINT_SET_LIMITS, 0, 0.6, 0);
    for (int step = 0; step < 180; step++) {
        joint_lab_step(&lab);
        CHECK(position_of(&lab, joint) < 0.6 + 0.001);
    }
    CHECK_NEAR(position_of(&lab, joint), 0.6, 0.001);
    set_joint(&lab, joint, JOINT_SET_NO_LIMITS, 0, 0, 0);
    joint_lab_run(&lab, 0.5);
    CHECK(position_of(&lab, joint) > 1);
    joint_lab_close(&lab);
}

TEST(a_top_on_a_ball_joint_precesses) {
    struct joint_lab lab = joint_lab_open(0);
    struct body top = ghost(cylinder_spec(0.5, 0.05), v3(0, -0.05, 0), 1);
    top.rotation = quat_from_turn(v3(PI / 2, 0, 0));
    // Level, it goes round steadily at m g r / (I w).
    double rate = GRAVITY * 0.05 / (0.125 * 10);
    top.spin = v3(0, -10, rate);
    top.velocity = v3(0.05 * rate, 0, 0);
    uint64_t body = lab_add(&lab.lab, top);
    join_ball(&lab, body, 0, v3_splat(0));
    joint_lab_run(&lab, 3);
    vec3 at = lab_position(&lab.lab, body);
    CHECK_NEAR(atan2(at.x, -at.y) / (3 * rate), 1, 0.01);
    CHECK_NEAR(asin(at.z / 0.05), 0, 0.15);
    joint_lab_close(&lab);
}

TEST(limits_a_full_turn_apart_stop_a_hinge_at_both) {
    struct joint_lab lab = joint_lab_open(0);
    uint64_t door, hinge = add_door(&lab, 0, usual(), &door);
    set_joint(&lab, hinge, JOINT_SET_LIMITS, -PI, PI, 0);
    for (int way = 1; way >= -1; way -= 2) {
        set_joint(&lab, hinge, JOINT_SET_MOTOR, 2 * way, 1000, 0);
        CHECK_NEAR(joint_lab_settle(&lab, 5), (way > 0 ? PI : 2 * PI) / 2 + 0.5, 0.1);
        CHECK_VEC(lab_position(&lab.lab, door), v3(-0.5, 0, 1.05), 0.001);
    }
    joint_lab_close(&lab);
}

TEST(a_damped_spring_closes_a_door_without_overshoot) {
    static const double frequencies[] = {0.5, 3, 30, 1000};
    for (size_t i = 0; i < COUNT_OF(frequencies); i++) {
        struct joint_lab lab = joint_lab_open(1);
        uint64_t door, hinge = add_door(&lab, 0, ghost(cube_spec(1), v3_splat(0), 1), &door);
        set_joint(&lab, hinge, JOINT_SET_SPRING, frequencies[i], 1, 0.5);
        for (int step = 1; step <= 240; step++) {
            joint_lab_step(&lab);
            double phase = 2 * PI * frequencies[i] * step * STEP;
            CHECK(position_of(&lab, hinge) < 0.5 + 0.001);
            if (i == 0 && step < 60)
                CHECK_NEAR(position_of(&lab, hinge), 0.5 * (1 - (1 + phase) * exp(-phase)), 0.006);
        }
        CHECK_NEAR(position_of(&lab, hinge), 0.5, 0.01);
        CHECK(!is_awake(&lab, door));
        joint_lab_close(&lab);
    }
}

TEST(a_slow_motor_keeps_its_body_awake) {
    struct joint_lab lab = joint_lab_open(0);
    uint64_t door, hinge = add_door(&lab, 0, usual(), &door);
    set_joint(&lab, hinge, JOINT_SET_MOTOR, 2 * PI / 3600, 100, 0);
    joint_lab_run(&lab, 10);
    CHECK_NEAR(position_of(&lab, hinge), 2 * PI / 360, 1e-5);
    joint_lab_close(&lab);
}

TEST(a_fast_rotor_keeps_its_speed_and_its_hinge) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t door, hinge = add_door(&lab, 0, ghost(cube_spec(1), v3_splat(0), 1), &door);
    set_joint(&lab, hinge, JOINT_SET_MOTOR, 30, 1e5, 0);
    joint_lab_run(&lab, 1);
    double turned = 0;
    for (int step = 0; step < 60; step++) {
        double before = position_of(&lab, hinge);
        joint_lab_step(&lab);
        turned += remainder(position_of(&lab, hinge) - before, 2 * PI);
    }
    set_joint(&lab, hinge, JOINT_SET_MOTOR, 0, 0, 0);
    joint_lab_run(&lab, 2);
    printf("# %.3f rad/s driven, %.2f after coasting; gap %.2f mm\n", turned,
           lab_body(&lab.lab, door)->spin.z, lab.widest_gap * 1000);
    CHECK_NEAR(turned, 30, 0.03);
    CHECK_NEAR(lab_body(&lab.lab, door)->spin.z, 30, 1.5);
    CHECK(lab.widest_gap < 0.002);
    joint_lab_close(&lab);
}

TEST(a_joint_breaks_past_its_force_and_not_before) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t ball = add_loaded_chain(&lab, v3_splat(0), v3_neg(UP), 4, 96, usual());
    ARRAY_EACH (joint, &lab.joints)
        set_joint(&lab, joint->handle, JOINT_SET_BREAK_FORCE, 101 * GRAVITY, 0, 0);
    joint_lab_settle(&lab, 1);
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, 0), 0);
    lab_set(&lab.lab, ball, PROPERTY_MASS, 196);
    lab_set_vector(&lab.lab, ball, PROPERTY_VELOCITY, v3_splat(0));
    joint_lab_run(&lab, 0.5);
    // Every joint is overloaded, but the top one most, and its going relieves the rest.
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, 0), 1);
    const struct event *event = lab_event(&lab.lab, EVENT_BROKEN, lab.joints.items[0].handle);
    CHECK_NEAR(event->amount, 200 * GRAVITY, 10);
    CHECK_VEC(event->position, lab.lab.origin, 0.001);
    CHECK_NEAR(lab_body(&lab.lab, ball)->velocity.z, -GRAVITY * 10 * (1 - exp(-0.05)), 0.02);
    joint_lab_close(&lab);
}

TEST(what_breaks_a_weld_goes_on_through) {
    struct joint_lab lab = joint_lab_open(0);
    struct body board = solid(box_spec(v3(0.1, 1, 1)), v3_splat(0), 5),
                shot = undamped(sphere_spec(0.2), v3(-2, 0, 0));
    shot.mass = 95;
    shot.velocity = v3(20, 0, 0);
    shot.gravity = shot.bounce = board.gravity = 0;
    uint64_t weld = join(&lab, JOINT_WELD, lab_add(&lab.lab, board), 0, v3(0, 0, 0.5), UP);
    set_joint(&lab, weld, JOINT_SET_BREAK_FORCE, 1000, 0, 0);
    joint_lab_settle(&lab, 1);
    uint64_t ball = lab_add(&lab.lab, shot);
    joint_lab_run(&lab, 0.15);
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, weld), 1);
    CHECK_NEAR(lab_body(&lab.lab, ball)->velocity.x, 19, 0.1);
    joint_lab_close(&lab);
}
