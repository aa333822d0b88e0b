// The speed factor, the strength of a knockback, and the bodies that stop a character when it asks for that.
#include "common/random.h"
#include "tests/character/course.h"
#include "world/character.h"

enum { FIRST_OTHER = 1000 };

static const struct body *body_of(uint64_t handle) {
    return engine_body(course_engine(), handle);
}

static void start_flat(uint32_t obstacles) {
    course_start(fixture_flat_map(v3_splat(0), 20, 10), 60);
    spawn(v3_splat(0), RULES_DOCUMENTED);
    set_number(HERO, PROPERTY_OBSTACLES, obstacles);
    run_ticks(5);
}

static uint64_t add_other(uint64_t number, vec3 at, uint32_t obstacles) {
    struct body body = body_defaults(BODY_CHARACTER);
    body.handle = FIRST_OTHER + number;
    body.shape = hero()->shape;
    body.position = v3_add(at, v3(0, 0, HALF_HEIGHT));
    body.obstacles = obstacles;
    submit((struct command){COMMAND_CREATE, .create = body});
    return body.handle;
}

static uint64_t add_crate(vec3 size, vec3 centre, double mass) {
    uint64_t crate = add_body(BODY_MOVING, box_spec(size), centre, v3_splat(0));
    set_number(crate, PROPERTY_MASS, mass);
    return crate;
}

static void pose(uint64_t handle, vec3 position, vec3 velocity) {
    submit((struct command){COMMAND_POSE, .pose = {handle, position, quat_identity(), velocity}});
}

TEST(the_speed_factor_scales_each_steady_speed_and_no_jump) {
    const double factors[] = {0, 0.36, 2.15, SPEED_FACTOR_LIMIT};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        course_start(fixture_flat_map(v3_splat(0), 20, 100), 20);
        spawn(v3_splat(0), RULES_DOCUMENTED);
        set_number(HERO, PROPERTY_SPEED_FACTOR, factors[i]);
        set_vector(HERO, PROPERTY_INPUT, v3(0.6, 0.8, 0));
        CHECK_NEAR(20 * v3_length(run_ticks(40)), 4.317 * factors[i], 0.001 * factors[i]);
        set_number(HERO, PROPERTY_JUMP, true);
        run_ticks(6);
        CHECK_NEAR(feet().z, 1.252203, 1e-6);
        set_number(HERO, PROPERTY_JUMP, false);
        add_medium(MEDIUM_WATER, v3(-900, -900, -1), v3(900, 900, 9));
        CHECK_NEAR(20 * v3_length(run_ticks(80)), 1.96 * factors[i], 1e-6);
    }
}

TEST(the_strength_of_a_knockback_scales_its_push_but_not_its_limit) {
    const double strengths[] = {0, 0.5, 1, 3};
    for (size_t i = 0; i < COUNT_OF(strengths); i++) {
        start_flat(0);
        submit((struct command){COMMAND_KNOCK_BACK, .knock_back = {HERO, {3, -4, 0}, strengths[i]}});
        double push = 8 * strengths[i];
        CHECK_VEC(hero()->velocity, v3(0.6 * push, -0.8 * push, min_of(push - 1.568, 8)), 1e-9);
    }
    const double bad[] = {-0.1, KNOCKBACK_STRENGTH_LIMIT + 1, NAN};
    struct error error;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        CHECK(
            !command_check(&(struct command){COMMAND_KNOCK_BACK, .knock_back = {HERO, {0}, bad[i]}}, &error));
        CHECK_CONTAINS(error.text, "strength");
    }
}

TEST(each_flag_stops_it_at_its_own_kind_alone) {
    for (uint32_t kind = 1; kind <= OBSTACLE_ALL; kind <<= 1) {
        for (int stopped = 0; stopped < 2; stopped++) {
            check_context("flag %u, %s", kind, stopped ? "set" : "clear");
            start_flat(stopped ? kind : OBSTACLE_ALL - kind);
            // The near side of each is at x = 3.
            if (kind == OBSTACLE_CHARACTERS)
                add_other(0, v3(3.3, 0, 0), 0);
            else if (kind == OBSTACLE_HEAVY)
                add_crate(v3_splat(1), v3(3.5, 0, 0.5), 80);
            else if (kind == OBSTACLE_VEHICLES)
                add_body(BODY_VEHICLE, box_spec(v3(2, 5, 1.5)), v3(4, 0, 0.75), v3_splat(0));
            else
                add_body(kind == OBSTACLE_PLAYERS ? BODY_PLAYER : BODY_ACTOR, capsule_spec(0.35, 1.8),
                         v3(3.35, 0, 0.9), v3_splat(0));
            set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
            run_ticks(60);
            if (!stopped) {
                CHECK(feet().x > 12);
                continue;
            }
            CHECK_VEC(feet(), v3(3 - HALF_WIDTH, 0, 0), 0.01);
            CHECK_INT(hero()->state, STATE_ON_GROUND | STATE_AGAINST_WALL);
            CHECK(engine_is_idle(course_engine()));
        }
    }
}

