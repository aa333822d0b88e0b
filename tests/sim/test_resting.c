// What may sleep and what may not.
#include "daemon/models/models.h"
#include "tests/sim/lab.h"

#include <stdio.h>

TEST(a_ball_that_is_rolled_up_any_slope_comes_back) {
    struct random random = {1};
    for (int i = 0; i < 60; i++) {
        double slope = 0.3 * pow(50, random_between(&random, 0, 1)),
               radius = 0.01 * pow(80, random_between(&random, 0, 1));
        check_context("a ball of %g m on %g degrees", radius, slope);
        quat tilt;
        struct lab lab = lab_on_slope(site_at(i % SITE_COUNT), slope, &tilt);
        double pull = 5.0 / 7 * GRAVITY * sin(slope * RADIANS_PER_DEGREE),
               speed = pull * random_between(&random, 0.5, 2);
        struct body body = undamped(sphere_spec(radius), quat_rotate(tilt, v3(0.3, 0.7, radius)));
        body.velocity = quat_rotate(tilt, v3(-speed, 0, 0));
        body.spin.y = -speed / radius;
        uint64_t ball = lab_add(&lab, body);
        lab_run(&lab, 5);
        CHECK_INT(lab_count(&lab, EVENT_STOPPED, ball), 0);
        CHECK_NEAR(quat_unrotate(tilt, lab_body(&lab, ball)->velocity).x, 5 * pull - speed, 0.1 * pull);
        lab_close(&lab);
    }
}

TEST(nothing_that_gravity_pulls_sleeps_in_the_air) {
    static const double gravities[] = {0.2, 0.01, -0.001};
    for (int i = 0; i < 6; i++) {
        struct lab lab = lab_empty();
        struct body body = moving(cube_spec(0.4), v3(0, 0, 20));
        body.gravity = gravities[i % 3];
        body.velocity.z = 2 * body.gravity;
        body.linear_damping = i < 3 ? 0 : 20;
        lab_add(&lab, body);
        // Two that touch are no reason either.
        body.position = v3(5, 0, 20);
        lab_add(&lab, body);
        body.position.x = 5.4;
        lab_add(&lab, body);
        lab_run(&lab, 5);
        CHECK_INT(lab_count(&lab, EVENT_STOPPED, 0), 0);
        lab_close(&lab);
    }
}

static void check_sleeps_on(struct site site, double slope, struct body body, quat lying) {
    quat tilt;
    struct lab lab = lab_on_slope(site, slope, &tilt);
    body.rotation = quat_mul(tilt, lying);
    body.position = v3(0.3, 0.7, 10);
    uint64_t handle = lab_add(&lab, body);
    struct convex solid =
        shape_convex(sim_shape(lab.sim, handle), transform_make(body.position, body.rotation));
    vec3 up = quat_rotate(tilt, v3(0, 0, 1));
    double height = v3_dot(convex_support(&solid, v3_neg(up)), up) - solid.radius;
    lab_set_vector(&lab, handle, PROPERTY_POSITION, v3_add_scaled(body.position, up, 0.02 - height));
    lab_settle(&lab, 5);
    CHECK(lab_position(&lab, handle).z > -20);
    lab_close(&lab);
}

TEST(whatever_friction_can_hold_sleeps_on_a_slope) {
    struct random random = {2};
    for (int i = 0; i < 120; i++) {
        double slope = random_between(&random, 0, 15), size = 0.02 * pow(50, random_between(&random, 0, 1));
        double length = size * random_between(&random, 2, 35);
        const struct shape_spec shapes[] = {box_spec(v3(size, 2 * size, length)),
                                            cylinder_spec(size / 2, length), capsule_spec(size / 2, length),
                                            sphere_spec(size / 2)};
        check_context("case %d: %g by %g m on %g degrees", i, size, length, slope);
        struct body body = moving(shapes[i % 4], v3_splat(0));
        body.friction = 1;
        body.rolling_resistance = i % 4 ? 0.35 : 0;
        quat lying = quat_mul(quat_from_turn(v3(0, 0, random_between(&random, 0, PI))),
                              quat_from_turn(v3(0, PI / 2, 0)));
        check_sleeps_on(site_at(i / 4 % SITE_COUNT), slope, body, lying);
    }
}

static void refuse_warning(void *context, const char *text) {
    (void)context;
    CHECK_THAT(false, "%s", text);
}

// Those whose size comes from the game's map are left out, as are the trucks, which are for vehicles.
TEST(every_shipped_model_that_friction_can_hold_sleeps_on_a_slope) {
    static const double slopes[] = {0, 3, 8, 15};
    char path[4096];
    snprintf(path, sizeof path, "%s/client-pawn/models.json",
             getenv("A3D_SOURCE") ? getenv("A3D_SOURCE") : ".");
    struct lab empty = lab_empty();
    struct model_cache *cache = model_cache_create(empty.map);
    model_cache_read_settings(cache, path, true, refuse_warning, NULL);
    struct space_models *models = space_models_create(cache);
    struct physics_settings settings = lab_settings();
    int tried = 0;
    for (int32_t model = 0; model < 20000; model++) {
        struct model_info info = space_models_describe(models, model, &settings);
        const struct body *body = &info.moving;
        for (size_t i = 0; info.can_move && body->shape.kind != SHAPE_COMPOUND && i < COUNT_OF(slopes); i++) {
            double tangent = tan(slopes[i] * RADIANS_PER_DEGREE);
            double holding = max_of(body->rolling_resistance, body->rolling_friction / GRAVITY);
            if (sqrt(body->friction * GROUND_FRICTION_OF_MAP) < 1.2 * tangent ||
                (shape_traits(body->shape.kind)->round && holding <= 1.1 * tangent))
                continue;
            check_context("model %d on %g degrees", model, slopes[i]);
            bool on_side = body->shape.kind != SHAPE_BOX;
            check_sleeps_on(site_at(tried++ % SITE_COUNT), slopes[i], *body,
                            quat_from_turn(v3(on_side ? PI / 2 : 0, 0, 0)));
        }
    }
    CHECK(tried > 100);
    space_models_destroy(models);
    model_cache_destroy(cache);
    lab_close(&empty);
}

TEST(a_change_that_unbalances_a_sleeper_sets_it_going) {
    static const struct {
        double holds, frees;
        enum property property;
        bool ball, of_ground;
    } changes[] = {{0, GRAVITY, PROPERTY_GRAVITY},
                   {1, 0, PROPERTY_FRICTION},
                   {1, 0, PROPERTY_FRICTION, false, true},
                   {100, 0, PROPERTY_LINEAR_DAMPING, true},
                   {50, 0, PROPERTY_ROLLING_FRICTION, true},
                   {1, 0, PROPERTY_ROLLING_RESISTANCE, true},
                   {1, 0, PROPERTY_FROZEN, true}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        check_context("change %zu", i);
        quat tilt;
        struct lab lab = lab_on_slope((struct site){GROUND_BOX}, 8, &tilt);
        struct body body = moving(changes[i].ball ? sphere_spec(0.25) : cube_spec(0.5),
                                  quat_rotate(tilt, v3(0, 0, i == 0 ? 2 : 0.25)));
        body.rotation = tilt;
        uint64_t handle = lab_add(&lab, body), subject = changes[i].of_ground ? lab.ground : handle;
        lab_set(&lab, subject, changes[i].property, changes[i].holds);
        lab_settle(&lab, 2);
        lab_set(&lab, subject, changes[i].property, changes[i].frees);
        lab_run(&lab, 1.5);
        CHECK(v3_distance(lab_position(&lab, handle), body.position) > 0.5);
        lab_close(&lab);
    }
}
