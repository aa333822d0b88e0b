#include "tests/sim/lab.h"

TEST(free_flight_follows_the_parabola_at_any_rate) {
    for (int rate = 10; rate <= 250; rate *= 5) {
        struct physics_settings settings = lab_settings();
        settings.rate = rate;
        struct lab lab = lab_on_map(NULL, settings);
        struct body body = undamped(cube_spec(1), v3(0, 0, 0));
        body.velocity = v3(3, 0, 8);
        uint64_t handle = lab_add(&lab, body);
        for (int i = 0; i < 2 * rate; i++)
            lab_step(&lab);
        CHECK_VEC(lab_position(&lab, handle), v3(6, 0, 16 - 2 * GRAVITY), 1e-9);
        lab_close(&lab);
    }
}

TEST(gravity_may_be_zero_or_upward_and_acceleration_adds_to_it) {
    struct lab lab = lab_empty();
    uint64_t up = lab_add(&lab, undamped(sphere_spec(1), v3(0, 0, 0)));
    uint64_t still = lab_add(&lab, undamped(sphere_spec(1), v3(10, 0, 0)));
    uint64_t pushed = lab_add(&lab, undamped(sphere_spec(1), v3(20, 0, 0)));
    lab_set(&lab, up, PROPERTY_GRAVITY, -2);
    lab_set(&lab, still, PROPERTY_GRAVITY, 0);
    lab_set(&lab, pushed, PROPERTY_MASS, 500);
    lab_set_vector(&lab, pushed, PROPERTY_ACCELERATION, v3(1, 2, 3));
    lab_run(&lab, 1);
    CHECK_VEC(lab_body(&lab, up)->velocity, v3(0, 0, 2), 1e-9);
    CHECK_VEC(lab_position(&lab, still), v3(10, 0, 0), 0);
    CHECK_VEC(lab_body(&lab, pushed)->velocity, v3(1, 2, 3 - GRAVITY), 1e-9);
    lab_close(&lab);
}

TEST(damping_scales_speed_and_spin_in_each_step) {
    static const double dampings[] = {0.1, 0.5, 2, 100};
    for (size_t i = 0; i < COUNT_OF(dampings); i++) {
        struct lab lab = lab_empty();
        struct body body = moving(sphere_spec(1), v3(0, 0, 0));
        body.gravity = 0;
        body.velocity.x = body.spin.y = 10;
        body.linear_damping = dampings[i];
        body.angular_damping = dampings[i] / 2;
        uint64_t handle = lab_add(&lab, body);
        lab_run(&lab, 0.25);
        CHECK_NEAR(lab_body(&lab, handle)->velocity.x, 10 * pow(max_of(0, 1 - dampings[i] / 60), 15), 1e-9);
        CHECK_NEAR(lab_body(&lab, handle)->spin.y, 10 * pow(1 - dampings[i] / 120, 15), 1e-9);
        lab_close(&lab);
    }
}

TEST(rolling_friction_takes_off_level_speed_and_spin_alike) {
    struct lab lab = lab_flat();
    struct body body = undamped(sphere_spec(0.25), v3(0, 0, 0.25));
    body.velocity.x = 3;
    body.spin.y = 12;
    body.rolling_friction = 1.5;
    uint64_t rolling = lab_add(&lab, body);
    body.position = v3(0, 5, 50);
    uint64_t flying = lab_add(&lab, body);
    lab_run(&lab, 1);
    CHECK_VEC(lab_body(&lab, flying)->velocity, v3(1.5, 0, -GRAVITY), 1e-9);
    CHECK_NEAR(lab_body(&lab, flying)->spin.y, 6, 1e-9);
    CHECK_NEAR(lab_body(&lab, rolling)->velocity.x, 1.5, 1e-3);
    lab_run(&lab, 2);
    CHECK_NEAR(lab_position(&lab, rolling).x, 3, 0.03);
    CHECK(!lab_body(&lab, rolling)->awake);
    lab_close(&lab);
}

TEST(a_planar_body_keeps_its_height_and_still_turns) {
    struct lab lab = lab_flat();
    struct body body = undamped(sphere_spec(0.2), v3(0, 0, 0.2));
    body.planar = true;
    body.bounce = 1;
    body.friction = 0;
    body.velocity = v3(4, 0, 3);
    body.spin = v3(1, 0, 0);
    uint64_t low = lab_add(&lab, body);
    body.position = v3(1, 0, 0.35);
    body.velocity = v3_splat(0);
    uint64_t high = lab_add(&lab, body);
    lab_run(&lab, 1);
    CHECK_NEAR(lab_position(&lab, low).z, 0.2, 0);
    CHECK_NEAR(lab_position(&lab, high).z, 0.35, 0);
    CHECK_VEC(lab_body(&lab, high)->velocity, v3(4, 0, 0), 1e-3);
    CHECK_VEC(quat_to_turn(lab_body(&lab, low)->rotation), v3(1, 0, 0), 1e-3);
    lab_close(&lab);
}