TEST(a_light_body_is_pushed_unless_it_is_frozen) {
    for (int way = 0; way < 4; way++) {
        check_context("way %d", way);
        start_flat(OBSTACLE_HEAVY);
        set_number(HERO, PROPERTY_HEAVY_MASS, 20);
        uint64_t crate = add_crate(v3_splat(1), v3(3.5, 0, 0.5), way < 2 ? 19 : 20);
        set_number(crate, PROPERTY_FROZEN, way == 1);
        if (way == 3)
            submit((struct command){COMMAND_IGNORE, .ignore = {crate, HERO}});
        set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
        run_ticks(40);
        CHECK(way % 3 ? feet().x < 2.71 : feet().x > 8);
        CHECK(way ? fabs(body_of(crate)->position.x - 3.5) < 0.01 : body_of(crate)->position.x > 8);
    }
}

TEST(it_stands_on_a_crate_or_a_head_and_falls_when_that_goes) {
    for (int way = 0; way < 6; way++) {
        check_context("way %d", way);
        start_flat(OBSTACLE_HEAVY | OBSTACLE_CHARACTERS);
        uint64_t under =
            way & 1 ? add_other(0, v3(9, 0, 0), 0) : add_crate(v3(1, 1, 1.8), v3(9, 0, HALF_HEIGHT), 200);
        set_vector(HERO, PROPERTY_POSITION, v3(9.1, 0, 4));
        run_ticks(60);
        CHECK_VEC(feet(), v3(9.1, 0, 1.8), 0.01);
        CHECK(engine_is_idle(course_engine()));
        if (way / 2 == 0)
            submit((struct command){COMMAND_DESTROY, .destroy = {under}});
        else if (way / 2 == 1)
            set_vector(under, PROPERTY_POSITION, v3(9, 1.2, HALF_HEIGHT));
        else
            set_number(HERO, PROPERTY_OBSTACLES, 0);
        CHECK(!engine_is_idle(course_engine()));
        run_ticks(20);
        CHECK_VEC(feet(), v3(9.1, 0, 0), 0.01);
    }
}

TEST(it_rides_a_sliding_crate_without_braking_it) {
    start_flat(OBSTACLE_HEAVY);
    uint64_t crate = add_crate(v3(2, 2, 1), v3(9, 0, 0.5), 100);
    set_number(crate, PROPERTY_FRICTION, 0);
    set_number(crate, PROPERTY_LINEAR_DAMPING, 0);
    set_vector(HERO, PROPERTY_POSITION, v3(9, 0, 2));
    run_ticks(60);
    set_vector(crate, PROPERTY_VELOCITY, v3(0, 3, 0));
    run_ticks(40);
    set_number(HERO, PROPERTY_JUMP, true);
    run_ticks(2);
    set_number(HERO, PROPERTY_JUMP, false);
    run_ticks(18);
    CHECK_VEC(body_of(crate)->position, v3(9, 9, 0.5), 0.05);
    CHECK_VEC(feet(), v3_add(body_of(crate)->position, v3(0, 0, 0.5)), 0.02);
}

TEST(a_raft_carries_it) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    CHECK(map_builder_add_water(builder, (vec3[]){{-50, -50, 0}, {50, -50, 0}, {0, 50, 0}}, 3, &error));
    course_start(fixture_bake(builder), 60);
    uint64_t raft = add_crate(v3(3, 3, 0.6), v3(0, 0, -0.2), 300);
    set_number(raft, PROPERTY_BUOYANCY, 2);
    spawn(v3(0.8, 0.5, 0.2), RULES_DOCUMENTED);
    set_number(HERO, PROPERTY_OBSTACLES, OBSTACLE_HEAVY);
    run_ticks(300);
    // Half of it is under water.
    CHECK_VEC(body_of(raft)->position, v3_splat(0), 0.1);
    CHECK_VEC(feet(), v3(0.8, 0.5, 0.3), 0.1);
    CHECK_INT(hero()->state, STATE_ON_GROUND);
}

