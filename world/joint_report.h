// Describes a joint for people. The daemon and the viewer share it.
#pragma once

#include "world/explain.h"
#include "world/joint_set.h"

// "hinge 3", "ball joint 4".
struct phrase name_joint(const struct joint *joint);

// Empty unless a joint keeps the two from colliding. `traveller` may be NULL.
struct phrase why_passes_joined(const struct joint_set *joints, const struct body *traveller,
                                const struct body *other);

// A report, and the text that it points at once joint_report_of has been called.
struct joint_story {
    struct joint_report report;
    struct phrase a, b;
};

// `a` and `b` are its bodies, each NULL if it is missing or the world.
struct joint_story joint_story(const struct kept_joint *kept, const struct body *a, const struct body *b,
                               struct shard_names names);
struct joint_report joint_report_of(const struct joint_story *story);
