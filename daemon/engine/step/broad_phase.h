// The broad phase: boxes by virtual world and interior, so that a look-up in one never visits the others.
// All zeros is empty.
#pragma once

#include "common/box_tree.h"
#include "world/handle_table.h"

// The game's own interiors are below this. They are few and lie apart, so they share their trees, and a box
// in one of them is in half as many trees.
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

struct broad_phase {
    size_t count;
    struct worlds common;          // What is in every interior, or in a common one.
    struct worlds rare;            // All the rest, for look-ups from every interior.
    struct handle_table interiors; // Of struct worlds, by rare interior.
};

struct world_entry {
    box_leaf leaf, world_leaf;
};

// The leaves of one box. All zeros is nowhere.
struct broad_phase_proxy {
    struct world_entry general, own; // In `common` or `rare`, and in its rare interior.
    int32_t world, interior;
};

static inline bool proxy_is_in(const struct broad_phase_proxy *entry, int32_t world, int32_t interior) {
    return entry->general.leaf && entry->world == world && entry->interior == interior;
}

// Inserts the box, in place of whatever `entry` named.
void broad_phase_put(struct broad_phase *phase, struct broad_phase_proxy *entry, int32_t world,
                     int32_t interior, aabb box, uint32_t value);
void broad_phase_remove(struct broad_phase *phase, struct broad_phase_proxy *entry);

// Visits the boxes that touch `box` and whose world and interior meet these, and also such boxes of the other
// common interiors. See box_visitor.
bool broad_phase_visit(const struct broad_phase *phase, int32_t world, int32_t interior, aabb box,
                       box_visitor *visit, void *context);

void broad_phase_free(struct broad_phase *phase);
