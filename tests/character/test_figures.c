// The published figures of this kind of movement, under both rule sets, to their last digit.
#include "tests/character/course.h"

#define SIX_PLACES 5e-7
#define EACH_RULES for (enum rules rules = RULES_DOCUMENTED; rules <= RULES_VANILLA; rules++)

static void stand(enum rules rules) {
    check_context("rules %d", rules);
    course_start(fixture_flat_map(v3_splat(0), 100, 4), 60);
    spawn(v3(1, 1, 0), rules);
    run_ticks(5);
    forget_events();
}

static void float_in(enum medium medium, enum rules rules) {
    check_context("rules %d, medium %d", rules, medium);
    course_start(NULL, 60);
    add_medium(medium, v3_splat(-200), v3_splat(200));
    spawn(v3_splat(0), rules);
}

static double stored_rise(void) {
    return hero()->velocity.z / 20;
}

static void knock_back(vec3 direction) {
    submit((struct command){COMMAND_KNOCK_BACK, .knock_back = {HERO, direction, 1}});
}

static void check_flight(double apex, int ticks) {
    double highest = 0;
    for (int tick = 1; tick <= ticks; tick++) {
        run_ticks(1);
        highest = max_of(highest, feet().z);
        CHECK_INT(hero()->state & STATE_ON_GROUND, tick == ticks);
    }
    CHECK_NEAR(highest, apex, SIX_PLACES);
    CHECK_INT(count_events(EVENT_LANDED), 1);
    CHECK_NEAR(last_event(EVENT_LANDED).amount, apex, SIX_PLACES);
}

TEST(a_held_jump_repeats_the_same_heights) {
    const double heights[] = {0.42,     0.7532,   1.001336, 1.166109, 1.249187, 1.252203,
                              1.176759, 1.024424, 0.796736, 0.495201, 0.121297, 0};
    EACH_RULES {
        for (int on_static = 0; on_static < 2; on_static++) {
            double far = on_static * 2900;
            stand(rules);
            add_block(v3(2890, 2890, -1), v3(2910, 2910, 0));
            set_vector(HERO, PROPERTY_POSITION, v3(far, far, HALF_HEIGHT));
            run_ticks(3);
            set_number(HERO, PROPERTY_JUMP, true);
            for (size_t tick = 0; tick < 2 * COUNT_OF(heights); tick++) {
                run_ticks(1);
                CHECK_NEAR(feet().z, heights[tick % COUNT_OF(heights)], SIX_PLACES);
            }
        }
    }
}

TEST(a_fall_is_the_same_at_any_rate) {
    const double rates[] = {10, 20, 25, 60, 144};
    EACH_RULES {
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            check_context("rate %g", rates[i]);
            course_start(NULL, rates[i]);
            spawn(v3_splat(0), rules);
            double fallen[] = {0, 0};
            for (int step = 1; step <= 5 * rates[i]; step++) {
                engine_step(course_engine());
                fallen[step > rates[i]] = -feet().z;
            }
            CHECK_NEAR(fallen[0], 13.251162, SIX_PLACES);
            CHECK_NEAR(fallen[1], 221.993433, SIX_PLACES);
        }
        course_start(NULL, 20);
        spawn(v3_splat(0), rules);
        CHECK_NEAR(run_ticks(1).z, 0, 0);
        CHECK_NEAR(run_ticks(1000).z, -3.92, SIX_PLACES);
    }
}

TEST(standing_stores_one_tick_of_gravity) {
    EACH_RULES {
        stand(rules);
        CHECK_NEAR(stored_rise(), -0.0784, 1e-12);
        CHECK_INT(hero()->state, STATE_ON_GROUND);
    }
}

TEST(liquids_have_their_steady_speeds) {
    const struct {
        enum medium medium;
        uint32_t state;
        double vertical, lateral;
    } liquids[] = {{MEDIUM_WATER, STATE_IN_WATER, 0.1, 1.96}, {MEDIUM_LAVA, STATE_IN_LAVA, 0.04, 0.784}};
    EACH_RULES {
        for (size_t i = 0; i < COUNT_OF(liquids); i++) {
            float_in(liquids[i].medium, rules);
            CHECK_NEAR(run_ticks(100).z, -liquids[i].vertical, SIX_PLACES);
            CHECK_INT(hero()->state, liquids[i].state);
            set_number(HERO, PROPERTY_JUMP, true);
            set_vector(HERO, PROPERTY_INPUT, v3(0, -1, 0));
            CHECK_VEC(run_ticks(100), v3(0, -liquids[i].lateral / 20, liquids[i].vertical), SIX_PLACES);
        }
    }
}

TEST(water_comes_before_lava) {
    float_in(MEDIUM_LAVA, RULES_DOCUMENTED);
    add_medium(MEDIUM_WATER, v3_splat(-200), v3_splat(200));
    CHECK_NEAR(run_ticks(100).z, -0.1, SIX_PLACES);
}

