// The physics against the textbook: each case at the origin and far from it, on a mesh and on a static box.
#include "tests/sim/lab.h"

static quat yawed(double radians) {
    return quat_from_turn(v3(0, 0, radians));
}

// The height of the lowest point at the top of the first rebound.
static double apex_after_drop(struct lab *lab, struct body body) {
    uint64_t handle = lab_add(lab, body);
    for (int i = 0; i < 200 && lab_body(lab, handle)->velocity.z <= 0; i++)
        lab_step(lab);
    double apex = 0;
    for (int i = 0; i < 200 && lab_body(lab, handle)->velocity.z > 0; i++) {
        lab_step(lab);
        const struct body *now = lab_body(lab, handle);
        apex = max_of(apex, now->position.z - body.shape.size.z / 2);
    }
    lab_destroy(lab, handle);
    return apex;
}

TEST(a_drop_rebounds_to_the_square_of_its_bounce) {
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        struct lab lab = lab_at(site);
        for (int i = 0; i < 120; i++) {
            double bounce = 0.3 * (1 + i % 3), height = 1 + 0.1 * (int)(i / 3);
            bool ball = i / 3 % 4 != 0;
            check_context("%s, %s, bounce %g from %g m", site.name, ball ? "ball" : "cube", bounce, height);
            struct body body =
                undamped(ball ? sphere_spec(0.1) : cube_spec(0.2), v3(0.05 * i, 0.3, height + 0.1));
            body.bounce = bounce;
            CHECK_NEAR(apex_after_drop(&lab, body) / (bounce * bounce * height), 1, 0.03);
        }
        lab_close(&lab);
    }
}

static void fire_at_wall(struct lab *lab, struct random *random, double speed, bool ball) {
    vec3 start = v3(-random_between(random, 0.3, 0.3 + speed / 20), random_between(random, -1, 1),
                    random_between(random, -1, 1));
    // A ball of 0.1 m, be that its radius or its width.
    struct body body =
        undamped(ball ? sphere_spec(random_below(random, 2) ? 0.1 : 0.05) : cube_spec(0.2), start);
    body.gravity = 0;
    body.bounce = 0.6;
    body.velocity = v3(speed, 0, 0);
    if (random_below(random, 4) > 0)
        body.rotation = quat_from_turn(v3(random_between(random, -2, 2), random_between(random, -2, 2), 1));
    uint64_t handle = lab_add(lab, body);
    for (int i = 0; i < 20; i++) {
        lab_step(lab);
        vec3 at = lab_position(lab, handle);
        CHECK_THAT(at.x < 0 || fabs(at.y) > 100 || fabs(at.z) > 100, "it is at x = %g in step %d", at.x, i);
    }
    if (ball)
        CHECK_VEC(lab_body(lab, handle)->velocity, v3(-0.6 * speed, 0, 0), 0.06 * speed);
    lab_destroy(lab, handle);
}

TEST(nothing_passes_through_a_thin_wall) {
    static const double speeds[] = {5, 10, 25, 50, 100, 300, 500};
    struct random random = {1};
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        struct lab lab = lab_at((struct site){GROUND_NONE, site.origin});
        if (site.ground == GROUND_MAP)
            lab_add_triangle(&lab, v3(0, -400, -200), v3(0, 400, -200), v3(0, 0, 400));
        else
            lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(0.05, 400, 400)), v3(0.025, 0, 0)));
        for (size_t i = 0; i < 50 * COUNT_OF(speeds); i++) {
            check_context("%s, shot %zu at %g m/s", site.name, i, speeds[i / 50]);
            fire_at_wall(&lab, &random, speeds[i / 50], i % 2);
        }
        lab_close(&lab);
    }
}

// Two floors that meet at x = 0.
static struct lab lab_with_seam(struct site site) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, 1, 15, 2, 0);
    fixture_add_box_mesh(builder, 2, aabb_make(v3(-15, -15, -1), v3(15, 15, 0)), 0);
    for (int side = 0; side < 2 && site.ground == GROUND_MAP; side++)
        fixture_place(builder, 1 + side, v3_add(site.origin, v3(30 * side - 15, 0, 0)), quat_identity());
    struct lab lab = lab_on_map(fixture_bake(builder), lab_settings());
    lab.origin = site.origin;
    for (int side = 0; side < 2 && site.ground == GROUND_BOX; side++)
        lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(30, 30, 1)), v3(30 * side - 15, 0, -0.5)));
    return lab;
}

