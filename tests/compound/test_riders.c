// Loose loads in carried buckets and on the beds of trucks.
#include "daemon/models/hollow.h"
#include "daemon/models/model_settings.h"
#include "tests/compound/forms.h"
#include "tests/sim/joint_lab.h"

enum { FLATBED = 455, BALLS = 4 };

#define ANY_SHAPE ((struct shape_spec){0})
#define TRUCK_HEIGHT 1.4
#define ON_BED v3(0, -2, 0.45)
#define BALL_RADIUS 0.08

static vec3 local_to(const struct lab *lab, uint64_t holder, uint64_t handle) {
    return transform_unpoint(body_place(lab_body(lab, holder)), lab_body(lab, handle)->position);
}

static quat heading(double angle) {
    return quat_from_turn(v3(0, 0, angle));
}

static void pose(struct lab *lab, uint64_t handle, vec3 position, quat rotation, vec3 velocity) {
    lab_apply(lab, (struct command){COMMAND_POSE,
                                    .pose = {handle, v3_add(lab->origin, position), rotation, velocity}});
}

// Poses are sent every `period`, and arrive up to 15 ms late.
struct sender {
    double period, now, sent, arrives;
    struct random random;
};

// Whether the pose of the time `sent` is due. When no more are, takes a step.
static bool is_due(struct lab *lab, struct sender *sender) {
    if (sender->arrives > sender->now) {
        lab_step(lab);
        sender->now += STEP;
        return false;
    }
    sender->sent += sender->period;
    sender->arrives = sender->sent + sender->period + random_between(&sender->random, 0, 0.015);
    return true;
}

struct bucket {
    uint64_t handle, balls[BALLS];
};

// It stands on the ground at (0, 1) with its balls at rest. With no `compound` it is the square one.
static struct bucket fill_bucket(struct lab *lab, const struct compound *compound) {
    struct form form = bucket_form();
    struct bucket bucket = {lab_add_shape(lab, solid(ANY_SHAPE, v3(0, 1, BUCKET_WALL), 2),
                                          compound_shape(compound ? compound : form_compound(&form)))};
    for (int i = 0; i < BALLS; i++)
        bucket.balls[i] = lab_add(
            lab, moving(sphere_spec(BALL_RADIUS), v3(i & 1 ? 0.12 : -0.12, i & 2 ? 1.12 : 0.88, 0.15)));
    lab_settle(lab, 20);
    return bucket;
}

static struct bucket pick_up_bucket(struct lab *lab, const struct compound *compound,
                                    enum body_kind carrier) {
    struct bucket bucket = fill_bucket(lab, compound);
    lab_apply(lab, (struct command){COMMAND_CARRY, .carry = {bucket.handle, {1, carrier, 0}}});
    return bucket;
}

static int count_inside(const struct lab *lab, const struct bucket *bucket) {
    int inside = 0;
    for (int i = 0; i < BALLS; i++) {
        vec3 at = local_to(lab, bucket->handle, bucket->balls[i]);
        inside += max_of(fabs(at.x), fabs(at.y)) < 0.3 - BALL_RADIUS + 0.02 && at.z > BALL_RADIUS - 0.02 &&
                  at.z < 0.5;
    }
    return inside;
}

