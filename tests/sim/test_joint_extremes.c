// Joints in numbers, in loops and at absurd values: nothing is flung, and the cost follows the job.
#include "tests/sim/joint_lab.h"
#include "tests/support/dice.h"

#include <stdio.h>

static double work_of_step(struct joint_lab *lab) {
    struct budget *budget = sim_budget(lab->lab.sim);
    uint64_t before = budget->work;
    joint_lab_step(lab);
    return (double)(budget->work - before);
}

// A hub on a ball joint, with spokes that hang from it, or that are welded to the world.
static double hub_work(int site, int spokes, bool to_world) {
    struct joint_lab lab = joint_lab_open(site);
    uint64_t hub = lab_add(&lab.lab, ghost(cylinder_spec(2, 0.2), v3_splat(0), 50));
    uint64_t hook = join_ball(&lab, hub, 0, v3(0, 0, 1));
    for (int i = 0; i < spokes; i++) {
        vec3 rim = v3(2 * cos(2 * PI * i / spokes), 2 * sin(2 * PI * i / spokes), 0);
        if (to_world)
            join(&lab, (enum joint_kind)(i % joint_kind_count), hub, 0, rim, rim);
        else
            join_ball(&lab, lab_add(&lab.lab, ghost(sphere_spec(0.1), v3(rim.x, rim.y, -0.5), 2)), hub, rim);
    }
    double work = 0;
    for (int step = 0; step < 10; step++)
        work += work_of_step(&lab);
    if (!to_world)
        CHECK_NEAR(load_of(&lab, hook).force / GRAVITY, 50 + 2 * spokes, 0.001 * spokes);
    CHECK(lab.fastest < 0.001);
    lab_set_vector(&lab.lab, hub, PROPERTY_SPIN, v3(0.5, 0, 2));
    joint_lab_run(&lab, spokes > 100 ? 0.1 : 2);
    CHECK(lab.widest_gap < 0.002 && lab.fastest < (to_world ? 0.001 : 6));
    joint_lab_close(&lab);
    return work / spokes;
}

TEST(a_hundred_joints_on_one_body_are_calm_and_cost_in_proportion) {
    for (int to_world = 0; to_world < 2; to_world++) {
        double hundred = hub_work(to_world, 100, to_world), thousand = hub_work(!to_world, 1000, to_world);
        printf("# work for each joint: %.1f of 100, %.1f of 1000\n", hundred, thousand);
        CHECK(thousand < 1.2 * hundred);
    }
}

// Knots of 0.2 kg, 0.5 m apart in a level square, or in a cube of several layers. The top edge is tied to the
// world.
static void add_net(struct joint_lab *lab, int side, int layers, enum joint_kind kind, bool meets) {
    for (int i = 0; i < side * side * layers; i++) {
        const int at[3] = {i % side, i / side % side, i / side / side}, strides[3] = {1, side, side * side};
        vec3 place = v3_scale(v3(at[0] - (side - 1) / 2.0, at[1] - (side - 1) / 2.0, -at[2]), 0.5);
        struct body knot = solid(sphere_spec(0.2), place, 0.2);
        knot.collisions = meets ? knot.collisions : 0;
        uint64_t handle = lab_add(&lab->lab, knot);
        for (int k = 0; k < 6; k++) {
            int axis = k % 3;
            bool edge = axis < 2 && at[2] == 0 && at[axis] == (k < 3 ? 0 : side - 1);
            if (!edge && (k >= 3 || at[axis] == 0))
                continue;
            vec3 way = v3_scale(v3(axis == 0, axis == 1, -(axis == 2)), k < 3 ? -0.5 : 0.5);
            uint64_t other = edge ? 0 : handle - (uint64_t)strides[axis];
            if (kind == JOINT_ROPE)
                set_joint(lab, join_rope(lab, handle, other, place, v3_add(place, way)), JOINT_SET_LENGTH,
                          0.52, 0, 0);
            else
                join_ball(lab, handle, other, v3_add_scaled(place, way, 0.5));
        }
    }
}

TEST(a_net_catches_a_weight_calmly) {
    static const enum joint_kind kinds[] = {JOINT_BALL, JOINT_ROPE};
    for (int i = 0; i < 2; i++) {
        struct joint_lab lab = joint_lab_open(i);
        add_net(&lab, 6, 1, kinds[i], true);
        uint64_t weight = lab_add(&lab.lab, solid(sphere_spec(0.6), v3(0.1, 0.05, 1.5), 50));
        joint_lab_run(&lab, 1.25);
        printf("# gap %.2f mm, fastest %.1f m/s\n", lab.widest_gap * 1000, lab.fastest);
        CHECK(lab_position(&lab.lab, weight).z > -0.2 && v3_length(lab_body(&lab.lab, weight)->velocity) < 1);
        // The weight comes at 5 m/s.
        CHECK(lab.widest_gap < 0.03 && lab.fastest < 10);
        joint_lab_close(&lab);
    }
}

