// Tall stacks, and impacts that pass through touching bodies.
#include "tests/sim/lab.h"

static void check_stands(struct lab *lab, uint64_t first, const vec3 *places, size_t count, double height) {
    lab_settle(lab, 3);
    for (size_t i = 0; i < count; i++)
        CHECK_VEC(lab_position(lab, first + i), places[i], 0.02 * height);
    lab_close(lab);
}

TEST(an_exact_stack_of_up_to_fifty_stands_and_sleeps) {
    const struct shape_spec shapes[] = {
        box_spec(v3(1.2, 1, 0.1)),  cube_spec(1),          box_spec(v3(0.2, 0.15, 0.03)), cube_spec(0.05),
        cylinder_spec(0.02, 0.004), cylinder_spec(0.4, 1), cylinder_spec(0.15, 0.02)};
    static const size_t counts[] = {15, 33, 50};
    for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(counts); i++) {
        struct shape_spec shape = shapes[i % COUNT_OF(shapes)];
        size_t count = counts[i / COUNT_OF(shapes)];
        check_context("%zu of shape %zu", count, i % COUNT_OF(shapes));
        struct lab lab = lab_at(site_at((int)(i % SITE_COUNT)));
        vec3 places[50];
        uint64_t last = 0;
        for (size_t level = 0; level < count; level++)
            last = lab_add(&lab,
                           moving(shape, places[level] = v3(0.3, 0.6, ((double)level + 0.5) * shape.size.z)));
        check_stands(&lab, last - count + 1, places, count, shape.size.z * max_of(1, (double)count / 10));
    }
}

TEST(a_wall_of_cubes_stands_and_sleeps) {
    static const double sizes[] = {0.1, 0.5, 1};
    for (int i = 0; i < 12; i++) {
        int columns = i % 2 ? 5 : 12;
        double size = sizes[i / 2 % 3];
        check_context("%d wide, of %g m", columns, size);
        struct lab lab = lab_at(site_at(i / 3));
        vec3 places[60];
        uint64_t last = 0;
        for (int k = 0; k < 60; k++) {
            int row = k / columns;
            last = lab_add(
                &lab, moving(cube_spec(size), places[k] = v3_scale(v3(k % columns, 0.3, row + 0.5), size)));
        }
        check_stands(&lab, last - 59, places, 60, size);
    }
}

static uint64_t add_ball(struct lab *lab, double radius, vec3 position, double speed, double bounce) {
    struct body body = undamped(sphere_spec(radius), position);
    body.gravity = position.z == radius ? GRAVITY : 0;
    body.friction = 0;
    body.bounce = bounce;
    body.velocity.x = speed;
    body.awake = speed != 0;
    return lab_add(lab, body);
}

TEST(an_impact_passes_along_a_row_of_touching_balls) {
    static const double speeds[] = {0.4, 1, 8, 25}, radii[] = {0.0286, 0.05, 0.5};
    for (int i = 0; i < 96; i++) {
        double speed = speeds[i % 4], radius = radii[i / 4 % 3], height = i / 12 % 2 ? radius : 5;
        int row = i / 24 % 2 ? 4 : 9, strikers = 1 + i / 48;
        check_context("case %d", i);
        struct lab lab = lab_at(site_at(i / 3 % SITE_COUNT));
        uint64_t last = 0;
        for (int k = -strikers; k < row; k++)
            last = add_ball(&lab, radius, v3(2 * radius * k - (k < 0 ? 0.11 * speed : 0), 0.3, height),
                            k < 0 ? speed : 0, 1);
        lab_run(&lab, 0.4);
        for (int k = 0; k < row + strikers; k++)
            CHECK_NEAR(lab_body(&lab, last - (uint64_t)k)->velocity.x, k < strikers ? speed : 0,
                       0.05 * speed);
        lab_close(&lab);
    }
}

TEST(a_row_against_a_wall_sends_the_striker_back) {
    struct lab lab = lab_flat();
    lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(0.75, 0, 0)));
    uint64_t striker = add_ball(&lab, 0.05, v3(-0.4, 0, 0.05), 2, 1);
    for (int k = 0; k < 3; k++)
        add_ball(&lab, 0.05, v3(0.1 * k, 0, 0.05), 0, 1);
    lab_run(&lab, 0.5);
    for (uint64_t k = 0; k < 4; k++)
        CHECK_NEAR(lab_body(&lab, striker + k)->velocity.x, k == 0 ? -2 : 0, 0.1);
    lab_close(&lab);
}

TEST(a_break_of_a_tight_rack_never_gains_energy) {
    const double radius = 0.0286;
    struct random random = {3};
    for (int i = 0; i < 40; i++) {
        check_context("case %d", i);
        double speed = random_between(&random, 1, 12), bounce = i % 2 ? 1 : 0.97,
               pitch = radius * (i % 4 < 2 ? 1 : 1.004);
        struct lab lab = lab_at(site_at(i / 4 % SITE_COUNT));
        uint64_t cue =
            add_ball(&lab, radius, v3(-0.2, random_between(&random, -0.02, 0.02), radius), speed, bounce);
        for (int row = 0; row < 5; row++)
            for (int k = 0; k <= row; k++)
                add_ball(&lab, radius, v3(row * sqrt(3) * pitch, (2 * k - row) * pitch, radius), 0, bounce);
        double energy = 0;
        for (int step = 0; step < 40; step++) {
            lab_step(&lab);
            energy = 0;
            for (uint64_t ball = cue; ball < cue + 16; ball++)
                energy += v3_length2(lab_body(&lab, ball)->velocity) / (speed * speed);
            CHECK_THAT(energy < 1.001, "%g of the energy", energy);
        }
        CHECK_THAT(energy > (bounce == 1 ? 0.9 : 0.6), "%g of the energy", energy);
        lab_close(&lab);
    }
}
