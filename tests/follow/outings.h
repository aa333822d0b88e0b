// The scenes in which players are measured one by one. Each runs in a rig of its own.
#pragma once

#include "tests/follow/visitor.h"

#define PLACES_APART 1500.0

struct city {
    int places, resting; // Each place has the waves, ten walking players, and so many sleeping crates.
    double seconds;
    double apart; // Seconds between one place's waves and the next's.

    struct spread distance; // Of awake bodies within 30 m of one player of each place.
    double missing,
        missing_near; // The share of those looks that find no object within a metre; the same within 10 m.
    double mean_rpcs; // A second, over all players of the places.
    int most_rpcs;    // In one second, of those who are measured.
    size_t far_rpcs;  // Of a player 1 km from the nearest place.
};

void city_run(struct city *city);

// The rain, with a player in the middle. A stall begins at second 8.
struct downpour {
    bool nearby, linked;
    struct link_options link;
    double stall, seconds;

    struct spread distance; // Of the 50 nearest bodies, from second 5.
    struct traffic traffic;
    struct link_report report;
    double late_rpcs; // A second, in the last three.
};

void downpour_run(struct downpour *downpour);

// So many NPCs walk while 30 balls are thrown every 3 s, as global objects.
struct spread parade_run(int npcs, double seconds);
