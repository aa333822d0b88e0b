#include "tests/sim/lab.h"

static struct shape_spec lying(struct shape_spec spec, uint32_t axis) {
    double width = spec.size.x, length = spec.size.z;
    spec.size = v3(axis == 0 ? length : width, axis == 1 ? length : width, axis == 2 ? length : width);
    spec.axis = axis;
    return spec;
}

enum { SHAPE_COUNT = 9, HULL_SHAPE = 8 };

// Each is about 0.6 m across.
static uint64_t add_shape(struct lab *lab, int index, struct body body) {
    body.shape = index == 0   ? sphere_spec(0.3)
                 : index <= 3 ? lying(cylinder_spec(0.3, 0.7), (uint32_t)index - 1)
                 : index <= 6 ? lying(capsule_spec(0.3, 0.9), (uint32_t)index - 4)
                              : box_spec(v3(0.7, 0.6, 0.5));
    return index == HULL_SHAPE ? lab_add_box_hull(lab, body) : lab_add(lab, body);
}

TEST(every_shape_rests_on_every_ground) {
    for (enum ground ground = GROUND_MAP; ground <= GROUND_STATIC_MESH; ground++) {
        struct lab lab = lab_at((struct site){ground, {-2900, 1000, 50}});
        for (int i = 0; i < 2 * SHAPE_COUNT; i++) {
            check_context("ground %d, shape %d", ground, i);
            struct body body = moving(sphere_spec(1), v3(0.1, 0.2, 1.5));
            body.rolling_friction = 0.5;
            if (i >= SHAPE_COUNT)
                body.rotation = quat_from_euler(v3(25, 10, 40));
            uint64_t handle = add_shape(&lab, i % SHAPE_COUNT, body);
            lab_settle(&lab, 20);
            CHECK_NEAR(lab_bounds(&lab, handle).min.z, 0, 0.002);
            lab_destroy(&lab, handle);
        }
        lab_close(&lab);
    }
}

TEST(every_pair_of_shapes_collides_and_keeps_its_momentum) {
    for (int i = 0; i < SHAPE_COUNT * SHAPE_COUNT; i++) {
        check_context("shapes %d and %d", i / SHAPE_COUNT, i % SHAPE_COUNT);
        struct lab lab = lab_empty();
        struct body body = undamped(sphere_spec(1), v3(0, 0, 0));
        body.gravity = 0;
        body.bounce = 0.8;
        body.mass = 3;
        uint64_t target = add_shape(&lab, i / SHAPE_COUNT, body);
        body.position.x = -2.03;
        body.velocity.x = 8;
        body.mass = 1;
        uint64_t shot = add_shape(&lab, i % SHAPE_COUNT, body);
        lab_run(&lab, 0.3);
        // Head on, with a bounce of 0.64.
        CHECK_VEC(lab_body(&lab, target)->velocity, v3(8 * 1.64 / 4, 0, 0), 0.05);
        CHECK_VEC(v3_add_scaled(lab_body(&lab, shot)->velocity, lab_body(&lab, target)->velocity, 3),
                  v3(8, 0, 0), 1e-4);
        lab_close(&lab);
    }
}

TEST(every_shape_rests_on_every_flat_topped_body) {
    static const int bases[] = {3, 7, HULL_SHAPE};
    for (int i = 0; i < 3 * SHAPE_COUNT; i++) {
        check_context("shape %d on shape %d", i / 3, bases[i % 3]);
        struct lab lab = lab_flat();
        uint64_t base = add_shape(&lab, bases[i % 3], moving(sphere_spec(1), v3(0, 0, 0.4)));
        uint64_t top = add_shape(&lab, i / 3, moving(sphere_spec(1), v3(0, 0, 1.3)));
        lab_settle(&lab, 3);
        CHECK_NEAR(lab_bounds(&lab, top).min.z, lab_bounds(&lab, base).max.z, 0.003);
        lab_close(&lab);
    }
}

