// Air, and the tumbling of free bodies.
#include "tests/sim/lab.h"

static struct body floating(struct shape_spec shape) {
    struct body body = undamped(shape, v3(0, 0, 500));
    body.gravity = 0;
    return body;
}

TEST(air_drag_gives_the_textbook_slowing_and_terminal_speed) {
    const double drag = 0.03;
    struct lab lab = lab_empty();
    struct body body = floating(sphere_spec(0.11));
    body.air_drag = drag;
    body.velocity.x = 30;
    uint64_t shot = lab_add(&lab, body);
    body.velocity.x = 0;
    body.position.y = 5;
    body.gravity = GRAVITY;
    uint64_t dropped = lab_add(&lab, body);
    lab_run(&lab, 3);
    CHECK_NEAR(lab_body(&lab, shot)->velocity.x, 30 / (1 + drag * 30 * 3), 1e-6);
    CHECK_NEAR(lab_position(&lab, shot).x, log(1 + drag * 30 * 3) / drag, 0.01);
    double terminal = sqrt(GRAVITY / drag);
    CHECK_NEAR(-lab_body(&lab, dropped)->velocity.z, terminal * tanh(GRAVITY * 3 / terminal),
               0.005 * terminal);
    lab_close(&lab);
}

TEST(a_fall_ends_at_the_true_terminal_speed_for_any_drag) {
    static const double terminals[] = {0.001, 0.1, 2, 8};
    for (size_t i = 0; i < COUNT_OF(terminals); i++) {
        struct lab lab = lab_empty();
        struct body body = undamped(sphere_spec(0.1), v3(0, 0, 500));
        body.air_drag = GRAVITY / (terminals[i] * terminals[i]);
        uint64_t ball = lab_add(&lab, body);
        lab_run(&lab, 6);
        CHECK_NEAR(-lab_body(&lab, ball)->velocity.z, terminals[i], 1e-4 * terminals[i]);
        lab_close(&lab);
    }
}

TEST(lift_curves_a_spinning_ball_round_a_circle) {
    struct lab lab = lab_empty();
    struct body body = floating(sphere_spec(0.11));
    body.lift = 0.005;
    body.velocity.x = 25;
    body.spin.z = 60;
    uint64_t ball = lab_add(&lab, body);
    lab_run(&lab, 2);
    double rate = 0.005 * 60, radius = 25 / rate;
    CHECK_VEC(lab_position(&lab, ball), v3(radius * sin(2 * rate), radius * (1 - cos(2 * rate)), 500), 0.005);
    lab_close(&lab);
}

// For one kilogram, in the world.
static vec3 momentum_of(const struct lab *lab, uint64_t handle) {
    const struct body *body = lab_body(lab, handle);
    mat3 inertia = shape_unit_inertia(sim_shape(lab->sim, handle));
    return quat_rotate(body->rotation, mat3_mul(&inertia, quat_unrotate(body->rotation, body->spin)));
}

// The counts are those of Runge-Kutta at 0.1 ms.
TEST(a_box_spun_about_its_middle_axis_flips_and_keeps_its_energy) {
    static const double spins[] = {5, 20}, flips[] = {6, 23};
    for (int i = 0; i < 4; i++) {
        check_context("case %d", i);
        struct lab lab = lab_empty();
        struct body body = floating(box_spec(v3(0.1, 0.4, 0.8)));
        body.spin = v3_scale(v3(0.01, 1, 0.01), spins[i % 2]);
        uint64_t box = i < 2 ? lab_add(&lab, body) : lab_add_box_hull(&lab, body);
        vec3 momentum = momentum_of(&lab, box);
        double energy = v3_dot(momentum, body.spin), side = 1;
        int count = 0;
        for (int step = 0; step < 1200; step++) {
            lab_step(&lab);
            const struct body *now = lab_body(&lab, box);
            CHECK_NEAR(v3_dot(momentum_of(&lab, box), now->spin), energy, 0.001 * energy);
            CHECK_VEC(momentum_of(&lab, box), momentum, 0.02 * v3_length(momentum));
            if (side * quat_unrotate(now->rotation, now->spin).y < 0) {
                side = -side;
                count++;
            }
        }
        CHECK_INT(count, flips[i % 2]);
        lab_close(&lab);
    }
}

TEST(the_axis_of_a_thrown_disc_goes_round_its_angular_momentum) {
    struct lab lab = lab_empty();
    struct body body = floating(cylinder_spec(0.12, 0.02));
    body.spin = v3(3, 0, 150);
    uint64_t disc = lab_add(&lab, body);
    vec3 momentum = momentum_of(&lab, disc);
    lab_run(&lab, 1);
    double across = (3 * 0.12 * 0.12 + 0.02 * 0.02) / 12;
    CHECK_VEC(quat_rotate(lab_body(&lab, disc)->rotation, v3(0, 0, 1)),
              quat_rotate(quat_from_turn(v3_scale(momentum, 1 / across)), v3(0, 0, 1)), 1e-6);
    lab_close(&lab);
}

// The reference tensor is summed over a grid of points, and owes nothing to the hull's.
TEST(a_push_at_a_point_spins_a_hull_by_its_true_inertia) {
    const vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, centre = {0.25, 0.5, 0.75};
    const vec3 impulse = {1, -2, 0.5}, point = {1, 0, 0};
    struct lab lab = lab_empty();
    struct body body = floating(box_spec(v3(1, 1, 1)));
    body.position = v3_splat(0);
    body.mass = 4;
    uint64_t hull = lab_add_hull(&lab, body, corners, 4);
    lab_apply(&lab, (struct command){COMMAND_PUSH, .push = {hull, impulse, true, point}});
    lab_run(&lab, 1);
    const struct body *now = lab_body(&lab, hull);
    vec3 spin = quat_unrotate(now->rotation, now->spin), sum = v3_splat(0);
    int inside = 0;
    for (int i = 0; i < 61 * 61 * 61; i++) {
        int row = i / 61 % 61, layer = i / 61 / 61;
        vec3 unit = v3_scale(v3(i % 61 + 0.5, row + 0.5, layer + 0.5), 1 / 61.0);
        if (unit.x + unit.y + unit.z > 1)
            continue;
        vec3 arm = v3_sub(v3_mul(unit, v3(1, 2, 3)), centre);
        sum = v3_add(sum, v3_cross(arm, v3_cross(spin, arm)));
        inside++;
    }
    vec3 given = v3_cross(v3_sub(point, centre), impulse);
    CHECK_VEC(quat_rotate(now->rotation, v3_scale(sum, body.mass / inside)), given, 0.01 * v3_length(given));
    lab_close(&lab);
}
