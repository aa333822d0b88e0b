// The distance between cylinders and capsules, on whose curves GJK needs many rounds. Pure functions.
#pragma once

#include "daemon/engine/collide/convex.h"

// As convex_gap_within, for two of those kinds. False if their cores touch, and for the few poses in which it
// does not find the nearest points.
bool cylinders_gap(const struct convex *a, const struct convex *b, double limit, double precision,
                   struct convex_gap *gap);