TEST(a_new_mass_counts_in_the_next_collision) {
    struct lab lab = lab_empty();
    struct body body = undamped(sphere_spec(0.5), v3(0, 0, 0));
    body.gravity = body.bounce = 0;
    uint64_t target = lab_add(&lab, body);
    body.position.x = -1.5;
    uint64_t shot = lab_add(&lab, body);
    lab_set(&lab, target, PROPERTY_MASS, 4);
    lab_apply(&lab, (struct command){COMMAND_PUSH, .push = {shot, {5, 0, 0}}});
    lab_run(&lab, 0.3);
    CHECK_VEC(lab_body(&lab, target)->velocity, v3(1, 0, 0), 1e-4);
    lab_close(&lab);
}

TEST(bounce_is_a_product_and_slow_impacts_do_not_rebound) {
    static const double speeds[] = {2, 0.6, 0.4};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        struct physics_settings settings = lab_settings();
        settings.bounce_speed = 0.5;
        struct lab lab = lab_on_map(NULL, settings);
        lab_set(&lab, lab_add(&lab, fixed(BODY_STATIC, cube_spec(2), v3(1.6, 0, 0))), PROPERTY_BOUNCE, 0.5);
        struct body body = undamped(sphere_spec(0.5), v3(0, 0, 0));
        body.gravity = 0;
        body.bounce = 0.8;
        body.velocity.x = speeds[i];
        uint64_t ball = lab_add(&lab, body);
        lab_run(&lab, 0.4);
        CHECK_NEAR(lab_body(&lab, ball)->velocity.x, speeds[i] > 0.5 ? -0.4 * speeds[i] : 0, 1e-4);
        lab_close(&lab);
    }
}

TEST(a_resting_ball_that_is_thrown_down_bounces) {
    struct lab lab = lab_flat();
    uint64_t ball = lab_add(&lab, undamped(sphere_spec(0.2), v3(0, 0, 0.2)));
    lab_settle(&lab, 1);
    lab_set_vector(&lab, ball, PROPERTY_VELOCITY, v3(0, 0, -10));
    lab_step(&lab);
    CHECK_NEAR(lab_body(&lab, ball)->velocity.z, 3, 0.01);
    lab_close(&lab);
}

TEST(a_change_of_friction_reaches_a_body_that_already_rests_there) {
    quat tilt = quat_from_turn(v3(0, 0.2, 0));
    for (int of_ground = 0; of_ground < 2; of_ground++) {
        struct lab lab = lab_tilted(site_at(1), tilt);
        struct body body = undamped(cube_spec(1), quat_rotate(tilt, v3(0, 0, 0.5)));
        body.rotation = tilt;
        uint64_t box = lab_add(&lab, body);
        lab_run(&lab, 0.2);
        lab_set(&lab, of_ground ? lab.ground : box, PROPERTY_FRICTION, 0);
        lab_run(&lab, 1);
        CHECK_NEAR(v3_length(lab_body(&lab, box)->velocity), GRAVITY * sin(0.2), 0.01);
        lab_close(&lab);
    }
}

// Drops a ball on one thing, and says whether that held it up.
static bool is_held(enum hit_type type, uint32_t mask, uint32_t other_mask) {
    static const enum body_kind kinds[] = {
        [HIT_OBJECT] = BODY_MOVING,   [HIT_STATIC] = BODY_STATIC,   [HIT_PLAYER] = BODY_PLAYER,
        [HIT_VEHICLE] = BODY_VEHICLE, [HIT_WATER] = BODY_CHARACTER, [HIT_ACTOR] = BODY_ACTOR};
    struct lab lab = type == HIT_MAP ? lab_flat() : lab_empty();
    if (type != HIT_MAP) {
        struct body other = body_defaults(kinds[type]);
        other.shape = type == HIT_PLAYER || type == HIT_ACTOR ? other.shape : cube_spec(1.8);
        other.position.z = -0.9;
        other.gravity = 0;
        other.mass = 80;
        other.collisions = other_mask;
        lab_add(&lab, other);
    }
    uint64_t ball = lab_add(&lab, moving(sphere_spec(0.2), v3(0, 0, 0.5)));
    lab_set(&lab, ball, PROPERTY_COLLISIONS, mask);
    lab_run(&lab, 0.6);
    bool held = lab_position(&lab, ball).z > 0;
    lab_close(&lab);
    return held;
}

