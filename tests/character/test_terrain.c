#include "common/random.h"
#include "common/rotation.h"
#include "tests/character/course.h"

#include <glob.h>

#define WALK_PER_TICK (4.317 / 20)

// Level ground at z = 0 up to x = 0, a slope of 10 m, and level ground beyond it.
static double start_on_hill(double degrees, vec3 base) {
    double top = 10 * tan(degrees * RADIANS_PER_DEGREE);
    const double xs[] = {-50, 0, 3, 7, 10, 60}, zs[] = {0, 0, 0.3 * top, 0.7 * top, top, top};
    struct map_builder *builder = map_builder_create();
    for (size_t i = 0; i + 1 < COUNT_OF(xs); i++)
        add_quad(builder, v3_add(base, v3(xs[i], -50, zs[i])), v3_add(base, v3(xs[i + 1], -50, zs[i + 1])),
                 v3_add(base, v3(xs[i + 1], 50, zs[i + 1])), v3_add(base, v3(xs[i], 50, zs[i])));
    course_start(fixture_bake(builder), 20);
    spawn(v3_add(base, v3(-3, 0, 0)), RULES_DOCUMENTED);
    run_ticks(3);
    return top;
}

static void walk_steadily(vec3 input, int ticks) {
    set_vector(HERO, PROPERTY_INPUT, input);
    for (int tick = 0; tick < ticks; tick++) {
        vec3 moved = run_ticks(1);
        CHECK_INT(hero()->state, STATE_ON_GROUND);
        if (tick > 15)
            CHECK_VEC(v3(moved.x, moved.y, 0), v3_scale(input, WALK_PER_TICK), 1e-4);
    }
}

TEST(slopes_are_walked_up_and_down_without_leaving_the_ground) {
    for (int degrees = 5; degrees <= 45; degrees += 10) {
        for (int far = 0; far <= 2900; far += 2900) {
            check_context("%d degrees at %d", degrees, far);
            double top = start_on_hill(degrees, v3(far, far, 0));
            walk_steadily(v3(0.8, 0.6, 0), 100);
            CHECK_NEAR(feet().z, top, 1e-4);
            walk_steadily(v3(-1, 0, 0), 85);
            CHECK_NEAR(feet().z, 0, 1e-4);
            CHECK_INT(count_events(EVENT_LANDED), 0);
        }
    }
}

TEST(a_slope_holds_a_character_and_a_cliff_does_not) {
    for (int degrees = 40; degrees <= 65; degrees += 25) {
        double top = start_on_hill(degrees, v3_splat(0));
        set_vector(HERO, PROPERTY_POSITION, v3(5, 0, top + 3));
        run_ticks(200);
        CHECK_NEAR(feet().x, degrees < 50 ? 5 : -HALF_WIDTH, 1e-3);
        CHECK(!hero()->awake);
    }
    set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
    run_ticks(40);
    CHECK_NEAR(feet().z, 0, 1e-3);
    CHECK_INT(hero()->state, STATE_ON_GROUND | STATE_AGAINST_WALL);
}

TEST(stairs_are_walked_up_and_down) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, 1, 10, 10, 0);
    fixture_place(builder, 1, v3_splat(0), quat_identity());
    for (int step = 1; step <= 10; step++) {
        fixture_add_box_mesh(builder, 1 + step, aabb_make(v3(step * 0.3, -20, 0), v3(40, 20, step * 0.2)), 0);
        fixture_place(builder, 1 + step, v3_splat(0), quat_from_euler(v3(0, 0, 20)));
    }
    course_start(fixture_bake(builder), 20);
    spawn(v3(-3, 0, 0), RULES_DOCUMENTED);
    run_ticks(3);
    walk_steadily(v3(1, 0, 0), 50);
    CHECK_NEAR(feet().z, 2, 1e-5);
    walk_steadily(v3(-1, 0, 0), 55);
    CHECK_NEAR(feet().z, 0, 1e-5);
}

