// What each kind of joint does, and how joints live among the other bodies.
#include "tests/sim/joint_lab.h"

#include <stdio.h>

static const vec3 UP = {0, 0, 1};

static struct body usual(void) {
    return solid(cube_spec(1), v3_splat(0), 1);
}

static bool is_awake(const struct joint_lab *lab, uint64_t handle) {
    return lab_body(&lab->lab, handle)->awake;
}

static struct body weightless(struct shape_spec shape, vec3 position, double mass) {
    struct body body = ghost(shape, position, mass);
    body.gravity = 0;
    return body;
}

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

TEST(joined_bodies_meet_only_when_asked) {
    for (int i = 0; i < 2; i++) {
        struct joint_lab lab = joint_lab_on_ground(1);
        struct body base =
            i ? fixed(BODY_STATIC, cube_spec(1), v3(0, 0, 0.5)) : solid(cube_spec(1), v3(0, 0, 0.5), 10);
        uint64_t below = lab_add(&lab.lab, base),
                 above = lab_add(&lab.lab, solid(cube_spec(0.5), v3(0, 0, 1.25), 1));
        joint_lab_settle(&lab, 2);
        uint64_t slider = join(&lab, JOINT_SLIDER, above, below, v3(0, 0, 1), UP);
        joint_lab_settle(&lab, 3);
        CHECK_NEAR(lab_position(&lab.lab, above).z, 0.25, 0.003);
        for (int k = 0; k < 2; k++) {
            lab_set_vector(&lab.lab, above, PROPERTY_POSITION, v3(0, 0, 1.3));
            if (k == 0) {
                set_joint(&lab, slider, JOINT_SET_COLLIDE, 1, 0, 0);
            } else {
                set_joint(&lab, slider, JOINT_SET_COLLIDE, 0, 0, 0);
                joint_lab_step(&lab);
                unjoin(&lab, slider);
            }
            joint_lab_settle(&lab, 3);
            CHECK_NEAR(lab_position(&lab.lab, above).z, 1.25, 0.003);
        }
        joint_lab_close(&lab);
    }
}

TEST(a_chain_wakes_and_sleeps_as_one) {
    struct joint_lab lab = joint_lab_open(0);
    uint64_t ball = add_loaded_chain(&lab, v3_splat(0), v3_neg(UP), 8, 5, usual()), top = ball - 8;
    joint_lab_settle(&lab, 1);
    CHECK_INT(lab_count(&lab.lab, EVENT_STOPPED, 0), 9);
    lab_set_vector(&lab.lab, ball, PROPERTY_VELOCITY, v3(0.01, 0, 0));
    joint_lab_step(&lab);
    CHECK_INT(sim_active_count(lab.lab.sim), 9);
    while (is_awake(&lab, top))
        joint_lab_step(&lab);
    CHECK(sim_is_idle(lab.lab.sim));

    lab_destroy(&lab.lab, top + 3);
    joint_lab_run(&lab, 1);
    CHECK(!is_awake(&lab, top) && lab_position(&lab.lab, ball).z < -6);
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, 0), 0);
    // What falls to the floor stops there whole.
    joint_lab_settle(&lab, 10);
    CHECK(lab_position(&lab.lab, ball).z < -100 && lab_position(&lab.lab, top + 4).z > -100);
    joint_lab_close(&lab);
}

static void count_joint(void *context, const struct joint *joint) {
    *(int *)context += joint->handle != 0;
}

static int joints_in(const struct joint_lab *lab) {
    int count = 0;
    sim_visit_joints(lab->lab.sim, count_joint, &count);
    return count;
}

