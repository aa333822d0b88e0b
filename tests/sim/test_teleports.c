// Players, vehicles and actors that jump, or whose velocities lie.
#include "tests/sim/lab.h"

static uint64_t add_entity(struct lab *lab, enum body_kind kind, vec3 position) {
    struct body body = body_defaults(kind);
    if (kind == BODY_VEHICLE)
        body.shape = box_spec(v3(4.4, 2, 1.4));
    body.position = position;
    return lab_add(lab, body);
}

// At rest on level ground, and as bouncy as can be.
static uint64_t add_thing(struct lab *lab, struct random *random, double x, double y) {
    double size = 0.3 * pow(4, random_between(random, 0, 1));
    struct body body =
        moving(random_below(random, 2) ? cube_spec(size) : sphere_spec(size / 2), v3(x, y, size / 2));
    body.bounce = 1;
    body.awake = random_below(random, 2);
    return lab_add(lab, body);
}

static double level_speed(const struct lab *lab, uint64_t handle) {
    return hypot(lab_body(lab, handle)->velocity.x, lab_body(lab, handle)->velocity.y);
}

TEST(a_teleport_pushes_nothing_on_the_way_and_eases_out_what_it_lands_in) {
    struct random random = {1};
    for (int i = 0; i < 120; i++) {
        enum body_kind kind = BODY_PLAYER + i % 3;
        double clear = kind == BODY_VEHICLE ? 3.2 : 1.2, way = random_between(&random, 2 * clear, 25);
        check_context("case %d: kind %d jumps %g m", i, kind, way);
        struct lab lab = lab_at(site_at(i / 3 % SITE_COUNT));
        uint64_t entity = add_entity(&lab, kind, v3(0, 0, 0.7));
        uint64_t between = add_thing(&lab, &random, random_between(&random, clear, way - clear), 0);
        uint64_t under = add_thing(&lab, &random, way, kind == BODY_VEHICLE ? 0.9 : 0.3);
        vec3 place = lab_position(&lab, between);
        lab_run(&lab, 0.2);
        lab_pose(&lab, entity, v3(way, 0, 0.7), v3_splat(0));
        for (int step = 0; step < 90; step++) {
            lab_step(&lab);
            CHECK_THAT(level_speed(&lab, under) <= 1, "%g m/s", level_speed(&lab, under));
        }
        CHECK_VEC(lab_position(&lab, between), place, 0.001);
        CHECK(!convex_overlap(
            &(struct convex){CONVEX_SPHERE, lab_position(&lab, under), 0.1},
            &(struct convex){CONVEX_BOX, v3(way, 0, 0.7), .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                             .half = kind == BODY_VEHICLE ? v3(2.2, 1, 0.7) : v3(0.2, 0.2, 0.7)}));
        lab_close(&lab);
    }
}

TEST(a_small_jump_or_a_sudden_turn_throws_nothing) {
    struct random random = {2};
    for (int i = 0; i < 150; i++) {
        enum body_kind kind = BODY_PLAYER + i % 3;
        double way = 0.02 * pow(100, random_between(&random, 0, 1)), turn = i % 2 ? way : 0;
        check_context("case %d: kind %d by %g", i, kind, way);
        struct lab lab = lab_at(site_at(i / 6 % SITE_COUNT));
        uint64_t entity = add_entity(&lab, kind, v3(0, 0, 0.6));
        struct body body =
            moving(sphere_spec(0.3), kind == BODY_VEHICLE ? v3(1.8, 1.31, 0.3) : v3(0, 0.66, 0.3));
        body.bounce = 1;
        uint64_t ball = lab_add(&lab, body);
        lab_run(&lab, 0.2);
        // A velocity taken from the jump itself is no better than none.
        vec3 jump = v3(0, turn ? 0 : way, 0), claimed = v3_scale(jump, i % 4 / 2 ? 60 : 0);
        for (int step = 0; step < 30; step++) {
            if (step == 0 || step == 2)
                lab_apply(&lab, (struct command){
                                    COMMAND_POSE,
                                    .pose = {entity, v3_add(lab.origin, v3_add(v3(0, 0, 0.6), jump)),
                                             quat_from_turn(v3(0, 0, turn)), step ? v3_splat(0) : claimed}});
            lab_step(&lab);
            CHECK_THAT(level_speed(&lab, ball) <= 1.01, "%g m/s", level_speed(&lab, ball));
        }
        lab_close(&lab);
    }
}

TEST(a_body_leaves_by_the_true_speed_whatever_the_poses_claim) {
    static const double lies[] = {1, 20, 3, 1.5};
    struct random random = {3};
    for (int i = 0; i < 72; i++) {
        enum body_kind kind = BODY_PLAYER + i % 3;
        double speed = random_between(&random, 1, kind == BODY_VEHICLE ? 25 : 7), lie = lies[i / 3 % 4],
               fastest = 0;
        check_context("case %d: kind %d at %g m/s, claiming %g times that", i, kind, speed, lie);
        struct lab lab = lab_at(site_at(i / 12 % SITE_COUNT));
        vec3 start = v3(-3 - speed * 0.6, 0, 0.6);
        uint64_t entity = add_entity(&lab, kind, start);
        struct body body = moving(sphere_spec(0.3), v3(0, 0, 0.3));
        body.bounce = 1;
        uint64_t ball = lab_add(&lab, body);
        double sent = 0, arrives = 0;
        for (int step = 0; step * STEP < 0.9 + 3 / speed; step++) {
            while (arrives <= step * STEP) {
                lab_pose(&lab, entity, v3_add(start, v3(speed * sent, 0, 0)), v3(speed * lie, 0, 0));
                sent += 0.03;
                arrives = sent + random_between(&random, 0, 0.015);
            }
            lab_step(&lab);
            fastest = max_of(fastest, level_speed(&lab, ball));
        }
        CHECK_THAT(fastest <= 2 * speed + 1.01 && fastest > (lie == 1 ? 1.5 : 1) * speed,
                   "it leaves at %g m/s", fastest);
        lab_close(&lab);
    }
}

// The shortest way out is down, into the ground.
TEST(what_a_truck_lands_on_leaves_by_its_side) {
    for (int i = 0; i < 12; i++) {
        check_context("case %d", i);
        struct lab lab = lab_at(site_at(i % SITE_COUNT));
        struct body truck = body_defaults(BODY_VEHICLE);
        truck.shape = box_spec(v3(2.6, 7, 3));
        truck.position = v3(0, -15, 1.63);
        uint64_t entity = lab_add(&lab, truck);
        const struct shape_spec shapes[] = {cube_spec(0.8), sphere_spec(0.3), cylinder_spec(0.3, 0.9)};
        struct body body = moving(shapes[i / 4], v3(0.2 * (i % 4), 0.5, shapes[i / 4].size.z / 2));
        body.bounce = 1;
        uint64_t thing = lab_add(&lab, body);
        lab_settle(&lab, 2);
        quat turn = quat_from_turn(v3(0, 0, 0.35));
        lab_apply(&lab,
                  (struct command){COMMAND_POSE, .pose = {entity, v3_add(lab.origin, v3(0, 0, 1.63)), turn}});
        for (int step = 0; step < 180; step++) {
            lab_step(&lab);
            CHECK_THAT(level_speed(&lab, thing) <= 1, "%g m/s", level_speed(&lab, thing));
        }
        vec3 place = quat_unrotate(turn, lab_position(&lab, thing));
        CHECK_THAT(fabs(place.x) > 1.3, "it is %g m from the middle", place.x);
        CHECK_NEAR(place.z, body.position.z, 0.005);
        lab_close(&lab);
    }
}
