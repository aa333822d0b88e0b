// Many bodies against each other.
#include "tests/sim/lab.h"

static void note_depth(void *context, const struct sim_contact *contact) {
    *(double *)context = max_of(*(double *)context, -contact->distance);
}

static double deepest_overlap(const struct lab *lab) {
    double depth = 0;
    for (uint32_t i = 1; i <= lab->last_handle; i++)
        sim_visit_contacts(lab->sim, handle_make(1, i), note_depth, &depth);
    return depth;
}

struct heap {
    const char *name;
    struct shape_spec shape;
    double width; // Of the bin.
    bool hulls;
};

static void fill_bin(const struct heap *heap, uint32_t count) {
    struct lab lab = lab_at(site_at(2));
    for (int i = 0; i < 4; i++) {
        double across = (i % 2 ? 1 : -1) * (heap->width / 2 + 0.5);
        lab_add(&lab, fixed(BODY_STATIC, box_spec(i < 2 ? v3(1, 20, 200) : v3(20, 1, 200)),
                            i < 2 ? v3(across, 0, 0) : v3(0, across, 0)));
    }
    struct random random = {5};
    double pitch = v3_length(heap->shape.size);
    uint32_t columns = (uint32_t)(heap->width / pitch);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / columns % columns, layer = i / columns / columns;
        vec3 cell = v3(i % columns - (columns - 1) / 2.0, row - (columns - 1) / 2.0, layer + 0.5);
        struct body body = moving(heap->shape, v3_scale(cell, pitch));
        body.position.x += random_between(&random, -0.02, 0.02) * pitch;
        body.position.y += random_between(&random, -0.02, 0.02) * pitch;
        body.rotation = quat_from_turn(v3(random_between(&random, -2, 2), random_between(&random, -2, 2), 1));
        body.mass = random_between(&random, 1, 4);
        if (heap->hulls)
            lab_add_box_hull(&lab, body);
        else
            lab_add(&lab, body);
    }
    lab_settle(&lab, 30);
    CHECK_NEAR(deepest_overlap(&lab), 0, 0.005);
    for (uint32_t i = 5; i <= lab.last_handle; i++) {
        aabb bounds = lab_bounds(&lab, handle_make(1, i));
        CHECK(aabb_contains(
            aabb_grow(aabb_around(v3(0, 0, 50), v3(heap->width / 2, heap->width / 2, 50)), 0.005), bounds));
    }
    lab_close(&lab);
}

TEST(a_heap_of_any_shape_settles_without_overlap) {
    const struct heap heaps[] = {
        {"crates", cube_spec(0.8), 4.5},          {"hulls", cube_spec(0.8), 4.5, true},
        {"dice", cube_spec(0.02), 0.11},          {"planks", box_spec(v3(1, 0.1, 0.03)), 2.1},
        {"balls", sphere_spec(0.2), 2.2},         {"drums", cylinder_spec(0.3, 0.9), 4},
        {"capsules", capsule_spec(0.1, 0.6), 2.1}};
    for (size_t i = 0; i < COUNT_OF(heaps); i++) {
        check_context("%s", heaps[i].name);
        fill_bin(&heaps[i], 60);
    }
}

TEST(a_pyramid_of_two_hundred_stands) {
    enum { ROWS = 20 };
    struct lab lab = lab_flat();
    uint64_t top = 0;
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < ROWS - row; i++)
            top =
                lab_add(&lab, moving(cube_spec(1), v3(1.05 * (i - (ROWS - 1 - row) / 2.0), 0.3, row + 0.5)));
    lab_settle(&lab, 5);
    CHECK_VEC(lab_position(&lab, top), v3(0, 0.3, ROWS - 0.5), 0.04);
    lab_close(&lab);
}

