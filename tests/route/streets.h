// Path graphs for tests: drawn by hand, or generated.
#pragma once

#include "common/array.h"
#include "map/bake/builder.h"

// All zeros is empty.
struct streets {
    ARRAY(struct street_node) nodes[MAP_GRAPH_KINDS];
};

enum street_ways { TWO_WAY, ONE_WAY };

// Returns its number in that graph.
uint32_t street_node(struct streets *streets, enum map_graph_kind kind, vec3 position, uint32_t flags);
void street_link(struct streets *streets, enum map_graph_kind kind, uint32_t from, uint32_t to,
                 enum street_ways ways);

// Gives both graphs to the builder, and frees them.
void streets_finish(struct streets *streets, struct map_builder *builder);

// Blocks of about 125 m, `size` each way, with winding roads, gaps, highways, one-way streets, tracks, boat
// lanes and footpaths.
enum { GAME_SIZED_STREETS = 54 };
struct map *streets_generate(int size, uint64_t seed);
