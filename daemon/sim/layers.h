// Boxes sorted by virtual world, so that a look-up in one world never wades through the others.
// All zeros is empty.
#pragma once

#include "common/box_tree.h"
#include "common/table.h"

struct layer {
    struct box_tree tree;
    int32_t world;
    uint32_t count;
};

struct layers {
    struct box_tree shared; // What is in every world.
    struct box_tree bound;  // All the rest, for look-ups from every world.
    ARRAY(struct layer) worlds;
    struct table world_index;
    size_t count;
};

// Where one box is filed. All zeros is nowhere.
struct layer_entry {
    box_leaf leaf, world_leaf;
    int32_t world;
};

// Files the box, in place of whatever `entry` named.
void layers_put(struct layers *layers, struct layer_entry *entry, int32_t world, aabb box, uint32_t value);
void layers_remove(struct layers *layers, struct layer_entry *entry);

// Visits the boxes that touch `box` and whose world meets `world`. See box_visitor.
bool layers_visit(const struct layers *layers, int32_t world, aabb box, box_visitor *visit, void *context);

void layers_free(struct layers *layers);
