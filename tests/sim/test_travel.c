#include "tests/sim/lab.h"

TEST(a_travel_goes_straight_turns_in_step_and_ends_exactly) {
    struct lab lab = lab_empty();
    uint64_t door = lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(0, 0, 0)));
    vec3 target = v3(3, 4, 0);
    lab_travel(&lab, door, target, quat_from_euler(v3(0, 0, 270)), 2.5);
    lab_run(&lab, 1);
    CHECK_VEC(lab_position(&lab, door), v3(1.5, 2, 0), 1e-9);
    CHECK_VEC(quat_to_turn(lab_body(&lab, door)->rotation), v3(0, 0, -PI / 4), 1e-9);
    CHECK(lab.output.motions.count == 1 && lab.output.motions.items[0].awake);
    CHECK_NEAR(lab_settle(&lab, 2), 1, 1e-9);
    CHECK_VEC(lab_position(&lab, door), target, 0);
    CHECK(!lab.output.motions.items[0].awake);
    CHECK_INT(lab_count(&lab, EVENT_MOVED, door), 1);
    lab_close(&lab);
}

TEST(a_travel_can_be_replaced_halted_or_ended_by_a_teleport) {
    struct lab lab = lab_empty();
    uint64_t door = lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(0, 0, 0)));
    lab_travel(&lab, door, v3(10, 0, 0), quat_identity(), 1);
    lab_run(&lab, 1);
    lab_travel(&lab, door, v3(1, 10, 0), quat_identity(), 2);
    lab_run(&lab, 1);
    lab_apply(&lab, (struct command){COMMAND_HALT, .halt = {door}});
    CHECK(sim_is_idle(lab.sim));
    CHECK_VEC(lab_position(&lab, door), v3(1, 2, 0), 1e-9);
    lab_travel(&lab, door, v3(1, 10, 0), quat_identity(), 2);
    lab_set_vector(&lab, door, PROPERTY_POSITION, v3(5, 5, 5));
    CHECK(sim_is_idle(lab.sim));
    CHECK_INT(lab.events.count, 0);
    lab_travel(&lab, door, v3(5, 5, 5.0005), quat_from_euler(v3(0, 0, 90)), 1e-6);
    lab_settle(&lab, STEP);
    CHECK_INT(lab_count(&lab, EVENT_MOVED, door), 1);
    lab_close(&lab);
}

TEST(a_static_created_on_its_way_goes_on) {
    struct lab lab = lab_empty();
    struct body body = fixed(BODY_STATIC, cube_spec(1), v3(0, 0, 0));
    body.awake = true;
    body.travel_position = v3(0, 0, 1);
    body.travel_speed = 2;
    uint64_t lift = lab_add(&lab, body);
    CHECK_NEAR(lab_settle(&lab, 1), 0.5, 1e-9);
    CHECK_VEC(lab_event(&lab, EVENT_MOVED, lift)->position, body.travel_position, 0);
    lab_close(&lab);
}

TEST(a_platform_carries_a_sleeper_in_any_direction) {
    static const vec3 ways[] = {{0, 0, 3}, {0, 0, -3}, {3, 1, 0}, {0.03, 0, 0.03}};
    for (int i = 0; i < 8; i++) {
        check_context("way %d, %s", i / 2, i % 2 ? "mesh" : "box");
        struct lab lab = lab_at((struct site){i % 2 ? GROUND_STATIC_MESH : GROUND_BOX, {2900, 2900, 0}});
        uint64_t crate = lab_add(&lab, moving(cube_spec(0.8), v3(1.9, 0.2, 0.4)));
        lab_settle(&lab, 1);
        vec3 way = ways[i / 2], from = lab_position(&lab, lab.ground), start = lab_position(&lab, crate);
        lab_travel(&lab, lab.ground, v3_add(from, way), quat_identity(), v3_length(way) / 3);
        lab_run(&lab, 2);
        CHECK_VEC(lab_body(&lab, crate)->velocity, v3_scale(way, 1.0 / 3), 0.005);
        CHECK_NEAR(lab_position(&lab, crate).z, 0.4 + way.z * 2 / 3, 0.002);
        lab_settle(&lab, 3);
        // It slips back at the start by as much as it slips on at the end.
        CHECK_VEC(lab_position(&lab, crate), v3_add(start, way), 0.02);
        CHECK_INT(lab_count(&lab, EVENT_STOPPED, crate), 2);
        lab_close(&lab);
    }
}

