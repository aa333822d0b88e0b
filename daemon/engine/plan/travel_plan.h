// Moves for the object of a static. Its path is known, so nothing is forecast and nothing strays.
#pragma once

#include "daemon/engine/plan/current_move.h"

// The next move of a travelling static, whose object is at `shown`. Its `renewal` says when another is due.
struct current_move travel_plan(const struct body *body, transform shown, double now, double interval);
