// Builds one tile from its scenery. It takes some milliseconds, and any thread may do it.
#pragma once

#include "daemon/nav/recast/recast.h"
#include "daemon/nav/scenery.h"

// A tile has a layer for each band of heights in which there is something to stand on, lowest first.
enum { TILE_LAYERS_LIMIT = 4 };
#define LAYER_HEIGHT 800.0

struct tile_layers {
    struct recast_tile layers[TILE_LAYERS_LIMIT];
    int count;
    bool cut; // A limit left something out.
};

struct tile_layers tile_make(struct mesh_key key, int x, int y, const struct scenery *scenery);
