// The navigation meshes of one space: a bounded cache of tiles, which are ordered when something first needs
// them and again when their scenery changes. It knows no clock and no thread, and is for one thread at a
// time.
#pragma once

#include "daemon/nav/scenery.h"

enum {
    ATLAS_BYTES_LIMIT = 64 << 20,
    ATLAS_MESHES_LIMIT = 64,
    MESH_TILES_LIMIT = 3072,
};

struct atlas;

// False in a build without Recast. Its atlas stays empty, and all its ways are straight.
bool atlas_has_meshes(void);

struct atlas *atlas_create(size_t bytes_limit);
void atlas_destroy(struct atlas *atlas);
size_t atlas_memory(const struct atlas *atlas);

// Seconds from any fixed moment. A tile that was used lately is kept, and kept up to date.
void atlas_set_time(struct atlas *atlas, double now);

// Scenery has come or gone within a box.
struct scenery_change {
    aabb box;
    int32_t world, interior;
};

void atlas_note_change(struct atlas *atlas, const struct scenery_change *change);

// A tile to be built.
struct tile_order;

// The most urgent, with its scenery; or NULL, though more may be waiting. Takes well under a millisecond.
struct tile_order *atlas_next_order(struct atlas *atlas, const struct query_world *world);
bool atlas_has_orders(const struct atlas *atlas);

// The slow part. Any thread may do it, while the atlas is in use.
void tile_order_build(struct tile_order *order);

// Puts the tile in its mesh, and frees the order. False if a limit left some of it out; `*place` is where.
bool atlas_take_order(struct atlas *atlas, struct tile_order *order, vec3 *place);
void tile_order_free(struct tile_order *order);
