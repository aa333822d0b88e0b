// Compounds in the engine.
#include "daemon/models/hollow.h"
#include "daemon/models/model_settings.h"
#include "tests/compound/forms.h"
#include "tests/sim/joint_lab.h"
#include "tests/support/dice.h"

#define ANY_SHAPE ((struct shape_spec){0})

static uint64_t add_form(struct lab *lab, struct body body, const struct form *form) {
    return lab_add_shape(lab, body, compound_shape(form_compound(form)));
}

static vec3 local_to(const struct lab *lab, uint64_t holder, uint64_t handle) {
    return transform_unpoint(body_place(lab_body(lab, holder)), lab_body(lab, handle)->position);
}

static vec3 up_of(const struct lab *lab, uint64_t handle) {
    return quat_rotate(lab_body(lab, handle)->rotation, v3(0, 0, 1));
}

TEST(a_table_lands_on_its_legs_once_and_a_ball_rolls_through_under_it) {
    for (int site = 0; site < SITE_COUNT; site++) {
        check_context("%s", site_at(site).name);
        struct lab lab = lab_at(site_at(site));
        struct form form = table_form();
        uint64_t table = add_form(&lab, solid(ANY_SHAPE, v3(0.3, 0.2, 0.5), 20), &form);
        lab_settle(&lab, 1.5);
        CHECK_VEC(lab_position(&lab, table), v3(0.3, 0.2, 0), 0.002);
        CHECK_INT(lab_count(&lab, EVENT_COLLIDED, table), 1);
        struct body ball = undamped(sphere_spec(0.3), v3(0.3, -3, 0.3));
        ball.velocity.y = 3;
        ball.spin.x = -10;
        uint64_t rolling = lab_add(&lab, ball);
        lab_run(&lab, 2);
        CHECK_VEC(lab_position(&lab, rolling), v3(0.3, 3, 0.3), 0.01);
        CHECK(!lab_body(&lab, table)->awake);
        lab_close(&lab);
    }
}

// A rod that pivots on its foot has the spin sqrt(3 g (cos a - cos b) / l) once it has gone from a to b.
TEST(a_pole_of_many_parts_topples_as_fast_as_a_rod_does) {
    struct lab lab = lab_at(site_at(1));
    struct form form = {0};
    for (int i = 0; i < 10; i++)
        form_add_box(&form, v3(-0.01, -0.2, 0.2 * i), v3(0.01, 0.2, 0.2 * (i + 1)));
    struct body body = undamped(ANY_SHAPE, v3(0, 0, 0.002));
    body.rotation = quat_from_turn(v3(0, 0.2, 0));
    body.friction = 50;
    body.bounce = 0;
    uint64_t pole = add_form(&lab, body, &form);
    for (int step = 0; step < 120 && up_of(&lab, pole).z > cos(0.75); step++)
        lab_step(&lab);
    CHECK_NEAR(lab_body(&lab, pole)->spin.y / sqrt(3 * GRAVITY * (cos(0.2) - up_of(&lab, pole).z) / 2), 1,
               0.04);
    lab_close(&lab);
}

TEST(a_table_slides_down_a_slope_as_coulomb_says) {
    for (int site = 0; site < SITE_COUNT; site++) {
        check_context("%s", site_at(site).name);
        quat tilt;
        struct lab lab = lab_on_slope(site_at(site), 20, &tilt);
        struct form form = table_form();
        struct body body = undamped(ANY_SHAPE, v3_splat(0));
        body.rotation = tilt;
        body.friction = 0.04 / lab.ground_friction;
        uint64_t table = add_form(&lab, body, &form);
        lab_run(&lab, 3);
        double angle = 20 * RADIANS_PER_DEGREE, speed = 3 * GRAVITY * (sin(angle) - 0.2 * cos(angle));
        CHECK_VEC(lab_body(&lab, table)->velocity, quat_rotate(tilt, v3(speed, 0, 0)), 0.01 * speed);
        lab_close(&lab);
    }
}