enum traveller {
    ROLLING_BALL,
    SLIDING_BALL,
    BOX,
    HULL,
    ROLLING_CYLINDER,
    STANDING_CYLINDER,
    CAPSULE,
    TRAVELLERS
};

static uint64_t add_traveller(struct lab *lab, enum traveller kind, vec3 start, double heading, double speed,
                              double yaw) {
    bool rolls = kind == ROLLING_BALL || kind == ROLLING_CYLINDER || kind == CAPSULE;
    struct shape_spec shape = kind <= SLIDING_BALL ? sphere_spec(0.25)
                              : kind <= HULL       ? cube_spec(0.5)
                              : kind == CAPSULE    ? capsule_spec(0.25, 1)
                                                   : cylinder_spec(0.25, 0.5);
    if (rolls && kind != ROLLING_BALL) {
        shape.axis = 1;
        shape.size = v3(shape.size.x, shape.size.z, shape.size.x);
    }
    struct body body = undamped(shape, v3(start.x, start.y, 0.25));
    body.rotation = yawed(rolls ? heading : yaw);
    body.velocity = quat_rotate(yawed(heading), v3(speed, 0, 0));
    body.spin = quat_rotate(yawed(heading), v3(0, rolls ? speed / 0.25 : 0, 0));
    body.friction = rolls ? 0.5 : 0;
    return kind == HULL ? lab_add_box_hull(lab, body) : lab_add(lab, body);
}

TEST(inner_edges_and_seams_do_not_kick) {
    struct random random = {2};
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        struct lab lab = lab_with_seam(site);
        for (int run = 0; run < 10 * TRAVELLERS; run++) {
            double speed = random_between(&random, 2, 10), way = run / TRAVELLERS % 2 ? 1 : -1;
            double heading =
                (way > 0 ? 0 : PI) + (run < 2 * TRAVELLERS ? 0 : random_between(&random, -0.6, 0.6));
            double yaw = run < 2 * TRAVELLERS ? 0 : random_between(&random, 0, PI);
            check_context("%s, run %d of kind %d at %g m/s", site.name, run, run % TRAVELLERS, speed);
            vec3 start = v3(-way * random_between(&random, 2, 3), random_between(&random, -3, 3), 0);
            uint64_t handle = add_traveller(&lab, run % TRAVELLERS, start, heading, speed, yaw);
            for (double gone = 0; gone < 6;) {
                lab_step(&lab);
                CHECK_NEAR(lab_body(&lab, handle)->velocity.z, 0, 0.02);
                CHECK_NEAR(lab_position(&lab, handle).z, 0.25, 0.002);
                gone += speed * STEP;
            }
            CHECK_NEAR(v3_length(lab_body(&lab, handle)->velocity), speed, 0.01 * speed);
            lab_destroy(&lab, handle);
        }
        CHECK_INT(lab_count(&lab, EVENT_COLLIDED, 0), 0);
        lab_close(&lab);
    }
}

TEST(inner_edges_do_not_kick_a_body_that_friction_brakes) {
    for (int i = 0; i < 6 * SITE_COUNT; i++) {
        struct site site = site_at(i % SITE_COUNT);
        check_context("%s, case %d", site.name, i);
        struct lab lab = lab_with_seam(site);
        struct body body =
            undamped(i % 3 == 2 ? cylinder_spec(0.25, 0.5) : cube_spec(0.5), v3(-5, 0.3, 0.25));
        body.velocity = v3(9, 0.2 * i, 0);
        body.rotation = yawed(0.3 * i);
        uint64_t handle = i % 3 == 1 ? lab_add_box_hull(&lab, body) : lab_add(&lab, body);
        for (int step = 0; step < 240; step++) {
            lab_step(&lab);
            CHECK_NEAR(lab_body(&lab, handle)->velocity.z, 0, 0.02);
        }
        CHECK(lab_position(&lab, handle).x > 1);
        lab_close(&lab);
    }
}

