// The scenes on which joints are compared with other engines' (docs/developing/physics.md). Each prints what
// it measured.
#include "tests/sim/joint_lab.h"

#include <stdio.h>

static struct body undamped_ghost(void) {
    return ghost(cube_spec(1), v3_splat(0), 1);
}

static struct body damped_ghost(void) {
    struct body body = solid(cube_spec(1), v3_splat(0), 1);
    body.collisions = 0;
    return body;
}

// By the arithmetic-geometric mean, which gives the elliptic integral.
static double true_period(double equivalent_length, double amplitude) {
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 8; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return 2 * PI * sqrt(equivalent_length / GRAVITY) / a;
}

struct swing {
    double period; // From the first to the third crossing of the vertical.
    double energy; // By the height of the last swing, as a share of the first.
};

// The body swings in x and z about the origin.
static struct swing watch_swing(struct joint_lab *lab, uint64_t body) {
    vec3 last = lab_position(&lab->lab, body);
    double crossings[3] = {0}, lowest = -v3_length(last), first = last.z, top = lowest, last_top = lowest;
    for (int step = 0, count = 0; step < 20 * 60; step++) {
        joint_lab_step(lab);
        vec3 now = lab_position(&lab->lab, body);
        if ((now.x > 0) != (last.x > 0)) {
            if (count < 3)
                crossings[count++] = (step + last.x / (last.x - now.x)) * STEP;
            last_top = top;
            top = lowest;
        }
        top = max_of(top, now.z);
        last = now;
    }
    return (struct swing){crossings[2] - crossings[0], (last_top - lowest) / (first - lowest)};
}

TEST(a_pendulum_keeps_its_period_and_its_energy) {
    static const enum joint_kind kinds[] = {JOINT_HINGE, JOINT_BALL, JOINT_ROPE};
    for (int i = 0; i < JOINT_SITES * 6; i++) {
        struct joint_lab lab = joint_lab_open(i % JOINT_SITES);
        enum joint_kind kind = kinds[i / 4];
        double amplitude = i / 2 % 2 ? PI / 2 : PI / 18;
        struct body rod =
            ghost(box_spec(v3(1, 0.05, 0.05)), v3(sin(amplitude) / 2, 0, -cos(amplitude) / 2), 1);
        rod.rotation = quat_from_turn(v3(0, PI / 2 - amplitude, 0));
        rod.position = v3_scale(rod.position, kind == JOINT_ROPE ? 2 : 1);
        uint64_t body = lab_add(&lab.lab, rod);
        if (kind == JOINT_ROPE)
            join_rope(&lab, body, 0, rod.position, v3_splat(0));
        else
            join(&lab, kind, body, 0, v3_splat(0), v3(0, 1, 0));
        struct swing swing = watch_swing(&lab, body);
        double period =
            true_period(kind == JOINT_ROPE ? 1 : ((1 + 0.05 * 0.05) / 12 + 0.25) / 0.5, amplitude);
        printf("# kind %d from %.0f degrees: period %+.3f%%, energy %+.2f%%\n", kind,
               amplitude / RADIANS_PER_DEGREE, (swing.period / period - 1) * 100, (swing.energy - 1) * 100);
        CHECK_NEAR(swing.period / period, 1, 0.002);
        CHECK_NEAR(swing.energy, 1, 0.02);
        CHECK(lab.widest_gap < 0.001);
        joint_lab_close(&lab);
    }
}

TEST(a_chain_holds_from_ten_kilograms_to_a_tonne) {
    static const double headings[] = {0, 0.5, 1.1};
    for (int i = 0; i < 9; i++) {
        double mass = pow(10, 1 + i % 3), heading = headings[i / 3], stretch = 0, rise = -INFINITY;
        struct joint_lab lab = joint_lab_open(i % JOINT_SITES);
        vec3 direction = v3(cos(heading), sin(heading), 0);
        uint64_t ball = add_loaded_chain(&lab, v3_splat(0), direction, 20, mass, undamped_ghost());
        lab_set_vector(&lab.lab, ball, PROPERTY_VELOCITY, v3(-direction.y / 2, direction.x / 2, 0));
        for (int step = 0; step < 600; step++) {
            joint_lab_step(&lab);
            stretch = max_of(stretch, total_gap(&lab) / 5);
            if (step > 90 && step < 240)
                rise = max_of(rise, 1 + lab_position(&lab.lab, ball).z / 5.25);
        }
        printf("# %g kg: gap %.2f mm, stretch %.3f%%, rise %.0f%%\n", mass, lab.widest_gap * 1000,
               stretch * 100, rise * 100);
        CHECK(lab.widest_gap < 0.002 && stretch < 0.005);
        CHECK(rise > 0.9 && rise < 1.03);
        joint_lab_close(&lab);
    }
}

