// What the numbers of a joint mean. The mirror, a space's state and the engine all go through here.
//
// A joint has a frame in each of its bodies, and the two coincide when it is made, but for the ends of a
// rope. Its position is that of a's frame against b's, and follows from the two poses alone.
#pragma once

#include "common/error.h"
#include "world/traits.h"

#define JOINT_SETTING_BIT(setting) (1u << (setting))

struct joint_traits {
    unsigned settings; // The JOINT_SETTING_BITs that suit it.
    unsigned ends;     // The KIND_BITs of what `b` may be.
    bool turns;        // Its position is an angle.
};

// An unknown kind has no trait.
const struct joint_traits *joint_traits(enum joint_kind kind);

// A joint with no handle and nothing set, between bodies as they stand. `b` is NULL for the world. The points
// and the axis, which is not zero, are in the world. A rope's length is the distance between the points.
struct joint joint_between(enum joint_kind kind, const struct body *a, const struct body *b, vec3 point_a,
                           vec3 point_b, vec3 axis);

// Whether a joint of that kind can tie these bodies. `b` is NULL for the world.
bool joint_fits(enum joint_kind kind, const struct body *a, const struct body *b);

// Whether it is whole and has the bodies that it needs. Each is NULL if it is missing or the world.
static inline bool joint_acts(const struct joint *joint, const struct body *a, const struct body *b) {
    return !joint->broken && a && !b == !joint->b && joint_fits(joint->kind, a, b);
}

// The part of command_check() for COMMAND_JOIN and COMMAND_SET_JOINT.
bool joint_check(struct joint *joint, struct error *error);
bool joint_write_check(const struct joint_write *write, struct error *error);

// Takes a checked write. False, with nothing changed, if it does not suit the joint's kind.
bool joint_apply(struct joint *joint, const struct joint_write *write, struct error *error);

bool joint_settings_equal(const struct joint *a, const struct joint *b);

// The joint that a command of RECORD_JOINT is about.
static inline uint64_t joint_command_handle(const struct command *command) {
    return command->op == COMMAND_JOIN        ? command->join.handle
           : command->op == COMMAND_SET_JOINT ? command->set_joint.handle
                                              : command->unjoin.handle;
}

// Where an end of a joint stands. The world is NULL.
static inline transform joint_end_place(const struct body *body) {
    return body ? transform_make(body->position, body->rotation)
                : transform_make(v3_splat(0), quat_identity());
}

// For a hinge, the angle about the axis, within half a turn of the middle of its limits, or of 0. For a
// slider, the way along the axis. For a rope, the distance between its ends. For a ball joint, the angle
// between the two axes. For a weld, 0.
double joint_position(const struct joint *joint, transform place_a, transform place_b);

// How far the anchors are from where the joint would have them.
double joint_gap(const struct joint *joint, transform place_a, transform place_b);
