// Short runs of the measured scenes, and bodies of every shape thrown among walls and on real meshes.
#include "common/random.h"
#include "common/rotation.h"
#include "tests/follow/scenes.h"
#include "tests/follow/watch.h"
#include "tests/map/fixtures.h"
#include "tests/support/dice.h"

static void check_scene(enum scene scene, double from, double until) {
    struct reading reading = scene_run(scene, 1, from, until);
    check_quality(&reading, 0.1);
    CHECK(reading.traffic.updates > 0);
    CHECK_NEAR(reading.traffic.updates, 0, scene_goal(scene));
}

TEST(pool) {
    check_scene(SCENE_POOL, 6, 24);
}

TEST(waves) {
    check_scene(SCENE_WAVES, 0, 9.9);
}

TEST(crowd) {
    check_scene(SCENE_CROWD, 3, 7);
}

TEST(a_crowd_at_rest_sends_nothing) {
    struct reading reading = scene_run(SCENE_CROWD_AT_REST, 1, 2, 4);
    CHECK_NEAR(reading.traffic.rpcs, 0, 0);
    CHECK_INT(reading.rests, 500);
    check_quality(&reading, 0.1);
}

TEST(a_rain_stays_at_the_cap) {
    struct traffic traffic = scene_run(SCENE_RAIN, 1, 2, 6).traffic;
    CHECK(traffic.most_updates <= 1000 && traffic.most_rpcs <= 1000);
    // Some moves take two RPCs, so of the two limits this is the one that it meets.
    CHECK_THAT(traffic.rpcs > 900, "%g RPCs and %g updates a second", traffic.rpcs, traffic.updates);
}

static int throw_anything(struct random *random, vec3 from) {
    double size = random_between(random, 0.15, 0.6);
    const struct shape_spec shapes[] = {sphere_spec(size / 2), box_spec(v3(size, 0.3, 0.2)),
                                        cylinder_spec(size / 2, 0.5), capsule_spec(0.1, 0.3 + size)};
    struct body body = rig_ball(1, from);
    body.shape = shapes[random_below(random, COUNT_OF(shapes))];
    // A model's origin is often not its centre.
    body.shape.offset = random_below(random, 4) ? v3_splat(0) : random_vector(random, -0.15, 0.15);
    body.rotation = quat_from_turn(random_vector(random, -2, 2));
    body.velocity = random_vector(random, -5, 5);
    body.spin = random_vector(random, -6, 6);
    body.bounce = random_between(random, 0, 0.7);
    body.rolling_friction = 0.3;
    return rig_create(body);
}

TEST_CASES(every_shape_keeps_the_bounds_in_a_yard_of_blocks, 2) {
    vec3 origin = number ? v3(2900, 2900, 0) : v3_splat(0);
    struct random random = {1 + number};
    rig_start((struct rig_options){.origin = origin});
    for (int i = 0; i < 49; i++) {
        vec3 size = v3_add(v3(0.85, 0.85, 0.85), random_vector(&random, -0.8, 0.8));
        rig_create(
            rig_wall(size, v3_add(origin, v3(2 * (i % 7) - 6, 2 * (i - i % 7) / 7.0 - 6, size.z / 2))));
    }
    struct gauge *gauge = gauge_start(0, 0);
    for (int i = 0; i < 60; i++) {
        throw_anything(&random, v3_add(origin, v3(i % 8 - 4, i % 5 - 2, 2.5)));
        rig_run(0.1);
    }
    rig_run(5);
    struct reading reading = gauge_finish(gauge);
    check_quality(&reading, 0.1);
    CHECK(reading.rests > 30);
    rig_stop();
}

// Ten bodies of that shape tumble to rest.
static void check_tossed(struct shape_spec shape) {
    struct random random = {5};
    struct gauge *gauge = gauge_start(0, 0);
    for (int i = 0; i < 10; i++) {
        struct body body = rig_box(v3_splat(1), v3(0, 9 * i, 2));
        body.shape = shape;
        body.velocity = random_vector(&random, -3, 3);
        body.spin = random_vector(&random, -6, 6);
        rig_create(body);
    }
    rig_run(6);
    struct reading reading = gauge_finish(gauge);
    check_quality(&reading, 0.1);
    CHECK_INT(reading.rests, 10);
    CHECK_NEAR(reading.traffic.updates / reading.awake, 0, 7);
}

// Its four walls reach the corners of the box that the gauge takes it for.
TEST(a_square_tube_tumbles_and_lands_within_the_bounds) {
    struct shape_part parts[4];
    for (int i = 0; i < 4; i++) {
        quat turn = quat_from_turn(v3(0, 0, i * PI / 2));
        parts[i] = (struct shape_part){
            SHAPE_BOX, {0.04, 0.5, 0.4}, v3_add(v3(0.3, 0, 0.2), quat_rotate(turn, v3(0.23, 0, 0))), turn, 1};
    }
    struct error error;
    struct compound *tube = compound_create(&(struct compound_spec){{parts, 4}}, hull_build, &error);
    rig_start((struct rig_options){0});
    rig.compound = tube;
    check_tossed(compound_shape(tube).spec);
    rig_stop();
    compound_destroy(tube);
}