TEST(half_a_metre_is_a_step_and_more_is_a_wall) {
    const double heights[] = {0.5, 0.51};
    for (int i = 0; i < 4; i++) {
        check_context("case %d", i);
        course_start(fixture_flat_map(v3_splat(0), 10, 10), 20);
        add_body(BODY_STATIC, i / 2 ? cylinder_spec(20, 2) : box_spec(v3(40, 40, 2)),
                 v3(22, 0, heights[i % 2] - 1 - 1e-6), v3_splat(0));
        spawn(v3_splat(0), RULES_DOCUMENTED);
        set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
        run_ticks(30);
        CHECK_NEAR(feet().z, i % 2 ? 0 : 0.5, 1e-5);
        CHECK(i % 2 ? feet().x < 2 : feet().x > 5);
    }
}

TEST(walls_at_any_angle_are_slid_along_across_uneven_joins) {
    for (int degrees = 0; degrees < 360; degrees += 15) {
        check_context("%d degrees", degrees);
        quat turn = quat_from_euler(v3(0, 0, degrees));
        struct map_builder *builder = map_builder_create();
        fixture_add_grid(builder, 1, 50, 2, 0);
        fixture_place(builder, 1, v3(2900, 2900, 0), quat_identity());
        fixture_add_box_mesh(builder, 2, aabb_make(v3(0, 1, 0), v3(2, 2, 3)), 0);
        for (int piece = -1; piece < 12; piece++)
            fixture_place(builder, 2,
                          v3_add(v3(2900, 2900, 0), quat_rotate(turn, v3(2 * piece, (piece & 1) / 128.0, 0))),
                          turn);
        course_start(fixture_bake(builder), 20);
        spawn(v3(2900, 2900, 0), RULES_DOCUMENTED);
        set_vector(HERO, PROPERTY_INPUT, quat_rotate(turn, v3(0.6, 0.8, 0)));
        run_ticks(20);
        vec3 from = feet();
        for (int tick = 0; tick < 100; tick++)
            CHECK(quat_unrotate(turn, run_ticks(1)).x > 0.2 * WALK_PER_TICK);
        vec3 slid = quat_unrotate(turn, v3_sub(feet(), from));
        CHECK_NEAR(slid.x, 100 * 0.6 * WALK_PER_TICK, 0.5);
        CHECK_NEAR(slid.y, 0, 0.03);
    }
}

TEST(a_corner_stops_a_character_dead) {
    for (int degrees = -30; degrees <= 30; degrees += 30) {
        check_context("%d degrees", degrees);
        course_start(fixture_flat_map(v3_splat(0), 10, 10), 20);
        add_block(v3(2, -20, 0), v3(3, 20, 3));
        add_body(BODY_STATIC, box_spec(v3(40, 1, 3)), v3(2, 2.5, 1.5), v3(0, 0, degrees));
        spawn(v3(0, -1, 0), RULES_DOCUMENTED);
        set_vector(HERO, PROPERTY_INPUT, v3(0.7, 0.7, 0));
        run_ticks(60);
        for (int tick = 0; tick < 10; tick++)
            CHECK_VEC(run_ticks(1), v3_splat(0), 0);
        CHECK_NEAR(feet().x, 2 - HALF_WIDTH, 0.03);
        CHECK_VEC(hero()->velocity, v3(0, 0, -0.0784 * 20), 1e-9);
    }
}

TEST(no_speed_passes_through_a_floor) {
    for (int i = 0; i < 20; i++) {
        course_start(fixture_flat_map(v3(2900, 2900, 0), 4, 2), 20);
        spawn(v3(2900 + i * 0.1, 2900, 100 + i * 0.37), RULES_DOCUMENTED);
        set_vector(HERO, PROPERTY_VELOCITY, v3(0, 0, i % 2 ? -500 : -3.92 * 20));
        run_ticks(40);
        CHECK_NEAR(feet().z, 0, 1e-9);
        CHECK_NEAR(last_event(EVENT_LANDED).amount, 100 + i * 0.37, 1e-9);
    }
}

