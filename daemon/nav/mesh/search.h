// Finds a path on a mesh of which only some tiles exist, and orders those that may hold the rest of it.
#pragma once

#include "daemon/nav/mesh/cache.h"

// Tiles are built only where the way to the goal could be at most this much longer than the straight line.
#define DETOUR_LIMIT 200.0

// One search orders no more tiles than this.
enum { TILES_A_SEARCH = 6 };

enum search_outcome {
    SEARCH_COMPLETE,
    SEARCH_PARTIAL, // It was too long for one search. Search again from its end.
    SEARCH_PENDING, // Search again once the awaited tiles are there.
    SEARCH_NO_WAY,
    SEARCH_REFUSED, // The cache is full of tiles that are in use.
};

struct awaited_tiles {
    struct {
        int x, y;
        double promise; // The least comes first.
    } tiles[TILES_A_SEARCH];
    int count;
};

struct search_result {
    enum search_outcome outcome;
    int nodes;
    struct awaited_tiles awaited; // With a complete path, those that may hold a much better one.
};

// Lays the corridor from its start to `to`, or as near as it gets.
struct search_result search_path(struct nav_mesh *mesh, struct detour_corridor *corridor, struct spot to,
                                 unsigned areas, uint64_t ticket);

// Whether the goal is shut in, and that polygon is outside. Far quicker than a search that fails.
bool search_is_shut_out(struct nav_mesh *mesh, uint32_t from, struct spot goal, uint64_t ticket);

// Orders the first tiles on the straight line, which a path is likely to need.
void search_prepare(struct nav_mesh *mesh, vec3 from, vec3 to);

// The worst of their states. It orders them, too.
enum tile_state awaited_state(struct nav_mesh *mesh, const struct awaited_tiles *awaited, uint64_t ticket,
                              enum tile_need need);
