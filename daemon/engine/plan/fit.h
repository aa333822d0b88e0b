// Turns a forecast into one straight move: the longest that keeps the object close to its body, turning the
// right way, and out of the ground and the walls.
#pragma once

#include "daemon/engine/plan/current_move.h"
#include "daemon/engine/plan/forecast.h"

// `shown` is where players see the object now.
struct current_move fit_move(const struct forecast *forecast, const struct local_geometry *near,
                             const struct shape *shape, struct sync_tolerance sync, transform shown,
                             double now);