// They hold it against their chest, change their mind twice a second, jump, and take no notice of a wall.
TEST(balls_stay_in_a_bucket_that_a_player_runs_about_with) {
    static const double speeds[] = {1.5, 5, 9};
    struct error error;
    struct map_model_source source = pail_source(1, (struct pail){16});
    struct map_model *model = map_model_create(&source, &error);
    struct compound *pail = hollow_of_model(model, &error);
    for (size_t i = 0; i < 5 * COUNT_OF(speeds); i++) {
        struct lab lab = lab_at(site_at(i % SITE_COUNT));
        lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(60, 0.2, 4)), v3(0, 2, 2)));
        struct bucket bucket = pick_up_bucket(&lab, i % 5 < 3 ? NULL : pail, BODY_PLAYER);
        struct body body = body_defaults(BODY_PLAYER);
        vec3 at = body.position = v3(0, 0, 1), velocity = {0};
        uint64_t player = lab_add(&lab, body);
        struct sender sender = {0.03, .random = {i}};
        double angle = 0, turning = 0, speed = 0;
        for (int sent = 0; sender.now < 12;) {
            check_context("case %zu at %.2f s", i, sender.now);
            CHECK_INT(count_inside(&lab, &bucket), BALLS);
            if (!is_due(&lab, &sender))
                continue;
            if (sent++ % 16 == 0) {
                turning = random_below(&sender.random, 2) * random_between(&sender.random, -12, 12);
                speed = random_below(&sender.random, 4) ? speeds[i / 5] : 0;
                velocity.z += at.z == 1 && random_below(&sender.random, 4) == 0 ? 4 : 0;
            }
            angle += turning * sender.period;
            velocity = v3(-speed * sin(angle), speed * cos(angle), velocity.z - GRAVITY * sender.period);
            at = v3_add_scaled(at, velocity, sender.period);
            velocity.z = at.z > 1 ? velocity.z : 0;
            at.z = max_of(at.z, 1);
            lab_pose(&lab, player, at, velocity);
            pose(&lab, bucket.handle, v3_add(at, quat_rotate(heading(angle), v3(0, 0.5, -0.2))),
                 heading(angle), velocity);
        }
        lab_run(&lab, 2);
        CHECK_INT(count_inside(&lab, &bucket), BALLS);
        CHECK(!lab_body(&lab, bucket.handle)->awake);
        lab_close(&lab);
    }
    compound_destroy(pail);
    map_model_destroy(model);
}

// It goes round a bend of 30 m at up to 15 m/s, which is 0.76 g. That takes a loose ball to a wall, and no
// further.
TEST(balls_stay_in_a_bucket_on_a_car) {
    struct lab lab = lab_at(site_at(3));
    struct bucket bucket = pick_up_bucket(&lab, NULL, BODY_VEHICLE);
    for (struct sender sender = {0.03}; sender.now < 10;) {
        CHECK_INT(count_inside(&lab, &bucket), BALLS);
        if (!is_due(&lab, &sender))
            continue;
        double gaining = min_of(sender.sent, 5), angle = gaining * (3 * sender.sent - 1.5 * gaining) / 30;
        pose(&lab, bucket.handle, v3(30 * cos(angle), 30 * sin(angle), 2), heading(angle),
             quat_rotate(heading(angle), v3(0, 3 * gaining, 0)));
    }
    double outermost = 0, sum = 0;
    for (int i = 0; i < BALLS; i++) {
        double x = local_to(&lab, bucket.handle, bucket.balls[i]).x;
        outermost = max_of(outermost, x);
        sum += x;
    }
    CHECK_NEAR(outermost, 0.3 - BALL_RADIUS, 0.005);
    CHECK(sum > 0);
    lab_close(&lab);
}

TEST(a_carried_bucket_that_is_tipped_pours_its_balls_onto_the_ground) {
    struct lab lab = lab_flat();
    struct bucket bucket = pick_up_bucket(&lab, NULL, BODY_PLAYER);
    for (struct sender sender = {0.03}; sender.now < 4;)
        if (is_due(&lab, &sender))
            pose(&lab, bucket.handle, v3(0, 1, 1.2), quat_from_turn(v3(min_of(sender.sent, 2.2), 0, 0)),
                 v3_splat(0));
    lab_run(&lab, 2);
    for (int i = 0; i < BALLS; i++)
        CHECK_NEAR(lab_position(&lab, bucket.balls[i]).z, BALL_RADIUS, 0.01);
    lab_close(&lab);
}

TEST(a_bucket_that_is_let_go_keeps_its_balls_and_they_meet_the_world_again) {
    struct lab lab = lab_flat();
    struct bucket bucket = pick_up_bucket(&lab, NULL, BODY_PLAYER);
    struct client client = {bucket.handle, v3(0, 1, 1), v3(6, 0, 0)};
    while (client.now < 1)
        lab_step_client(&lab, &client);
    // Its server has it further on than the daemon does.
    lab_apply(&lab, (struct command){COMMAND_CARRY, .carry = {bucket.handle}});
    lab_set_vector(&lab, bucket.handle, PROPERTY_POSITION, v3(6.4, 1, 1));
    lab_set_vector(&lab, bucket.handle, PROPERTY_VELOCITY, client.velocity);
    lab_run(&lab, 0.3);
    CHECK_INT(count_inside(&lab, &bucket), BALLS);
    lab_destroy(&lab, bucket.handle);
    lab_run(&lab, 4);
    for (int i = 0; i < BALLS; i++)
        CHECK_NEAR(lab_position(&lab, bucket.balls[i]).z, BALL_RADIUS, 0.01);
    lab_close(&lab);
}

