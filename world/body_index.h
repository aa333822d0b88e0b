// The broad phase of queries: bodies in trees of boxes. A change only marks its body, and allocates nothing;
// the trees catch up when they are asked. All zeros is an empty index. Nothing here aborts.
#pragma once

#include "map/lookup/packed_tree.h"
#include "world/command.h"
#include "world/handle_table.h"

// Each group has a tree of its own, so that a query pays only for those that it asks for.
enum body_group { GROUP_STATICS, GROUP_OBJECTS, GROUP_ENTITIES, GROUP_ZONES, GROUP_COUNT };

struct indexed_body {
    const struct body *body; // NULL in a free slot.
    const struct hull *hull;
    const struct map_model *mesh;
    const struct compound *compound;

    // The rest is the index's own.
    box_leaf leaf; // In its group's tree, if it is not packed.
    uint8_t group;
    uint8_t marks; // Bit n: the slot is in group n's `stale`. A mark may outlive its body.
    bool packed;   // The packed tree's entry for this slot is this body, where it is now.
};

struct body_index {
    double margin; // How far a body may really be from where its record says.

    // Keep statics at rest in a tree that rays walk several times faster. It is built anew, within one query,
    // whenever a quarter of them have changed.
    bool packs_statics;

    const struct handle_table *handles; // Gives each body's slot. Only filters that name a body need it.

    ARRAY(struct indexed_body) by_slot;
    struct {
        struct box_tree tree; // Of slots.
        ARRAY(uint32_t) stale;
    } groups[GROUP_COUNT];
    struct packed_tree packed;
    ARRAY(aabb) packed_boxes; // By slot.
    size_t packed_count, changes_since_packing;
    bool incomplete; // Memory has run out, so some bodies may be missing.
};

// Adds a body, or gives the one in that slot another hull, mesh or compound: those that `shape` points at.
// The index reads `body` until it is removed.
void body_index_put(struct body_index *index, uint32_t slot, const struct body *body,
                    const struct shape *shape);
void body_index_remove(struct body_index *index, uint32_t slot);
void body_index_moved(struct body_index *index, uint32_t slot);
void body_index_free(struct body_index *index);

// Hints that this slot's body is about to move.
static inline void body_index_prefetch(const struct body_index *index, uint32_t slot) {
    if (slot < index->by_slot.count)
        __builtin_prefetch(&index->by_slot.items[slot].marks);
}

static inline struct shape indexed_shape(const struct indexed_body *entry) {
    return (struct shape){entry->body->shape, entry->hull, entry->mesh, entry->compound};
}

// What a query may cost, counted in bodies, placements and faces tested.
struct work {
    uint32_t spent, limit;
    uint32_t refit_limit; // A tree with more changes than this to catch up with spends all. 0 for no limit.
};

// Once it is false, the query's result is of no use. With no `work`, there is no limit.
static inline bool work_spend(struct work *work, uint32_t amount) {
    return !work || (work->spent += amount) <= work->limit;
}

// Returns false to end the visit. It may move bodies, but neither add nor remove any.
typedef bool body_visitor(void *context, const struct indexed_body *entry);

struct body_search {
    const struct query_filter *filter;
    aabb box;
    vec3 by;
    const double *limit; // See box_tree_visit_swept.
    struct work *work;
    body_visitor *visit;
    void *context;
    bool zones; // They count as statics. Otherwise none is visited.
};

// `ignored` can name two bodies, such as a player by type and id and their vehicle by handle. It leaves out
// both, and what either carries.
bool filter_sees(const struct body_index *index, const struct query_filter *filter, const struct body *body);

// Visits at least the bodies that the filter sees and that the box touches on its way.
void body_index_visit(struct body_index *index, const struct body_search *search);
