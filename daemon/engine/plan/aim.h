// Turns a forecast into one straight move: the longest that keeps the object close to its body, turning the
// right way, and out of the ground and the walls.
#pragma once

#include "daemon/engine/plan/course.h"
#include "daemon/engine/plan/forecast.h"

// `shown` is where players see the object now.
struct course aim(const struct forecast *forecast, const struct surroundings *near, const struct shape *shape,
                  struct fit fit, transform shown, double now);
