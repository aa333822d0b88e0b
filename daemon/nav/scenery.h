// What a tile is made from: the map less its removals, the statics at rest, and the zones with a medium.
#pragma once

#include "daemon/nav/grid.h"
#include "world/ray.h"

// Placements, statics and zones that one tile takes in.
enum { TILE_PIECES_LIMIT = 16384 };

struct scenery_piece {
    struct shape shape;
    transform place;
    enum medium medium; // MEDIUM_NONE for a solid.
};

// It points only at what never changes, so any thread may read it for as long as the space lasts.
struct scenery {
    const struct map *map;
    aabb bounds;
    ARRAY(struct scenery_piece) pieces;
    uint64_t signature; // Equal scenery has an equal one. Never 0.
    bool cut;           // There were more pieces than the limit.
};

bool body_is_scenery(const struct body *body);

// Of a tile with its border, at every height.
aabb scenery_bounds(struct mesh_key key, int x, int y);

struct scenery scenery_gather(const struct query_world *world, struct mesh_key key, int x, int y);
