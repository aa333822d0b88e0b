// Finds the nearest of many fixed segments. Differences in height count twice, so that a bridge is not taken
// for the road under it.
#pragma once

#include "common/array.h"
#include "map/parts.h"

struct tree_segment {
    struct map_vertex from, to;
    uint32_t id;
    uint32_t order; // The tree's.
};

// Add the segments, then build it.
struct segment_tree {
    ARRAY(struct tree_segment) segments;
    struct segment_box *boxes; // A complete binary tree, with its root at 1.
    size_t first_leaf;
};

void segment_tree_build(struct segment_tree *tree);
void segment_tree_free(struct segment_tree *tree);

struct segment_search {
    vec3 point;
    double reach;
    bool (*accepts)(const void *context, uint32_t id); // NULL for all.
    const void *context;
};

struct segment_hit {
    uint32_t id;
    double fraction;
};

// False if none is within reach.
bool segment_tree_nearest(const struct segment_tree *tree, struct segment_search search,
                          struct segment_hit *hit);