TEST(a_static_cylinder_is_round_and_has_a_top) {
    struct lab lab = lab_empty();
    lab_add(&lab, fixed(BODY_STATIC, cylinder_spec(1, 2), v3(0, 0, 0)));
    uint64_t crate = lab_add(&lab, moving(cube_spec(0.5), v3(0.3, 0, 2)));
    struct body ball = undamped(sphere_spec(0.2), v3(-3, 1.2 * sin(PI / 4), 0));
    ball.gravity = ball.friction = 0;
    ball.bounce = 1;
    ball.velocity.x = 10;
    uint64_t handle = lab_add(&lab, ball);
    lab_run(&lab, 2);
    CHECK_VEC(lab_body(&lab, handle)->velocity, v3(0, 10, 0), 0.05);
    CHECK_VEC(lab_position(&lab, crate), v3(0.3, 0, 1.25), 0.002);
    lab_close(&lab);
}

TEST(a_body_turns_about_its_centre_and_reports_its_origin) {
    struct lab lab = lab_flat();
    struct body body = undamped(box_spec(v3(0.4, 0.4, 1)), v3(0, 0, 5));
    body.shape.offset = v3(1, 0, 0.25);
    body.gravity = 0;
    body.spin = v3(0, 0, PI / 2);
    uint64_t handle = lab_add(&lab, body);
    lab_run(&lab, 1);
    CHECK_VEC(lab_position(&lab, handle), v3(1, -1, 5), 1e-6);
    lab_set(&lab, handle, PROPERTY_GRAVITY, GRAVITY);
    lab_set_vector(&lab, handle, PROPERTY_SPIN, v3(0, 0, 0));
    lab_settle(&lab, 4);
    CHECK_VEC(lab_position(&lab, handle), v3(1, -1, 0.25), 0.003);
    lab_close(&lab);
}

TEST(the_fastest_spin_turns_a_body_by_the_whole_angle) {
    struct lab lab = lab_empty();
    struct body body = undamped(sphere_spec(1), v3(0, 0, 0));
    body.gravity = 0;
    uint64_t handle = lab_add(&lab, body);
    lab_set_vector(&lab, handle, PROPERTY_SPIN, v3(0, 1000, 0));
    lab_run(&lab, 1);
    CHECK_VEC(quat_turn_between(quat_from_turn(v3(0, SPIN_LIMIT, 0)), lab_body(&lab, handle)->rotation),
              v3(0, 0, 0), 1e-6);
    lab_close(&lab);
}

TEST(a_cylinder_rolls_down_a_slope_at_two_thirds) {
    quat tilt = quat_from_turn(v3(0, 0.2, 0));
    struct lab lab = lab_tilted(site_at(0), tilt);
    uint64_t drum =
        lab_add(&lab, undamped(lying(cylinder_spec(0.4, 1), 1), quat_rotate(tilt, v3(0, 0.3, 0.4))));
    lab_run(&lab, 2);
    CHECK_VEC(lab_body(&lab, drum)->velocity, quat_rotate(tilt, v3(2 * 2.0 / 3 * GRAVITY * sin(0.2), 0, 0)),
              0.01);
    lab_close(&lab);
}

TEST(a_box_holds_on_a_slope_up_to_the_angle_of_friction) {
    for (int slides = 0; slides < 2; slides++) {
        double angle = atan(0.5) + (slides ? 0.02 : -0.02);
        quat tilt = quat_from_turn(v3(0, angle, 0));
        struct lab lab = lab_tilted(site_at(1), tilt);
        struct body body = undamped(box_spec(v3(1, 1, 0.4)), quat_rotate(tilt, v3(0, 0, 0.2)));
        body.rotation = tilt;
        uint64_t box = lab_add(&lab, body);
        lab_run(&lab, 2);
        double acceleration = slides ? GRAVITY * (sin(angle) - 0.5 * cos(angle)) : 0;
        CHECK_NEAR(v3_distance(lab_position(&lab, box), body.position), 2 * acceleration, 0.005);
        lab_close(&lab);
    }
}