TEST(a_liquid_must_reach_past_the_edge_of_the_box) {
    const struct {
        vec3 min, max;
        enum medium medium;
        uint32_t state;
    } cases[] = {
        {{-9, -9, -1}, {9, 9, 0.39}, MEDIUM_WATER, 0},
        {{-9, -9, -1}, {9, 9, 0.41}, MEDIUM_WATER, STATE_IN_WATER},
        {{-9, -9, 1.41}, {9, 9, 5}, MEDIUM_WATER, 0},
        {{-9, -9, 1.39}, {9, 9, 5}, MEDIUM_WATER, STATE_IN_WATER},
        {{1.29, -9, -1}, {9, 9, 5}, MEDIUM_WATER, STATE_IN_WATER},
        {{1.21, -9, -1}, {9, 9, 5}, MEDIUM_LAVA, 0},
        {{1.19, -9, -1}, {9, 9, 5}, MEDIUM_LAVA, STATE_IN_LAVA},
        {{-9, -9, -1}, {9, 9, 0.39}, MEDIUM_LAVA, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stand(RULES_DOCUMENTED);
        check_context("case %zu", i);
        add_medium(cases[i].medium, cases[i].min, cases[i].max);
        run_ticks(2);
        CHECK_INT(hero()->state, STATE_ON_GROUND | cases[i].state);
    }
}

TEST(a_ladder_is_climbed_held_and_slid_down) {
    EACH_RULES {
        stand(rules);
        add_block(v3(2, -5, 0), v3(3, 5, 50));
        add_medium(MEDIUM_LADDER, v3(1.8, 0, 0), v3(2, 2, 50));
        set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
        CHECK_NEAR(run_ticks(100).z, 0.1176, 1e-9);
        CHECK_INT(hero()->state, STATE_ON_LADDER | STATE_AGAINST_WALL);
        set_vector(HERO, PROPERTY_INPUT, v3_splat(0));
        CHECK_NEAR(run_ticks(10).z, -0.15, 1e-9);
        set_number(HERO, PROPERTY_SNEAK, true);
        CHECK_NEAR(run_ticks(1).z, 0, 0);
        set_vector(HERO, PROPERTY_VELOCITY, v3(0, 10, 0));
        CHECK_NEAR(run_ticks(1).y, 0.15, 1e-9);
    }
}

TEST(the_ladder_is_tested_again_after_the_move) {
    course_start(NULL, 60);
    add_block(v3(1, -5, -50), v3(2, 5, 50));
    add_medium(MEDIUM_LADDER, v3(0.9, -5, -50), v3(1, 5, 50));
    spawn(v3_splat(0), RULES_DOCUMENTED);
    set_vector(HERO, PROPERTY_VELOCITY, v3(20, 0, -20));
    CHECK_NEAR(run_ticks(1).z, -1, 1e-9);
    CHECK_NEAR(stored_rise(), 0.1176, 1e-9);
}

TEST(walking_has_its_steady_speeds) {
    EACH_RULES {
        stand(rules);
        set_vector(HERO, PROPERTY_INPUT, v3(0.6, 0.8, 0));
        CHECK_NEAR(v3_length(run_ticks(40)) * 20, 4.317, 5e-4);
        set_number(HERO, PROPERTY_SNEAK, true);
        CHECK_NEAR(v3_length(run_ticks(40)) * 20, 1.295, 5e-4);
        set_number(HERO, PROPERTY_SNEAK, false);
        set_vector(HERO, PROPERTY_INPUT, v3(50, 0, 0));
        CHECK_NEAR(run_ticks(40).x * 20, 4.317 / 0.98, 1e-3);
        set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
        set_vector(HERO, PROPERTY_POSITION, v3(0, 0, 2000));
        CHECK_NEAR(run_ticks(200).x * 20, 4.356, 5e-4);
    }
}

TEST(knockback_from_rest_and_from_standing) {
    EACH_RULES {
        stand(rules);
        set_vector(HERO, PROPERTY_VELOCITY, v3_splat(0));
        knock_back(v3_splat(0));
        check_flight(1.153108, 11);

        stand(rules);
        knock_back(v3(0, -7, 0));
        CHECK_NEAR(hero()->velocity.y, -0.4 * 20, 1e-9);
        check_flight(rules == RULES_VANILLA ? 0.964793 : 0.784161, rules == RULES_VANILLA ? 10 : 9);

        set_vector(HERO, PROPERTY_VELOCITY, v3(4, 0, 6));
        knock_back(v3_splat(0));
        CHECK_VEC(hero()->velocity, v3(rules == RULES_VANILLA ? 2 : 4, 0, 0.4 * 20), 1e-9);
    }
}

TEST(a_jump_on_the_floor_of_a_pool) {
    EACH_RULES {
        stand(rules);
        add_medium(MEDIUM_WATER, v3(-9, -9, -1), v3(9, 9, 9));
        run_ticks(3);
        set_number(HERO, PROPERTY_JUMP, true);
        CHECK_NEAR(run_ticks(1).z, rules == RULES_VANILLA ? -0.02 + 0.04 : 0.42, 1e-9);
    }
}

TEST(the_boost_for_leaving_a_liquid) {
    // At rest against a wall, with the feet this far under: the raised box is in the liquid, or clear of it.
    const double depths[] = {3, 0.5};
    EACH_RULES {
        for (int i = 0; i < 4; i++) {
            course_start(NULL, 60);
            check_context("rules %d, case %d", rules, i);
            add_medium(i / 2 ? MEDIUM_LAVA : MEDIUM_WATER, v3_splat(-9), v3(9, 9, 0));
            add_block(v3(HALF_WIDTH, -9, -9), v3(9, 9, 0));
            spawn(v3(0, 0, -depths[i % 2]), rules);
            set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
            run_ticks(1);
            CHECK_NEAR(stored_rise(), (rules == RULES_VANILLA) == i % 2 ? 0.3 : -0.02, 1e-9);
        }
    }
}

TEST(a_ceiling_takes_the_rise_away) {
    stand(RULES_DOCUMENTED);
    add_block(v3(-9, -9, 2), v3(9, 9, 3));
    set_number(HERO, PROPERTY_JUMP, true);
    CHECK_NEAR(run_ticks(1).z, 0.2, 1e-9);
    CHECK_NEAR(stored_rise(), -0.0784, 1e-12);
    CHECK_INT(hero()->state, 0);
}
