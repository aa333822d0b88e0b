// How the world is cut into tiles, and who a mesh is made for.
#pragma once

#include "common/vec.h"

#include <stdint.h>

// Metres. Two cells are half the width of a default character.
#define CELL_SIZE 0.15
#define LEVEL_HEIGHT 0.1
enum { TILE_CELLS = 128 };
#define TILE_SIZE (TILE_CELLS * CELL_SIZE)

// Metres. Detour's floats are too coarse further out, and a wider character would need wider borders.
#define MESH_EXTENT_LIMIT 20000.0
#define STEERED_WIDTH_LIMIT 3.0
#define STEERED_HEIGHT_LIMIT 12.0

// Characters of about one size in one world and interior share a mesh.
struct mesh_key {
    int32_t world, interior;
    int radius; // In cells.
    int height; // In levels.
};

static inline struct mesh_key mesh_key_make(int32_t world, int32_t interior, double width, double height) {
    const double slack = 1e-4; // Scripts give floats.
    return (struct mesh_key){world < 0 ? -1 : world, interior < 0 ? -1 : interior,
                             (int)max_of(ceil(width / 2 / CELL_SIZE - slack), 1),
                             2 * (int)max_of(ceil(height / 2 / LEVEL_HEIGHT - slack), 2)};
}

static inline bool mesh_keys_equal(struct mesh_key a, struct mesh_key b) {
    return a.world == b.world && a.interior == b.interior && a.radius == b.radius && a.height == b.height;
}

static inline bool within_mesh_extent(vec3 point) {
    return fabs(point.x) <= MESH_EXTENT_LIMIT && fabs(point.y) <= MESH_EXTENT_LIMIT &&
           fabs(point.z) <= MESH_EXTENT_LIMIT;
}

static inline int tile_index(double coordinate) {
    return (int)floor(clamp(coordinate, -2 * MESH_EXTENT_LIMIT, 2 * MESH_EXTENT_LIMIT) / TILE_SIZE);
}

// The cells that a link may span, from the last place on a ledge to the first below it.
static inline int link_cells(struct mesh_key key) {
    return 3 * key.radius + 5;
}

// What lies this many cells outside a tile still shapes it.
static inline int border_cells(struct mesh_key key) {
    return link_cells(key) + key.radius + 1;
}

static inline double flat_length(vec3 v) {
    return sqrt(v.x * v.x + v.y * v.y);
}

static inline double flat_distance(vec3 a, vec3 b) {
    return flat_length(v3_sub(a, b));
}

static inline vec3 flattened(vec3 v) {
    return v3(v.x, v.y, 0);
}