TEST(a_loaded_chain_goes_on_swinging) {
    for (int i = 0; i < 2; i++) {
        struct joint_lab lab = joint_lab_open(i);
        uint64_t ball = add_loaded_chain(&lab, v3_splat(0), v3(sin(PI / 18), 0, -cos(PI / 18)), 20,
                                         i ? 1000 : 10, undamped_ghost());
        double left = sqrt(watch_swing(&lab, ball).energy);
        printf("# %.0f%% of the swing is left\n", left * 100);
        CHECK(left > 0.85 && left < 1.01);
        joint_lab_close(&lab);
    }
}

TEST(a_thrown_chain_stays_closed) {
    struct random random = {3};
    for (int power = 0; power < 4; power++) {
        double widest = 0, fastest = 0;
        for (int run = 0; run < 3; run++) {
            struct joint_lab lab = joint_lab_open(run % JOINT_SITES);
            double heading = random_between(&random, -3, 3), pitch = random_between(&random, -1.2, 1.2);
            vec3 direction = v3(cos(heading) * cos(pitch), sin(heading) * cos(pitch), sin(pitch)), throw;
            throw.x = random_between(&random, -3, 3);
            throw.y = random_between(&random, -3, 3);
            throw.z = random_between(&random, -3, 3);
            uint64_t ball =
                add_loaded_chain(&lab, v3_splat(0), direction, 20, pow(10, power), damped_ghost());
            lab_set_vector(&lab.lab, ball, PROPERTY_VELOCITY, throw);
            double highest = lab_position(&lab.lab, ball).z + v3_length2(throw) / (2 * GRAVITY);
            for (int step = 0; step < 240; step++) {
                joint_lab_step(&lab);
                // Only a heavy ball cannot have been lifted by the chain's own fall.
                CHECK(power < 2 || lab_position(&lab.lab, ball).z < highest + 0.5);
            }
            widest = max_of(widest, lab.widest_gap);
            fastest = max_of(fastest, lab.fastest);
            joint_lab_close(&lab);
        }
        printf("# %g kg: gap %.2f mm, fastest %.1f m/s\n", pow(10, power), widest * 1000, fastest);
        CHECK(widest < 0.015);
    }
}

TEST(a_chain_pulled_past_its_length_stays_calm) {
    for (int site = 0; site < JOINT_SITES; site++) {
        struct joint_lab lab = joint_lab_open(site);
        vec3 points[21];
        arc_points(points, 20, LINK_LENGTH, 2);
        uint64_t hook = lab_add(&lab.lab, fixed(BODY_STATIC, cube_spec(0.1), points[20]));
        join_ball(&lab, add_chain(&lab, 0, points, 20, damped_ghost()), hook, points[20]);
        double way = 6 - 2 * points[20].x;
        lab_travel(&lab.lab, hook, v3(points[20].x + way, 0, 0), quat_identity(), 1);
        joint_lab_run(&lab, way + 2);
        double pulled = lab.fastest, shared = lab.widest_gap;
        lab.fastest = 0;
        lab_travel(&lab.lab, hook, points[20], quat_identity(), 1);
        joint_lab_run(&lab, way + 1);
        printf("# fastest link %.1f m/s while pulled, %.1f on the way back; widest gap %.0f mm\n", pulled,
               lab.fastest, shared * 1000);
        // The middle would reach 4.5 m/s by falling through its sag.
        CHECK(pulled < 4.5 && lab.fastest < 4.5);
        CHECK(shared < 2.0 / 21);
        CHECK(total_gap(&lab) < 0.005);
        joint_lab_close(&lab);
    }
}

