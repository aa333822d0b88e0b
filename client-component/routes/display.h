// The routes that players are shown on their radar, and the callbacks about how they follow them.
//
// Natives only note what is to be shown. All that runs scripts is in the tick, so those may call any native.
#pragma once

#include "client-component/routes/routes.h"

// Of all players together, since the server takes about 8 kB for each.
enum { SHOWN_SQUARES_LIMIT = 1 << 14 };

struct route_style {
    uint32_t colour; // RGBA.
    double width;    // Finite and positive.
    size_t squares;  // From 1 to ROUTE_SQUARES_LIMIT.
};

// In place of any other. False for an unknown route or player, for an NPC, and when memory runs out.
bool display_show(int player, int route, struct route_style style);

// False if none was shown.
bool display_hide(int player);

// Or NO_ROUTE.
int display_route(int player);

// After follow_tick(). Runs scripts, and returns the seconds that its callbacks took.
double displays_tick(void);

// For a gamemode restart, which takes every gang zone.
void displays_reset(void);
void displays_stop(void);