TEST(each_flag_of_the_mask_stands_for_one_kind) {
    for (enum hit_type type = HIT_MAP; type <= HIT_ACTOR; type++) {
        check_context("type %d", type);
        // The place of water is taken here by a character, which counts as an object.
        uint32_t flag = type == HIT_WATER ? COLLIDE_OBJECTS : 1u << type;
        CHECK(is_held(type, flag, COLLIDE_ALL));
        CHECK(!is_held(type, COLLIDE_ALL & ~flag, COLLIDE_ALL));
    }
    CHECK(!is_held(HIT_OBJECT, COLLIDE_ALL, COLLIDE_ALL & ~COLLIDE_OBJECTS));
}

// Water at level 0 over a bed at -5.
static struct lab lab_with_water(void) {
    struct map_builder *builder = map_builder_create();
    const vec3 corners[] = {{-50, -50, 0}, {50, -50, 0}, {-50, 50, 0}, {50, 50, 0}};
    struct error error;
    fixture_require(map_builder_add_water(builder, corners, 4, &error), &error);
    fixture_add_grid(builder, 1, 4, 10, 0);
    fixture_place(builder, 1, v3(0, 0, -5), quat_identity());
    return lab_on_map(fixture_bake(builder), lab_settings());
}

TEST(a_body_floats_with_the_share_of_it_under_water_that_buoyancy_gives) {
    static const double buoyancies[] = {1.25, 2, 10};
    for (int i = 0; i < 15; i++) {
        double buoyancy = buoyancies[i % 3], size = i / 3 == 4 ? 0.02 : 1;
        check_context("shape %d, buoyancy %g", i / 3, buoyancy);
        struct lab lab = lab_with_water();
        struct body body = moving(i / 3 == 0   ? sphere_spec(0.2)
                                  : i / 3 == 1 ? cylinder_spec(1, 0.4)
                                               : box_spec(v3_scale(v3(2, 2, 0.4), size)),
                                  v3(1, 2, 1));
        body.buoyancy = buoyancy;
        body.drag = 2;
        body.rotation = quat_from_euler(v3(20, 10, 0));
        uint64_t handle = i / 3 == 3 ? lab_add_box_hull(&lab, body) : lab_add(&lab, body);
        lab_settle(&lab, 30);
        aabb bounds = lab_bounds(&lab, handle);
        double height = 0.4 * size, depth = 0.5 - aabb_centre(bounds).z / height;
        CHECK_NEAR(bounds.max.z - bounds.min.z, height, 0.03);
        double share = i / 3 == 0 ? depth * depth * (3 - 2 * depth) : depth;
        // It may fall asleep while it still bobs a little.
        CHECK_NEAR(share, 1 / buoyancy, max_of(0.03, 0.001 / height));
        CHECK_INT(lab_count(&lab, EVENT_COLLIDED, 0), 0);
        lab_close(&lab);
    }
}

TEST(a_capsule_half_as_dense_as_water_floats_on_its_side_at_its_middle) {
    struct lab lab = lab_with_water();
    struct body body = moving(capsule_spec(0.2, 2), v3(0, 0, 0));
    body.buoyancy = 2;
    body.rotation = quat_from_euler(v3(20, 0, 0));
    uint64_t log = lab_add(&lab, body);
    lab_settle(&lab, 30);
    CHECK_NEAR(lab_bounds(&lab, log).min.z, -0.2, 0.02);
    CHECK_NEAR(lab_bounds(&lab, log).max.z, 0.2, 0.02);
    lab_close(&lab);
}

TEST(water_drags_only_a_body_that_has_buoyancy) {
    struct lab lab = lab_with_water();
    struct body body = undamped(sphere_spec(0.2), v3(0, 0, -1));
    body.velocity.x = body.spin.z = 4;
    body.drag = 3;
    uint64_t ignoring = lab_add(&lab, body);
    body.buoyancy = 1;
    body.position.y = 3;
    uint64_t hovering = lab_add(&lab, body);
    body.buoyancy = 0.5;
    body.position.y = 6;
    uint64_t sinking = lab_add(&lab, body);
    lab_run(&lab, 0.5);
    CHECK_VEC(lab_body(&lab, ignoring)->velocity, v3(4, 0, -GRAVITY / 2), 1e-9);
    CHECK_VEC(lab_body(&lab, hovering)->velocity, v3(4 * pow(0.95, 30), 0, 0), 1e-9);
    CHECK_NEAR(lab_body(&lab, hovering)->spin.z, 4 * pow(0.95, 30), 1e-9);
    lab_run(&lab, 5);
    CHECK_NEAR(lab_position(&lab, sinking).z, -4.8, 0.002);
    lab_set(&lab, sinking, PROPERTY_BUOYANCY, 2);
    lab_run(&lab, 8);
    CHECK_NEAR(lab_position(&lab, sinking).z, 0, 0.02);
    lab_close(&lab);
}