TEST(a_bridge_bears_half_a_tonne_and_falls_asleep) {
    static const double places[] = {0.1, 1.3, -2.2};
    for (int i = 0; i < 3; i++) {
        struct joint_lab lab = joint_lab_open(i % JOINT_SITES);
        vec3 points[31];
        arc_points(points, 30, 0.5, 0.6);
        uint64_t last = 0;
        for (int k = 0; k < 30; k++) {
            struct body plank = solid(box_spec(v3(0.48, 2, 0.1)), v3_lerp(points[k], points[k + 1], 0.5), 10);
            plank.rotation = quat_from_turn(v3(0, -asin((points[k + 1].z - points[k].z) / 0.5), 0));
            uint64_t next = lab_add(&lab.lab, plank);
            join(&lab, JOINT_HINGE, next, last, points[k], v3(0, 1, 0));
            last = next;
        }
        join(&lab, JOINT_HINGE, last, 0, points[30], v3(0, 1, 0));
        struct body crate = solid(cube_spec(1), v3(places[i], 0.1, points[15].z + 2.55), 500);
        crate.rotation = quat_from_turn(v3(0, 0, 0.2));
        uint64_t load = lab_add(&lab.lab, crate);
        double seconds = joint_lab_settle(&lab, 60);
        printf("# gap %.2f mm, asleep after %.1f s\n", lab.widest_gap * 1000, seconds);
        CHECK(lab.widest_gap < 0.015 && seconds < 10);
        CHECK(lab_position(&lab.lab, load).z > points[15].z);
        joint_lab_close(&lab);
    }
}

TEST(a_slammed_door_stops_at_its_limit) {
    double worst = 0;
    for (int i = 0; i < 10 * JOINT_SITES; i++) {
        struct joint_lab lab = joint_lab_open(i % JOINT_SITES);
        struct body like = undamped_ghost();
        like.spin = v3(0, 0, 10);
        like.velocity = v3(0, 5, 0);
        uint64_t door, hinge = add_door(&lab, 0, like, &door);
        int shift = i / JOINT_SITES;
        double limit = PI / 2 + shift / 60.0, furthest = 0;
        set_joint(&lab, hinge, JOINT_SET_LIMITS, -1, limit, 0);
        for (int step = 0; step < 30; step++) {
            joint_lab_step(&lab);
            furthest = max_of(furthest, position_of(&lab, hinge));
        }
        CHECK_NEAR(furthest, limit, 0.2 * RADIANS_PER_DEGREE);
        CHECK(lab.widest_gap < 0.001);
        worst = max_of(worst, furthest - limit);
        joint_lab_close(&lab);
    }
    printf("# overshoot %.4f degrees\n", worst / RADIANS_PER_DEGREE);
}

TEST(a_motor_turns_a_door_at_its_speed) {
    for (int site = 0; site < JOINT_SITES; site++) {
        struct joint_lab lab = joint_lab_open(site);
        uint64_t door, hinge = add_door(&lab, 0, undamped_ghost(), &door);
        set_joint(&lab, hinge, JOINT_SET_MOTOR, 2, 100, 0);
        joint_lab_run(&lab, 4 * STEP);
        CHECK_NEAR(lab_body(&lab.lab, door)->spin.z, 100 / DOOR_MOMENT * 4 * STEP, 0.002);
        joint_lab_run(&lab, 1);
        double before = position_of(&lab, hinge);
        joint_lab_run(&lab, 2);
        double speed = (4 + remainder(position_of(&lab, hinge) - before - 4, 2 * PI)) / 2;
        printf("# speed %+.4f%%\n", (speed / 2 - 1) * 100);
        CHECK_NEAR(speed, 2, 0.002);
        joint_lab_close(&lab);
    }
}

