// Two impacts that fall within one step, as on a pool table.
#include "tests/sim/lab.h"

#define RADIUS 0.0286

static uint64_t add_ball(struct lab *lab, double x, double y, double speed) {
    struct body body = undamped(sphere_spec(RADIUS), v3(x, y, RADIUS));
    body.friction = 0;
    body.bounce = 1;
    body.velocity.x = speed;
    body.awake = speed > 0;
    return lab_add(lab, body);
}

// The cue ball sends the second straight at the rim of the third, which leaves at 30 degrees.
TEST(a_combination_shot_cuts_the_third_ball_at_the_true_angle) {
    static const double speeds[] = {4, 8, 15, 40}, gaps[] = {0.02, 0.04, 0.1};
    for (int i = 0; i < 120; i++) {
        double speed = speeds[i % 4], gap = gaps[i / 4 % 3];
        check_context("case %d: %g m/s, %g m apart", i, speed, gap);
        struct lab lab = lab_at(site_at(i / 12 % SITE_COUNT));
        add_ball(&lab, -0.3 - 0.0031 * i, 0, speed);
        add_ball(&lab, 0, 0, 0);
        uint64_t third = add_ball(&lab, sqrt(3) * RADIUS + gap, RADIUS, 0);
        lab_run(&lab, 0.4);
        vec3 cut = lab_body(&lab, third)->velocity;
        CHECK_NEAR(v3_length(cut), speed * cos(PI / 6), 0.02 * speed);
        CHECK_NEAR(atan2(cut.y, cut.x) / RADIANS_PER_DEGREE, 30, 2);
        lab_close(&lab);
    }
}

TEST(a_ball_does_not_pass_through_one_that_lies_near_a_cushion) {
    static const double speeds[] = {4, 8, 15, 40};
    for (int i = 0; i < 80; i++) {
        double speed = speeds[i % 4];
        check_context("case %d: %g m/s", i, speed);
        struct lab lab = lab_flat();
        lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(0.5 + RADIUS + 0.02, 0, 0)));
        uint64_t cue = add_ball(&lab, -0.3 - 0.0047 * i, 0, speed), target = add_ball(&lab, 0, 0, 0);
        for (int step = 0; step < 20; step++) {
            lab_step(&lab);
            double apart = lab_position(&lab, target).x - lab_position(&lab, cue).x;
            CHECK_THAT(apart > 2 * RADIUS - 0.005, "their centres are %g m apart", apart);
        }
        CHECK_VEC(lab_body(&lab, cue)->velocity, v3(-speed, 0, 0), 0.02 * speed);
        lab_close(&lab);
    }
}