TEST(a_sliding_box_stops_where_friction_says) {
    static const double frictions[] = {0.2, 0.5, 1.25};
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        struct lab lab = lab_at(site);
        for (int i = 0; i < 12; i++) {
            double speed = 4 + 2 * (int)(i / 3), friction = sqrt(frictions[i % 3] * lab.ground_friction);
            check_context("%s, friction %g from %g m/s", site.name, friction, speed);
            struct body body = undamped(cube_spec(0.8), v3(-10, -5, 0.4));
            body.friction = frictions[i % 3];
            body.rotation = yawed(0.7 * i);
            body.velocity = quat_rotate(yawed(0.13 * i), v3(speed, 0, 0));
            uint64_t handle = lab_add(&lab, body);
            lab_settle(&lab, 10);
            double distance = speed * speed / (2 * friction * GRAVITY);
            CHECK_VEC(lab_position(&lab, handle),
                      v3_add_scaled(body.position, body.velocity, distance / speed), 0.02 * distance);
            lab_destroy(&lab, handle);
        }
        lab_close(&lab);
    }
}

TEST(a_ball_rolls_down_a_slope_at_five_sevenths) {
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        for (int degrees = 5; degrees <= 35; degrees += 10) {
            check_context("%s, %d degrees", site.name, degrees);
            double angle = degrees * RADIANS_PER_DEGREE, expected = 5.0 / 7 * GRAVITY * sin(angle);
            quat tilt = quat_from_turn(v3(0, angle, 0));
            struct lab lab = lab_tilted(site, tilt);
            struct body body = undamped(sphere_spec(0.25), quat_rotate(tilt, v3(-3.3, 0.7, 0.25)));
            uint64_t ball = lab_add(&lab, body);
            lab_run(&lab, 2);
            CHECK_NEAR(v3_length(lab_body(&lab, ball)->velocity) / 2, expected, 0.02 * expected);
            CHECK_NEAR(v3_distance(lab_position(&lab, ball), body.position) / 2, expected, 0.02 * expected);
            lab_close(&lab);
        }
    }
}

TEST(ten_stacked_boxes_stand_and_sleep) {
    struct random random = {3};
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        for (int run = 0; run < 6; run++) {
            check_context("%s, run %d", site.name, run);
            struct lab lab = lab_at(site);
            double size = run % 3 == 0 ? 0.8 : run % 3 == 1 ? 0.5 : 1;
            struct body boxes[10];
            for (int i = 0; i < 10; i++) {
                boxes[i] =
                    moving(cube_spec(size), v3(random_between(&random, -0.02, 0.02),
                                               random_between(&random, -0.02, 0.02), size * (i + 0.5)));
                boxes[i].rotation = yawed(random_between(&random, -0.1, 0.1));
                boxes[i].mass = 5;
                boxes[i].handle = lab_add(&lab, boxes[i]);
            }
            lab_settle(&lab, 1.5);
            for (int i = 0; i < 10; i++)
                CHECK_VEC(lab_position(&lab, boxes[i].handle), boxes[i].position, 0.025);
            lab_close(&lab);
        }
    }
}

TEST(boxes_and_hulls_of_any_size_rest_on_the_floor) {
    static const double sizes[] = {0.02, 0.03, 0.05, 0.1, 0.3, 1, 4};
    struct random random = {4};
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        struct lab lab = lab_at(site);
        for (size_t i = 0; i < 6 * COUNT_OF(sizes); i++) {
            double size = sizes[i / 6];
            check_context("%s, %g m, case %zu", site.name, size, i % 6);
            struct body body =
                moving(cube_spec(size), v3(i % 2 * 0.7, 0, size + random_between(&random, 0, 2)));
            body.rotation =
                quat_from_turn(v3(random_between(&random, -1, 1), random_between(&random, -1, 1), 1));
            vec3 cloud[24];
            for (size_t j = 0; j < COUNT_OF(cloud); j++)
                cloud[j] = v3_scale(v3(random_between(&random, -1, 1), random_between(&random, -1, 1),
                                       random_between(&random, -1, 1)),
                                    size / 2);
            uint64_t handle = i % 3 == 0   ? lab_add(&lab, body)
                              : i % 3 == 1 ? lab_add_box_hull(&lab, body)
                                           : lab_add_hull(&lab, body, cloud, COUNT_OF(cloud));
            lab_settle(&lab, 10);
            CHECK_NEAR(lab_bounds(&lab, handle).min.z, 0, 0.005);
            lab_destroy(&lab, handle);
        }
        lab_close(&lab);
    }
}