TEST(a_motor_holds_a_level_rod) {
    for (int site = 0; site < JOINT_SITES; site++) {
        struct joint_lab lab = joint_lab_open(site);
        uint64_t rod = lab_add(&lab.lab, ghost(box_spec(v3(1, 0.05, 0.05)), v3(0.5, 0, 0), 10));
        uint64_t hinge = join(&lab, JOINT_HINGE, rod, 0, v3_splat(0), v3(0, 1, 0));
        set_joint(&lab, hinge, JOINT_SET_MOTOR, 0, 1.05 * 5 * GRAVITY, 0);
        joint_lab_run(&lab, 0.25);
        CHECK_NEAR(load_of(&lab, hinge).torque, 5 * GRAVITY, 0.05);
        CHECK_NEAR(load_of(&lab, hinge).force, 10 * GRAVITY, 0.1);
        joint_lab_settle(&lab, 1);
        CHECK_NEAR(position_of(&lab, hinge), 0, 0.01 * RADIANS_PER_DEGREE);
        joint_lab_close(&lab);
    }
}

TEST(a_motor_lifts_holds_and_drops_a_platform) {
    for (int site = 0; site < JOINT_SITES; site++) {
        struct joint_lab lab = joint_lab_open(site);
        uint64_t platform = lab_add(&lab.lab, ghost(box_spec(v3(2, 2, 0.2)), v3(1, 0, 0), 100));
        uint64_t slider = join(&lab, JOINT_SLIDER, platform, 0, v3_splat(0), v3(0, 0, 1));
        set_joint(&lab, slider, JOINT_SET_MOTOR, 0.5, 2000, 0);
        joint_lab_run(&lab, 1);
        double height = position_of(&lab, slider);
        joint_lab_run(&lab, 2);
        CHECK_NEAR(position_of(&lab, slider) - height, 1, 0.001);
        set_joint(&lab, slider, JOINT_SET_MOTOR, 0, 105 * GRAVITY, 0);
        joint_lab_run(&lab, 0.1);
        height = position_of(&lab, slider);
        joint_lab_settle(&lab, 1);
        CHECK_NEAR(position_of(&lab, slider), height, 0.0001);
        set_joint(&lab, slider, JOINT_SET_MOTOR, 0, 90 * GRAVITY, 0);
        joint_lab_run(&lab, 1);
        CHECK_VEC(lab_body(&lab.lab, platform)->velocity, v3(0, 0, -0.1 * GRAVITY), 0.001);
        CHECK(lab.widest_gap < 0.0005);
        joint_lab_close(&lab);
    }
}

TEST(a_spring_swings_at_its_frequency) {
    static const double frequencies[] = {0.5, 1, 2, 5};
    for (int i = 0; i < 8 * JOINT_SITES; i++) {
        struct joint_lab lab = joint_lab_open(i % JOINT_SITES);
        double frequency = frequencies[i / 4], speed = 0.1 * 2 * PI * frequency;
        bool turns = i / 2 % 2;
        struct body like = ghost(cube_spec(0.5), v3_splat(0), 10);
        like.gravity = 0;
        like.velocity = turns ? v3(0, speed / 2, 0) : v3(speed, 0, 0);
        like.spin = v3(0, 0, turns ? speed : 0);
        uint64_t door,
            joint = turns ? add_door(&lab, 0, like, &door)
                          : join(&lab, JOINT_SLIDER, lab_add(&lab.lab, like), 0, v3_splat(0), v3(1, 0, 0));
        set_joint(&lab, joint, JOINT_SET_SPRING, frequency, 0, 0);
        double last = 0, first = 0, latest = 0, widest = 0;
        for (int step = 0, crossings = 0; crossings < 5; step++) {
            CHECK(step < 600);
            joint_lab_step(&lab);
            double now = position_of(&lab, joint);
            if (last * now < 0) {
                latest = (step + last / (last - now)) * STEP;
                first = crossings++ ? first : latest;
            }
            widest = crossings < 3 ? 0 : max_of(widest, fabs(now));
            last = now;
        }
        printf("# %g Hz: %+.2f%%, swing %.3f\n", frequency, (2 / (latest - first) / frequency - 1) * 100,
               widest);
        CHECK_NEAR(2 / (latest - first) / frequency, 1, 0.03);
        CHECK_NEAR(widest, 0.1, 0.005);
        joint_lab_close(&lab);
    }
}