TEST(a_hull_whose_origin_is_a_corner_follows_as_a_box_would) {
    vec3 corners[8], size = {0.6, 0.4, 0.3};
    for (int i = 0; i < 8; i++)
        corners[i] = v3_mul(size, v3(i & 1, i >> 1 & 1, i >> 2));
    struct hull *hull = hull_build(corners, 8);
    rig_start((struct rig_options){0});
    rig.hull = hull;
    struct shape_spec shape = box_spec(size);
    shape.kind = SHAPE_HULL;
    shape.offset = v3_scale(size, 0.5);
    check_tossed(shape);
    rig_stop();
    free(hull);
}

TEST(a_crate_that_bobs_in_water_is_not_aimed_at_the_bottom) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    const vec3 sea[] = {{-50, -50, 0}, {50, -50, 0}, {-50, 50, 0}, {50, 50, 0}};
    fixture_require(map_builder_add_water(builder, sea, 4, &error), &error);
    struct map *map = fixture_bake(builder);
    rig_start((struct rig_options){.map = map});
    struct body crate = rig_box(v3_splat(0.8), v3(0, 0, 1));
    crate.buoyancy = 2;
    crate.velocity = v3(2, 0, 0);
    rig_create(crate);
    struct gauge *gauge = gauge_start(-50, 0);
    rig_run(8);
    struct reading reading = gauge_finish(gauge);
    check_quality(&reading, 0.1);
    CHECK_NEAR(reading.traffic.updates, 0, 5);
    rig_stop();
    map_close(map);
}

// A blow can press a body into a wall for a few steps. A move that finds no room ahead must not end there.
TEST(a_crate_pressed_into_a_wall_is_aimed_out_of_it) {
    rig_start((struct rig_options){0});
    rig_create(rig_wall(v3(400, 1, 4), v3(0, -0.5, 2)));
    enum { CRATES = 40 };
    for (int i = 0; i < CRATES; i++)
        rig_create(rig_box(v3_splat(0.8), v3(4 * i, 0.42, 0.4)));
    rig_run(2);
    struct gauge *gauge = gauge_start(0, 0);
    for (int i = 0; i < CRATES; i++) {
        struct body crate = rig_box(v3_splat(0.8), v3(4 * i + 0.82 + 0.005 * i, 0.3, 0.45));
        crate.velocity = v3(-4, 0, 1);
        rig_create(crate);
    }
    rig_run(1);
    struct reading reading = gauge_finish(gauge);
    CHECK(reading.body_depth > 0.04);
    CHECK_NEAR(reading.end_depth, 0, 0.02);
    rig_stop();
}

static bool misses(void *solid, const struct part *part) {
    return !convex_overlap(solid, &part->convex);
}

// By a search of its own, so that nothing rests on what the planner gathered.
static bool is_inside_map(const struct body *body, transform place, double depth) {
    struct convex solid = shape_convex(&(struct shape){body->shape}, place);
    solid = convex_shrunk(&solid, depth);
    return !sim_visit_parts(engine_sim(rig.engine), convex_bounds(&solid), -1, -1, COLLIDE_MAP, misses,
                            &solid);
}

static void check_targets_clear(void *checked) {
    for (size_t i = 0; i < rig.result.moves.count; i++) {
        const struct move *move = &rig.result.moves.items[i];
        const struct body *body = rig_body(rig_id(move->handle));
        // A resting object goes exactly where its body is, even if the simulation has left that too deep.
        if (move->rest)
            continue;
        CHECK_THAT(!is_inside_map(body, transform_make(move->position, move->rotation), 0.02),
                   "body %d is aimed into the map at step %d", body->id, (int)rig.step);
        ++*(int *)checked;
    }
}

static void throw_on_map(struct map *map, vec3 centre, double reach) {
    struct random random = {3};
    int checked = 0;
    rig_start((struct rig_options){.map = map});
    rig.on_step = check_targets_clear;
    rig.step_context = &checked;
    for (int i = 0; i < 60; i++) {
        throw_anything(&random, v3_add(centre, v3_mul(random_vector(&random, -reach, reach), v3(1, 1, 0))));
        rig_run(0.05);
    }
    rig_run(5);
    CHECK(checked > 500);
    rig_stop();
    map_close(map);
}

TEST(no_move_ends_inside_rough_ground) {
    enum { CELLS = 80 };
    static struct map_vertex vertices[(CELLS + 1) * (CELLS + 1)];
    struct random random = {4};
    for (int row = 0; row <= CELLS; row++) {
        for (int column = 0; column <= CELLS; column++) {
            vertices[row * (CELLS + 1) + column] =
                (struct map_vertex){(float)(column - CELLS / 2.0) / 2, (float)(row - CELLS / 2.0) / 2,
                                    (float)random_between(&random, 0, 0.25)};
        }
    }
    struct map_builder *builder = map_builder_create();
    fixture_add_sheet(builder, FIXTURE_MODEL, vertices, CELLS, 0);
    fixture_place(builder, FIXTURE_MODEL, v3_splat(0), quat_identity());
    throw_on_map(fixture_bake(builder), v3(0, 0, 2), 8);
}

TEST(no_move_ends_inside_a_real_mesh) {
    struct map *map = fixture_file_map(check_shared_data("wild-west/vikingship.col"),
                                       transform_make(v3_splat(0), quat_identity()));
    aabb bounds = map_info(map)->bounds;
    throw_on_map(map, v3(aabb_centre(bounds).x, aabb_centre(bounds).y, bounds.max.z + 1),
                 min_of(aabb_half(bounds).x, aabb_half(bounds).y) / 2);
}
