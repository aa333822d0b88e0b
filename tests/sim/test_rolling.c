// Balls and drums that roll fast, and rolling resistance.
#include "tests/sim/lab.h"

// Rolling along the ground's x, from `along`.
static struct body roller(double radius, bool drum, quat tilt, double along, double speed) {
    struct body body = undamped(drum ? cylinder_spec(radius, 3 * radius) : sphere_spec(radius),
                                quat_rotate(tilt, v3(along, 0.3, radius)));
    body.rotation = quat_mul(tilt, quat_from_turn(v3(PI / 2, 0, 0)));
    body.velocity = quat_rotate(tilt, v3(speed, 0, 0));
    body.spin = v3(0, speed / radius, 0);
    body.friction = 5;
    return body;
}

// The share of a force along the ground that goes into speed, and not into spin.
static double share_of(bool drum) {
    return drum ? 2.0 / 3 : 5.0 / 7;
}

static double speed_along(const struct lab *lab, uint64_t handle, quat tilt) {
    return quat_unrotate(tilt, lab_body(lab, handle)->velocity).x;
}

TEST(a_ball_or_a_drum_of_any_size_rolls_truly_at_any_speed) {
    static const double radii[] = {0.01, 0.0213, 0.11, 0.6}, speeds[] = {4, 15, 38}, slopes[] = {0, 10, -10};
    for (int i = 0; i < 72; i++) {
        double radius = radii[i % 4], speed = speeds[i / 4 % 3], slope = slopes[i / 12 % 3];
        bool drum = i / 36 % 2;
        struct site site = site_at((i + i / 4) % SITE_COUNT);
        check_context("%s of %g m at %g m/s on %g degrees, %s", drum ? "drum" : "ball", radius, speed, slope,
                      site.name);
        quat tilt;
        struct lab lab = lab_on_slope(site, slope, &tilt);
        uint64_t handle = lab_add(&lab, roller(radius, drum, tilt, -35, speed));
        lab_run(&lab, 1.5);
        double gain = share_of(drum) * GRAVITY * sin(slope * RADIANS_PER_DEGREE) * 1.5, end = speed + gain;
        CHECK_NEAR(speed_along(&lab, handle, tilt), end, 0.02 * end);
        CHECK_NEAR(lab_body(&lab, handle)->spin.y * radius, end, 0.02 * end);
        CHECK_NEAR(quat_unrotate(tilt, lab_position(&lab, handle)).x + 35, (speed + gain / 2) * 1.5,
                   0.03 * speed);
        lab_close(&lab);
    }
}

TEST(a_small_ball_that_slides_ends_at_five_sevenths) {
    quat level = quat_identity();
    struct lab lab = lab_at(site_at(3));
    struct body body = roller(0.01, false, level, -35, 40);
    body.spin = v3_splat(0);
    uint64_t ball = lab_add(&lab, body);
    lab_run(&lab, 1.5);
    CHECK_NEAR(speed_along(&lab, ball, level), 40 * 5.0 / 7, 0.1);
    lab_close(&lab);
}

TEST(rolling_resistance_brakes_steadily_and_then_holds) {
    static const double radii[] = {0.01, 0.11, 1}, slopes[] = {0, 5, -5};
    for (int i = 0; i < 36; i++) {
        double radius = radii[i % 3], angle = slopes[i / 3 % 3] * RADIANS_PER_DEGREE;
        bool drum = i / 9 % 2;
        check_context("case %d", i);
        quat tilt;
        struct lab lab = lab_on_slope(site_at((i + i / 18) % SITE_COUNT), slopes[i / 3 % 3], &tilt);
        struct body body = roller(radius, drum, tilt, -10, 3);
        body.rolling_resistance = 0.2;
        uint64_t handle = lab_add(&lab, body);
        double braking = share_of(drum) * GRAVITY * (0.2 * cos(angle) - sin(angle)), way = 9 / (2 * braking);
        lab_settle(&lab, 3 / braking + 0.7);
        CHECK_NEAR(quat_unrotate(tilt, lab_position(&lab, handle)).x + 10, way, 0.02 * way);
        lab_close(&lab);
    }
}

TEST(rolling_resistance_gives_way_on_a_steeper_slope_and_does_nothing_in_the_air) {
    quat tilt;
    struct lab lab = lab_on_slope(site_at(0), 10, &tilt);
    struct body body = roller(0.1, false, tilt, 0, 0);
    body.rolling_resistance = 0.1;
    uint64_t ball = lab_add(&lab, body);
    body.position = v3(0, 9, 50);
    body.velocity = body.spin = v3(5, 0, 0);
    uint64_t thrown = lab_add(&lab, body);
    lab_run(&lab, 2);
    double angle = 10 * RADIANS_PER_DEGREE;
    CHECK_NEAR(speed_along(&lab, ball, tilt), 2 * share_of(false) * GRAVITY * (sin(angle) - 0.1 * cos(angle)),
               0.01);
    CHECK_NEAR(lab_body(&lab, thrown)->velocity.x, 5, 1e-9);
    CHECK_NEAR(lab_body(&lab, thrown)->spin.x, 5, 1e-9);
    lab_close(&lab);
}

TEST(a_ball_with_rolling_resistance_rides_a_platform_and_stops_spinning) {
    struct lab lab = lab_empty();
    uint64_t platform = lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(8, 8, 1)), v3(0, 0, -0.5)));
    struct body body = roller(0.06, false, quat_identity(), 0, 0);
    body.rolling_resistance = 0.2;
    body.spin.z = 20;
    uint64_t ball = lab_add(&lab, body);
    lab_travel(&lab, platform, v3(100, 0, -0.5), quat_identity(), 3);
    lab_run(&lab, 3);
    vec3 seat = v3_sub(lab_position(&lab, ball), lab_position(&lab, platform));
    lab_run(&lab, 10);
    CHECK_VEC(v3_sub(lab_position(&lab, ball), lab_position(&lab, platform)), seat, 0.005);
    CHECK_VEC(lab_body(&lab, ball)->spin, v3(0, 0, 0), 0.01);
    lab_close(&lab);
}
