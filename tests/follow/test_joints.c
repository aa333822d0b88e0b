// What players see of bodies that have joints.
#include "common/rotation.h"
#include "tests/follow/watch.h"
#include "world/joint.h"

#include <stdio.h>

#define SYNC_ERROR 0.1

// Watches the anchors of joints on a screen with no latency.
struct joint_gauge {
    ARRAY(struct joint) joints;
    struct gauge *gauge;
    struct screen *screen;
    samples gaps;
};

static const struct joint *join(struct joint_gauge *watch, enum joint_kind kind, int a, int b, vec3 point_a,
                                vec3 point_b, vec3 axis) {
    struct joint joint = joint_between(kind, rig_body(a), b < 0 ? NULL : rig_body(b), point_a, point_b, axis);
    joint.handle = handle_make(RIG_IDENTITY + 1, (uint32_t)watch->joints.count + 1);
    array_push(&watch->joints, joint);
    engine_apply(rig.engine, &(struct resolved_command){{COMMAND_JOIN, .join = joint}});
    return &watch->joints.items[watch->joints.count - 1];
}

static void set_joint(const struct joint *joint, enum joint_setting setting, vec3 values) {
    engine_apply(rig.engine, &(struct resolved_command){
                                 {COMMAND_SET_JOINT, .set_joint = {joint->handle, setting, values}}});
}

static vec3 seen_anchor(const struct screen *screen, uint64_t handle, vec3 anchor) {
    if (!handle)
        return anchor;
    struct drawn drawn;
    CHECK(screen_look(screen, false, rig_object(rig_id(handle)), &drawn));
    double(*m)[3] = drawn.attitude.m;
    return v3_add(drawn.position, v3(v3_dot(v3(m[0][0], m[0][1], m[0][2]), anchor),
                                     v3_dot(v3(m[1][0], m[1][1], m[1][2]), anchor),
                                     v3_dot(v3(m[2][0], m[2][1], m[2][2]), anchor)));
}

static void watch_for(struct joint_gauge *watch, double seconds) {
    if (!watch->gauge) {
        watch->gauge = gauge_start(-100, 0);
        watch->screen = screen_create(0);
    }
    for (double until = rig_now() + seconds; rig_now() < until;) {
        rig_run(GAUGE_FRAME_SECONDS);
        screen_advance(watch->screen, host_rpcs(rig.host), rig_now());
        ARRAY_EACH (joint, &watch->joints)
            if (rig_body(rig_id(joint->a))->awake)
                array_push(&watch->gaps, v3_distance(seen_anchor(watch->screen, joint->a, joint->anchor_a),
                                                     seen_anchor(watch->screen, joint->b, joint->anchor_b)) -
                                             joint->length);
    }
}

// Returns the updates a second for each body that is awake.
static double finish(struct joint_gauge *watch) {
    struct reading reading = gauge_finish(watch->gauge);
    struct spread gaps = spread_of(&watch->gaps), off = reading.views[0].distance;
    printf(
        "# off by %.3f m (worst %.3f) and %.1f degrees; open by %.3f m (worst %.3f); %.1f updates a second\n",
        off.p99, off.worst, reading.views[0].degrees.p99, gaps.p99, gaps.worst,
        reading.traffic.updates / reading.awake);
    check_quality(&reading, SYNC_ERROR);
    CHECK(gaps.worst > 0 && gaps.worst < 2 * SYNC_ERROR);
    free(watch->screen);
    array_free(&watch->joints);
    rig_stop();
    return reading.traffic.updates / reading.awake;
}

static vec3 start_at(int number) {
    vec3 origin = number % 2 ? v3(2900, 2900, 0) : v3_splat(0);
    rig_start((struct rig_options){.origin = origin});
    return origin;
}

