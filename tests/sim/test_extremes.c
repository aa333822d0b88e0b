// Anything that passes command_check. Every lab_step checks that its motions are finite and within limits.
#include "tests/sim/storm.h"

TEST(absurd_numbers_give_finite_results) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        check_context("seed %d", (int)seed);
        storm_run((struct storm){seed, 60, .wild = true});
    }
}

static void count_contact(void *context, const struct sim_contact *contact) {
    (void)contact;
    ++*(int *)context;
}

TEST(thousands_at_one_spot_have_a_bounded_number_of_contacts) {
    enum { COUNT = 2000 };
    struct lab lab = lab_flat();
    for (int i = 0; i < COUNT; i++)
        lab_add(&lab, moving(i % 2 ? cube_spec(0.5) : sphere_spec(0.3), v3(0.3, 1.3, 0.3)));
    lab_run(&lab, 2 * STEP);
    ARRAY_EACH (motion, &lab.output.motions) {
        int contacts = 0;
        sim_visit_contacts(lab.sim, motion->handle, count_contact, &contacts);
        CHECK(contacts <= 4 * (24 + 1) && motion->position.z > 0.2 && v3_length(motion->velocity) < 1);
    }
    CHECK_INT(lab.output.motions.count, COUNT);
    lab_close(&lab);
}

TEST(a_few_dozen_at_one_spot_spread_out_and_come_to_rest) {
    enum { COUNT = 30 };
    struct lab lab = lab_flat();
    for (int i = 0; i < COUNT; i++)
        lab_add(&lab, moving(cube_spec(0.5), v3(0.3, 1.3, 0.25)));
    lab_settle(&lab, 20);
    for (uint32_t i = 1; i <= COUNT; i++)
        for (uint32_t j = 1; j < i; j++)
            CHECK(v3_distance(lab_position(&lab, handle_make(1, i)), lab_position(&lab, handle_make(1, j))) >
                  0.49);
    lab_close(&lab);
}

TEST(a_raft_carries_more_crates_than_a_crowd_may_hold) {
    struct lab lab = lab_flat();
    struct body raft = moving(box_spec(v3(20, 20, 0.5)), v3(0, 0, 0.25));
    raft.mass = 1000;
    lab_add(&lab, raft);
    for (int i = 0; i < 225; i++)
        lab_add(&lab, moving(cube_spec(0.5), v3(i % 15 - 7, (int)(i / 15) - 7, 0.8)));
    lab_settle(&lab, 2);
    for (uint32_t i = 2; i <= 226; i++)
        CHECK_NEAR(lab_position(&lab, handle_make(1, i)).z, 0.75, 0.003);
    lab_close(&lab);
}

TEST(the_smallest_and_the_largest_bodies_rest_on_the_ground) {
    static const double sizes[] = {SIZE_LOWEST, SIZE_LIMIT}, masses[] = {MASS_LOWEST, MASS_LIMIT};
    for (int i = 0; i < 16; i++) {
        double size = sizes[i % 2];
        check_context("case %d", i);
        struct lab lab = lab_at(site_at(2 + i / 8));
        struct body body =
            moving(i / 4 % 2 ? sphere_spec(size / 2) : cube_spec(size), v3(0.3, 0.2, size / 2 + 1));
        body.mass = masses[i / 2 % 2];
        uint64_t handle = lab_add(&lab, body);
        lab_settle(&lab, 3);
        CHECK_NEAR(lab_position(&lab, handle).z, size / 2, min_of(size / 10, 0.005));
        lab_close(&lab);
    }
}

TEST(a_body_stops_at_the_edge_of_the_world) {
    struct lab lab = lab_empty();
    struct body body = moving(sphere_spec(1), v3(0, 0, COORDINATE_LIMIT - 100));
    body.gravity = -NUMBER_LIMIT;
    uint64_t ball = lab_add(&lab, body);
    lab_settle(&lab, 1);
    CHECK_VEC(lab_event(&lab, EVENT_STOPPED, ball)->position, v3(0, 0, COORDINATE_LIMIT), 0);
    lab_close(&lab);
}

TEST(a_ball_that_gains_speed_at_each_bounce_stays_in_its_room) {
    struct map_builder *builder = map_builder_create();
    fixture_add_box_mesh(builder, 1, aabb_around(v3(0, 0, 0), v3(1, 1.3, 0.9)), 0);
    fixture_place(builder, 1, v3(0, 0, 0), quat_identity());
    struct lab lab = lab_on_map(fixture_bake(builder), lab_settings());
    for (int i = 0; i < 6; i++) {
        struct body body = undamped(i % 2 ? cube_spec(0.2) : sphere_spec(0.05), v3(0.3 * i - 0.8, 0, 0));
        body.bounce = i < 3 ? 2 : NUMBER_LIMIT;
        body.velocity = v3(3, 2 - i, 1);
        lab_add(&lab, body);
    }
    for (int step = 0; step < 300; step++) {
        lab_step(&lab);
        ARRAY_EACH (motion, &lab.output.motions)
            CHECK(fabs(motion->position.x) < 1 && fabs(motion->position.y) < 1.3 &&
                  fabs(motion->position.z) < 0.9);
    }
    lab_close(&lab);
}