TEST(nothing_feels_the_seams_in_the_floor_of_a_moving_object_or_a_vehicle) {
    for (int i = 0; i < 4; i++) {
        check_context("case %d", i);
        struct lab lab = lab_flat();
        struct form form = {0};
        for (int plank = 0; plank < 20; plank++)
            form_add_box(&form, v3(0.3 * plank, -1, 0), v3(0.3 * (plank + 1), 1, 0.1));
        add_form(&lab,
                 i & 2 ? fixed(BODY_VEHICLE, ANY_SHAPE, v3_splat(0)) : solid(ANY_SHAPE, v3_splat(0), 200),
                 &form);
        struct body body = undamped(i & 1 ? cube_spec(0.2) : sphere_spec(0.1), v3(0.15, 0, 0.2));
        body.friction = 0;
        body.velocity.x = 4;
        uint64_t slider = lab_add(&lab, body);
        for (int step = 0; step < 80; step++) {
            lab_step(&lab);
            CHECK_VEC(lab_body(&lab, slider)->velocity, v3(4, 0, 0), 0.02);
        }
        lab_close(&lab);
    }
}

TEST(a_frame_falls_over_a_post_that_passes_through_its_centre_of_mass) {
    struct lab lab = lab_flat();
    lab_add(&lab, fixed(BODY_STATIC, cylinder_spec(0.2, 4), v3(0, 0, 2)));
    struct form form = bucket_form();
    form.parts[0] = form.parts[--form.count];
    uint64_t frame = add_form(&lab, solid(ANY_SHAPE, v3(0, 0, 6), 5), &form);
    lab_settle(&lab, 3);
    CHECK_VEC(lab_position(&lab, frame), v3_splat(0), 0.003);
    lab_close(&lab);
}

TEST(a_fast_compound_does_not_pass_through_a_sheet_nor_a_fast_ball_through_a_compound) {
    for (int speed = 20; speed <= 320; speed *= 2) {
        check_context("%d m/s", speed);
        struct lab lab = lab_flat();
        struct form form = bucket_form();
        struct body body = solid(ANY_SHAPE, v3(0, 0, 7), 5);
        body.rotation = quat_from_euler(v3(speed, 40, 0));
        body.velocity.z = -speed;
        uint64_t thrown = add_form(&lab, body, &form);
        uint64_t standing = add_form(&lab, solid(ANY_SHAPE, v3(20, 20, 5), 500), &form);
        lab_set(&lab, standing, PROPERTY_GRAVITY, 0);
        body = solid(sphere_spec(0.05), v3(20.1, 20, 5.25), 0.1);
        body.velocity = v3(speed, 0.3 * speed, 0);
        uint64_t ball = lab_add(&lab, body);
        for (int step = 0; step < 60; step++) {
            lab_step(&lab);
            CHECK(shape_bounds(sim_shape(lab.sim, thrown), body_place(lab_body(&lab, thrown))).max.z > 0.3);
            vec3 at = local_to(&lab, standing, ball);
            CHECK_THAT(max_of(fabs(at.x), fabs(at.y)) < 0.3 && at.z > 0, "the ball is at %g %g %g", at.x,
                       at.y, at.z);
        }
        lab_close(&lab);
    }
}

static vec3 angular_momentum(const struct lab *lab, uint64_t handle) {
    const struct body *body = lab_body(lab, handle);
    mat3 inertia = body_unit_inertia(body);
    vec3 own = quat_rotate(body->rotation, mat3_mul(&inertia, quat_unrotate(body->rotation, body->spin)));
    vec3 centre = transform_point(body_place(body), body->shape.offset);
    return v3_scale(v3_add(own, v3_cross(centre, body->velocity)), body->mass);
}