TEST(a_bucket_that_a_joint_takes_along_keeps_its_balls) {
    struct joint_lab lab = joint_lab_on_ground(1);
    struct bucket bucket = fill_bucket(&lab.lab, NULL);
    uint64_t car = lab_add(&lab.lab, fixed(BODY_VEHICLE, box_spec(v3(2, 5, 1.5)), v3(0, 7, 0.75)));
    join_rope(&lab, bucket.handle, car, v3(0, 1.33, 0.3), v3(0, 4.5, 0.3));
    pose(&lab.lab, car, v3(10, -20, 0.75), heading(PI), v3_splat(0));
    joint_lab_settle(&lab, 2);
    CHECK_VEC(lab_position(&lab.lab, bucket.handle), v3(10, -14, BUCKET_WALL), 0.01);
    CHECK_INT(count_inside(&lab.lab, &bucket), BALLS);
    joint_lab_close(&lab);
}

struct truck {
    struct model_settings settings;
    uint64_t handle, crate;
};

static uint64_t add_crate(struct lab *lab, vec3 position) {
    struct body body = solid(cube_spec(0.7), position, 25);
    body.friction = 0.64; // 0.8 against the bed.
    body.linear_damping = 0;
    return lab_add(lab, body);
}

// It stands over the origin and faces north.
static struct truck load_truck(struct lab *lab) {
    struct truck truck = {0};
    model_settings_add_built_in(&truck.settings);
    struct model_setting setting = model_settings_get(&truck.settings, FLATBED);
    struct body body = fixed(BODY_VEHICLE, ANY_SHAPE, v3(0, 0, TRUCK_HEIGHT));
    body.friction = setting.friction;
    truck.handle = lab_add_shape(lab, body, compound_shape(setting.compound));
    truck.crate = add_crate(lab, v3_add(body.position, ON_BED));
    lab_settle(lab, 3);
    return truck;
}

static void close_truck(struct lab *lab, struct truck *truck) {
    lab_close(lab);
    model_settings_free(&truck->settings);
}

TEST(a_teleported_truck_takes_what_is_stacked_on_its_bed_and_nothing_else) {
    static const struct {
        vec3 way;
        double turn;
    } leaps[] = {{{0, -2.5, 0}}, {{0, 0, 0.5}}, {{-1.3, 0, 0}}, {{0, 0, 0}, 1.5}, {{-20, 25, 0}, 3}};
    for (size_t i = 0; i < COUNT_OF(leaps); i++) {
        check_context("leap %zu", i);
        struct lab lab = lab_at(site_at(i % SITE_COUNT));
        struct truck truck = load_truck(&lab);
        uint64_t top = 0;
        for (int level = 1; level <= 3; level++)
            top = add_crate(&lab, v3_add(ON_BED, v3(0, 0, TRUCK_HEIGHT + 0.7 * level)));
        // Under the chassis, and on a shelf that reaches over the bed.
        uint64_t under = lab_add(&lab, solid(cube_spec(0.05), v3(0, -0.5, 0.025), 1));
        lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(0.3, 0.3, 0.05)), v3(1, -4, 2.775)));
        uint64_t shelved = lab_add(&lab, solid(cube_spec(0.1), v3(1, -4, 2.85), 1));
        lab_settle(&lab, 3);
        pose(&lab, truck.handle, v3_add(leaps[i].way, v3(0, 0, TRUCK_HEIGHT)), heading(leaps[i].turn),
             v3_splat(0));
        lab_step(&lab);
        CHECK_VEC(lab_position(&lab, under), v3(0, -0.5, 0.025), 0.03);
        CHECK_VEC(lab_position(&lab, shelved), v3(1, -4, 2.85), 0.03);
        lab_run(&lab, 1);
        CHECK_VEC(local_to(&lab, truck.handle, truck.crate), ON_BED, 0.01);
        CHECK_VEC(local_to(&lab, truck.handle, top), v3_add(ON_BED, v3(0, 0, 2.1)), 0.02);
        close_truck(&lab, &truck);
    }
}