// So large an island gets the fewest passes for a rebound.
TEST(a_ball_rebounds_truly_from_two_layers_of_crates_that_all_touch) {
    enum { SIDE = 10 };
    const double bounce = 0.8, drop = 1, top = 2, radius = 0.1;
    struct lab lab = lab_flat();
    for (int i = 0; i < 2 * SIDE * SIDE; i++) {
        int row = i / SIDE % SIDE, layer = i / (SIDE * SIDE);
        struct body crate = moving(cube_spec(1), v3(i % SIDE, row, layer + 0.5));
        crate.mass = 4;
        crate.bounce = 1;
        lab_add(&lab, crate);
    }
    struct body body = undamped(sphere_spec(radius), v3(5, 5, top + radius + drop));
    body.bounce = bounce;
    uint64_t ball = lab_add(&lab, body);
    lab_run(&lab, sqrt(2 * drop / GRAVITY) + STEP);
    double apex = 0;
    for (int step = 0; step < 30; step++, lab_step(&lab))
        apex = max_of(apex, lab_position(&lab, ball).z - top - radius);
    CHECK_NEAR(apex / (bounce * bounce * drop), 1, 0.03);
    lab_close(&lab);
}

TEST(a_stack_stands_while_it_is_kept_awake) {
    static const double sizes[] = {0.1, 0.3, 0.8};
    for (int i = 0; i < 6; i++) {
        double size = sizes[i % 3];
        check_context("%g m, %s", size, i < 3 ? "boxes" : "hulls");
        struct lab lab = lab_flat();
        struct random random = {(uint64_t)i};
        struct body body;
        for (int level = 0; level < 10; level++) {
            vec3 place = v3(random_between(&random, -0.025, 0.025), random_between(&random, -0.025, 0.025),
                            level + 0.5);
            body = moving(cube_spec(size), v3_scale(place, size));
            body.rotation = quat_from_turn(v3(0, 0, random_between(&random, -0.1, 0.1)));
            body.handle = i < 3 ? lab_add(&lab, body) : lab_add_box_hull(&lab, body);
        }
        for (int step = 0; step < 600; step++) {
            lab_apply(&lab, (struct command){COMMAND_PUSH, .push = {body.handle}});
            lab_step(&lab);
        }
        CHECK_VEC(lab_position(&lab, body.handle), body.position, 0.02);
        lab_close(&lab);
    }
}

TEST(dominoes_that_sleep_knock_each_other_over) {
    struct lab lab = lab_at(site_at(1));
    struct body domino = moving(box_spec(v3(0.02, 0.1, 0.2)), v3(0, 0, 0.1));
    uint64_t first = lab_add(&lab, domino), last = 0;
    for (int i = 1; i < 20; i++) {
        domino.position.x = 0.12 * i;
        last = lab_add(&lab, domino);
    }
    lab_settle(&lab, 1);
    lab_apply(&lab, (struct command){COMMAND_PUSH, .push = {first, {0.2, 0, 0}, true, {0, 0, 0.19}}});
    lab_settle(&lab, 8);
    CHECK_NEAR(lab_position(&lab, last).z, 0.01, 0.002);
    lab_close(&lab);
}

TEST(a_break_scatters_a_rack_and_makes_no_energy) {
    const double radius = 0.03, speed = 8;
    struct lab lab = lab_empty();
    struct body ball = undamped(sphere_spec(radius), v3(-0.5, 0.002, 0));
    ball.gravity = ball.friction = 0;
    ball.bounce = 1;
    ball.velocity.x = speed;
    lab_add(&lab, ball);
    ball.velocity.x = 0;
    for (int row = 0; row < 5; row++) {
        for (int i = 0; i <= row; i++) {
            ball.position = v3_scale(v3(row * sqrt(3), 2 * i - row, 0), 1.005 * radius);
            lab_add(&lab, ball);
        }
    }
    lab_run(&lab, 0.4);
    double energy = 0;
    vec3 momentum = v3_splat(0);
    ARRAY_EACH (motion, &lab.output.motions) {
        energy += v3_length2(motion->velocity);
        momentum = v3_add(momentum, motion->velocity);
    }
    CHECK_VEC(momentum, v3(speed, 0, 0), 1e-3);
    CHECK_NEAR(energy / (speed * speed), 0.9, 0.101);
    lab_close(&lab);
}
