#include "tests/sim/joint_lab.h"

struct joint_lab joint_lab_open(int site) {
    struct joint_lab lab = {lab_empty()};
    lab.lab.origin = site_at(2 * site).origin;
    check_context("at %g", lab.lab.origin.x);
    return lab;
}

struct joint_lab joint_lab_on_ground(int site) {
    check_context("%s", site_at(2 * site + 1).name);
    return (struct joint_lab){lab_at(site_at(2 * site + 1))};
}

void joint_lab_close(struct joint_lab *lab) {
    lab_close(&lab->lab);
    array_free(&lab->joints);
}

struct body solid(struct shape_spec shape, vec3 position, double mass) {
    struct body body = moving(shape, position);
    body.mass = mass;
    body.bounce = 0;
    return body;
}

struct body ghost(struct shape_spec shape, vec3 position, double mass) {
    struct body body = undamped(shape, position);
    body.mass = mass;
    body.collisions = 0;
    return body;
}

static const struct body *end_of(const struct joint_lab *lab, uint64_t handle) {
    return handle ? lab_body(&lab->lab, handle) : NULL;
}

static uint64_t add_joint(struct joint_lab *lab, enum joint_kind kind, uint64_t a, uint64_t b, vec3 point_a,
                          vec3 point_b, vec3 axis) {
    vec3 origin = lab->lab.origin;
    struct joint joint = joint_between(kind, end_of(lab, a), end_of(lab, b), v3_add(point_a, origin),
                                       v3_add(point_b, origin), axis);
    joint.handle = handle_make(2, (uint32_t)lab->joints.count + 1);
    array_push(&lab->joints, joint);
    lab_apply(&lab->lab, (struct command){COMMAND_JOIN, .join = joint});
    return joint.handle;
}

uint64_t join(struct joint_lab *lab, enum joint_kind kind, uint64_t a, uint64_t b, vec3 point, vec3 axis) {
    return add_joint(lab, kind, a, b, point, point, axis);
}

uint64_t join_ball(struct joint_lab *lab, uint64_t a, uint64_t b, vec3 point) {
    return join(lab, JOINT_BALL, a, b, point, v3(0, 0, 1));
}

uint64_t join_rope(struct joint_lab *lab, uint64_t a, uint64_t b, vec3 point_a, vec3 point_b) {
    return add_joint(lab, JOINT_ROPE, a, b, point_a, point_b, v3(0, 0, 1));
}

static struct joint *record_of(const struct joint_lab *lab, uint64_t joint) {
    return &lab->joints.items[(uint32_t)joint - 1];
}

void set_joint(struct joint_lab *lab, uint64_t joint, enum joint_setting setting, double x, double y,
               double z) {
    struct joint_write write = {joint, setting, {x, y, z}};
    struct error error;
    CHECK_THAT(joint_apply(record_of(lab, joint), &write, &error), "%s", error.text);
    lab_apply(&lab->lab, (struct command){COMMAND_SET_JOINT, .set_joint = write});
}

void unjoin(struct joint_lab *lab, uint64_t joint) {
    record_of(lab, joint)->broken = true;
    lab_apply(&lab->lab, (struct command){COMMAND_UNJOIN, .unjoin = {joint}});
}

double position_of(const struct joint_lab *lab, uint64_t joint) {
    const struct joint *record = record_of(lab, joint);
    return joint_position(record, joint_end_place(end_of(lab, record->a)),
                          joint_end_place(end_of(lab, record->b)));
}

double gap_of(const struct joint_lab *lab, uint64_t joint) {
    const struct joint *record = record_of(lab, joint);
    const struct body *a = sim_body(lab->lab.sim, record->a), *b = sim_body(lab->lab.sim, record->b);
    return joint_acts(record, a, b) ? joint_gap(record, joint_end_place(a), joint_end_place(b)) : 0;
}

double total_gap(const struct joint_lab *lab) {
    double sum = 0;
    ARRAY_EACH (joint, &lab->joints)
        sum += gap_of(lab, joint->handle);
    return sum;
}

struct joint_load load_of(const struct joint_lab *lab, uint64_t joint) {
    ARRAY_EACH (load, &lab->lab.output.loads)
        if (load->handle == joint)
            return *load;
    check_fail(__FILE__, __LINE__, "joint %u was not solved", (uint32_t)joint);
}