TEST(a_restored_joint_wakes_nothing_and_one_that_cannot_act_is_ignored) {
    struct joint_lab lab = joint_lab_open(0);
    struct body sleeper = solid(cube_spec(1), v3(1, 0, 0), 1);
    sleeper.awake = false;
    uint64_t body = lab_add(&lab.lab, sleeper);
    uint64_t zone = lab_add(&lab.lab, fixed(BODY_ZONE, cube_spec(1), v3(9, 0, 0)));
    struct joint joint =
        joint_between(JOINT_WELD, lab_body(&lab.lab, body), NULL, v3_splat(0), v3_splat(0), UP);
    joint.handle = handle_make(3, 1);
    joint.restored = true;
    const uint64_t unfit[] = {zone, handle_make(1, 99)};
    for (size_t i = 0; i <= COUNT_OF(unfit); i++) {
        joint.b = i < COUNT_OF(unfit) ? unfit[i] : 0;
        lab_apply(&lab.lab, (struct command){COMMAND_JOIN, .join = joint});
        CHECK_INT(joints_in(&lab), joint.b == 0);
    }
    lab_apply(&lab.lab, (struct command){COMMAND_JOIN, .join = joint});
    lab_step(&lab.lab);
    CHECK(joints_in(&lab) == 1 && !is_awake(&lab, body));
    lab_set_vector(&lab.lab, body, PROPERTY_VELOCITY, v3(0, 0, -5));
    lab_settle(&lab.lab, 1);
    CHECK_VEC(lab_position(&lab.lab, body), sleeper.position, 0.001);
    lab_destroy(&lab.lab, body);
    CHECK_INT(joints_in(&lab), 0);
    joint_lab_close(&lab);
}

TEST(a_frozen_body_is_an_anchor_until_it_is_freed) {
    struct joint_lab lab = joint_lab_open(0);
    uint64_t hook = lab_add(&lab.lab, solid(cube_spec(0.2), v3_splat(0), 1));
    uint64_t load = lab_add(&lab.lab, solid(cube_spec(0.2), v3(0, 0, -1), 1));
    join_ball(&lab, hook, load, v3(0, 0, -0.5));
    for (int i = 0; i < 2; i++) {
        joint_lab_run(&lab, 0.2);
        lab_set(&lab.lab, hook, PROPERTY_FROZEN, 1);
        vec3 held = lab_position(&lab.lab, hook);
        joint_lab_settle(&lab, 1);
        CHECK_VEC(lab_position(&lab.lab, load), v3_sub(held, UP), 0.001);
        lab_set(&lab.lab, hook, PROPERTY_FROZEN, 0);
        joint_lab_run(&lab, 0.5);
        CHECK(lab_position(&lab.lab, load).z < held.z - 2);
    }
    CHECK(lab.widest_gap < 0.001);
    joint_lab_close(&lab);
}

TEST(a_travelling_static_wakes_and_carries_what_hangs_from_it) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t crane = lab_add(&lab.lab, fixed(BODY_STATIC, cube_spec(1), v3(0, 0, 5)));
    uint64_t load = lab_add(&lab.lab, solid(cube_spec(1), v3_splat(0), 200));
    join_rope(&lab, load, crane, v3(0, 0, 0.5), v3(0, 0, 4.5));
    joint_lab_settle(&lab, 1);
    lab_travel(&lab.lab, crane, v3(0, 0, 5.02), quat_identity(), 0.01);
    joint_lab_run(&lab, 2);
    CHECK_INT(lab_count(&lab.lab, EVENT_STOPPED, load), 1);
    CHECK_NEAR(lab_position(&lab.lab, load).z, 0.02, 0.001);
    lab_set_vector(&lab.lab, crane, PROPERTY_POSITION, v3(0, 0, 3));
    joint_lab_settle(&lab, 3);
    CHECK_NEAR(lab_position(&lab.lab, load).z, -2, 0.001);
    CHECK(lab.widest_gap < 0.001);
    joint_lab_close(&lab);
}

