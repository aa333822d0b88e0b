#include "daemon/engine/collide/hull.h"
#include "tests/support/check.h"
#include "world/command.h"

#include <stdlib.h>

// The corner of a unit cube: its centre is at a quarter, and one kilogram has moments of 3/40 and products
// of 1/80.
static const vec3 CORNER[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static struct shape corner_shape(const struct hull *hull) {
    return (struct shape){{SHAPE_HULL, v3_splat(1), hull->centre, 2}, hull};
}

TEST(a_ray_enters_from_outside_only) {
    struct shape ball = {sphere_spec(1)};
    transform place = transform_make(v3(5, 0, 0), quat_identity());
    struct map_hit hit;
    CHECK(shape_ray(&ball, place, v3(0, 0.6, 0), v3(10, 0.6, 0), &hit));
    CHECK_NEAR(hit.fraction, 0.42, 1e-12);
    CHECK_VEC(hit.normal, v3(-0.8, 0.6, 0), 1e-12);
    CHECK(!shape_ray(&ball, place, v3(5, 0.6, 0), v3(15, 0.6, 0), &hit));
    CHECK(!shape_ray(&ball, place, v3(0, 1.001, 0), v3(10, 1.001, 0), &hit));
}

TEST(a_ray_meets_the_faces_of_a_hull) {
    struct hull *hull = hull_build(CORNER, 4);
    struct shape shape = corner_shape(hull);
    transform place = transform_make(v3_splat(0), quat_identity());
    struct map_hit hit;
    CHECK(shape_ray(&shape, place, v3(0.2, 0.3, 1), v3(0.2, 0.3, 0), &hit));
    CHECK_NEAR(hit.fraction, 0.5, 1e-5);
    CHECK_VEC(hit.normal, v3_splat(sqrt(1.0 / 3)), 1e-5);
    CHECK(!shape_ray(&shape, place, v3(0.6, 0.6, 1), v3(0.6, 0.6, -1), &hit));
    CHECK(!shape_ray(&shape, place, v3_splat(0.1), v3_splat(2), &hit));
    free(hull);
}

TEST(the_record_of_a_hull_is_spun_by_its_true_tensor) {
    struct hull *hull = hull_build(CORNER, 4);
    struct shape shape = corner_shape(hull);
    struct body body = body_defaults(BODY_MOVING);
    body.mass = 80;
    body_take_shape(&body, &shape);
    // The tensor is 6 on the diagonal and 1 off it, so a moment of 1 about z gives (-1, -1, 7) / 40.
    struct impulse push = {.impulse = {0, 1, 0}, .at_point = true, .point = {1.25, 0.25, 0.25}};
    body_apply(&body, &(struct command){COMMAND_PUSH, .push = push});
    CHECK_VEC(body.spin, v3(-0.025, -0.025, 0.175), 1e-5);
    free(hull);
}
