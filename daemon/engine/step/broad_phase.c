#include "daemon/engine/step/broad_phase.h"

static struct world_tree *find_world(const struct worlds *worlds, int32_t world) {
    uint32_t index = table_get(&worlds->index, (uint32_t)world);
    return index == TABLE_ABSENT ? NULL : &worlds->trees.items[index];
}

static struct world_tree *open_world(struct worlds *worlds, int32_t world) {
    struct world_tree *own = find_world(worlds, world);
    if (own)
        return own;
    table_set(&worlds->index, (uint32_t)world, (uint32_t)worlds->trees.count);
    array_push(&worlds->trees, (struct world_tree){.world = world});
    return &worlds->trees.items[worlds->trees.count - 1];
}

static void close_world(struct worlds *worlds, struct world_tree *own) {
    uint32_t index = (uint32_t)(own - worlds->trees.items);
    box_tree_free(&own->tree);
    table_remove(&worlds->index, (uint32_t)own->world);
    array_swap_remove(&worlds->trees, index);
    if (index < worlds->trees.count)
        table_set(&worlds->index, (uint32_t)own->world, index);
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
        struct world_tree *own = open_world(worlds, world);
        own->count += !entry->world_leaf;
        entry->world_leaf = replace_leaf(&own->tree, entry->world_leaf, box, value);
    }
}

static void worlds_remove(struct worlds *worlds, struct world_entry entry, int32_t world) {
    box_tree_remove(world < 0 ? &worlds->shared : &worlds->bound, entry.leaf);
    if (world >= 0) {
        struct world_tree *own = open_world(worlds, world);
        box_tree_remove(&own->tree, entry.world_leaf);
        if (--own->count == 0)
            close_world(worlds, own);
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
    const struct world_tree *own = find_world(worlds, world);
    return !own || box_tree_visit(&own->tree, box, visit, context);
}

static void worlds_free(struct worlds *worlds) {
    ARRAY_EACH (own, &worlds->trees)
        box_tree_free(&own->tree);
    array_free(&worlds->trees);
    table_free(&worlds->index);
    box_tree_free(&worlds->shared);
    box_tree_free(&worlds->bound);
}

static struct interior *find_interior(const struct layers *layers, int32_t interior) {
    uint32_t index = table_get(&layers->index, (uint32_t)interior);
    return index == TABLE_ABSENT ? NULL : &layers->interiors.items[index];
}

static struct interior *open_interior(struct layers *layers, int32_t interior) {
    struct interior *own = find_interior(layers, interior);
    if (own)
        return own;
    table_set(&layers->index, (uint32_t)interior, (uint32_t)layers->interiors.count);
    array_push(&layers->interiors, (struct interior){.interior = interior});
    return &layers->interiors.items[layers->interiors.count - 1];
}

static void close_interior(struct layers *layers, struct interior *own) {
    uint32_t index = (uint32_t)(own - layers->interiors.items);
    worlds_free(&own->worlds);
    table_remove(&layers->index, (uint32_t)own->interior);
    array_swap_remove(&layers->interiors, index);
    if (index < layers->interiors.count)
        table_set(&layers->index, (uint32_t)own->interior, index);
}

void layers_put(struct layers *layers, struct layer_entry *entry, int32_t world, int32_t interior, aabb box,
                uint32_t value) {
    if (!layers_hold(entry, world, interior)) {
        layers_remove(layers, entry);
        layers->count++;
        entry->world = world;
        entry->interior = interior;
    }
    bool rare = interior >= COMMON_INTERIORS;
    worlds_put(rare ? &layers->rare : &layers->common, &entry->general, world, box, value);
    if (rare)
        worlds_put(&open_interior(layers, interior)->worlds, &entry->own, world, box, value);
}

void layers_remove(struct layers *layers, struct layer_entry *entry) {
    if (!entry->general.leaf)
        return;
    bool rare = entry->interior >= COMMON_INTERIORS;
    worlds_remove(rare ? &layers->rare : &layers->common, entry->general, entry->world);
    if (rare) {
        struct interior *own = open_interior(layers, entry->interior);
        worlds_remove(&own->worlds, entry->own, entry->world);
        if (own->worlds.count == 0)
            close_interior(layers, own);
    }
    layers->count--;
    *entry = (struct layer_entry){0};
}

bool layers_visit(const struct layers *layers, int32_t world, int32_t interior, aabb box, box_visitor *visit,
                  void *context) {
    if (!worlds_visit(&layers->common, world, box, visit, context))
        return false;
    if (interior < 0)
        return worlds_visit(&layers->rare, world, box, visit, context);
    const struct interior *own = interior >= COMMON_INTERIORS ? find_interior(layers, interior) : NULL;
    return !own || worlds_visit(&own->worlds, world, box, visit, context);
}

void layers_free(struct layers *layers) {
    ARRAY_EACH (own, &layers->interiors)
        worlds_free(&own->worlds);
    array_free(&layers->interiors);
    table_free(&layers->index);
    worlds_free(&layers->common);
    worlds_free(&layers->rare);
}
