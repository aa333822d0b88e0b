// Joints in a lab, and the scenes that more than one test builds of them.
#pragma once

#include "tests/sim/lab.h"
#include "world/joint.h"

struct joint_lab {
    struct lab lab;
    ARRAY(struct joint) joints; // As they were made.
    double widest_gap, fastest; // Of any joint and any body, over the steps so far.
};

// With no ground, at the origin for site 0 and at x = y = 2900 for site 1.
enum { JOINT_SITES = 2 };
struct joint_lab joint_lab_open(int site);
struct joint_lab joint_lab_on_ground(int site);
void joint_lab_close(struct joint_lab *lab);

// It meets nothing and has no damping.
struct body ghost(struct shape_spec shape, vec3 position, double mass);
// It has the usual damping, and does not bounce.
struct body solid(struct shape_spec shape, vec3 position, double mass);

// These return the joint's handle. A `b` of 0 is the world.
uint64_t join(struct joint_lab *lab, enum joint_kind kind, uint64_t a, uint64_t b, vec3 point, vec3 axis);
uint64_t join_ball(struct joint_lab *lab, uint64_t a, uint64_t b, vec3 point);
uint64_t join_rope(struct joint_lab *lab, uint64_t a, uint64_t b, vec3 point_a, vec3 point_b);

void set_joint(struct joint_lab *lab, uint64_t joint, enum joint_setting setting, double x, double y,
               double z);
void unjoin(struct joint_lab *lab, uint64_t joint);

double position_of(const struct joint_lab *lab, uint64_t joint);
double gap_of(const struct joint_lab *lab, uint64_t joint);
double total_gap(const struct joint_lab *lab);

// Of the last step, in which it must have been awake.
struct joint_load load_of(const struct joint_lab *lab, uint64_t joint);

void joint_lab_step(struct joint_lab *lab);
void joint_lab_run(struct joint_lab *lab, double seconds);

// Returns how long it took to fall asleep. Fails the test after `limit` seconds.
double joint_lab_settle(struct joint_lab *lab, double limit);

#define LINK_LENGTH 0.25

// Links of 1 kg on ball joints, through the points, which are LINK_LENGTH apart. The first is joined to
// `anchor`. `like` gives their damping and collisions. Returns the last; their handles are consecutive.
uint64_t add_chain(struct joint_lab *lab, uint64_t anchor, const vec3 *points, int links, struct body like);

// A straight one from `from`, with a ball of that mass and of radius 0.25 m at its end. Returns the ball.
uint64_t add_loaded_chain(struct joint_lab *lab, vec3 from, vec3 direction, int links, double mass,
                          struct body like);

static inline struct body usual(void) {
    return solid(cube_spec(1), v3_splat(0), 1);
}

static inline bool is_awake(const struct joint_lab *lab, uint64_t handle) {
    return lab_body(&lab->lab, handle)->awake;
}

static inline struct body weightless(struct shape_spec shape, vec3 position, double mass) {
    struct body body = ghost(shape, position, mass);
    body.gravity = 0;
    return body;
}

// Points on an arc that hangs between two points at z = 0, either side of the origin along x.
void arc_points(vec3 *points, int segments, double length, double angle);

// A door of 1 x 0.05 x 2 m and 20 kg, lying along +x from an upright hinge at the origin. Returns the hinge.
uint64_t add_door(struct joint_lab *lab, uint64_t frame, struct body like, uint64_t *door);
#define DOOR_MOMENT (20 * (1 + 0.05 * 0.05) / 12 + 20 * 0.25)

// Returns the chassis. Its wheels are the next four bodies, and the first four joints.
uint64_t add_cart(struct joint_lab *lab, double mass);