void joint_lab_step(struct joint_lab *lab) {
    lab_step(&lab->lab);
    ARRAY_EACH (event, &lab->lab.output.events)
        if (event->kind == EVENT_BROKEN)
            record_of(lab, event->subject)->broken = true;
    ARRAY_EACH (load, &lab->lab.output.loads) {
        CHECK(isfinite(load->force + load->torque));
        lab->widest_gap = max_of(lab->widest_gap, gap_of(lab, load->handle));
    }
    ARRAY_EACH (motion, &lab->lab.output.motions)
        lab->fastest = max_of(lab->fastest, v3_length(motion->velocity));
}

void joint_lab_run(struct joint_lab *lab, double seconds) {
    for (long steps = lround(seconds / STEP); steps > 0; steps--)
        joint_lab_step(lab);
}

double joint_lab_settle(struct joint_lab *lab, double limit) {
    int steps = 0;
    for (; !sim_is_idle(lab->lab.sim); steps++) {
        CHECK_THAT(steps * STEP < limit, "%u still awake after %g s", sim_active_count(lab->lab.sim), limit);
        joint_lab_step(lab);
    }
    return steps * STEP;
}

// Takes x to a unit vector.
static quat pointing(vec3 direction) {
    return quat_mul(quat_from_turn(v3(0, 0, atan2(direction.y, direction.x))),
                    quat_from_turn(v3(0, -asin(clamp(direction.z, -1, 1)), 0)));
}

uint64_t add_chain(struct joint_lab *lab, uint64_t anchor, const vec3 *points, int links, struct body like) {
    like.shape = box_spec(v3(LINK_LENGTH, 0.08, 0.08));
    like.mass = 1;
    for (int i = 0; i < links; i++) {
        like.position = v3_lerp(points[i], points[i + 1], 0.5);
        like.rotation = pointing(v3_normalize(v3_sub(points[i + 1], points[i])));
        uint64_t link = lab_add(&lab->lab, like);
        join_ball(lab, link, anchor, points[i]);
        anchor = link;
    }
    return anchor;
}

uint64_t add_loaded_chain(struct joint_lab *lab, vec3 from, vec3 direction, int links, double mass,
                          struct body like) {
    vec3 *points = allocate((size_t)links + 1, sizeof *points);
    for (int i = 0; i <= links; i++)
        points[i] = v3_add_scaled(from, direction, i * LINK_LENGTH);
    uint64_t last = add_chain(lab, 0, points, links, like);
    like.shape = sphere_spec(0.25);
    like.position = v3_add_scaled(points[links], direction, 0.25);
    like.mass = mass;
    uint64_t ball = lab_add(&lab->lab, like);
    join_ball(lab, ball, last, points[links]);
    free(points);
    return ball;
}

void arc_points(vec3 *points, int segments, double length, double angle) {
    double radius = length / 2 / sin(angle / segments / 2);
    for (int i = 0; i <= segments; i++) {
        double at = angle * ((double)i / segments - 0.5);
        points[i] = v3(radius * sin(at), 0, radius * (cos(angle / 2) - cos(at)));
    }
}

uint64_t add_door(struct joint_lab *lab, uint64_t frame, struct body like, uint64_t *door) {
    like.shape = box_spec(v3(1, 0.05, 2));
    like.position = v3(0.5, 0, 1.05);
    like.mass = 20;
    *door = lab_add(&lab->lab, like);
    return join(lab, JOINT_HINGE, *door, frame, v3(0, 0, 1.05), v3(0, 0, 1));
}

uint64_t add_cart(struct joint_lab *lab, double mass) {
    struct body chassis = undamped(box_spec(v3(2, 1, 0.2)), v3(0, 0, 0.4));
    chassis.mass = mass;
    uint64_t handle = lab_add(&lab->lab, chassis);
    for (int i = 0; i < 4; i++) {
        struct body wheel =
            undamped(cylinder_spec(0.3, 0.1), v3(i & 1 ? 0.8 : -0.8, i & 2 ? 0.6 : -0.6, 0.3));
        wheel.rotation = quat_from_turn(v3(PI / 2, 0, 0));
        wheel.mass = 5;
        wheel.bounce = 0;
        join(lab, JOINT_HINGE, lab_add(&lab->lab, wheel), handle, wheel.position, v3(0, 1, 0));
    }
    return handle;
}
