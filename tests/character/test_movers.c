// Characters on and before statics that travel and turn.
#include "common/random.h"
#include "common/rotation.h"
#include "tests/character/course.h"

static void send_off(uint64_t handle, vec3 velocity) {
    const struct body *body = engine_body(course_engine(), handle);
    submit((struct command){COMMAND_TRAVEL, .travel = {handle, v3_add_scaled(body->position, velocity, 100),
                                                       body->rotation, v3_length(velocity)}});
}

static void spin(uint64_t handle, vec3 pivot, double speed) {
    submit((struct command){COMMAND_TURN, .turn = {handle, quat_identity(), speed, pivot, {0, 0, 1}}});
}

static vec3 feet_on(uint64_t handle) {
    return transform_unpoint(body_place(engine_body(course_engine(), handle)), feet());
}

static void jump(void) {
    set_number(HERO, PROPERTY_JUMP, true);
    run_ticks(2);
    set_number(HERO, PROPERTY_JUMP, false);
}

TEST(a_jump_on_a_steady_deck_is_a_jump_on_the_ground) {
    const vec3 velocities[] = {{5, 0, 0}, {-30, 40, 0}, {0, 0, 6}, {3, 0, -9}};
    const double rates[] = {60, 20, 50, 10};
    for (size_t i = 0; i < COUNT_OF(velocities) * COUNT_OF(rates); i++) {
        check_context("case %zu", i);
        course_start(NULL, rates[i % COUNT_OF(rates)]);
        // Its cabin is of thin statics that travel along, 10 cm from the character.
        const uint64_t parts[] = {add_block(v3(-2, -2, -0.2), v3(2, 2, 0)),
                                  add_block(v3(0.4, -2, 0), v3(0.42, 2, 4)),
                                  add_block(v3(-0.42, -2, 0), v3(-0.4, 2, 4))};
        spawn(v3_splat(0), RULES_DOCUMENTED);
        run_ticks(10);
        for (size_t k = 0; k < COUNT_OF(parts); k++)
            send_off(parts[k], velocities[i / COUNT_OF(rates)]);
        run_ticks(10);
        forget_events();
        jump();
        run_ticks(4);
        CHECK_VEC(feet_on(parts[0]), v3(0, 0, 0.1 + 1.252203), 1e-5);
        run_ticks(14);
        CHECK_VEC(feet_on(parts[0]), v3(0, 0, 0.1), 1e-5);
        CHECK_INT(count_events(EVENT_LANDED), 1);
        CHECK_NEAR(last_event(EVENT_LANDED).amount, 1.252203, 1e-5);
    }
}

static uint64_t ride_deck(double height) {
    course_start(fixture_flat_map(v3(0, 0, -height), 20, 10), 60);
    uint64_t deck = add_block(v3(-8, -2, -0.2), v3(8, 2, 0));
    spawn(v3_splat(0), RULES_DOCUMENTED);
    run_ticks(10);
    send_off(deck, v3(5, 0, 0));
    run_ticks(10);
    return deck;
}

TEST(in_the_air_it_keeps_the_velocity_that_the_deck_had) {
    uint64_t deck = ride_deck(5);
    jump();
    submit((struct command){COMMAND_HALT, .halt = {deck}});
    run_ticks(20);
    // Ten of the jump's twelve ticks were left.
    CHECK_VEC(feet_on(deck), v3(10 * 0.25, 0, 0.1), 1e-6);
    jump();
    run_ticks(40);
    CHECK_VEC(feet_on(deck), v3(10 * 0.25, 0, 0.1), 1e-6);
    CHECK(engine_is_idle(course_engine()));
}

TEST(a_wall_the_ground_and_a_teleport_each_end_that_velocity) {
    for (int way = 0; way < 3; way++) {
        check_context("way %d", way);
        uint64_t deck = ride_deck(3);
        if (way == 0)
            add_block(v3(4, -5, 0.1), v3(5, 5, 2.9));
        jump();
        submit((struct command){COMMAND_DESTROY, .destroy = {deck}});
        if (way == 1)
            set_vector(HERO, PROPERTY_POSITION, v3(0, 0, 5));
        run_ticks(40);
        CHECK_NEAR(feet().z, -3, 1e-6);
        CHECK(way == 2 ? feet().x > 6 : fabs(feet().x - (way ? 0 : 4 - HALF_WIDTH)) < 1e-6);
        CHECK(!hero()->awake);
    }
}

