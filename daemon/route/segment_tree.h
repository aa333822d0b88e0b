// Finds the nearest of many fixed segments. Differences in height count twice, so that a bridge is not taken
// for the road under it.
#pragma once

#include "common/array.h"
#include "map/parts.h"

struct tree_segment {
    struct map_vertex from, to;
    uint32_t id;
};

// Add the segments, then build it.
struct segment_tree {
    ARRAY(struct tree_segment) segments;
    struct segment_box *boxes; // Of a binary tree that halves the segments at each level. Its root is at 1.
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

// Of equals, the lowest id. False if none is within reach.
bool segment_tree_nearest(const struct segment_tree *tree, struct segment_search search,
                          struct segment_hit *hit);
