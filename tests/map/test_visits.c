#include "common/rotation.h"
#include "tests/map/scenes.h"
#include "tests/support/check.h"

#include <string.h>

enum { MOST = 256 };

struct seen {
    int parts[3][MOST], placements[MOST], calls;
    bool stop;
};

static bool see_part(void *context, const struct map_part *part) {
    struct seen *seen = context;
    seen->parts[part->kind][part->index]++;
    seen->calls++;
    return !seen->stop;
}

static bool see_placement(void *context, const struct map_placement *placement) {
    struct seen *seen = context;
    seen->placements[placement->index]++;
    seen->calls++;
    return !seen->stop;
}

static uint32_t count_of(const struct map_model *model, int kind) {
    return kind == MAP_PART_FACE  ? model->face_count
           : kind == MAP_PART_BOX ? model->box_count
                                  : model->sphere_count;
}

static aabb bounds_of(const struct map_model *model, int kind, uint32_t index) {
    if (kind == MAP_PART_BOX)
        return aabb_make(map_vec3(model->boxes[index].min), map_vec3(model->boxes[index].max));
    if (kind == MAP_PART_SPHERE)
        return aabb_around(map_vec3(model->spheres[index].centre), v3_splat(model->spheres[index].radius));
    struct map_face face = model->faces[index];
    aabb box = aabb_include(aabb_empty(), map_vec3(model->vertices[face.a]));
    return aabb_include(aabb_include(box, map_vec3(model->vertices[face.b])),
                        map_vec3(model->vertices[face.c]));
}

static aabb random_box(struct random *random, vec3 near, double spread, double size) {
    vec3 centre = v3_add(near, scene_point(random, spread));
    return aabb_around(centre, v3_abs(scene_point(random, size)));
}

static bool meets_on_the_way(aabb box, vec3 by, double limit, aabb other) {
    for (int step = 0; step <= 40; step++) {
        vec3 moved = v3_scale(by, limit * step / 40);
        if (aabb_overlaps(aabb_make(v3_add(box.min, moved), v3_add(box.max, moved)), other))
            return true;
    }
    return false;
}

TEST(a_box_visits_exactly_the_parts_that_it_meets_and_a_sweep_misses_none) {
    struct random random = {11};
    struct map *map = scene_of_junk(&random, v3(0, 0, 0));
    int visits = 0;
    for (uint32_t round = 0; round < 600; round++) {
        const struct map_model *model = map_model_at(map, round % map_info(map)->model_count);
        aabb box = random_box(&random, aabb_centre(model->bounds), v3_length(aabb_half(model->bounds)) / 2,
                              round % 7);
        vec3 by = scene_point(&random, 20);
        double limit = round % 2 ? 1 : 0.4;
        struct seen still = {0}, swept = {0};
        CHECK(map_model_visit(model, box, see_part, &still));
        CHECK(map_model_visit_swept(model, box, by, &limit, see_part, &swept));
        visits += still.calls;
        for (int kind = 0; kind < 3; kind++) {
            for (uint32_t i = 0; i < count_of(model, kind); i++) {
                aabb bounds = bounds_of(model, kind, i);
                CHECK_INT(still.parts[kind][i], aabb_overlaps(bounds, box));
                CHECK(swept.parts[kind][i] >= meets_on_the_way(box, by, limit, bounds));
                CHECK(swept.parts[kind][i] <= aabb_overlaps(bounds, aabb_sweep(box, v3_scale(by, limit))));
            }
        }
    }
    CHECK(visits > 500);
    map_close(map);
}

TEST(placements_are_found_by_box_by_sweep_and_by_origin) {
    struct random random = {12};
    vec3 centre = v3(-2900, 2900, 50);
    struct map *map = scene_of_junk(&random, centre);
    int visits = 0;
    for (int round = 0; round < 300; round++) {
        aabb box = random_box(&random, centre, 60, 15);
        vec3 by = scene_point(&random, 60);
        double radius = random_between(&random, 0, 50);
        struct seen still = {0}, swept = {0}, near = {0};
        map_visit(map, MAP_EVERYTHING, box, see_placement, &still);
        map_visit_swept(map, MAP_EVERYTHING, box, by, &(double){1}, see_placement, &swept);
        map_visit_origins(map, MAP_EVERYTHING, box.min, radius, see_placement, &near);
        visits += still.calls;
        for (uint32_t i = 0; i < map_info(map)->placement_count; i++) {
            struct map_placement placement = map_placement_at(map, i);
            const struct map_model *model = placement.model;
            aabb tight = aabb_empty(),
                 loose = aabb_grow(aabb_transform(model->bounds, placement.transform), 0.05);
            for (uint32_t k = 0; k < model->vertex_count; k++)
                tight =
                    aabb_include(tight, transform_point(placement.transform, map_vec3(model->vertices[k])));
            CHECK(still.placements[i] >= aabb_overlaps(tight, box) &&
                  still.placements[i] <= aabb_overlaps(loose, box));
            CHECK(swept.placements[i] >= meets_on_the_way(box, by, 1, tight) && swept.placements[i] <= 1);
            CHECK_INT(near.placements[i], v3_distance(placement.transform.position, box.min) <= radius);
        }
    }
    CHECK(visits > 100);
    map_close(map);
}

