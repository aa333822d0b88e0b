// The squares that draw what is left of a route on the radar. The layout is that of 3DAndreas.
//
// Slot k lies k widths before the route's end. So squares stay where they are as the player goes on, and
// routes to one place share them.
#pragma once

#include "client-component/routes/routes.h"

enum { ROUTE_SQUARES_LIMIT = 512 };

struct route_square {
    int64_t slot;
    float x, y, side;
};

// The slot that is nearest to a player with that many metres to go.
int64_t route_last_slot(double remaining, double width);

// Writes at most `most` squares, in order of slot, and returns their number. If the slots up to `last` are
// too many, half of the squares go to those nearest the player, and the others are dots along the rest.
size_t route_lay_squares(const struct stored_route *route, int64_t last, double width, size_t most,
                         struct route_square *squares);
