#include "common/array.h"
#include "common/random.h"
#include "common/rotation.h"
#include "tests/map/brute.h"
#include "tests/map/fixtures.h"
#include "tests/map/scenes.h"
#include "tests/support/check.h"

TEST(a_floor_is_hit_from_either_side) {
    struct map *map = fixture_flat_map(v3(2900, -2900, 5), 8, 4);
    struct map_hit hit;
    CHECK(map_ray(map, MAP_EVERYTHING, v3(2901, -2903, 15), v3(2901, -2903, -25), &hit));
    CHECK(hit.fraction == 0.25 && !hit.back && hit.model == FIXTURE_MODEL);
    CHECK_VEC(hit.normal, v3(0, 0, 1), 0);
    CHECK(map_ray(map, MAP_EVERYTHING, v3(2901, -2903, -25), v3(2901, -2903, 15), &hit));
    CHECK(hit.fraction == 0.75 && hit.back);
    CHECK_VEC(hit.normal, v3(0, 0, -1), 0);
    CHECK(map_ray(map, MAP_EVERYTHING, v3(2901, -2903, 5), v3(2901, -2903, 0), &hit) && hit.fraction == 0);
    CHECK(map_ray(map, MAP_EVERYTHING, v3(2901, -2903, 9), v3(2901, -2903, 5), &hit) && hit.fraction == 1);
    CHECK(!map_ray_any(map, MAP_EVERYTHING, v3(2901, -2903, 9), v3(2901, -2903, 5.00001)));
    CHECK(!map_ray_any(map, MAP_EVERYTHING, v3(2916.00001, -2903, 9), v3(2916.00001, -2903, 0)));
    CHECK(!map_ray_any(map, MAP_EVERYTHING, v3(2800, -2903, 5), v3(3000, -2901, 5)));
    map_close(map);
}

TEST(unusable_segments_hit_nothing_and_leave_the_hit_alone) {
    struct map *map = fixture_flat_map(v3(0, 0, 0), 2, 4);
    const vec3 ends[][2] = {{{1, 1, 0}, {1, 1, 0}},          {{NAN, 1, 1}, {1, 1, -1}},
                            {{1, 1, 1}, {1, 1, -INFINITY}},  {{1, 1, INFINITY}, {1, 1, -1}},
                            {{1, 1, 1e300}, {1, 1, -1e300}}, {{3e38, 3e38, 3e38}, {-3e38, 3e38, -3e38}}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        struct map_hit hit = {.fraction = 7};
        CHECK(!map_ray(map, MAP_EVERYTHING, ends[i][0], ends[i][1], &hit) && hit.fraction == 7);
        CHECK(!map_model_ray(map_model_at(map, 0), ends[i][0], ends[i][1], &hit));
    }
    CHECK(map_ray_any(map, MAP_EVERYTHING, v3(1, 1, 1), v3(1, 1, -3e38)));
    CHECK(!map_ray_any(map_empty(), MAP_EVERYTHING, v3(1, 1, 1), v3(1, 1, -1)));
    map_close(map);
}

TEST(a_ray_from_inside_a_solid_does_not_report_it) {
    struct map_model_source source = {.id = -2000,
                                      .spheres = &(struct map_sphere){{10, 0, 0}, 2, 7},
                                      .boxes = &(struct map_box){{-1, -1, -1}, {1, 1, 1}, 8},
                                      .sphere_count = 1,
                                      .box_count = 1};
    struct error error;
    struct map_model *model = map_model_create(&source, &error);
    struct map_hit hits[4];
    CHECK_INT(map_model_ray_all(model, v3(-5, 0, 0), v3(15, 0, 0), hits, 4), 2);
    CHECK(hits[0].surface == 8 && hits[1].surface == 7 && hits[1].model == -2000);
    CHECK_NEAR(hits[0].fraction, 4.0 / 20, 1e-15);
    CHECK_NEAR(hits[1].fraction, 13.0 / 20, 1e-15);
    CHECK_INT(map_model_ray_all(model, v3(0, 0, 0), v3(15, 0, 0), hits, 4), 1);
    CHECK_INT(hits[0].kind, MAP_PART_SPHERE);
    CHECK(!map_model_ray(model, v3(9, 0, 0), v3(15, 0, 0), hits));
    map_model_destroy(model);
}

TEST(generated_scenes_agree_with_brute_force) {
    int hits = 0, rays = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        struct random random = {seed};
        struct map *map = scene_of_junk(&random, seed % 2 ? v3(0, 0, 0) : v3(2900, -2900, 1000));
        for (int i = 0; i < 150; i++, rays++) {
            check_context("seed %d, ray %d", (int)seed, i);
            struct fixture_ray ray = scene_ray(map, &random);
            hits += check_ray(map, ray.from, ray.to);
        }
        map_close(map);
    }
    CHECK(hits > rays / 4 && hits < rays);
}

