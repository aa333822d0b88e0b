// A character's goal, and what the commands about it do. Only the daemon's navigator finds the way.
#pragma once

#include "protocol/records.h"

// Whether the character is steered, or will be again when its target moves.
static inline bool goal_is_active(const struct goal *goal) {
    if (goal->kind == GOAL_BODY)
        return goal->status != GOAL_TARGET_GONE && goal->status != GOAL_OVER_LIMIT;
    return goal->kind == GOAL_PLACE && goal->status == GOAL_GOING;
}

// One goal that replaces another leaves the input alone, so that the character does not miss a stride.
static inline void body_take_goal(struct body *body, const struct goal *goal) {
    if (!goal_is_active(&body->goal) || goal->kind == GOAL_NONE) {
        body->input = v3_splat(0);
        body->jump = false;
    }
    body->goal = (struct goal){goal->kind,  goal->position, goal->target,
                               goal->range, GOAL_GOING,     body->goal.serial + 1};
}

// False, with nothing changed, if the goal has ended meanwhile.
static inline bool body_take_steering(struct body *body, const struct steering *steering) {
    if (!goal_is_active(&body->goal))
        return false;
    body->goal.status = steering->status;
    body->input = steering->input;
    body->jump = steering->jump;
    return true;
}
