// What a teleport does to a mechanism.
#include "tests/sim/joint_lab.h"

#include <stdio.h>

static const vec3 UP = {0, 0, 1};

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

// A car at the origin that faces north, and a crate 6 m behind it on a rope.
static uint64_t add_towing_car(struct joint_lab *lab, uint64_t *crate) {
    uint64_t car = lab_add(&lab->lab, fixed(BODY_VEHICLE, box_spec(v3(2, 5, 1.5)), v3(0, 0, 0.75)));
    *crate = lab_add(&lab->lab, solid(cube_spec(1), v3(0, -6, 0.5), 50));
    join_rope(lab, *crate, car, v3(0, -5.5, 0.5), v3(0, -2.5, 0.5));
    joint_lab_settle(lab, 1);
    return car;
}

TEST(a_load_in_tow_is_behind_its_vehicle_after_a_teleport) {
    static const struct {
        vec3 to;
        double turn;
    } leaps[] = {{{0, -30, 0.75}}, {{0, -7, 0.75}}, {{20, 0, 0.75}}, {{0, 30, 0.75}, 3}, {{0, 0, 0.75}, 3}};
    for (size_t i = 0; i < COUNT_OF(leaps); i++) {
        check_context("leap %zu", i);
        struct joint_lab lab = joint_lab_on_ground(0);
        uint64_t crate, car = add_towing_car(&lab, &crate);
        quat turn = quat_from_turn(v3(0, 0, leaps[i].turn));
        lab_apply(&lab.lab, (struct command){COMMAND_POSE, .pose = {car, leaps[i].to, turn}});
        joint_lab_settle(&lab, 1);
        CHECK_VEC(lab_position(&lab.lab, crate), v3_add(leaps[i].to, quat_rotate(turn, v3(0, -6, -0.25))),
                  0.01);
        joint_lab_close(&lab);
    }
}

TEST(a_late_pose_that_tilts_a_vehicle_does_not_swing_its_load_into_the_ground) {
    struct joint_lab lab = joint_lab_on_ground(0);
    uint64_t crate, car = add_towing_car(&lab, &crate);
    lab_apply(&lab.lab,
              (struct command){COMMAND_POSE,
                               .pose = {car, v3(0, 5, 0.75), quat_from_turn(v3(0.1, 0, 0)), v3(0, 10, 0)}});
    joint_lab_step(&lab);
    CHECK(lab_position(&lab.lab, crate).z > 0.3 && lab_position(&lab.lab, crate).y > -1.2);
    joint_lab_close(&lab);
}