TEST(two_compounds_that_collide_keep_their_momentum_and_each_hears_of_it_once) {
    struct lab lab = lab_empty();
    struct form form = table_form();
    struct body body = undamped(ANY_SHAPE, v3(0, 0, 0));
    body.gravity = 0;
    body.mass = 3;
    uint64_t still = add_form(&lab, body, &form);
    body.position = v3(0.3, -2, 0.3);
    body.velocity.y = 4;
    body.mass = 2;
    uint64_t thrown = add_form(&lab, body, &form);
    vec3 before = angular_momentum(&lab, thrown);
    for (int step = 0; step < 60 && lab.events.count == 0; step++)
        lab_step(&lab);
    CHECK_INT(lab_count(&lab, EVENT_COLLIDED, still), 1);
    CHECK_INT(lab_count(&lab, EVENT_COLLIDED, thrown), 1);
    CHECK_VEC(
        v3_add_scaled(v3_scale(lab_body(&lab, still)->velocity, 3), lab_body(&lab, thrown)->velocity, 2),
        v3(0, 8, 0), 1e-4);
    CHECK_VEC(v3_add(angular_momentum(&lab, still), angular_momentum(&lab, thrown)), before,
              0.02 * v3_length(before));
    lab_close(&lab);
}

TEST(a_stack_of_tables_stands_and_sleeps) {
    for (int site = 0; site < SITE_COUNT; site++) {
        check_context("%s", site_at(site).name);
        struct lab lab = lab_at(site_at(site));
        struct form form = table_form();
        uint64_t top = 0;
        for (int i = 0; i < 5; i++)
            top = add_form(&lab, solid(ANY_SHAPE, v3(0.02 * (i % 2), 0, 0.81 * i), 10), &form);
        lab_settle(&lab, 3);
        CHECK_VEC(lab_position(&lab, top), v3(0, 0, 3.2), 0.01);
        lab_close(&lab);
    }
}

TEST(a_heap_of_random_compounds_stays_on_the_ground_and_comes_to_rest) {
    struct lab lab = lab_at(site_at(2));
    struct random random = {7};
    for (int i = 0; i < 24; i++) {
        struct form form = {0};
        for (uint32_t part = 2 + random_below(&random, 5); part > 0; part--) {
            vec3 size = random_vector(&random, 0.1, 0.5);
            const struct shape_spec specs[] = {box_spec(size), sphere_spec(size.x / 2),
                                               cylinder_spec(size.x / 2, size.y),
                                               capsule_spec(size.x / 3, size.x + size.y)};
            form_add(&form, specs[random_below(&random, 4)], random_vector(&random, -0.4, 0.4))->rotation =
                quat_from_euler(random_vector(&random, 0, 360));
        }
        struct body body = moving(ANY_SHAPE, v3(i % 2, i / 2 % 2, 1 + 0.5 * i));
        body.rolling_resistance = 0.05;
        add_form(&lab, body, &form);
    }
    lab_settle(&lab, 20);
    for (uint32_t i = 1; i <= 24; i++) {
        uint64_t handle = handle_make(1, i);
        CHECK(shape_bounds(sim_shape(lab.sim, handle), body_place(lab_body(&lab, handle))).min.z > -0.005);
        CHECK(v3_length(lab_position(&lab, handle)) < 12);
    }
    lab_close(&lab);
}

// Ten balls in a bucket, and how deep any has been in a wall or the floor.
struct load {
    uint64_t bucket, balls[10];
    double deepest;
};

#define BALL_RADIUS 0.08

static struct load fill_bucket(struct lab *lab, uint64_t bucket, double spread) {
    struct load load = {bucket};
    for (int i = 0; i < 10; i++) {
        int column = i % 2, row = i / 2 % 2, layer = i / 4;
        vec3 at = v3(spread * (column - 0.5) + 0.01 * layer, spread * (row - 0.5), 0.13 + 0.165 * layer);
        load.balls[i] =
            lab_add(lab, solid(sphere_spec(BALL_RADIUS), v3_add(lab_position(lab, bucket), at), 0.5));
    }
    return load;
}