TEST(a_player_pushes_a_door_open) {
    struct joint_lab lab = joint_lab_on_ground(1);
    uint64_t door, hinge = add_door(&lab, 0, usual(), &door);
    set_joint(&lab, hinge, JOINT_SET_LIMITS, 0, PI / 2, 0);
    joint_lab_settle(&lab, 1);
    struct body player = body_defaults(BODY_PLAYER);
    player.position = v3(0.7, -2, 1);
    struct client client = {lab_add(&lab.lab, player), player.position, v3(0, 2, 0)};
    for (int step = 0; step < 150; step++) {
        lab_step_client(&lab.lab, &client);
        CHECK(gap_of(&lab, hinge) < 0.002 && position_of(&lab, hinge) < PI / 2 + 0.003);
    }
    CHECK(position_of(&lab, hinge) > 1);
    joint_lab_close(&lab);
}

static struct client add_tow(struct joint_lab *lab, uint64_t *crate) {
    struct body truck = fixed(BODY_VEHICLE, box_spec(v3(4, 2, 1)), v3(6, 0, 1));
    struct client client = {lab_add(&lab->lab, truck), truck.position, v3(5, 0, 0)};
    *crate = lab_add(&lab->lab, solid(cube_spec(1), v3(0, 0, 0.5), 100));
    join_rope(lab, *crate, client.handle, v3(0.5, 0, 0.5), v3(4, 0, 0.5));
    joint_lab_settle(lab, 2);
    return client;
}

TEST(a_vehicle_tows_a_crate) {
    struct joint_lab lab = joint_lab_on_ground(1);
    uint64_t crate;
    struct client client = add_tow(&lab, &crate);
    for (int step = 0; step < 240; step++) {
        lab_step_client(&lab.lab, &client);
        double speed = v3_length(lab_body(&lab.lab, crate)->velocity);
        // The truck's speed is not believed until its poses have borne it out.
        CHECK_THAT(total_gap(&lab) < (step < 30 ? 0.3 : 0.02) && speed < 7, "step %d: %g m, %g m/s", step,
                   total_gap(&lab), speed);
    }
    CHECK_VEC(lab_position(&lab.lab, crate), v3(20, 0, 0.5), 0.2);
    joint_lab_close(&lab);
}

TEST(a_carried_body_tears_only_breakable_joints_from_what_is_fixed) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t crate = lab_add(&lab.lab, weightless(cube_spec(1), v3_splat(0), 10));
    uint64_t wall = lab_add(&lab.lab, fixed(BODY_STATIC, cube_spec(1), v3(-1, 0, 0)));
    uint64_t weld = join(&lab, JOINT_WELD, crate, wall, v3(-0.5, 0, 0), UP);
    uint64_t rope = join_rope(&lab, crate, 0, v3_splat(0), v3(0, 0, 2));
    uint64_t bungee = join_rope(&lab, crate, 0, v3_splat(0), v3(0, 0, 2));
    join(&lab, JOINT_BALL, crate, 0, v3_splat(0), UP);
    set_joint(&lab, bungee, JOINT_SET_SPRING, 1, 1, 2);
    const uint64_t breakable[] = {weld, rope, bungee};
    for (size_t i = 0; i < COUNT_OF(breakable); i++)
        set_joint(&lab, breakable[i], JOINT_SET_BREAK_FORCE, 5000, 0, 0);
    lab_apply(&lab.lab, (struct command){COMMAND_CARRY, .carry = {crate, {7, BODY_PLAYER, 3}}});
    joint_lab_run(&lab, 0.5);
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, 0), 0);

    // Upwards, so that the ropes go slack and are taut again after 4 m.
    struct client client = {crate, v3_splat(0), UP};
    for (int step = 0; step < 60; step++)
        lab_step_client(&lab.lab, &client);
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, weld), 1);
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, 0), 1);
    for (int step = 0; step < 240; step++)
        lab_step_client(&lab.lab, &client);
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, rope), 1);
    CHECK_INT(lab_count(&lab.lab, EVENT_BROKEN, 0), 2);
    joint_lab_close(&lab);
}

