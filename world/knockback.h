// The one rule of character movement that acts outside a tick, so that the mirror needs it too.
#pragma once

#include "protocol/records.h"

// The rules count in metres a tick; `body` counts in metres a second.
#define CHARACTER_TICK_RATE 20.0

// The velocity after a knockback, in metres a tick.
static inline vec3 knocked_back(vec3 velocity, vec3 direction, enum rules rules) {
    const double push = 0.4;
    if (rules == RULES_VANILLA)
        velocity = v3_scale(velocity, 0.5);
    velocity = v3_add_scaled(velocity, v3_normalize(v3(direction.x, direction.y, 0)), push);
    velocity.z = min_of(velocity.z + push, push);
    return velocity;
}