static void watch_load(const struct lab *lab, struct load *load) {
    for (int i = 0; i < 10; i++) {
        vec3 at = local_to(lab, load->bucket, load->balls[i]);
        if (at.z < 0.5)
            load->deepest =
                max_of(load->deepest, BALL_RADIUS + max_of(max_of(fabs(at.x), fabs(at.y)) - 0.3, -at.z));
    }
}

// The anchor runs round a circle of 2 m, gaining 0.8 m/s each second from 1 s on, up to 4 m/s.
static struct load swing_bucket(struct joint_lab *lab, const struct compound *compound, double spread) {
    uint64_t anchor = lab_add(&lab->lab, fixed(BODY_STATIC, cube_spec(0.01), v3(2, 0, 1.05)));
    uint64_t bucket = lab_add_shape(&lab->lab, solid(ANY_SHAPE, v3(2, 0, 0), 5), compound_shape(compound));
    join_ball(lab, bucket, anchor, v3(2, 0, 1.05));
    struct load load = fill_bucket(&lab->lab, bucket, spread);
    double angle = 0;
    for (int step = 0; step < 720; step++) {
        double speed = clamp(0.8 * (step * STEP - 1), 0, 4);
        angle += speed * STEP / 2;
        if (speed > 0)
            lab_travel(&lab->lab, anchor, v3(2 * cos(angle), 2 * sin(angle), 1.05), quat_identity(),
                       1.001 * speed);
        joint_lab_step(lab);
        watch_load(&lab->lab, &load);
    }
    return load;
}

TEST(a_bucket_swung_round_on_a_joint_loses_no_ball) {
    for (int site = 0; site < JOINT_SITES; site++) {
        struct joint_lab lab = joint_lab_open(site);
        struct form form = bucket_form();
        struct load load = swing_bucket(&lab, form_compound(&form), 0.3);
        printf("# deepest ball: %.1f mm\n", 1000 * load.deepest);
        CHECK(load.deepest < 0.007);
        for (int i = 0; i < 10; i++)
            CHECK(local_to(&lab.lab, load.bucket, load.balls[i]).z < 0.5);
        CHECK(up_of(&lab.lab, load.bucket).z < 0.9);
        joint_lab_close(&lab);
    }
}

TEST(a_hollow_pail_swung_round_loses_no_ball_and_rests_on_the_ground_with_them) {
    struct error error;
    struct map_model_source source = pail_source(1, (struct pail){16});
    struct map_model *model = map_model_create(&source, &error);
    struct compound *pail = hollow_of_model(model, &error);
    struct joint_lab air = joint_lab_open(1);
    struct load load = swing_bucket(&air, pail, 0.2);
    for (int i = 0; i < 10; i++) {
        vec3 at = local_to(&air.lab, load.bucket, load.balls[i]);
        CHECK(hypot(at.x, at.y) < 0.3 - BALL_RADIUS + 0.005 && at.z > BUCKET_WALL + BALL_RADIUS - 0.005 &&
              at.z < 0.5);
    }
    joint_lab_close(&air);

    struct lab lab = lab_flat();
    uint64_t standing = lab_add_shape(&lab, solid(ANY_SHAPE, v3(0, 0, 0.1), 5), compound_shape(pail));
    fill_bucket(&lab, standing, 0.2);
    lab_settle(&lab, 15);
    CHECK_VEC(lab_position(&lab, standing), v3_splat(0), 0.01);
    lab_close(&lab);
    compound_destroy(pail);
    map_model_destroy(model);
}