TEST(no_wall_is_too_thin_or_too_fast_to_shove_it) {
    const double speeds[] = {3, 8, 25, 120, 480};
    for (size_t i = 0; i < 4 * COUNT_OF(speeds); i++) {
        check_context("case %zu", i);
        vec3 angles = {0, 0, i & 1 ? 30 : 0}, way = quat_rotate(quat_from_euler(angles), v3(1, 0, 0));
        course_start(fixture_flat_map(v3_splat(0), 20, 50), i & 2 ? 60 : 30);
        uint64_t wall =
            add_body(BODY_STATIC, box_spec(v3(0.01, 6, 3)), v3_add_scaled(v3(0, 0, 1.5), way, -3.3), angles);
        spawn(v3_splat(0), RULES_DOCUMENTED);
        run_ticks(10);
        submit((struct command){COMMAND_TRAVEL, .travel = {wall, v3_add_scaled(v3(0, 0, 1.5), way, 40),
                                                           quat_from_euler(angles), speeds[i / 4]}});
        run_ticks((int)(20 * 44 / speeds[i / 4]) + 5);
        CHECK_VEC(feet_on(wall), v3(0.005 + HALF_WIDTH * (way.x + way.y), 0, -1.5), 1e-4);
    }
}

TEST(a_wall_shoves_it_up_a_kerb_and_does_not_touch_one_beside_its_way) {
    for (int beside = 0; beside < 2; beside++) {
        course_start(fixture_flat_map(v3_splat(0), 20, 10), 60);
        add_block(v3(5, -9, 0), v3(50, 9, 0.3));
        uint64_t wall = add_block(v3(-3.01, -3, 0), v3(-3, 3, 3));
        spawn(v3(0, beside ? 3.301 : 0, 0), RULES_DOCUMENTED);
        run_ticks(10);
        send_off(wall, v3(20, 0, 0));
        run_ticks(20);
        CHECK_VEC(feet(), beside ? v3(0, 3.301, 0) : v3(17 + HALF_WIDTH, 0, 0.3), 1e-5);
    }
}

TEST(a_wall_shoves_it_along_a_slanting_one) {
    for (int degrees = 15; degrees <= 60; degrees += 15) {
        check_context("%d degrees", degrees);
        course_start(fixture_flat_map(v3_splat(0), 20, 20), 60);
        add_body(BODY_STATIC, box_spec(v3(200, 0.1, 3)), v3(5, 0, 1.5), v3(0, 0, degrees));
        uint64_t wall = add_block(v3(-3.01, -90, 0), v3(-3, 90, 3));
        spawn(v3_splat(0), RULES_DOCUMENTED);
        run_ticks(10);
        send_off(wall, v3(30, 0, 0));
        run_ticks(20);
        CHECK_NEAR(feet().x, 27 + HALF_WIDTH, 0.05);
        CHECK(feet().y > (feet().x - 5) * tan(degrees * RADIANS_PER_DEGREE) && feet().z < 1e-6);
    }
}