TEST(nets_and_lattices_of_any_size_have_a_bound_on_each_joint) {
    static const struct {
        int side, layers;
        enum joint_kind kind;
    } nets[] = {{16, 1, JOINT_BALL}, {12, 1, JOINT_ROPE}, {7, 7, JOINT_BALL}};
    for (size_t i = 0; i < COUNT_OF(nets); i++) {
        struct joint_lab lab = joint_lab_open(1);
        add_net(&lab, nets[i].side, nets[i].layers, nets[i].kind, false);
        double work = 0, most = 0;
        for (int step = 0; step < 24; step++) {
            double own = work_of_step(&lab);
            work += own / 24;
            most = max_of(most, own);
        }
        printf("# %zu joints: work %.0f each (most %.0f), gap %.2f mm, fastest %.2f m/s\n", lab.joints.count,
               work / (double)lab.joints.count, most / (double)lab.joints.count, lab.widest_gap * 1000,
               lab.fastest);
        CHECK(lab.widest_gap < 0.015 && lab.fastest < 8);
        // A body whose velocity is no number is stopped, and that must not pass for a net that holds.
        CHECK(lab.fastest > 0);
        CHECK(work < 1500 * (double)lab.joints.count);
        joint_lab_close(&lab);
    }
}

TEST(a_bridge_that_is_laid_dead_straight_holds_and_sleeps) {
    struct joint_lab lab = joint_lab_open(1);
    uint64_t last = 0;
    for (int k = 0; k < 20; k++) {
        uint64_t next = lab_add(&lab.lab, solid(box_spec(v3(0.48, 2, 0.1)), v3(0.25 + 0.5 * k, 0, 0), 10));
        // Two ball joints make a hinge, with one row too many.
        for (int side = -1; side <= 1; side += 2)
            join_ball(&lab, next, last, v3(0.5 * k, side, 0));
        last = next;
    }
    join(&lab, JOINT_HINGE, last, 0, v3(10, 0, 0), v3(0, 1, 0));
    uint64_t crate = lab_add(&lab.lab, solid(cube_spec(1), v3(4, 0.2, 1.5), 200));
    double seconds = joint_lab_settle(&lab, 20);
    printf("# gap %.2f mm, fastest %.1f m/s, sag %.2f m, asleep after %.1f s\n", lab.widest_gap * 1000,
           lab.fastest, 0.55 - lab_position(&lab.lab, crate).z, seconds);
    CHECK(lab.widest_gap < 0.015 && lab.fastest < 5 && lab_position(&lab.lab, crate).z > 0);
    joint_lab_close(&lab);
}

TEST(a_chain_dropped_on_the_ground_comes_to_rest) {
    struct joint_lab lab = joint_lab_on_ground(1);
    vec3 points[31];
    for (int i = 0; i <= 30; i++)
        points[i] = v3_add_scaled(v3(0, 0, 0.5), v3_normalize(v3(0.2, 0.1, 1)), i * LINK_LENGTH);
    add_chain(&lab, 0, points, 30, solid(cube_spec(1), v3_splat(0), 1));
    unjoin(&lab, lab.joints.items[0].handle);
    double seconds = joint_lab_settle(&lab, 15);
    printf("# gap %.2f mm, fastest %.1f m/s, asleep after %.1f s\n", lab.widest_gap * 1000, lab.fastest,
           seconds);
    CHECK(lab.widest_gap < 0.03 && total_gap(&lab) < 0.01);
    for (uint64_t link = lab.lab.ground + 1; link <= lab.lab.ground + 30; link++)
        CHECK(lab_bounds(&lab.lab, link).min.z > -0.003);
    joint_lab_close(&lab);
}

static double spread_over(struct random *random, double low, double high) {
    return exp(random_between(random, log(low), log(high)));
}

static void set_anything(struct joint_lab *lab, struct random *random, const struct joint *joint,
                         double range) {
    enum joint_setting setting = (enum joint_setting)random_below(random, joint_setting_count);
    if (joint->broken || !(joint_traits(joint->kind)->settings & JOINT_SETTING_BIT(setting)))
        return;
    double low = random_between(random, -2, 1),
           span = random_below(random, 4) ? random_between(random, 0, 2) : 0;
    double size = spread_over(random, 1 / range, range);
    vec3 values =
        setting == JOINT_SET_LIMITS
            ? v3(joint->kind == JOINT_BALL ? 0 : low, joint->kind == JOINT_BALL ? span : low + span, 0)
        : setting == JOINT_SET_MOTOR   ? v3(low * 5, size * 100, 0)
        : setting == JOINT_SET_SPRING  ? v3(min_of(size, 1000), span, joint->kind == JOINT_ROPE ? 0 : low)
        : setting == JOINT_SET_LENGTH  ? v3(span + 0.01, 0, 0)
        : setting == JOINT_SET_COLLIDE ? v3(span > 1, 0, 0)
                                       : v3(size * 1e4, 0, 0);
    set_joint(lab, joint->handle, setting, values.x, values.y, values.z);
}

