// Stairs, ledges and doorways.
#include "common/rotation.h"
#include "tests/character/course.h"

enum { STEPS = 20 };

// A flight that rises along the x axis, turned about z. It begins 2 m from the character.
static quat start_at_flight(double rise, double tread, double degrees) {
    quat turn = quat_from_euler(v3(0, 0, degrees));
    course_start(fixture_flat_map(v3_splat(0), 50, 10), 20);
    for (int i = 0; i < STEPS; i++) {
        double length = 100 - i * tread;
        add_body(BODY_STATIC, box_spec(v3(length, 100, rise)),
                 quat_rotate(turn, v3(102 - length / 2, 0, (i + 0.5) * rise)), v3(0, 0, degrees));
    }
    spawn(v3_splat(0), RULES_DOCUMENTED);
    run_ticks(3);
    forget_events();
    return turn;
}

TEST(stairs_that_it_walks_up_it_walks_down_at_any_speed) {
    const struct {
        double rise, tread;
    } flights[] = {{0.3, 0.4}, {0.5, 0.2}, {0.17, 0.28}, {0.25, 0.12}, {0.05, 0.045}, {0.45, 0.9}};
    for (size_t i = 0; i < COUNT_OF(flights); i++) {
        for (int way = 0; way < 6; way++) {
            check_context("flight %zu, way %d", i, way);
            double factor = (double[]){1, 0.4, 3}[way % 3], speed = 4.317 / 20 * factor;
            quat turn = start_at_flight(flights[i].rise, flights[i].tread, way < 3 ? 0 : 35);
            set_number(HERO, PROPERTY_SPEED_FACTOR, factor);
            int ticks = (int)((3 + STEPS * flights[i].tread) / speed) + 3;
            set_vector(HERO, PROPERTY_INPUT, quat_rotate(turn, v3(1, 0, 0)));
            run_ticks(ticks);
            CHECK_NEAR(feet().z, STEPS * flights[i].rise, 1e-5);
            set_vector(HERO, PROPERTY_INPUT, quat_rotate(turn, v3(-1, 0, 0)));
            run_ticks(ticks + 3);
            CHECK_NEAR(feet().z, 0, 1e-5);
            CHECK_INT(count_events(EVENT_LANDED) + count_events(EVENT_STATE_CHANGED), 0);
        }
    }
}

TEST(a_drop_of_more_than_a_step_is_a_fall) {
    for (int i = 0; i < 2; i++) {
        course_start(fixture_flat_map(v3_splat(0), 10, 10), 20);
        add_block(v3(-5, -5, 0), v3(1, 5, i ? 0.51 : 0.5));
        spawn(v3(0, 0, i ? 0.51 : 0.5), RULES_DOCUMENTED);
        run_ticks(3);
        set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
        run_ticks(20);
        CHECK_NEAR(feet().z, 0, 1e-6);
        CHECK_INT(count_events(EVENT_LANDED), i);
    }
}

TEST(a_ribbed_wall_is_a_wall_from_any_side_and_to_a_jumper) {
    const struct {
        double rise, tread;
    } walls[] = {{0.45, 0.05}, {0.45, 0.15}, {0.3, 0.02}, {0.1, 0.02}, {0.2, 0.05}};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        for (int way = 0; way < 8; way++) {
            check_context("wall %zu, way %d", i, way);
            bool jumps = way & 1;
            quat turn = start_at_flight(walls[i].rise, walls[i].tread, way & 2 ? 35 : 0);
            set_vector(HERO, PROPERTY_INPUT, quat_rotate(turn, way & 4 ? v3(0.3, 0.9, 0) : v3(1, 0, 0)));
            set_number(HERO, PROPERTY_JUMP, jumps);
            double highest = 0;
            for (int tick = 0; tick < 150; tick++) {
                run_ticks(1);
                highest = max_of(highest, feet().z);
            }
            // A kerb of up to 0.25 m counts as ground, however narrow.
            CHECK_THAT(highest < 0.251 + (jumps ? 1.253 : 0), "it rose to %g", highest);
        }
    }
}

TEST(it_climbs_stairs_while_it_presses_against_their_wall) {
    for (int degrees = 0; degrees <= 40; degrees += 20) {
        check_context("%d degrees", degrees);
        quat turn = start_at_flight(0.4, 0.3, degrees);
        add_body(BODY_STATIC, box_spec(v3(100, 1, 40)), quat_rotate(turn, v3(0, 1, 0)), v3(0, 0, degrees));
        set_vector(HERO, PROPERTY_INPUT, quat_rotate(turn, v3(0.8, 0.6, 0)));
        run_ticks(70);
        CHECK_NEAR(feet().z, STEPS * 0.4, 1e-5);
    }
}

TEST(a_doorway_over_a_step_needs_only_its_height) {
    const double clearances[] = {1.79, 1.81, 2.1};
    for (size_t i = 0; i < 2 * COUNT_OF(clearances); i++) {
        check_context("case %zu", i);
        double clearance = clearances[i / 2];
        course_start(fixture_flat_map(v3_splat(0), 10, 10), 20);
        add_block(v3(i % 2 ? 2 : 1.95, -5, 0), v3(20, 5, 0.15));
        add_block(v3(2, -5, 0.15 + clearance), v3(2.3, 5, 5));
        spawn(v3_splat(0), RULES_DOCUMENTED);
        set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
        run_ticks(30);
        CHECK(clearance > 1.8 ? feet().x > 5 : feet().x < 2);
    }
}
