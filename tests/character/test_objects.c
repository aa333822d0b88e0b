// Characters among the other kinds of body.
#include "common/rotation.h"
#include "tests/character/course.h"

static uint64_t stand_on_platform(void) {
    course_start(fixture_flat_map(v3(0, 0, -10), 10, 10), 60);
    uint64_t platform = add_block(v3(-3, -3, -1), v3(3, 3, 0));
    spawn(v3(2, 0, 0), RULES_DOCUMENTED);
    run_ticks(40);
    forget_events();
    return platform;
}

TEST(a_standing_character_costs_no_steps) {
    stand_on_platform();
    CHECK(!hero()->awake);
    CHECK(engine_is_idle(course_engine()));
    set_vector(HERO, PROPERTY_INPUT, v3(-1, 0, 0));
    CHECK(!engine_is_idle(course_engine()));
    run_ticks(5);
    set_vector(HERO, PROPERTY_INPUT, v3_splat(0));
    run_ticks(60);
    CHECK(engine_is_idle(course_engine()));
}

TEST(it_falls_when_its_support_goes) {
    for (int way = 0; way < 4; way++) {
        check_context("way %d", way);
        uint64_t platform = stand_on_platform();
        set_number(HERO, PROPERTY_WORLD, 1);
        run_ticks(20);
        const struct command ways[] = {
            {COMMAND_DESTROY, .destroy = {platform}},
            {COMMAND_SET_VECTOR, .set_vector = {platform, PROPERTY_POSITION, {-20, 0, 0}}},
            {COMMAND_SET_ROTATION, .set_rotation = {platform, quat_from_euler(v3(0, 90, 0))}},
            {COMMAND_SET, .set = {platform, PROPERTY_WORLD, 2}},
        };
        submit(ways[way]);
        run_ticks(30);
        CHECK_VEC(feet(), v3(2, 0, -10), 1e-9);
        CHECK_NEAR(last_event(EVENT_LANDED).amount, 10, 1e-9);
        CHECK_INT(count_events(EVENT_STATE_CHANGED), 2);
        CHECK_INT(last_event(EVENT_STATE_CHANGED).state, STATE_ON_GROUND);
        CHECK_INT(last_event(EVENT_STATE_CHANGED).old_state, 0);
    }
}

TEST(it_falls_through_a_removed_building_and_stops_under_the_floor) {
    course_start(fixture_flat_map(v3(0, 0, -4990), 10, 10), 60);
    spawn(v3(0, 0, -4990), RULES_DOCUMENTED);
    run_ticks(20);
    submit(
        (struct command){COMMAND_BUILDING, .building = {BUILDING_REMOVE, 1, -1, {0, 0, -4990}, 1, -1, -1}});
    run_ticks(100);
    CHECK_INT(count_events(EVENT_STOPPED), 1);
    CHECK_NEAR(hero()->position.z, -5000.75, 0.75);
    CHECK(engine_is_idle(course_engine()));
}

TEST(it_rides_a_travelling_static) {
    const vec3 targets[] = {{10, 5, -0.5}, {0, 0, 20}, {1, 0, -8}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        check_context("target %zu", i);
        uint64_t platform = stand_on_platform();
        submit((struct command){COMMAND_TRAVEL,
                                .travel = {platform, targets[i], quat_from_euler(v3(0, 0, 90)), 6}});
        run_ticks(100);
        CHECK_VEC(feet(), v3_add(targets[i], v3(0, 2, 0.5)), 1e-6);
        CHECK_INT(count_events(EVENT_STATE_CHANGED), 0);
    }
}

TEST(a_travelling_wall_shoves_it) {
    course_start(fixture_flat_map(v3_splat(0), 10, 10), 60);
    uint64_t wall = add_block(v3(-3, -3, 0), v3(-2, 3, 3));
    spawn(v3_splat(0), RULES_DOCUMENTED);
    run_ticks(20);
    submit((struct command){COMMAND_TRAVEL, .travel = {wall, {5, 0, 1.5}, quat_identity(), 3}});
    run_ticks(80);
    CHECK_VEC(feet(), v3(5.5 + HALF_WIDTH, 0, 0), 1e-6);
}

