#include "common/array.h"
#include "common/random.h"
#include "common/rotation.h"
#include "daemon/engine/collide/cylinders.h"
#include "daemon/engine/collide/shape.h"
#include "tests/support/check.h"
#include "tests/support/dice.h"
#include "world/command.h"

// Upright half of the time, because parallel faces are the hard case.
static struct convex random_convex(struct random *random, vec3 near, const struct hull *hull) {
    transform place = {v3_add(near, random_vector(random, -2, 2)),
                       random_below(random, 2) ? quat_identity()
                                               : quat_from_euler(random_vector(random, 0, 360))};
    vec3 size = random_vector(random, 0.05, 2);
    const struct shape shapes[] = {{sphere_spec(size.x)},
                                   {box_spec(size)},
                                   {cylinder_spec(size.x, size.z)},
                                   {capsule_spec(size.x / 2, size.x + size.z)},
                                   {{SHAPE_HULL}, hull}};
    uint32_t pick = random_below(random, COUNT_OF(shapes) + 1);
    if (pick < COUNT_OF(shapes))
        return shape_convex(&shapes[pick], place);
    return convex_triangle(transform_point(place, v3(-100, -size.y, 0)),
                           transform_point(place, v3(100, -size.y, 0)), transform_point(place, v3(0, 50, 0)));
}

// The width of the empty slab between the two along `normal`: no distance can be less.
static double slab(const struct convex *a, const struct convex *b, vec3 normal) {
    return v3_dot(normal, v3_sub(convex_support(a, v3_neg(normal)), convex_support(b, normal))) - a->radius -
           b->radius;
}

TEST(distances_and_sweeps_are_proved_by_a_separating_slab) {
    struct random random = {7};
    vec3 cloud[20];
    for (size_t i = 0; i < COUNT_OF(cloud); i++)
        cloud[i] = random_vector(&random, -1, 1);
    struct hull *hull = hull_build(cloud, COUNT_OF(cloud));
    int hits = 0, overlaps = 0;
    for (int round = 0; round < 20000; round++) {
        vec3 near = v3_splat(round % 2 * 2900), motion = random_vector(&random, -5, 5);
        struct convex a = random_convex(&random, near, hull), b = random_convex(&random, near, hull);
        check_context("round %d, kinds %d and %d", round, a.kind, b.kind);
        struct convex_gap gap = convex_distance(&a, &b);
        if (gap.distance <= 0) {
            overlaps++;
            for (int i = 0; i < 20; i++)
                CHECK(slab(&a, &b, v3_normalize(random_vector(&random, -1, 1))) < 1e-6);
            continue;
        }
        CHECK_NEAR(slab(&a, &b, gap.normal), gap.distance, 1e-4);
        struct convex_hit hit = {.fraction = 1};
        bool touched = convex_sweep(&a, motion, &b, &hit);
        for (int i = 0; i < 8; i++) {
            struct convex earlier = convex_moved(&a, v3_scale(motion, hit.fraction * (i + 0.9) / 8));
            CHECK(convex_distance(&earlier, &b).distance > 0);
        }
        if (touched) {
            hits++;
            struct convex arrived = convex_moved(&a, v3_scale(motion, hit.fraction));
            CHECK_NEAR(convex_distance(&arrived, &b).distance, 0, 2e-6);
            CHECK_NEAR(slab(&arrived, &b, hit.normal), 0, 2e-3);
            CHECK(v3_dot(hit.normal, motion) < 0);
        }
    }
    CHECK(hits > 2000 && overlaps > 2000);
    free(hull);
}

TEST(a_point_is_as_far_from_a_box_and_a_cylinder_as_geometry_says) {
    struct random random = {8};
    for (int round = 0; round < 5000; round++) {
        transform place = {random_vector(&random, -3000, 3000),
                           quat_from_euler(random_vector(&random, 0, 360))};
        vec3 half = random_vector(&random, 0.01, 2), local = random_vector(&random, -3, 3);
        struct convex point = convex_sphere(transform_point(place, local), 0), box = convex_box(place, half);
        struct convex cylinder = shape_convex(&(struct shape){cylinder_spec(half.x, 2 * half.z)}, place);
        vec3 past = v3_max(v3_sub(v3_abs(local), half), v3_splat(0));
        CHECK_NEAR(convex_distance(&point, &box).distance, v3_length(past), 1e-8);
        CHECK_NEAR(convex_distance(&point, &cylinder).distance,
                   hypot(max_of(hypot(local.x, local.y) - half.x, 0), past.z), 1e-6);
    }
}

static bool is_round_sided(const struct convex *convex) {
    return convex->kind == CONVEX_CYLINDER || convex->kind == CONVEX_CAPSULE;
}

TEST(cylinders_and_capsules_get_the_distance_of_gjk_and_seldom_need_it) {
    struct random random = {3};
    static const struct hull unused;
    int tried = 0, found = 0;
    while (tried < 5000) {
        vec3 near = v3_splat(tried % 2 * 2900);
        struct convex a = random_convex(&random, near, &unused), b = random_convex(&random, near, &unused);
        struct convex_gap exact, gap;
        if (!is_round_sided(&a) || !is_round_sided(&b))
            continue;
        check_context("round %d", tried);
        if ((exact = convex_distance(&a, &b)).distance <= 0) {
            CHECK(!cylinders_gap(&a, &b, INFINITY, 1e-6, &gap) || gap.distance <= 1e-6);
            continue;
        }
        // Every other pair is as near as a contact.
        if (tried++ % 4 < 2) {
            a.centre = v3_add_scaled(a.centre, exact.normal, 0.008 - exact.distance);
            exact = convex_distance(&a, &b);
        }
        gap = convex_gap_within(&a, &b, v3(0, 0, 1), exact.distance / 2, 1e-6);
        CHECK(slab(&a, &b, gap.normal) > exact.distance / 2);
        if (!cylinders_gap(&a, &b, INFINITY, 1e-6, &gap))
            continue;
        found++;
        CHECK_NEAR(gap.distance, exact.distance, 2e-6);
        CHECK_NEAR(slab(&a, &b, gap.normal), exact.distance, 2e-6);
        struct convex on_b = convex_sphere(gap.point, 1e-5),
                      on_a = convex_moved(&on_b, v3_scale(gap.normal, gap.distance));
        CHECK(convex_overlap(&on_a, &a) && convex_overlap(&on_b, &b));
    }
    CHECK_THAT(found > 0.9 * tried, "it found %d of %d", found, tried);
}
