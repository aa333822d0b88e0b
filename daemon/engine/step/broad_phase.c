#include "daemon/engine/step/broad_phase.h"

// The item for a world or an interior. A new one is `size` bytes of zeros.
static void *find_or_add(struct handle_table *table, int32_t key, size_t size) {
    void *item = handle_table_find(table, (uint32_t)key);
    if (!item && handle_table_add(table, (uint32_t)key, item = allocate(1, size)) == NO_SLOT)
        out_of_memory();
    return item;
}

static void world_tree_free(struct world_tree *own) {
    box_tree_free(&own->tree);
    free(own);
}

static box_leaf replace_leaf(struct box_tree *tree, box_leaf old, aabb box, uint32_t value) {
    if (old)
        box_tree_remove(tree, old);
    box_leaf leaf = box_tree_add(tree, box, value);
    if (!leaf)
        out_of_memory();
    return leaf;
}

static void worlds_put(struct worlds *worlds, struct world_entry *entry, int32_t world, aabb box,
                       uint32_t value) {
    worlds->count += !entry->leaf;
    entry->leaf = replace_leaf(world < 0 ? &worlds->shared : &worlds->bound, entry->leaf, box, value);
    if (world >= 0) {
        struct world_tree *own = find_or_add(&worlds->trees, world, sizeof *own);
        own->count += !entry->world_leaf;
        entry->world_leaf = replace_leaf(&own->tree, entry->world_leaf, box, value);
    }
}

static void worlds_remove(struct worlds *worlds, struct world_entry entry, int32_t world) {
    box_tree_remove(world < 0 ? &worlds->shared : &worlds->bound, entry.leaf);
    if (world >= 0) {
        struct world_tree *own = handle_table_find(&worlds->trees, (uint32_t)world);
        box_tree_remove(&own->tree, entry.world_leaf);
        if (--own->count == 0) {
            handle_table_remove(&worlds->trees, (uint32_t)world);
            world_tree_free(own);
        }
    }
    worlds->count--;
}

static bool worlds_visit(const struct worlds *worlds, int32_t world, aabb box, box_visitor *visit,
                         void *context) {
    if (worlds->count == 0)
        return true;
    if (!box_tree_visit(&worlds->shared, box, visit, context))
        return false;
    if (world < 0)
        return box_tree_visit(&worlds->bound, box, visit, context);
    const struct world_tree *own = handle_table_find(&worlds->trees, (uint32_t)world);
    return !own || box_tree_visit(&own->tree, box, visit, context);
}

static void worlds_free(struct worlds *worlds) {
    ARRAY_EACH (own, &worlds->trees.slots)
        if (*own)
            world_tree_free(*own);
    handle_table_free(&worlds->trees);
    box_tree_free(&worlds->shared);
    box_tree_free(&worlds->bound);
}

void broad_phase_put(struct broad_phase *phase, struct broad_phase_proxy *entry, int32_t world,
                     int32_t interior, aabb box, uint32_t value) {
    if (!proxy_is_in(entry, world, interior)) {
        broad_phase_remove(phase, entry);
        phase->count++;
        entry->world = world;
        entry->interior = interior;
    }
    bool rare = interior >= COMMON_INTERIORS;
    worlds_put(rare ? &phase->rare : &phase->common, &entry->general, world, box, value);
    if (rare)
        worlds_put(find_or_add(&phase->interiors, interior, sizeof(struct worlds)), &entry->own, world, box,
                   value);
}

void broad_phase_remove(struct broad_phase *phase, struct broad_phase_proxy *entry) {
    if (!entry->general.leaf)
        return;
    bool rare = entry->interior >= COMMON_INTERIORS;
    worlds_remove(rare ? &phase->rare : &phase->common, entry->general, entry->world);
    if (rare) {
        struct worlds *own = handle_table_find(&phase->interiors, (uint32_t)entry->interior);
        worlds_remove(own, entry->own, entry->world);
        if (own->count == 0) {
            handle_table_remove(&phase->interiors, (uint32_t)entry->interior);
            worlds_free(own);
            free(own);
        }
    }
    phase->count--;
    *entry = (struct broad_phase_proxy){0};
}

bool broad_phase_visit(const struct broad_phase *phase, int32_t world, int32_t interior, aabb box,
                       box_visitor *visit, void *context) {
    if (!worlds_visit(&phase->common, world, box, visit, context))
        return false;
    if (interior < 0)
        return worlds_visit(&phase->rare, world, box, visit, context);
    const struct worlds *own =
        interior >= COMMON_INTERIORS ? handle_table_find(&phase->interiors, (uint32_t)interior) : NULL;
    return !own || worlds_visit(own, world, box, visit, context);
}

void broad_phase_free(struct broad_phase *phase) {
    ARRAY_EACH (own, &phase->interiors.slots) {
        if (*own)
            worlds_free(*own);
        free(*own);
    }
    handle_table_free(&phase->interiors);
    worlds_free(&phase->common);
    worlds_free(&phase->rare);
}
