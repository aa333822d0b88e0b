// The demo's scene: a yard with a pool, and what the scripts of two servers put in it. North builds, and
// south has the people.
#pragma once

#include "tests/host/host.h"

// All that moves starts again after this long.
#define YARD_ROUND_SECONDS 8.0

enum { YARD_BODIES_LIMIT = 64 };

// One server's part.
struct yard_part {
    struct host *host;
    struct host_script *script;
    int ids[YARD_BODIES_LIMIT]; // The moving objects and characters that its script made.
    int count, lasting;         // The first so many outlast a round.
    struct host_entity *player;
    int carried;
};

// Bakes the ground, the pool and the ramp, and returns the file's path.
const char *yard_bake(void);

// Walls, a gantry, a swing door and a rope bridge.
void yard_build(struct yard_part *north);

// A player, and walkers who chase them.
void yard_populate(struct yard_part *south);

// Each clears away the round before. A wrecking ball is let go at a pyramid of crates; balls are put on the
// ramp, and a crate in the player's arms.
void yard_wreck(struct yard_part *north);
void yard_hand_out(struct yard_part *south);

// Moves the player to where they are that long into a round. On the way they throw the crate into the pool.
void yard_run(struct yard_part *south, double seconds);
