// Builds the 4-wide trees, by the surface area heuristic. Nothing here aborts.
#pragma once

#include "map/format.h"

// Sixteen bytes each way, so that either corner loads as four floats.
struct tree_item {
    struct map_vertex min;
    uint32_t index;
    struct map_vertex max;
    uint32_t kind;
};

// Rounds the box outwards.
struct tree_item tree_item_make(aabb box, uint32_t kind, uint32_t index);

// A tree in memory of its own, aligned to LINE.
struct owned_tree {
    struct map_tree *tree;
    void *memory; // For free().
};

// Makes a tree with zeroed room for the parts that `counts` counts; its id is kept too. Faces must then be
// stored in the order in which they stand in `items`, which this changes; leaves of other kinds refer to
// an item's own index. The tree is NULL when memory runs out.
struct owned_tree tree_build(struct tree_item *items, uint32_t item_count, struct map_tree counts);
