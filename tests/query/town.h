// A small map with one of everything that a question can be about, each at a known place.
//
//   ground      grass, z = 0 (a level 100 m square round the origin), with a tarmac road along y = 15 at z =
//   0.125 house       a closed mesh, 10 x 10 x 8 m, standing at (20, 0); its twin stands at (-20, 0) shop a
//   closed mesh, 4 m each way, centred on (0, 30, 1000), only in interior 5 lamp        a closed mesh, 4 m
//   each way, centred on (10, 30, 1000), in every interior rock        one sphere of radius 2 round (0, -30,
//   2) lake        water at z = -2 over x 100..200, y -50..50, with its bed at z = -10 pool        water at z
//   = 1082 over x -40..-30, y -40..-30, with its floor at z = 1080 car park    a floor at z = -8 under (300,
//   0), below a roof at z = -1, with water at z = 0 over both
#pragma once

#include "tests/map/fixtures.h"

enum town_model {
    TOWN_GROUND = 1000,
    TOWN_ROAD,
    TOWN_HOUSE,
    TOWN_ROOM,
    TOWN_ROCK,
    TOWN_SLAB,
    TOWN_POOL_FLOOR,
    TOWN_CRATE,  // Not placed: one wooden box, 1 x 2 x 3 m, standing on its origin, with a row of object.dat.
    TOWN_WEDGE,  // Not placed: a stone tetrahedron with legs of 1 m along the axes.
    TOWN_GHOST,  // Not placed: bounds and no parts.
    TOWN_STOOL,  // Not placed: two metal cubes of 0.5 m, their centres 2 m apart along x.
    TOWN_POSTER, // Not placed: one flat square of 2 m.
};

enum {
    TOWN_TARMAC = 1,
    TOWN_GRASS = 9,
    TOWN_STONE = 35,
    TOWN_WOOD = 43,
    TOWN_METAL = 51,
    TOWN_GRASS_FLAGS = 1 << 20
};

struct map *town_map(void);

// A version 1 COL record of one box, and the least .dff that holds one. Each gives its size.
enum { TOWN_FILE_SIZE = 256 };
size_t town_box_col(uint8_t out[TOWN_FILE_SIZE], aabb box, uint8_t surface);
size_t town_box_dff(uint8_t out[TOWN_FILE_SIZE], aabb box, uint8_t surface);