TEST(a_crate_that_lands_on_it_does_not_lift_it) {
    start_flat(OBSTACLE_HEAVY);
    add_crate(v3(8, 8, 0.5), v3(0, 0, 3), 100);
    for (int tick = 0; tick < 10; tick++) {
        run_ticks(1);
        CHECK_NEAR(feet().z, 0, 1e-6);
    }
}

TEST(a_vehicle_shoves_it_or_carries_it_but_not_in_a_teleport) {
    for (int on_top = 0; on_top < 2; on_top++) {
        check_context("on top: %d", on_top);
        start_flat(OBSTACLE_VEHICLES);
        uint64_t car = add_body(BODY_VEHICLE, box_spec(v3(2, 2, 1.5)), v3(-5, 0, 0.75), v3_splat(0));
        if (on_top)
            set_vector(HERO, PROPERTY_POSITION, v3(-5, 0, 2.5));
        run_ticks(20);
        for (int tick = 0; tick < 40; tick++) {
            double speed = min_of(tick, 30);
            pose(car, body_of(car)->position, v3(speed, 0, 0));
            run_ticks(1);
        }
        vec3 place = body_of(car)->position;
        CHECK(place.x > 25);
        CHECK_VEC(feet(), v3_add(place, on_top ? v3(0, 0, 0.75) : v3(1 + HALF_WIDTH, 0, -0.75)), 1e-4);
        pose(car, place, v3_splat(0));
        run_ticks(5);
        double x = feet().x;
        pose(car, v3_add(place, v3(20, 0, 0)), v3_splat(0));
        run_ticks(20);
        CHECK_VEC(feet(), v3(x, 0, 0), 1e-4);
    }
}

static double deepest_overlap(uint64_t count) {
    double deepest = 0;
    for (uint64_t a = 0; a < count; a++) {
        for (uint64_t b = 0; b < a; b++) {
            vec3 apart =
                v3_abs(v3_sub(body_of(FIRST_OTHER + a)->position, body_of(FIRST_OTHER + b)->position));
            CHECK_NEAR(apart.z, 0, 1e-6);
            deepest = max_of(deepest, 2 * HALF_WIDTH - max_of(apart.x, apart.y));
        }
    }
    return deepest;
}

TEST(a_crowd_that_starts_on_one_spot_spreads_out_and_presses_without_overlap) {
    enum { CROWD = 30 };
    start_flat(0);
    for (uint64_t i = 0; i < CROWD; i++)
        add_other(i, v3(9, 0, 0), OBSTACLE_CHARACTERS);
    run_ticks(100);
    CHECK_NEAR(deepest_overlap(CROWD), 0, 1e-6);
    CHECK(engine_is_idle(course_engine()));
    struct random random = {3};
    for (int tick = 0; tick < 60; tick++) {
        for (uint64_t i = 0; i < CROWD; i++) {
            vec3 way =
                v3_sub(v3(12 + random_between(&random, -1, 1), 0, 0), body_of(FIRST_OTHER + i)->position);
            set_vector(FIRST_OTHER + i, PROPERTY_INPUT, v3(way.x, way.y, 0));
        }
        run_ticks(1);
        CHECK_NEAR(deepest_overlap(CROWD), 0, 1e-6);
    }
}

TEST(neighbours_on_a_fast_deck_keep_their_places_and_stop_each_other) {
    course_start(NULL, 60);
    uint64_t deck = add_block(v3(-9, -9, -1), v3(9, 9, 0));
    spawn(v3_splat(0), RULES_DOCUMENTED);
    set_number(HERO, PROPERTY_OBSTACLES, OBSTACLE_CHARACTERS);
    uint64_t other = add_other(0, v3(0.7, 0, 0), OBSTACLE_CHARACTERS);
    run_ticks(10);
    submit((struct command){COMMAND_TRAVEL, .travel = {deck, {1000, 0, -0.5}, quat_identity(), 60}});
    run_ticks(10);
    set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
    run_ticks(10);
    CHECK_NEAR(body_of(other)->position.x, 60.7, 1e-6);
    CHECK_NEAR(feet().x, 60.1, 0.002);
}