// The wall is too wide and too tall to get round, so the character must stay on the side where it began.
TEST(whatever_it_does_it_stays_on_its_side_of_a_wall_that_goes_to_and_fro) {
    struct random random = {5};
    for (int round = 0; round < 12; round++) {
        struct map_builder *builder = map_builder_create();
        // Ridges with slopes of 30 degrees.
        for (int x = -300; x < 300; x += 6) {
            double from = x % 12 ? 3.4 : 0, to = 3.4 - from;
            add_quad(builder, v3(x, -300, from), v3(x + 6, -300, to), v3(x + 6, 300, to), v3(x, 300, from));
        }
        course_start(fixture_bake(builder), round % 2 ? 60 : 20);
        quat turn = quat_from_euler(v3(0, 0, random_between(&random, 0, 360)));
        uint64_t wall = add_body(BODY_STATIC, box_spec(v3(0.01, 900, 900)), v3_splat(0), quat_to_euler(turn));
        spawn(quat_rotate(turn, v3(2, 0, 4)), RULES_DOCUMENTED);
        run_ticks(1);
        int touches = 0;
        for (int tick = 0; tick < 300; tick++) {
            check_context("round %d, tick %d", round, tick);
            if (tick % 10 == 0) {
                vec3 target = quat_rotate(turn, v3(random_between(&random, -10, 10) + tick / 10.0, 0, 0));
                submit((struct command){COMMAND_TRAVEL,
                                        .travel = {wall, target, turn, random_between(&random, 1, 60)}});
                vec3 way = v3(random_between(&random, -1, 0.3), random_between(&random, -1, 1), 0);
                set_vector(HERO, PROPERTY_INPUT, quat_rotate(turn, way));
                set_number(HERO, PROPERTY_JUMP, random_below(&random, 3) == 0);
            }
            run_ticks(1);
            CHECK(feet_on(wall).x > HALF_WIDTH && feet().z > -1e-6);
            touches += feet_on(wall).x < 0.45;
        }
        CHECK(touches > 10);
    }
}

TEST(a_thin_floor_that_shoots_up_catches_one_who_falls) {
    course_start(NULL, 60);
    uint64_t lift = add_block(v3(-2, -2, -40.01), v3(2, 2, -40));
    spawn(v3_splat(0), RULES_DOCUMENTED);
    run_ticks(1);
    send_off(lift, v3(0, 0, 100));
    run_ticks(20);
    CHECK_VEC(feet_on(lift), v3(0, 0, 0.005), 1e-5);
    CHECK_INT(hero()->state, STATE_ON_GROUND);
}

TEST(a_turning_door_never_passes_through_it) {
    const double speeds[] = {0.5, 3, 10, 30};
    for (size_t i = 0; i < 4 * COUNT_OF(speeds); i++) {
        check_context("case %zu", i);
        double speed = speeds[i / 4], start = 0.6 + 0.37 * (i % 4);
        course_start(fixture_flat_map(v3_splat(0), 20, 10), 60);
        uint64_t door = add_block(v3(0, -0.01, 0), v3(12, 0.01, 3));
        spawn(v3(3 * cos(start), 3 * sin(start), 0), RULES_DOCUMENTED);
        run_ticks(10);
        spin(door, v3(-6, 0, 0), speed);
        // It stays ahead of the door, which has turned by speed * time, until it has slid off the end.
        double angle = start;
        for (int tick = 1; tick <= 100 && v3_length(feet()) < 11.5; tick++) {
            CHECK_THAT(angle > speed * (tick - 1) / 20, "it is behind the door at tick %d", tick);
            run_ticks(1);
            double expected = max_of(angle, speed * tick / 20);
            angle = expected + remainder(atan2(feet().y, feet().x) - expected, 2 * PI);
            CHECK_NEAR(feet().z, 0, 1e-6);
        }
        CHECK(angle > start + 0.5);
    }
}

TEST(it_rides_a_turntable) {
    course_start(NULL, 60);
    uint64_t table = add_body(BODY_STATIC, cylinder_spec(5, 1), v3(0, 0, -0.5), v3_splat(0));
    spawn(v3(3, 0, 0), RULES_DOCUMENTED);
    run_ticks(10);
    spin(table, v3_splat(0), 1);
    run_ticks(100);
    CHECK_VEC(feet(), v3(3 * cos(5), 3 * sin(5), 0), 1e-4);
}

TEST(a_static_that_is_teleported_on_its_way_shoves_nobody_between) {
    course_start(fixture_flat_map(v3_splat(0), 20, 10), 60);
    uint64_t wall = add_block(v3(-3, -3, 0), v3(-2.9, 3, 3));
    spawn(v3_splat(0), RULES_DOCUMENTED);
    set_number(HERO, PROPERTY_JUMP, true);
    run_ticks(10);
    send_off(wall, v3(1, 0, 0));
    engine_step(course_engine());
    set_vector(wall, PROPERTY_POSITION, v3(3, 0, 1.5));
    send_off(wall, v3(1, 0, 0));
    run_ticks(10);
    CHECK_NEAR(feet().x, 0, 0);
}