TEST(a_turning_platform_takes_its_load_round) {
    struct lab lab = lab_at(site_at(1));
    uint64_t crate = lab_add(&lab, undamped(cube_spec(0.8), v3(2, 0, 0.4)));
    lab_travel(&lab, lab.ground, v3(0, 0, -0.4), quat_from_euler(v3(0, 0, 90)), 0.02);
    lab_settle(&lab, 7);
    CHECK_VEC(lab_position(&lab, crate), v3(0, 2, 0.5), 0.05);
    CHECK_VEC(quat_to_turn(lab_body(&lab, crate)->rotation), v3(0, 0, PI / 2), 0.02);
    lab_close(&lab);
}

TEST(a_travelling_wall_shoves_at_any_speed_and_nothing_blocks_it) {
    for (int speed = 1; speed <= 100; speed *= 10) {
        check_context("%d m/s", speed);
        struct lab lab = lab_flat();
        struct body body = moving(cube_spec(0.3), v3(0, 0, 0.15));
        body.bounce = 0;
        body.mass = 1e6;
        uint64_t crate = lab_add(&lab, body),
                 aside = lab_add(&lab, moving(cube_spec(0.3), v3(0, 1.25, 0.15)));
        uint64_t wall = lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(0.05, 2, 2)), v3(-2.1, 0, 1)));
        lab_settle(&lab, 1);
        lab_travel(&lab, wall, v3(3, 0, 1), quat_identity(), speed);
        while (lab_body(&lab, wall)->awake) {
            lab_step(&lab);
            CHECK(lab_position(&lab, crate).x > lab_position(&lab, wall).x + 0.17);
            CHECK(v3_length(lab_body(&lab, crate)->velocity) < 1.01 * speed);
        }
        CHECK_INT(lab_count(&lab, EVENT_STOPPED, aside), 1);
        if (speed > 1)
            CHECK_INT(lab_event(&lab, EVENT_COLLIDED, crate)->other.handle, wall);
        lab_close(&lab);
    }
}

TEST(a_crushed_crate_stays_above_the_ground_and_is_not_shot_away) {
    for (int site = 0; site < 2; site++) {
        struct lab lab = lab_at(site_at(site));
        uint64_t crate = lab_add(&lab, moving(cube_spec(0.8), v3(0.3, 0.2, 0.4)));
        uint64_t press = lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(4, 4, 1)), v3(0, 0, 2)));
        lab_travel(&lab, press, v3(0, 0, 0.6), quat_identity(), 1);
        for (int i = 0; i < 300; i++) {
            if (i == 150)
                lab_destroy(&lab, press);
            lab_step(&lab);
            CHECK_THAT(lab_position(&lab, crate).z > 0.35, "site %d, step %d", site, i);
            CHECK_VEC(lab_body(&lab, crate)->velocity, v3(0, 0, 0), 3);
        }
        CHECK(sim_is_idle(lab.sim));
        lab_close(&lab);
    }
}

static void start_turn(struct lab *lab, struct turn turn) {
    turn.speed *= RADIANS_PER_DEGREE;
    lab_apply(lab, (struct command){COMMAND_TURN, .turn = turn});
}

TEST(a_turn_keeps_its_pivot_and_its_rate_and_ends_exactly) {
    struct lab lab = lab_empty();
    uint64_t door = lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(2, 0.1, 2)), v3(2901, 2900, 1)));
    quat open = quat_from_euler(v3(0, 0, 270));
    start_turn(&lab, (struct turn){door, open, 45, .pivot = {-1, 0, 0}});
    lab_run(&lab, 1);
    CHECK_VEC(lab_position(&lab, door), v3(2900 + sqrt(0.5), 2900 - sqrt(0.5), 1), 1e-9);
    CHECK_VEC(lab_body(&lab, door)->spin, v3(0, 0, -PI / 4), 1e-9);
    CHECK_NEAR(lab_settle(&lab, 2), 1, 1e-9);
    CHECK_VEC(lab_position(&lab, door), v3(2900, 2899, 1), 1e-9);
    CHECK_VEC(quat_turn_between(lab_body(&lab, door)->rotation, open), v3(0, 0, 0), 1e-15);
    CHECK_INT(lab_count(&lab, EVENT_MOVED, door), 1);

    start_turn(&lab, (struct turn){door, open, 45});
    lab_settle(&lab, STEP);
    CHECK_INT(lab_count(&lab, EVENT_MOVED, door), 2);
    start_turn(&lab, (struct turn){door, quat_identity(), 1});
    lab_travel(&lab, door, v3(2900, 2899, 2), open, 2);
    CHECK_NEAR(lab_settle(&lab, 1), 0.5, 1e-9);
    lab_close(&lab);
}