// The model's origin is its centre in the first two cases, and on the hinge, as most doors have it, in the
// rest.
TEST_CASES(a_swinging_door, 4) {
    vec3 hinge = v3_add(start_at(number), v3(0, 0, 1.05)), half = v3(0.5, 0, 0);
    struct joint_gauge watch = {0};
    struct body body = rig_box(v3(1, 0.05, 2), number < 2 ? v3_add(hinge, half) : hinge);
    body.shape.offset = number < 2 ? v3_splat(0) : half;
    body.mass = 20;
    int door = rig_create(body);
    const struct joint *joint = join(&watch, JOINT_HINGE, door, -1, hinge, hinge, v3(0, 0, 1));
    set_joint(joint, JOINT_SET_LIMITS, v3(-PI / 2, PI / 2, 0));
    set_joint(joint, JOINT_SET_SPRING, v3(0.6, 0.1, 0));
    // The last two slam it into a limit.
    static const double shoves[] = {6, -14, 24, -40};
    for (size_t i = 0; i < COUNT_OF(shoves); i++) {
        rig_set_vector(door, PROPERTY_SPIN, v3(0, 0, shoves[i]));
        watch_for(&watch, 3);
    }
    CHECK(finish(&watch) < 10);
}

TEST_CASES(a_pendulum_and_a_wrecking_ball, 4) {
    vec3 pivot = v3_add(start_at(number), v3(0, 0, 10));
    struct joint_gauge watch = {0};
    struct body body = number < 2 ? rig_box(v3(1, 0.05, 0.05), v3_add(pivot, v3(0.5, 0, 0)))
                                  : rig_ball(0.5, v3_add(pivot, v3(6, 0, 0)));
    body.linear_damping = body.angular_damping = 0;
    join(&watch, number < 2 ? JOINT_HINGE : JOINT_ROPE, rig_create(body), -1,
         number < 2 ? pivot : body.position, pivot, v3(0, 1, 0));
    watch_for(&watch, 10);
    CHECK(finish(&watch) < 10);
}

TEST(a_windmill_that_turns_on_the_spot) {
    vec3 hub = v3_add(start_at(0), v3(0, 0, 10));
    struct joint_gauge watch = {0};
    int sails = rig_create(rig_box(v3(4, 0.1, 0.3), hub));
    set_joint(join(&watch, JOINT_HINGE, sails, -1, hub, hub, v3(0, 1, 0)), JOINT_SET_MOTOR, v3(2, 100, 0));
    watch_for(&watch, 5);
    double seen = attitude_degrees_apart(seen_now(false, rig_object(sails)).attitude,
                                         attitude_of_quaternion(rig_body(sails)->rotation));
    CHECK(seen * RADIANS_PER_DEGREE * 2 < 1.5 * SYNC_ERROR);
    CHECK(finish(&watch) < 5);
}

TEST_CASES(a_bridge_under_half_a_tonne, 2) {
    vec3 lowest = v3_add(start_at(number), v3(0, 0, 5)), hinges[31];
    struct joint_gauge watch = {0};
    for (int i = 0; i <= 30; i++)
        hinges[i] =
            v3_add_scaled(lowest, v3(sin(0.02 * i - 0.3), 0, 1 - cos(0.02 * i - 0.3)), 0.25 / sin(0.01));
    int last = -1;
    for (int i = 0; i < 30; i++) {
        struct body plank = rig_box(v3(0.48, 2, 0.1), v3_lerp(hinges[i], hinges[i + 1], 0.5));
        plank.rotation = quat_from_turn(v3(0, 0.29 - 0.02 * i, 0));
        plank.mass = 10;
        plank.bounce = 0;
        int next = rig_create(plank);
        join(&watch, JOINT_HINGE, next, last, hinges[i], hinges[i], v3(0, 1, 0));
        last = next;
    }
    join(&watch, JOINT_HINGE, last, -1, hinges[30], hinges[30], v3(0, 1, 0));
    struct body crate = rig_box(v3_splat(1), v3_add(lowest, v3(number ? -2.2 : 0.1, 0.1, 2.55)));
    crate.mass = 500;
    rig_create(crate);
    watch_for(&watch, 3);
    CHECK(finish(&watch) < 12);
}