TEST(it_pushes_a_crate_as_a_player_does) {
    course_start(fixture_flat_map(v3_splat(0), 10, 10), 60);
    uint64_t crate = add_body(BODY_MOVING, box_spec(v3_splat(0.8)), v3(2, 0, 0.4), v3_splat(0));
    set_number(crate, PROPERTY_BOUNCE, 0);
    spawn(v3_splat(0), RULES_DOCUMENTED);
    set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
    for (int tick = 0; tick < 30; tick++) {
        run_ticks(1);
        CHECK(v3_length(engine_body(course_engine(), crate)->velocity) <= 4.317 + 1);
    }
    CHECK(feet().x > 5);
    CHECK(engine_body(course_engine(), crate)->position.x > feet().x);
    CHECK_INT(last_event(EVENT_COLLIDED).other.handle, HERO);
}

TEST(zones_report_it) {
    course_start(fixture_flat_map(v3_splat(0), 10, 10), 60);
    uint64_t zone = add_medium(MEDIUM_NONE, v3(2, -1, 0), v3(3, 1, 2));
    spawn(v3_splat(0), RULES_DOCUMENTED);
    set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
    run_ticks(40);
    CHECK_INT(count_events(EVENT_ENTERED), 1);
    CHECK_INT(count_events(EVENT_LEFT), 1);
    CHECK_INT(last_event(EVENT_LEFT).subject, zone);
    CHECK_INT(last_event(EVENT_LEFT).other.handle, HERO);
}

TEST(one_created_inside_something_is_moved_out_and_not_flung) {
    const vec3 starts[] = {{20, 0, -0.3}, {20, 0, -0.9}, {0.9, 0, 0}, {0.1, 0, 0}, {10, 0, 0}, {-10, 0.2, 0}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        check_context("start %zu", i);
        course_start(fixture_flat_map(v3_splat(0), 10, 10), 60);
        add_block(v3(-1, -1, 0), v3(1, 1, 3));
        add_body(BODY_STATIC, cylinder_spec(1, 3), v3(-10, 0, 1.5), v3_splat(0));
        add_block(v3(7, -3, 0), v3(9.9, 3, 2));
        add_block(v3(10.1, -3, 0), v3(13, 3, 2));
        spawn(starts[i], RULES_DOCUMENTED);
        run_ticks(1);
        vec3 freed = feet();
        CHECK_VEC(hero()->velocity, v3(0, 0, -0.0784 * 20), 1e-9);
        run_ticks(20);
        CHECK_VEC(feet(), freed, 1e-5);
        CHECK_INT(hero()->state, STATE_ON_GROUND);
        CHECK(freed.z > -1e-6 && v3_distance(freed, starts[i]) > 0.25 &&
              v3_distance(freed, starts[i]) < 2.01);
    }
}

TEST(one_that_cannot_be_freed_stays_and_says_so) {
    course_start(NULL, 60);
    add_block(v3(-5, -5, -100), v3(-0.1, 5, 100));
    uint64_t jaw = add_block(v3(0.1, -5, -100), v3(5, 5, 100));
    spawn(v3_splat(0), RULES_DOCUMENTED);
    run_ticks(10);
    CHECK_VEC(feet(), v3_splat(0), 0);
    CHECK_INT(last_event(EVENT_STATE_CHANGED).state, STATE_AGAINST_WALL);
    submit((struct command){COMMAND_DESTROY, .destroy = {jaw}});
    run_ticks(10);
    CHECK_NEAR(feet().x, HALF_WIDTH - 0.1, 1e-6);
    CHECK(feet().z < -1);
}