TEST(a_towed_crate_stays_behind_a_wall) {
    struct joint_lab lab = joint_lab_on_ground(0);
    uint64_t crate;
    lab_add(&lab.lab, fixed(BODY_STATIC, box_spec(v3(0.1, 10, 4)), v3(2, 0, 2)));
    struct client client = add_tow(&lab, &crate);
    for (int step = 0; step < 240; step++) {
        lab_step_client(&lab.lab, &client);
        vec3 at = lab_position(&lab.lab, crate);
        CHECK_THAT(at.x < 1.45 + 0.02 && v3_length(lab_body(&lab.lab, crate)->velocity) < 7,
                   "step %d at %g %g, %g m/s", step, at.x, at.z,
                   v3_length(lab_body(&lab.lab, crate)->velocity));
    }
    unjoin(&lab, lab.joints.items[0].handle);
    for (int step = 0; step < 60; step++) {
        lab_step_client(&lab.lab, &client);
        CHECK_VEC(lab_position(&lab.lab, crate), v3(1.45, 0, 0.5), 0.1);
    }
    joint_lab_close(&lab);
}

// Returns the chassis. Its wheels are the next four bodies, and the first four joints.
static uint64_t add_cart(struct joint_lab *lab, double mass) {
    struct body chassis = undamped(box_spec(v3(2, 1, 0.2)), v3(0, 0, 0.4));
    chassis.mass = mass;
    uint64_t handle = lab_add(&lab->lab, chassis);
    for (int i = 0; i < 4; i++) {
        struct body wheel =
            undamped(cylinder_spec(0.3, 0.1), v3(i & 1 ? 0.8 : -0.8, i & 2 ? 0.6 : -0.6, 0.3));
        wheel.rotation = quat_from_turn(v3(PI / 2, 0, 0));
        wheel.mass = 5;
        wheel.bounce = 0;
        join(lab, JOINT_HINGE, lab_add(&lab->lab, wheel), handle, wheel.position, v3(0, 1, 0));
    }
    return handle;
}

TEST(a_heavy_cart_rests_on_light_wheels_and_drives) {
    for (int site = 0; site < JOINT_SITES; site++) {
        struct joint_lab lab = joint_lab_on_ground(site);
        uint64_t cart = add_cart(&lab, site ? 1000 : 100);
        joint_lab_settle(&lab, 2);
        CHECK_VEC(lab_position(&lab.lab, cart), v3(0, 0, 0.4), 0.003);
        for (int i = 0; i < 4; i++)
            set_joint(&lab, lab.joints.items[i].handle, JOINT_SET_MOTOR, 20, site ? 200 : 20, 0);
        joint_lab_run(&lab, 4);
        CHECK_VEC(lab_body(&lab.lab, cart)->velocity, v3(6, 0, 0), 0.1);
        CHECK_NEAR(lab_position(&lab.lab, cart).z, 0.4, 0.003);
        CHECK(lab.widest_gap < 0.002);
        joint_lab_close(&lab);
    }
}

TEST(a_teleport_takes_along_what_is_joined) {
    struct joint_lab lab = joint_lab_on_ground(1);
    uint64_t cart = add_cart(&lab, 10);
    lab_add(&lab.lab, fixed(BODY_STATIC, box_spec(v3(1, 40, 10)), v3(10, 0, 5)));
    joint_lab_settle(&lab, 2);
    lab_set_vector(&lab.lab, cart, PROPERTY_POSITION, v3(30, -20, 0.4));
    lab_apply(&lab.lab,
              (struct command){COMMAND_SET_ROTATION, .set_rotation = {cart, quat_from_turn(v3(0, 0, 2))}});
    joint_lab_settle(&lab, 2);
    CHECK_VEC(lab_position(&lab.lab, cart), v3(30, -20, 0.4), 0.01);
    CHECK(lab.widest_gap < 0.002 && lab.fastest < 0.2);
    joint_lab_close(&lab);
}