TEST(a_character_swims_out_of_the_maps_water) {
    for (enum rules rules = RULES_DOCUMENTED; rules <= RULES_VANILLA; rules++) {
        struct map_builder *builder = map_builder_create();
        struct error error;
        CHECK(
            map_builder_add_water(builder, (vec3[]){{-50, -50, 10}, {50, -50, 10}, {0, 50, 10}}, 3, &error));
        fixture_add_box_mesh(builder, 1, aabb_make(v3(3, -20, 0), v3(90, 20, 10)), 0);
        fixture_place(builder, 1, v3_splat(0), quat_identity());
        course_start(fixture_bake(builder), 20);
        spawn(v3(0, 0, 6), rules);
        CHECK_NEAR(run_ticks(2).z, -0.02, 1e-9);
        CHECK_INT(hero()->state, STATE_IN_WATER);
        set_vector(HERO, PROPERTY_INPUT, v3(1, 0, 0));
        set_number(HERO, PROPERTY_JUMP, true);
        run_ticks(100);
        set_number(HERO, PROPERTY_JUMP, false);
        run_ticks(15);
        CHECK_INT(hero()->state, STATE_ON_GROUND);
        CHECK_NEAR(feet().z, 10, 1e-9);
    }
}

// The judge is the map's ray code, which shares nothing with the character's sweeps: no face crosses
// the path of the centre, nor any line between two corners of the box.
static void check_clear(const struct map *map, vec3 before) {
    vec3 centre = hero()->position, corners[8];
    CHECK(!map_ray_any(map, MAP_EVERYTHING, before, centre) ||
          !map_ray_any(map, MAP_EVERYTHING, v3_add(before, v3(0, 0, 0.5)), v3_add(centre, v3(0, 0, 0.5))));
    CHECK(feet().z > -1e-4);
    for (int i = 0; i < 8; i++) {
        corners[i] = v3_add(centre, v3_mul(v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1),
                                           v3_sub(v3(HALF_WIDTH, HALF_WIDTH, HALF_HEIGHT), v3_splat(1e-3))));
        for (int k = 0; k < i; k++)
            CHECK(!map_ray_any(map, MAP_EVERYTHING, corners[i], corners[k]));
    }
}

TEST(a_random_walk_never_ends_inside_or_under_a_real_mesh) {
    glob_t files;
    CHECK_INT(glob(check_shared_data("wild-west/castles/a/*.col"), 0, NULL, &files), 0);
    CHECK_INT(glob(check_shared_data("wild-west/houses/*.col"), GLOB_APPEND, NULL, &files), 0);
    struct random random = {9};
    int against = 0, raised = 0;
    for (size_t file = 0; file < files.gl_pathc; file++) {
        struct map_builder *builder = map_builder_create();
        fixture_add_grid(builder, 1, 100, 4, 0);
        fixture_add_file(builder, 2, files.gl_pathv[file]);
        fixture_place(builder, 1, v3(2900, 2900, 0), quat_identity());
        fixture_place(builder, 2, v3(2900, 2900, 1),
                      quat_from_euler(v3(file % 3 * 7.0, 0, random_between(&random, 0, 360))));
        struct map *map = fixture_bake(builder);
        course_start(map, 20);
        spawn(v3(2900, 2900, 40), RULES_DOCUMENTED);
        for (int tick = 0; tick < 1500; tick++) {
            check_context("%s, tick %d", files.gl_pathv[file], tick);
            if (tick % 10 == 0) {
                vec3 home = v3_scale(v3_sub(v3(2900, 2900, 0), feet()), 0.1);
                set_vector(
                    HERO, PROPERTY_INPUT,
                    v3_add(home, v3(random_between(&random, -1, 1), random_between(&random, -1, 1), 0)));
                set_number(HERO, PROPERTY_JUMP, random_below(&random, 3) == 0);
            }
            if (random_below(&random, 100) == 0)
                set_vector(HERO, PROPERTY_VELOCITY,
                           v3(random_between(&random, -20, 20), random_between(&random, -20, 20),
                              random_between(&random, -60, 25)));
            vec3 before = hero()->position;
            run_ticks(1);
            check_clear(map, before);
            against += (hero()->state & STATE_AGAINST_WALL) != 0;
            raised += hero()->state & STATE_ON_GROUND && feet().z > 0.1;
        }
    }
    globfree(&files);
    CHECK(against > 1000 && raised > 1000);
}