// It gains 2 m/s each second up to 8 m/s, and halts dead at 9 s. Balls may then jump out at the top.
TEST(a_bucket_that_is_stopped_dead_lets_no_ball_through_its_wall) {
    for (int site = 0; site < JOINT_SITES; site++) {
        struct joint_lab lab = joint_lab_open(site);
        struct form form = bucket_form();
        uint64_t bucket = add_form(&lab.lab, fixed(BODY_STATIC, ANY_SHAPE, v3_splat(0)), &form);
        struct load load = fill_bucket(&lab.lab, bucket, 0.3);
        bool left[10] = {0};
        for (int step = 0; step < 720; step++) {
            if (step < 540)
                lab_travel(&lab.lab, bucket, v3(1000, 0, 0), quat_identity(),
                           min_of(2 * (step + 1) * STEP, 8));
            if (step == 540)
                lab_apply(&lab.lab, (struct command){COMMAND_HALT, .halt = {bucket}});
            joint_lab_step(&lab);
            for (int i = 0; i < 10; i++) {
                left[i] |= step >= 540 && local_to(&lab.lab, bucket, load.balls[i]).z > 0.5;
                load.balls[i] = left[i] ? load.balls[(i + 1) % 10] : load.balls[i];
            }
            watch_load(&lab.lab, &load);
        }
        printf("# deepest ball: %.1f mm\n", 1000 * load.deepest);
        CHECK(load.deepest < 0.013);
        joint_lab_close(&lab);
    }
}

static struct lab lab_on_water(void) {
    struct map_builder *builder = map_builder_create();
    const vec3 corners[] = {{-50, -50, 0}, {50, -50, 0}, {-50, 50, 0}, {50, 50, 0}};
    struct error error;
    fixture_require(map_builder_add_water(builder, corners, 4, &error), &error);
    return lab_on_map(fixture_bake(builder), lab_settings());
}

TEST(a_raft_floats_by_the_volume_of_its_parts) {
    struct lab lab = lab_on_water();
    struct form form = {0};
    form_add_box(&form, v3(-2, -1.5, 0), v3(2, -1, 0.5));
    form_add_box(&form, v3(-2, 1, 0), v3(2, 1.5, 0.5));
    form_add_box(&form, v3(-2, -1.5, 0.5), v3(2, 1.5, 0.6));
    struct body body = moving(ANY_SHAPE, v3(0, 0, 0.5));
    body.buoyancy = 4;
    body.rotation = quat_from_euler(v3(15, 10, 0));
    uint64_t raft = add_form(&lab, body, &form);
    lab_run(&lab, 15);
    // A quarter of 3.2 cubic metres, over the floats' 4 square metres.
    CHECK_NEAR(lab_position(&lab, raft).z, -0.2, 0.005);
    CHECK_VEC(up_of(&lab, raft), v3(0, 0, 1), 0.005);
    lab_close(&lab);
}

TEST(a_dense_part_is_a_keel_that_rights_a_buoy) {
    struct lab lab = lab_on_water();
    struct form form = {0};
    form_add(&form, sphere_spec(0.5), v3_splat(0));
    form_add(&form, sphere_spec(0.1), v3(0, 0, -0.8))->density = 100;
    struct body body = moving(ANY_SHAPE, v3_splat(0));
    body.buoyancy = 2;
    body.rotation = quat_from_euler(v3(150, 0, 0));
    uint64_t buoy = add_form(&lab, body, &form);
    lab_run(&lab, 20);
    CHECK_VEC(up_of(&lab, buoy), v3(0, 0, 1), 0.02);
    lab_close(&lab);
}

TEST(a_zone_notices_the_parts_and_not_the_room_between_them) {
    struct lab lab = lab_empty();
    uint64_t between = lab_add(&lab, fixed(BODY_ZONE, sphere_spec(0.2), v3(0, 10, 0.3)));
    uint64_t at_leg = lab_add(&lab, fixed(BODY_ZONE, sphere_spec(0.02), v3(0.9, 10, 0.3)));
    struct form form = table_form();
    struct body body = undamped(ANY_SHAPE, v3_splat(0));
    body.gravity = 0;
    for (int speed = 2; speed <= 200; speed *= 10) {
        check_context("%d m/s", speed);
        body.velocity.y = speed;
        uint64_t table = add_form(&lab, body, &form);
        lab.events.count = 0;
        lab_run(&lab, 20.0 / speed);
        CHECK_INT(lab_count(&lab, EVENT_ENTERED, between), 0);
        CHECK_INT(lab_count(&lab, EVENT_ENTERED, at_leg), 2);
        lab_destroy(&lab, table);
    }
    lab_close(&lab);
}