// The cue ball is aimed at the rim of the other, which leaves at 30 degrees; itself it leaves at 60.
TEST(a_half_ball_cut_leaves_at_thirty_degrees) {
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        struct lab lab = lab_at(site);
        for (int i = 0; i < 60; i++) {
            double radius = i % 2 ? 0.035 : 0.0286, speed = 1 + 0.5 * (int)(i / 4);
            check_context("%s, radius %g at %g m/s", site.name, radius, speed);
            struct body body = undamped(sphere_spec(radius), v3(0.5, 0.3, radius));
            body.friction = 0;
            body.bounce = 1;
            body.awake = i % 4 < 2;
            uint64_t target = lab_add(&lab, body);
            body.position = v3(0.1 - 0.0037 * i, 0.3 - radius, radius);
            body.velocity = v3(speed, 0, 0);
            body.awake = true;
            uint64_t cue = lab_add(&lab, body);
            lab_run(&lab, 0.7 / speed + 0.05);
            vec3 cut = lab_body(&lab, target)->velocity, glance = lab_body(&lab, cue)->velocity;
            CHECK_NEAR(atan2(cut.y, cut.x) / RADIANS_PER_DEGREE, 30, 2);
            CHECK_NEAR(atan2(glance.y, glance.x) / RADIANS_PER_DEGREE, -60, 2);
            CHECK_NEAR(v3_length(cut), speed * cos(PI / 6), 0.02 * speed);
            lab_destroy(&lab, target);
            lab_destroy(&lab, cue);
        }
        lab_close(&lab);
    }
}

enum obstacle_course { ONE_CRATE, PILE, CRATE_AT_WALL, COURSES };

static void walk_into(struct site site, enum obstacle_course course, double speed, double mass,
                      uint64_t seed) {
    const double wall = 2.9;
    struct lab lab = lab_at(site);
    uint64_t crates[12];
    int count = course == PILE ? 12 : 1;
    for (int i = 0; i < count; i++) {
        vec3 place = v3(2 + 0.82 * (i % 3), course == PILE ? 0.82 * (i / 3 % 2) - 0.3 : 0.05,
                        0.4 + 0.8 * (int)(i / 6));
        struct body crate = moving(cube_spec(0.8), place);
        crate.mass = mass;
        crate.bounce = 0;
        crates[i] = lab_add(&lab, crate);
    }
    if (course == CRATE_AT_WALL && site.ground == GROUND_MAP)
        lab_add_triangle(&lab, v3(wall, -20, -1), v3(wall, 20, -1), v3(wall, 0, 20));
    else if (course == CRATE_AT_WALL)
        lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(0.2, 20, 10)), v3(wall + 0.1, 0, 0)));
    lab_settle(&lab, 2);

    struct body player = body_defaults(BODY_PLAYER);
    player.position = v3(0, 0, 1);
    struct client client = {lab_add(&lab, player), player.position, v3(speed, 0, 0), {seed}};
    double furthest = 0;
    while (client.now * speed < 5) {
        lab_step_client(&lab, &client);
        furthest = max_of(furthest, lab_position(&lab, crates[0]).x);
        for (int i = 0; i < count; i++) {
            // A crate that tumbles off the pile has its speed from the fall.
            vec3 velocity = lab_body(&lab, crates[i])->velocity;
            velocity.z = max_of(velocity.z, 0);
            CHECK_THAT(v3_length(velocity) <= speed + 1, "crate %d goes at %g m/s", i, v3_length(velocity));
            if (course == CRATE_AT_WALL)
                CHECK_THAT(lab_bounds(&lab, crates[i]).max.x < wall + 0.005, "it is %g m into the wall",
                           lab_bounds(&lab, crates[i]).max.x - wall);
        }
    }
    CHECK(furthest > 2.3);
    lab_close(&lab);
}

TEST(a_player_pushes_crates_without_throwing_them) {
    static const double speeds[] = {1.5, 4, 7}, masses[] = {1, 8, 42};
    for (int where = 0; where < SITE_COUNT; where++) {
        struct site site = site_at(where);
        for (int i = 0; i < 9 * COURSES; i++) {
            check_context("%s, course %d at %g m/s, %g kg", site.name, i / 9, speeds[i % 3],
                          masses[i / 3 % 3]);
            walk_into(site, i / 9, speeds[i % 3], masses[i / 3 % 3], i + 100 * where);
        }
    }
}