TEST(a_door_goes_with_its_teleported_frame) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t frame = lab_add(&lab.lab, fixed(BODY_STATIC, box_spec(v3(0.1, 0.1, 2)), v3_splat(0)));
    uint64_t door, hinge = add_door(&lab, frame, usual(), &door);
    joint_lab_settle(&lab, 1);
    lab_set_vector(&lab.lab, frame, PROPERTY_POSITION, v3(100, 0, 50));
    lab_apply(&lab.lab,
              (struct command){COMMAND_SET_ROTATION, .set_rotation = {frame, quat_make(1, 0, 0, 0)}});
    joint_lab_settle(&lab, 1);
    CHECK_VEC(lab_position(&lab.lab, door), v3(100.5, 0, 48.95), 0.001);
    CHECK_NEAR(position_of(&lab, hinge), 0, 0.001);
    joint_lab_close(&lab);
}

TEST(a_wrecking_ball_can_be_put_anywhere_in_its_reach) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t ball = add_loaded_chain(&lab, v3_splat(0), v3_neg(UP), 10, 500, usual());
    joint_lab_settle(&lab, 1);
    lab_set_vector(&lab.lab, ball, PROPERTY_POSITION, v3(2, 0, -1));
    joint_lab_step(&lab);
    CHECK_VEC(lab_position(&lab.lab, ball), v3(2, 0, -1), 0.01);
    CHECK(lab.widest_gap < 0.002);
    joint_lab_close(&lab);
}

TEST(a_teleported_door_comes_back_to_its_hinge) {
    static const vec3 places[] = {{0.5, 0, 1.06}, {0, 3, 1}, {-900, 700, 300}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct joint_lab lab = joint_lab_open(1);
        uint64_t door, hinge = add_door(&lab, 0, usual(), &door);
        set_joint(&lab, hinge, JOINT_SET_LIMITS, -1, 1, 0);
        lab_set_vector(&lab.lab, door, PROPERTY_POSITION, places[i]);
        joint_lab_settle(&lab, 1);
        CHECK(lab.widest_gap < 0.002 && lab.fastest < 0.01 && fabs(position_of(&lab, hinge)) < 1.002);
        joint_lab_close(&lab);
    }
}

TEST(a_teleported_link_flings_nothing) {
    static const double distances[] = {0.1, 2, 50, 5000};
    for (size_t i = 0; i < 2 * COUNT_OF(distances); i++) {
        struct joint_lab lab = joint_lab_open(1);
        uint64_t ball = add_loaded_chain(&lab, v3_splat(0), v3_neg(UP), 20, 100, usual());
        uint64_t moved = i % 2 ? ball : ball - 10;
        joint_lab_settle(&lab, 1);
        lab_set_vector(&lab.lab, moved, PROPERTY_POSITION,
                       v3_add_scaled(lab_position(&lab.lab, moved), v3(0.6, 0.8, 0), distances[i / 2]));
        joint_lab_step(&lab);
        printf("# gap %.2f mm, fastest %.2f m/s, ball at z = %.2f\n", lab.widest_gap * 1000, lab.fastest,
               lab_position(&lab.lab, ball).z);
        CHECK(lab.widest_gap < 0.01 && lab.fastest < 1);
        joint_lab_run(&lab, 2);
        CHECK(lab.widest_gap < 0.01 && lab_position(&lab.lab, ball).z < 0.5);
        joint_lab_close(&lab);
    }
}

TEST(a_wrecking_ball_knocks_a_wall_down) {
    struct joint_lab lab = joint_lab_on_ground(1);
    uint64_t ball = add_loaded_chain(&lab, v3(0, 0, 6), v3(-1, 0, 0), 20, 1000, usual());
    for (int i = 0; i < 12; i++) {
        int row = i / 3;
        lab_add(&lab.lab, solid(cube_spec(0.5), v3(0.5, (i % 3 - 1) * 0.51, 0.25 + 0.5 * row), 20));
    }
    joint_lab_run(&lab, 2);
    printf("# gap %.2f mm\n", lab.widest_gap * 1000);
    CHECK(lab_position(&lab.lab, ball + 5).x > 3 && lab_position(&lab.lab, ball).x > 3);
    CHECK(lab.widest_gap < 0.005);
    joint_lab_close(&lab);
}