static uint64_t any_body(const struct joint_lab *lab, struct random *random) {
    uint64_t handle = lab->lab.ground + 1 + random_below(random, (uint32_t)lab->lab.last_handle - 1);
    return sim_body(lab->lab.sim, handle) ? handle : 0;
}

static void do_anything(struct joint_lab *lab, struct random *random, double range) {
    uint64_t a = any_body(lab, random), b = random_below(random, 6) ? any_body(lab, random) : 0;
    uint32_t what = random_below(random, 20);
    const struct joint *joint =
        lab->joints.count ? &lab->joints.items[random_below(random, (uint32_t)lab->joints.count)] : NULL;
    if (!a || what == 0) {
        struct shape_spec shape =
            box_spec(v3_scale(random_vector(random, 0.2, 1), spread_over(random, 0.1, 2)));
        lab_add(&lab->lab, solid(shape, random_vector(random, 1, 5),
                                 spread_over(random, max_of(1 / range, MASS_LOWEST), range)));
    } else if (what < 7 && a != b) {
        vec3 point = v3_add(lab_position(&lab->lab, a), random_vector(random, -1, 1));
        join(lab, (enum joint_kind)random_below(random, joint_kind_count), a, b, point,
             random_vector(random, -1, 1));
    } else if (what < 13 && joint) {
        set_anything(lab, random, joint, range);
    } else if (what < 16 && joint) {
        unjoin(lab, joint->handle);
    } else if (what == 16) {
        lab_set_vector(&lab->lab, a, PROPERTY_POSITION, random_vector(random, 1, 8));
    } else if (what == 17) {
        lab_set(&lab->lab, a, random_below(random, 2) ? PROPERTY_FROZEN : PROPERTY_PLANAR,
                random_below(random, 3) == 0);
    } else if (what == 18) {
        lab_set_vector(&lab->lab, a, PROPERTY_VELOCITY, random_vector(random, -10, 10));
    } else {
        lab_destroy(&lab->lab, a);
    }
}

// Returns a sum of all positions. lab_step() checks that every motion is finite and within the limits.
static double joint_storm(uint64_t seed, double range, bool portable) {
    struct joint_lab lab = joint_lab_on_ground((int)(seed % JOINT_SITES));
    check_context("seed %d", (int)seed);
    struct random random = {seed};
    if (portable)
        sim_avoid_avx2(lab.lab.sim);
    for (int i = 0; i < 12; i++)
        lab_add(&lab.lab, solid(cube_spec(0.5), v3(i % 4, i % 3, 1 + i * 0.3), spread_over(&random, 1, 100)));
    double sum = 0;
    for (int step = 0; step < 120; step++) {
        do_anything(&lab, &random, range);
        joint_lab_step(&lab);
        ARRAY_EACH (motion, &lab.lab.output.motions)
            sum += motion->position.x + motion->position.z * motion->rotation.w;
    }
    printf("# seed %d: fastest %.1f m/s\n", (int)seed, lab.fastest);
    for (uint64_t handle = lab.lab.ground; handle <= handle_make(1, (uint32_t)lab.lab.last_handle); handle++)
        lab_destroy(&lab.lab, handle);
    CHECK_INT(sim_budget(lab.lab.sim)->bodies, 0);
    joint_lab_close(&lab);
    return sum;
}

TEST(a_storm_of_joints_stays_finite_and_repeats_to_the_bit) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        double range = seed % 3 ? 100 : MASS_LIMIT;
        CHECK(joint_storm(seed, range, false) == joint_storm(seed, range, true));
    }
}

TEST(a_chain_of_bodies_off_their_centres_holds_at_any_rate) {
    static const double rates[] = {20, 30, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        struct physics_settings settings = lab_settings();
        settings.rate = rates[i];
        struct joint_lab lab = {lab_on_map(NULL, settings)};
        uint64_t last = 0;
        for (int k = 0; k < 6; k++) {
            struct body link = ghost(box_spec(v3(0.5, 0.1, 0.2)), v3(0.5 * k, 0, 0), k < 5 ? 1 : 200);
            link.shape.offset = v3(0.25, 0, 0.1);
            uint64_t next = lab_add(&lab.lab, link);
            join(&lab, k % 2 ? JOINT_BALL : JOINT_HINGE, next, last, link.position, v3(0, 1, 0.3));
            last = next;
        }
        for (int step = 0; step < 3 * rates[i]; step++) {
            joint_lab_step(&lab);
            CHECK(lab_position(&lab.lab, last).z < 0.3);
        }
        printf("# %g steps a second: gap %.2f mm\n", rates[i], lab.widest_gap * 1000);
        CHECK(lab.widest_gap < 0.002);
        joint_lab_close(&lab);
    }
}
