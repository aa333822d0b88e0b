#include "common/array.h"
#include "common/random.h"
#include "common/rotation.h"
#include "tests/support/check.h"

static vec3 about_axis(vec3 v, int axis, double degrees) {
    double c = cos(degrees * RADIANS_PER_DEGREE), s = sin(degrees * RADIANS_PER_DEGREE);
    if (axis == 0)
        return v3(v.x, c * v.y - s * v.z, s * v.y + c * v.z);
    return axis == 1 ? v3(c * v.x + s * v.z, v.y, c * v.z - s * v.x)
                     : v3(c * v.x - s * v.y, s * v.x + c * v.y, v.z);
}

TEST(angles_turn_about_y_then_x_then_z) {
    struct random random = {1};
    for (int i = 0; i < 1000; i++) {
        vec3 angles = v3(random_between(&random, -720, 720), random_between(&random, -720, 720),
                         random_between(&random, -720, 720));
        vec3 point = v3(1, 2, 3);
        vec3 expected = about_axis(about_axis(about_axis(point, 1, angles.y), 0, angles.x), 2, angles.z);
        quat q = quat_from_euler(angles);
        mat3 m = mat3_from_quat(q);
        CHECK_VEC(quat_rotate(q, point), expected, 1e-12);
        CHECK_VEC(mat3_mul(&m, point), expected, 1e-12);
        CHECK_VEC(quat_rotate(quat_from_euler(quat_to_euler(q)), point), expected, 1e-2);
    }
}

TEST(angles_come_back_as_the_server_gives_them) {
    const vec3 cases[][2] = {{{10, 20, 30}, {10, 20, 30}},   {{0, 0, -90}, {0, 0, 270}},
                             {{120, 0, 0}, {60, 180, 180}},  {{90, 20, 30}, {90, 25, 25}},
                             {{-90, 20, 30}, {270, 355, 5}}, {{-1e-9, 0, 360}, {0, 0, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_VEC(quat_to_euler(quat_from_euler(cases[i][0])), cases[i][1], 1e-6);
}

TEST(an_arc_takes_the_short_way) {
    quat from = quat_from_euler(v3(0, 0, 350)), to = quat_from_euler(v3(0, 0, 30));
    CHECK_VEC(quat_turn_between(from, to), v3(0, 0, 40 * RADIANS_PER_DEGREE), 1e-12);
    CHECK_VEC(quat_to_euler(quat_slerp(from, to, 0.5)), v3(0, 0, 10), 1e-9);
}