// Of each built-in truck: its height over the road, and a point on the floor of its bed.
static const struct {
    int32_t model;
    double height;
    vec3 bed;
} TRUCKS[] = {{422, 0.9, {0, -1.5, -0.3}}, {455, 1.4, {0, -2, 0.1}}, {578, 1.5, {0, -1, -0.25}}};

// It gains 3 m/s each second up to 15 m/s, and from 6 s on takes a bend of 60 m radius.
static struct entity_pose drive_at(uint64_t truck, vec3 start, double time) {
    double gaining = min_of(time, 5), straight = 1.5 * gaining * gaining + 15 * clamp(time - 5, 0, 1);
    double angle = max_of(time - 6, 0) * 15 / 60;
    quat heading = quat_from_turn(v3(0, 0, angle));
    return (struct entity_pose){truck,
                                v3_add(start, v3(60 * (cos(angle) - 1), straight + 60 * sin(angle), 0)),
                                heading, quat_rotate(heading, v3(0, 3 * gaining, 0))};
}

TEST(a_crate_rides_on_the_bed_of_a_truck_that_drives_over_a_rifle) {
    struct model_settings settings = {0};
    model_settings_add_built_in(&settings);
    for (size_t i = 0; i < 2 * COUNT_OF(TRUCKS); i++) {
        check_context("model %d, %s", TRUCKS[i / 2].model, site_at(i % 2 * 2).name);
        struct lab lab = lab_at(site_at(i % 2 * 2));
        vec3 start = v3(0, -30, TRUCKS[i / 2].height), bed = v3_add(TRUCKS[i / 2].bed, v3(0, 0, 0.35));
        struct model_setting setting = model_settings_get(&settings, TRUCKS[i / 2].model);
        struct body body = fixed(BODY_VEHICLE, ANY_SHAPE, start);
        body.friction = setting.friction;
        uint64_t truck = lab_add_shape(&lab, body, compound_shape(setting.compound));
        body = solid(cube_spec(0.7), v3_add(start, v3_add(bed, v3(0, 0, 0.3))), 25);
        body.friction = 1.25;
        uint64_t crate = lab_add(&lab, body);
        uint64_t rifle = lab_add(&lab, solid(box_spec(v3(1.1, 0.2, 0.05)), v3(0, 0, 0.025), 3.5));
        lab_settle(&lab, 3);
        CHECK_VEC(local_to(&lab, truck, crate), bed, 0.003);

        // Its poses come as a client's do: every 30 ms, and up to 15 ms late.
        struct random random = {i};
        start = v3_add(start, lab.origin);
        double sent = 0, arrives = 0;
        for (int step = 0; step < 600; step++) {
            double now = step * STEP;
            while (arrives <= now) {
                lab_apply(&lab, (struct command){COMMAND_POSE, .pose = drive_at(truck, start, sent)});
                sent += 0.03;
                arrives = sent + random_between(&random, 0, 0.015);
            }
            lab_step(&lab);
            CHECK_NEAR(local_to(&lab, truck, crate).z, bed.z, 0.01);
            CHECK_VEC(lab_body(&lab, truck)->position, drive_at(truck, start, now + STEP).position, 0.4);
        }
        printf("# the crate slid %.3f m\n", v3_distance(local_to(&lab, truck, crate), bed));
        CHECK_VEC(local_to(&lab, truck, crate), bed, 0.2);
        CHECK(!lab_body(&lab, rifle)->awake);
        CHECK_VEC(lab_position(&lab, rifle), v3(0, 0, 0.025), 0.002);
        lab_close(&lab);
    }
    model_settings_free(&settings);
}
