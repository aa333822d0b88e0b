// A firing range, and short ways to shoot on it.
//
// The ground is a level 200 m square at z = 0, and a pond lies beyond it at x = 150..250, z = -2. These stand
// on the x axis, each 4 m wide and high but the bush:
//
//   x = 10       a fence, a sheet that bullets and sight pass
//   x = 20       a pane, a box that only sight passes
//   x = 30       a bush, a ball of radius 1 that only bullets pass
//   x = 40..41   a wall, a closed mesh that is turned so that its own z lies along x
#pragma once

#include "tests/natives/visit.h"

enum { RANGE_GROUND = 2000, RANGE_FENCE, RANGE_PANE, RANGE_BUSH, RANGE_WALL, RANGE_HUT, RANGE_AWNING };
enum { SEE_THROUGH = 2, SHOOT_THROUGH = 4, NOTHING = -1 };

// Not placed: RANGE_HUT is a cube of 4 m about its origin with no floor, and RANGE_AWNING has only that one's
// roof and one wall.
struct map *range_map(void);

// Runs the body with the map in the server's process, and again without.
#define TEST_ON_RANGE(name)                                                      \
    static void on_range_##name(struct visit visit, struct host_script *script); \
    TEST(name) {                                                                 \
        range_both_ways(on_range_##name);                                        \
    }                                                                            \
    static void on_range_##name(__attribute__((unused)) struct visit visit, struct host_script *script)
void range_both_ways(void (*run)(struct visit visit, struct host_script *script));

// With 5 s of history, so that a slow machine does not run out of it.
struct shard start_with_history(struct host_options options);

// Runs the servers until the daemon has that player, vehicle or actor where the server has it.
void await_entity(struct host_script *script, const struct host_entity *entity);

struct answer trace(struct host_script *script, int player, vec3 from, vec3 to, int ago);
