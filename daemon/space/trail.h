// The way that one body has come: its latest pose, and through the log those before it. Between two poses it
// moves in a straight line. A teleport is two poses with the same time, so nothing lies between them.
#pragma once

#include "daemon/space/pose_log.h"
#include "world/command.h"

// A posed body goes on at its velocity for this long after its latest pose, as it does in the engine.
#define TRAIL_EXTRAPOLATION_SECONDS 0.1

struct trail {
    struct past_pose latest;
    float velocity[3]; // As the body had it then.
    float measured[3]; // Over the step to `latest`.
    bool posed;        // As body_is_posed().
};

// For a body that has been where it is since `time`.
struct trail trail_start(const struct body *body, double time);

// Where a body has got to.
struct trail_step {
    vec3 position;
    quat rotation;
    vec3 velocity;
    int32_t world, interior;
};

static inline struct trail_step trail_step_of(const struct body *body) {
    return (struct trail_step){body->position, body->rotation, body->velocity, body->world, body->interior};
}

// Adds a pose. With `jumped` it was put there; other teleports are told from its speed.
// A time that is no later than the latest corrects that pose. False if the body is where it was.
bool trail_extend(struct trail *trail, struct pose_log *log, const struct trail_step *to, double time,
                  bool jumped, double now);

// A moment of a trail: `share` of the way from one pose to the next.
struct trail_moment {
    const struct past_pose *pose, *next; // `next` is NULL from the latest on.
    double share;
    vec3 position;
    uint32_t poses_read;
};

// Before the oldest pose, it gives the oldest.
struct trail_moment trail_find(const struct trail *trail, const struct pose_log *log, double time);

// Gives `body` the pose and the layers that it had then.
void trail_moment_apply(const struct trail_moment *moment, struct body *body);
