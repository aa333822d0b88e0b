// The path of a static or a zone: a straight travel, a turn about a pivot, or a spin without end. Each
// follows from the body's record alone, so a copy of it carries on from any point on the way.
#pragma once

#include "protocol/records.h"

static inline bool travel_is_turn(const struct body *body) {
    return body->turn_speed > 0;
}

static inline bool travel_is_endless(const struct body *body) {
    return travel_is_turn(body) && v3_length2(body->turn_axis) > 0;
}

static inline bool body_is_travelling(const struct body *body) {
    return body->awake && (body->travel_speed > 0 || travel_is_turn(body));
}

// The rest take a body that is travelling.

// Infinite for a spin.
double travel_seconds_left(const struct body *body);

// From the end of the travel on, exactly its target.
transform travel_pose_after(const struct body *body, double seconds);

bool travel_has_arrived(const struct body *body);
