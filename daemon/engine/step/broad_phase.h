// Boxes sorted by virtual world and interior, so that a look-up in one never wades through the others.
// All zeros is empty.
#pragma once

#include "common/box_tree.h"
#include "world/handle_table.h"

// The game's own interiors are below this. They are few and lie apart, so they share their trees, and a box
// in one of them is filed half as often.
enum { COMMON_INTERIORS = 32 };

struct world_tree {
    struct box_tree tree;
    uint32_t count;
};

// Boxes by world alone.
struct worlds {
    struct box_tree shared;    // What is in every world.
    struct box_tree bound;     // All the rest, for look-ups from every world.
    struct handle_table trees; // Of struct world_tree, by world.
    size_t count;
};

struct layers {
    size_t count;
    struct worlds common;          // What is in every interior, or in a common one.
    struct worlds rare;            // All the rest, for look-ups from every interior.
    struct handle_table interiors; // Of struct worlds, by rare interior.
};

struct world_entry {
    box_leaf leaf, world_leaf;
};

// Where one box is filed. All zeros is nowhere.
struct layer_entry {
    struct world_entry general, own; // In `common` or `rare`, and in its rare interior.
    int32_t world, interior;
};

static inline bool layers_hold(const struct layer_entry *entry, int32_t world, int32_t interior) {
    return entry->general.leaf && entry->world == world && entry->interior == interior;
}

// Files the box, in place of whatever `entry` named.
void layers_put(struct layers *layers, struct layer_entry *entry, int32_t world, int32_t interior, aabb box,
                uint32_t value);
void layers_remove(struct layers *layers, struct layer_entry *entry);

// Visits the boxes that touch `box` and whose world and interior meet these, and also such boxes of the other
// common interiors. See box_visitor.
bool layers_visit(const struct layers *layers, int32_t world, int32_t interior, aabb box, box_visitor *visit,
                  void *context);

void layers_free(struct layers *layers);