TEST(a_plank_tips_over_an_edge_only_once_its_centre_is_past_it) {
    for (int i = 0; i < 8; i++) {
        bool past = i % 2, mesh = i / 2 % 2, hull = i / 4;
        check_context("past %d, mesh %d, hull %d", past, mesh, hull);
        struct map_builder *builder = map_builder_create();
        fixture_add_box_mesh(builder, 1, aabb_make(v3(-4, -2, -2), v3(0, 2, 0)), 0);
        if (mesh)
            fixture_place(builder, 1, v3(0, 0, 0), quat_identity());
        struct lab lab = lab_on_map(fixture_bake(builder), lab_settings());
        if (!mesh)
            lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(4, 4, 2)), v3(-2, 0, -1)));
        struct body body = moving(box_spec(v3(2, 0.4, 0.1)), v3(past ? 0.05 : -0.05, 1.7, 0.05));
        uint64_t plank = hull ? lab_add_box_hull(&lab, body) : lab_add(&lab, body);
        for (int step = 0; step < 180; step++) {
            lab_step(&lab);
            struct convex table =
                convex_box(transform_make(v3(-2, 0, -1), quat_identity()), v3(1.99, 1.99, 0.99));
            struct convex now = shape_convex(sim_shape(lab.sim, plank), body_place(lab_body(&lab, plank)));
            CHECK(!convex_overlap(&now, &table));
        }
        if (past)
            CHECK(lab_position(&lab, plank).z < -2);
        else
            CHECK_VEC(lab_position(&lab, plank), body.position, 0.002);
        lab_close(&lab);
    }
}

TEST(a_fast_body_that_just_misses_a_corner_flies_on) {
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        check_context("shape %d", shape);
        struct lab lab = lab_empty();
        struct body post = fixed(BODY_STATIC, cube_spec(1), v3(0, -sqrt(0.5), 0));
        post.rotation = quat_from_euler(v3(0, 0, 45));
        lab_add(&lab, post);
        struct body body = undamped(sphere_spec(1), v3(-3.1, 1, 0));
        body.gravity = 0;
        body.velocity.x = 50;
        uint64_t handle = add_shape(&lab, shape, body);
        lab_set_vector(&lab, handle, PROPERTY_POSITION, v3(-3.1, 1.005 - lab_bounds(&lab, handle).min.y, 0));
        lab_run(&lab, 0.2);
        CHECK_VEC(lab_body(&lab, handle)->velocity, body.velocity, 1e-4);
        lab_close(&lab);
    }
}

TEST(a_body_created_inside_the_ground_comes_out_gently) {
    for (int i = 0; i < 2 * SHAPE_COUNT; i++) {
        check_context("case %d", i);
        struct lab lab = lab_at(site_at(i % 2));
        uint64_t handle = add_shape(&lab, i / 2, moving(sphere_spec(1), v3(0.5, 1.2, 0.1)));
        while (!sim_is_idle(lab.sim)) {
            lab_step(&lab);
            CHECK(v3_length(lab_body(&lab, handle)->velocity) < 0.2);
        }
        CHECK_NEAR(lab_bounds(&lab, handle).min.z, 0, 0.002);
        lab_close(&lab);
    }
}

TEST(a_heavy_box_rests_on_a_light_one) {
    for (int mass = 10; mass <= 1000; mass *= 10) {
        check_context("%d times as heavy", mass);
        struct lab lab = lab_flat();
        lab_add(&lab, moving(cube_spec(0.8), v3(0, 0, 0.4)));
        struct body body = moving(cube_spec(0.8), v3(0.05, 0.02, 1.5));
        body.mass = mass;
        uint64_t heavy = lab_add(&lab, body);
        lab_settle(&lab, 4);
        CHECK_VEC(lab_position(&lab, heavy), v3(0.05, 0.02, 1.2), 0.02);
        lab_close(&lab);
    }
}