TEST(the_synthetic_map_agrees_with_brute_force) {
    struct map *map = synthetic_map((struct synthetic){3, 0.002});
    struct fixture_ray rays[120];
    synthetic_rays(map, SYNTHETIC_RAYS_100M, 1, rays, 80);
    synthetic_rays(map, SYNTHETIC_RAYS_GROUND, 2, rays + 80, 40);
    int hits = 0;
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        hits += check_ray(map, rays[i].from, rays[i].to);
    CHECK(hits > 50);
    map_close(map);
}

// From inside a closed mesh, every ray must come out through it, exactly once if the mesh is convex.
TEST(no_ray_leaks_through_the_edges_or_corners_of_a_closed_mesh) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        struct random random = {seed};
        struct map_builder *builder = map_builder_create();
        double radius = seed % 2 ? 0.4 : 150;
        scene_add_globe(builder, 1, radius);
        fixture_place(builder, 1, scene_point(&random, 3000),
                      seed > 2 ? scene_rotation(&random) : quat_identity());
        struct map *map = fixture_bake(builder);
        struct map_placement globe = map_placement_at(map, 0);
        for (uint32_t i = 0; i < 3 * globe.model->face_count; i++) {
            check_context("seed %d, ray %u", (int)seed, i);
            vec3 target = transform_point(globe.transform, scene_edge_point(globe.model, i / 3, &random));
            vec3 from = v3_add(globe.transform.position, scene_point(&random, i % 3 ? radius / 2 : 0));
            struct map_hit hits[8];
            CHECK_INT(map_ray_all(map, MAP_EVERYTHING, from, v3_lerp(from, target, 2), hits, 8), 1);
            CHECK_NEAR(hits[0].fraction, 0.5, 1e-6);
        }
        map_close(map);
    }
}

TEST(no_ray_leaks_through_the_seams_between_placements) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, 1, 4, 25, 0);
    for (int i = 0; i < 4; i++)
        fixture_place(builder, 1, v3(i & 1 ? 2950 : 2850, i & 2 ? 2950 : 2850, 7),
                      quat_from_euler(v3(0, 0, 90 * i)));
    struct map *map = fixture_bake(builder);
    struct random random = {5};
    for (int i = 0; i < 4000; i++) {
        double along =
            i % 4 < 2 ? random_between(&random, 2801, 2999) : 2825 + 25.0 * random_below(&random, 7);
        vec3 target = i % 2 ? v3(2900, along, 7) : v3(along, 2900, 7),
             away = scene_point(&random, i % 3 ? 90 : 0);
        away.z = i % 5 ? 30 : -0.5;
        struct map_hit hit;
        CHECK(map_ray(map, MAP_EVERYTHING, v3_add(target, away), v3_sub(target, away), &hit));
        CHECK_NEAR(hit.fraction, 0.5, 1e-9);
    }
    map_close(map);
}

TEST(a_long_ray_finds_a_tiny_face_far_from_the_origin) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, 1, 1, 0.001, 0);
    vec3 centre = v3(2999.5, -2999.25, 1000);
    fixture_place(builder, 1, centre, quat_from_euler(v3(30, 45, 60)));
    fixture_place(builder, 1, v3(-3000, 3000, 0), quat_identity());
    struct map *map = fixture_bake(builder);
    vec3 from = v3(-3000, 2000, -50), beside = v3_add(centre, v3(0, 0, 0.001));
    struct map_hit hit;
    CHECK(map_ray(map, MAP_EVERYTHING, from, v3_lerp(from, centre, 2), &hit));
    CHECK_VEC(v3_lerp(from, centre, 2 * hit.fraction), centre, 1e-9);
    CHECK(!map_ray_any(map, MAP_EVERYTHING, from, v3_lerp(from, beside, 2)));
    map_close(map);
}

// Sizes that grow geometrically make the area heuristic peel off one face at a time.
TEST(a_lopsided_mesh_and_a_heap_of_equal_placements_still_bake) {
    enum { FACES = 3000 };
    static struct map_vertex vertices[3 * FACES];
    static uint32_t corners[3 * FACES];
    for (uint32_t i = 0; i < 3 * FACES; i++) {
        uint32_t face = i / 3;
        float size = (float)(1e5 * pow(0.98, face));
        vertices[i] = (struct map_vertex){i % 3 == 1 ? size : 0, i % 3 == 2 ? size : 0, size};
        corners[i] = i;
    }
    struct map_builder *builder = map_builder_create();
    struct map_model_source source = {
        .id = 1, .vertices = vertices, .corners = corners, .vertex_count = 3 * FACES, .face_count = FACES};
    struct error error;
    CHECK(map_builder_add_model(builder, &source, &error));
    fixture_place(builder, 1, v3(0, 0, 0), quat_identity());
    fixture_add_grid(builder, 2, 1, 1, 0);
    for (int i = 0; i < 500; i++)
        fixture_place(builder, 2, v3(-9, -9, 1), quat_identity());
    struct map *map = fixture_bake(builder);
    CHECK(check_ray(map, v3(0.1, 0.1, 0), v3(0.1, 0.1, 5)));
    static struct map_hit hits[600];
    CHECK_INT(map_ray_all(map, MAP_EVERYTHING, v3(-9, -9, 5), v3(-9, -9, 0), hits, 600), 500);
    map_close(map);
}