TEST(a_door_that_turns_shoves_a_sleeping_crate_at_any_speed) {
    for (int i = 0; i < 8; i++) {
        double speed = 10 * pow(4, i >> 1);
        check_context("%g degrees a second, site %d", speed, i % 2 * 3);
        struct lab lab = lab_at(site_at(i % 2 * 3));
        struct body body = moving(cube_spec(0.4), v3(1.2, 0.7, 0.2));
        body.bounce = 0;
        uint64_t crate = lab_add(&lab, body),
                 behind = lab_add(&lab, moving(cube_spec(0.4), v3(1.2, -0.4, 0.2)));
        uint64_t door = lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(4, 0.1, 2)), v3(2, 0, 1)));
        lab_settle(&lab, 1);
        start_turn(&lab, (struct turn){door, quat_from_euler(v3(0, 0, 70)), speed, .pivot = {-2, 0, 0}});
        while (lab_body(&lab, door)->awake) {
            lab_step(&lab);
            vec3 from_door =
                transform_unpoint(body_place(lab_body(&lab, door)), lab_body(&lab, crate)->position);
            CHECK_THAT(from_door.y > 0.22, "%g m from the door's middle", from_door.y);
            CHECK(v3_length(lab_body(&lab, crate)->velocity) < 4 * speed * RADIANS_PER_DEGREE);
        }
        CHECK_VEC(lab_position(&lab, behind), v3(1.2, -0.4, 0.2), 0.002);
        lab_close(&lab);
    }
}

TEST(a_spin_takes_its_load_round_until_it_is_halted) {
    struct lab lab = lab_at(site_at(1));
    uint64_t crate = lab_add(&lab, undamped(cube_spec(0.8), v3(2, 0, 0.4)));
    lab_settle(&lab, 1);
    start_turn(&lab, (struct turn){lab.ground, quat_identity(), 30, .axis = {0, 0, 5}});
    lab_run(&lab, 15);
    CHECK_VEC(quat_to_turn(lab_body(&lab, lab.ground)->rotation), v3(0, 0, PI / 2), 1e-9);
    // It slips by v^2 / (2 mu g) at the start.
    CHECK_VEC(lab_position(&lab, crate), v3(0, 2, 0.4), 0.2);
    lab_apply(&lab, (struct command){COMMAND_HALT, .halt = {lab.ground}});
    lab_settle(&lab, 2);
    CHECK_INT(lab_count(&lab, EVENT_MOVED, 0), 0);
    lab_close(&lab);
}

TEST(a_copy_of_a_turning_static_carries_on) {
    struct lab lab = lab_empty();
    uint64_t door = lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(1, 0, 0)));
    start_turn(&lab, (struct turn){door, quat_from_euler(v3(0, 90, 0)), 90, .pivot = {-1, 0, 0}});
    lab_run(&lab, 0.25);
    uint64_t copy = lab_add(&lab, *lab_body(&lab, door));
    CHECK_NEAR(lab_settle(&lab, 1), 0.75, 1e-9);
    CHECK_VEC(lab_position(&lab, copy), v3(0, 0, -1), 1e-9);
    lab_close(&lab);
}

TEST(a_zone_that_turns_on_the_spot_finds_a_sleeper) {
    struct lab lab = lab_flat();
    lab_add(&lab, moving(cube_spec(0.4), v3(2, 2, 0.2)));
    uint64_t beam = lab_add(&lab, fixed(BODY_ZONE, box_spec(v3(8, 0.2, 2)), v3(0, 0, 1)));
    lab_settle(&lab, 1);
    start_turn(&lab, (struct turn){beam, quat_from_euler(v3(0, 0, 90)), 90});
    lab_settle(&lab, 2);
    CHECK_INT(lab_count(&lab, EVENT_ENTERED, beam), 1);
    CHECK_INT(lab_count(&lab, EVENT_LEFT, beam), 1);
    lab_close(&lab);
}