TEST(a_load_that_a_script_teleports_with_its_truck_is_not_moved_twice) {
    for (int steps = 0; steps <= 2; steps++) {
        struct lab lab = lab_flat();
        struct truck truck = load_truck(&lab);
        lab_set_vector(&lab, truck.crate, PROPERTY_POSITION, v3_add(ON_BED, v3(0, 1, TRUCK_HEIGHT)));
        for (int step = 0; step < steps; step++)
            lab_step(&lab);
        lab_pose(&lab, truck.handle, v3(0, 1, TRUCK_HEIGHT), v3_splat(0));
        lab_settle(&lab, 1);
        CHECK_VEC(local_to(&lab, truck.handle, truck.crate), ON_BED, 0.01);
        close_truck(&lab, &truck);
    }
}

// It gains 3 m/s each second for 3 s, and loses them again. Its velocity is measured, so the first poses have
// none and the rest are up to a fifth off.
TEST(a_crate_stays_put_on_a_truck_that_a_script_moves) {
    static const double periods[] = {0.02, 0.05, 0.1, 0.2};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        check_context("every %g s", periods[i]);
        struct lab lab = lab_at(site_at(i % SITE_COUNT));
        struct truck truck = load_truck(&lab);
        for (struct sender sender = {periods[i], .random = {i}}; sender.now < 7;) {
            if (!is_due(&lab, &sender))
                continue;
            double time = min_of(sender.sent, 6), left = min_of(time, 6 - time);
            double speed = time < 4 * sender.period ? 0 : 3 * left * random_between(&sender.random, 0.8, 1.2);
            lab_pose(&lab, truck.handle,
                     v3(0, time < 3 ? 1.5 * left * left : 27 - 1.5 * left * left, TRUCK_HEIGHT),
                     v3(0, speed, 0));
        }
        lab_settle(&lab, 1);
        CHECK_VEC(lab_position(&lab, truck.crate), v3_add(ON_BED, v3(0, 27, TRUCK_HEIGHT)), 0.02);
        close_truck(&lab, &truck);
    }
}

// The truck gains 4 m/s each second up to 20 m/s, and from 6 s on brakes at that rate to a crawl. No pose
// comes for `stall` seconds from 5.2 s on. Gives how far the crate has gone forward on the bed.
static double slide_when_braking(double braking, double stall) {
    struct lab lab = lab_empty();
    struct truck truck = load_truck(&lab);
    double way = 0, speed = 0;
    for (struct sender sender = {0.03}; sender.now < 11;) {
        if (!is_due(&lab, &sender))
            continue;
        speed = clamp(speed + (sender.sent < 6 ? 4 : -braking) * sender.period, 0.1, 20);
        way += speed * sender.period;
        if (sender.sent < 5.2 || sender.sent > 5.2 + stall)
            lab_pose(&lab, truck.handle, v3(0, way, TRUCK_HEIGHT), v3(0, speed, 0));
    }
    double slide = local_to(&lab, truck.handle, truck.crate).y - ON_BED.y;
    close_truck(&lab, &truck);
    return slide;
}

// Friction holds it up to 7.85 m/s each second. At 10 it would slide 5.5 m, and the cab is 1.9 m ahead.
TEST(a_crate_slides_when_its_truck_brakes_harder_than_friction_holds) {
    CHECK_NEAR(slide_when_braking(7, 0), 0, 0.02);
    CHECK_NEAR(slide_when_braking(10, 0), 1.9, 0.05);
}

TEST(a_crate_stays_put_when_its_drivers_connection_stalls) {
    CHECK_NEAR(slide_when_braking(4, 0.25), 0, 0.02);
    CHECK_NEAR(slide_when_braking(4, 0.6), 0, 0.02);
}

// From 5 m/s it slides v^2 / (2 mu g).
TEST(a_crash_throws_a_crate_forward) {
    struct lab lab = lab_empty();
    struct truck truck = load_truck(&lab);
    double way = 0;
    for (struct sender sender = {0.03}; sender.now < 5;) {
        if (!is_due(&lab, &sender))
            continue;
        double speed = sender.sent < 3 ? min_of(3 * sender.sent, 5.05) : 0.05;
        way += speed * sender.period;
        lab_pose(&lab, truck.handle, v3(0, way, TRUCK_HEIGHT), v3(0, speed, 0));
    }
    CHECK_NEAR(local_to(&lab, truck.handle, truck.crate).y - ON_BED.y, 25 / (2 * 0.8 * GRAVITY), 0.15);
    close_truck(&lab, &truck);
}
