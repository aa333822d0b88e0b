// What both ends know of characters: their speeds and limits, what can stop them, and the one rule of their
// movement that acts outside a tick.
#pragma once

#include "protocol/records.h"

// The rules count in metres a tick; `body` counts in metres a second.
#define CHARACTER_TICK_RATE 20.0

// The figures of the rules for moving sideways.
#define INPUT_SCALE 0.98
#define SNEAK_SCALE 0.3
#define AIR_DRAG 0.91
#define GROUND_DRAG (AIR_DRAG * 0.6)
#define LOOSE_ACCELERATION 0.02
#define GROUND_ACCELERATION (0.1 * 0.16277136 / (GROUND_DRAG * GROUND_DRAG * GROUND_DRAG))
#define WATER_FRICTION 0.8
#define LAVA_FRICTION 0.5

// A value past one of these is refused.
#define SPEED_FACTOR_LIMIT 10.0
#define KNOCKBACK_STRENGTH_LIMIT 100.0

// The flags of a body's `obstacles`. The values are those of A3D_OBSTACLE.
enum {
    OBSTACLE_CHARACTERS = 1,
    OBSTACLE_HEAVY = 2,
    OBSTACLE_VEHICLES = 4,
    OBSTACLE_PLAYERS = 8,
    OBSTACLE_ACTORS = 16,
    OBSTACLE_ALL = 31,
};

// The velocity after a knockback, in metres a tick.
static inline vec3 knocked_back(vec3 velocity, const struct knockback *blow, enum rules rules) {
    const double push = 0.4;
    if (rules == RULES_VANILLA)
        velocity = v3_scale(velocity, 0.5);
    vec3 heading = v3_normalize(v3(blow->direction.x, blow->direction.y, 0));
    velocity = v3_add_scaled(velocity, heading, push * blow->strength);
    velocity.z = min_of(velocity.z + push * blow->strength, push);
    return velocity;
}
