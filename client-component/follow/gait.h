// How a ped should look, judged from the motions of its character.
#pragma once

#include "client-component/omp/peds.h"
#include "protocol/records.h"

enum gait_kind {
    GAIT_STAND,
    GAIT_WALK,
    GAIT_RUN,
    GAIT_SPRINT,
    GAIT_JUMP,
    GAIT_FALL,
    GAIT_TREAD,
    GAIT_SWIM,
    GAIT_CLIMB,
};

struct gait {
    enum gait_kind kind;
    struct server_stride stride;
    double heading;   // Degrees; negative until it has gone anywhere.
    uint32_t state;   // The character's STATE flags.
    uint32_t footing; // Motions in a row on the ground or in a liquid, up to a few.
};

static inline struct gait gait_start(const struct body *character) {
    return (struct gait){.heading = -1, .state = character->state};
}

// Takes the character's next motion.
void gait_update(struct gait *gait, const struct body *character);

// For a character of which no more is heard.
void gait_halt(struct gait *gait);

// NULL for standing.
const struct server_animation *gait_animation(enum gait_kind kind);
