#include "common/array.h"
#include "common/random.h"
#include "common/rotation.h"
#include "daemon/engine/collide/shape.h"
#include "tests/support/check.h"
#include "world/command.h"

static void check_sound(const struct hull *hull) {
    size_t half_edges = 0;
    for (size_t i = 0; i < hull->face_count; i++)
        half_edges += hull->faces[i].count;
    CHECK_INT(2 * (hull->point_count + hull->face_count), half_edges + 4);
    for (size_t i = 0; i < hull->face_count; i++) {
        const struct hull_face *face = &hull->faces[i];
        for (size_t k = 0; k < hull->point_count; k++)
            CHECK(v3_dot(face->normal, hull->points[k]) <= face->offset + 1e-9);
        for (int k = 0; k < face->count; k++) {
            vec3 p[3];
            for (int n = 0; n < 3; n++)
                p[n] = hull->points[hull->loops[face->first + (k + n) % face->count]];
            CHECK_NEAR(v3_dot(face->normal, p[0]), face->offset, 1e-9);
            CHECK(v3_dot(face->normal, v3_cross(v3_sub(p[1], p[0]), v3_sub(p[2], p[1]))) > 0);
        }
    }
}

TEST(a_block_of_grid_points_gives_a_box) {
    vec3 points[125];
    for (int i = 0; i < 125; i++) {
        int n = i * 37 % 125, row = n / 5 % 5, layer = n / 25;
        points[i] = v3(10 + n % 5 * 0.25, row * 0.5, layer * 0.75);
    }
    struct hull *hull = hull_build(points, 125);
    check_sound(hull);
    CHECK_INT(hull->point_count, 8);
    CHECK_INT(hull->face_count, 6);
    CHECK_NEAR(hull->volume, 6, 1e-12);
    CHECK_VEC(hull->centre, v3(10.5, 1, 1.5), 1e-12);
    CHECK_VEC(hull->unit_inertia.x, v3((4 + 9) / 12.0, 0, 0), 1e-12);
    CHECK_VEC(hull->unit_inertia.z, v3(0, 0, (1 + 4) / 12.0), 1e-12);
    CHECK_NEAR(hull->inner_radius, 0.5, 1e-12);
    free(hull);
}

TEST(a_hull_holds_every_point_of_a_coarse_cloud) {
    struct random random = {4};
    for (int round = 0; round < 300; round++) {
        vec3 points[60];
        uint32_t cells = 2 + random_below(&random, 8);
        for (size_t i = 0; i < COUNT_OF(points); i++)
            points[i] =
                v3(random_below(&random, cells), random_below(&random, cells), random_below(&random, cells));
        struct hull *hull = hull_build(points, COUNT_OF(points));
        check_sound(hull);
        for (size_t i = 0; i < COUNT_OF(points); i++)
            for (size_t k = 0; k < hull->face_count; k++)
                CHECK(v3_dot(hull->faces[k].normal, v3_sub(points[i], hull->centre)) <=
                      hull->faces[k].offset + 1e-9);
        free(hull);
    }
}

TEST(a_fine_ball_keeps_the_limit_of_corners) {
    struct random random = {5};
    static vec3 points[5000];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = v3_normalize(v3(random_between(&random, -1, 1), random_between(&random, -1, 1),
                                    random_between(&random, -1, 1)));
    struct hull *hull = hull_build(points, COUNT_OF(points));
    check_sound(hull);
    CHECK_INT(hull->point_count, HULL_POINTS_LIMIT);
    CHECK(hull->inner_radius > 0.9);
    free(hull);
}

TEST(flat_clouds_have_no_hull) {
    vec3 square[4], same[4] = {0};
    for (int i = 0; i < 4; i++)
        square[i] = quat_rotate(quat_from_euler(v3(10, 20, 30)), v3(i & 1, i >> 1, 0));
    CHECK(!hull_build(square, 4));
    CHECK(!hull_build(same, 4));
}

TEST(volume_and_inertia_agree_with_sampling) {
    struct shape_spec along_x = capsule_spec(0.3, 1.6);
    along_x.axis = 0;
    along_x.size = v3(1.6, 0.6, 0.6);
    const struct shape_spec specs[] = {sphere_spec(0.7), box_spec(v3(0.6, 1, 1.4)), cylinder_spec(0.5, 1.2),
                                       along_x};
    struct random random = {6};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        struct shape shape = {specs[i]};
        struct convex solid = shape_convex(&shape, transform_make(v3_splat(0), quat_identity()));
        vec3 size = specs[i].size, moments = {0};
        int inside = 0, samples = 40000;
        for (int k = 0; k < samples; k++) {
            vec3 p = v3_mul(size, v3(random_between(&random, -0.5, 0.5), random_between(&random, -0.5, 0.5),
                                     random_between(&random, -0.5, 0.5)));
            struct convex point = convex_sphere(p, 0);
            if (convex_overlap(&point, &solid)) {
                inside++;
                moments = v3_add(moments, v3_sub(v3_splat(v3_length2(p)), v3_mul(p, p)));
            }
        }
        check_context("shape %zu", i);
        CHECK_NEAR(shape_volume(&shape) / (size.x * size.y * size.z), (double)inside / samples, 0.01);
        mat3 inertia = shape_unit_inertia(&shape);
        CHECK_VEC(v3(inertia.x.x, inertia.y.y, inertia.z.z), v3_scale(moments, 1.0 / inside), 0.004);
    }
}