TEST(endless_boxes_visit_everything_and_senseless_ones_nothing) {
    struct map *map = scene_of_junk(&(struct random){13}, v3(0, 0, 0));
    struct seen all = {0}, none = {0}, stopped = {.stop = true};
    aabb endless = aabb_around(v3_splat(0), v3_splat(INFINITY));
    map_visit(map, MAP_EVERYTHING, endless, see_placement, &all);
    map_visit_origins(map, MAP_EVERYTHING, v3_splat(0), INFINITY, see_placement, &all);
    map_visit_origins(map, MAP_EVERYTHING, v3_splat(0), 3e38, see_placement, &all);
    CHECK_INT(all.calls, 3 * map_info(map)->placement_count);
    map_visit(map, MAP_EVERYTHING, aabb_empty(), see_placement, &none);
    map_visit(map, MAP_EVERYTHING, aabb_around(v3(NAN, 0, 0), v3_splat(99)), see_placement, &none);
    map_visit_origins(map, MAP_EVERYTHING, v3_splat(0), -99, see_placement, &none);
    map_visit(map_empty(), MAP_EVERYTHING, endless, see_placement, &none);
    CHECK_INT(none.calls, 0);
    CHECK(!map_visit(map, MAP_EVERYTHING, endless, see_placement, &stopped));
    CHECK(!map_model_visit(map_model_at(map, 1), endless, see_part, &stopped));
    CHECK_INT(stopped.calls, 2);
    map_close(map);
}

TEST(worlds_and_interiors_match_as_documented) {
    static const struct {
        int32_t world, interior, asked_world, asked_interior;
        bool shows;
    } cases[] = {{-1, -1, 5, 7, true}, {-1, 0, 5, 0, true},  {-1, 0, 5, 1, false},       {-1, 3, 5, -1, true},
                 {-1, 13, 5, 0, true}, {-1, 13, 5, 7, true}, {-1, 7, 5, 13, false},      {1, 0, 1, 0, true},
                 {1, 0, 2, 0, false},  {1, 0, -5, 0, true},  {0, 0, INT32_MAX, 0, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        check_context("case %zu", i);
        struct map_builder *builder = map_builder_create();
        struct error error;
        fixture_add_grid(builder, 1, 1, 4, 0);
        CHECK(map_builder_place(builder, 1, transform_make(v3_splat(0), quat_identity()), cases[i].world,
                                cases[i].interior, &error));
        struct map *map = fixture_bake(builder);
        struct map_filter filter = {cases[i].asked_world, cases[i].asked_interior, NULL};
        struct seen seen = {0};
        map_visit(map, filter, aabb_around(v3_splat(0), v3_splat(1)), see_placement, &seen);
        CHECK_INT(seen.calls, cases[i].shows);
        CHECK_INT(map_ray_any(map, filter, v3(1, 0, 1), v3(1, 0, -1)), cases[i].shows);
        CHECK_INT(map_shows(map, filter, 0), cases[i].shows);
        map_close(map);
    }
}

TEST(a_point_is_inside_solids_and_closed_meshes) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    struct map_model_source solids = {.id = 2,
                                      .spheres = &(struct map_sphere){{10, 0, 0}, 2},
                                      .boxes = &(struct map_box){{-1, -1, -1}, {1, 1, 1}},
                                      .sphere_count = 1,
                                      .box_count = 1};
    CHECK(map_builder_add_model(builder, &solids, &error));
    fixture_add_box_mesh(builder, 1, aabb_around(v3_splat(0), v3_splat(5)), 0);
    fixture_add_grid(builder, 3, 1, 400, 0);
    fixture_place(builder, 1, v3(0, 0, 20), quat_from_euler(v3(0, 0, 30)));
    fixture_place(builder, 2, v3(100, 0, 20), quat_from_euler(v3(0, 0, 90)));
    fixture_place(builder, 3, v3(0, 0, 0), quat_identity());
    // One stands on the ground, and one is sunk in it.
    fixture_place(builder, 1, v3(-50, 0, 5), quat_identity());
    fixture_place(builder, 1, v3(-100, 0, 3), quat_identity());
    struct map *map = fixture_bake(builder);
    double depth = -1;
    for (int sunk = 0; sunk <= 1; sunk++) {
        CHECK(map_point_inside(map, MAP_EVERYTHING, v3(-49 - 50 * sunk, 2, 1), &depth));
        CHECK_NEAR(depth, 9 - 2 * sunk, 1e-9);
        CHECK(!map_point_inside(map, MAP_EVERYTHING, v3(-44 - 50 * sunk, 2, 1), &depth));
    }
    CHECK(map_point_inside(map, MAP_EVERYTHING, v3(1, 2, 22), &depth));
    CHECK_NEAR(depth, 3, 1e-9);
    CHECK(map_point_inside(map, MAP_EVERYTHING, v3(50, 50, -7), &depth));
    CHECK_NEAR(depth, 7, 1e-9);
    CHECK(map_point_inside(map, MAP_EVERYTHING, v3(100.5, 0.5, 20), &depth) && depth == 0);
    CHECK(map_point_inside(map, MAP_EVERYTHING, v3(100, 11.9, 20), &depth));
    CHECK(!map_point_inside(map, MAP_EVERYTHING, v3(101.9, 11.9, 20), &depth));
    CHECK(!map_point_inside(map, MAP_EVERYTHING, v3(1, 2, 10), &depth));
    CHECK(!map_point_inside(map, MAP_EVERYTHING, v3(1, 2, 26), &depth));
    map_close(map);
}
