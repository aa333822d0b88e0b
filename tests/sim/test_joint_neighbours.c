// How joints live among the other bodies.
#include "tests/sim/joint_lab.h"

#include <stdio.h>

static const vec3 UP = {0, 0, 1};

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
