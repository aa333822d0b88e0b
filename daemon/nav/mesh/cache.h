// The inside of an atlas, for those who search its meshes.
#pragma once

#include "common/table.h"
#include "daemon/nav/atlas.h"
#include "daemon/nav/recast/detour.h"

struct nav_mesh {
    struct atlas *atlas;
    struct mesh_key key;
    struct detour_mesh *detour;
    uint64_t version; // Rises whenever a tile comes or goes.
    unsigned users;   // It stays while there are any. Without, until the next atlas_mesh.
    double used;
    ARRAY(struct tile) tiles;
    struct table index;
};

// NULL at the limit.
struct nav_mesh *atlas_mesh(struct atlas *atlas, struct mesh_key key);
struct detour *atlas_detour(struct atlas *atlas);

// Names the changes so far. Never 0. A tile is current for a ticket once it includes those, so scenery that
// keeps changing cannot hold up an answer for ever.
uint64_t atlas_ticket(const struct atlas *atlas);

// From best to worst.
enum tile_state { TILE_CURRENT, TILE_STALE, TILE_MISSING, TILE_REFUSED };

enum tile_need { NEED_NONE, NEED_SOON, NEED_NOW };

// Marks a tile as used. A stale one is ordered, and a missing one if there is a need.
enum tile_state mesh_use_tile(struct nav_mesh *mesh, int x, int y, uint64_t ticket, enum tile_need need);

// The worst state of those within `reach` of the point, along x and y.
enum tile_state mesh_use_around(struct nav_mesh *mesh, vec3 point, double reach, uint64_t ticket,
                                enum tile_need need);
