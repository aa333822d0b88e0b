#include "daemon/sim/layers.h"

static struct layer *find_layer(const struct layers *layers, int32_t world) {
    uint32_t index = table_get(&layers->world_index, (uint32_t)world);
    return index == TABLE_ABSENT ? NULL : &layers->worlds.items[index];
}

static struct layer *open_layer(struct layers *layers, int32_t world) {
    struct layer *layer = find_layer(layers, world);
    if (layer)
        return layer;
    table_set(&layers->world_index, (uint32_t)world, (uint32_t)layers->worlds.count);
    array_push(&layers->worlds, (struct layer){.world = world});
    return &layers->worlds.items[layers->worlds.count - 1];
}

static void close_layer(struct layers *layers, struct layer *layer) {
    uint32_t index = (uint32_t)(layer - layers->worlds.items);
    box_tree_free(&layer->tree);
    table_remove(&layers->world_index, (uint32_t)layer->world);
    array_swap_remove(&layers->worlds, index);
    if (index < layers->worlds.count)
        table_set(&layers->world_index, (uint32_t)layer->world, index);
}

static box_leaf replace_leaf(struct box_tree *tree, box_leaf old, aabb box, uint32_t value) {
    if (old)
        box_tree_remove(tree, old);
    box_leaf leaf = box_tree_add(tree, box, value);
    if (!leaf)
        out_of_memory();
    return leaf;
}

void layers_put(struct layers *layers, struct layer_entry *entry, int32_t world, aabb box, uint32_t value) {
    if (entry->world != world)
        layers_remove(layers, entry);
    layers->count += !entry->leaf;
    entry->world = world;
    entry->leaf = replace_leaf(world < 0 ? &layers->shared : &layers->bound, entry->leaf, box, value);
    if (world >= 0) {
        struct layer *layer = open_layer(layers, world);
        layer->count += !entry->world_leaf;
        entry->world_leaf = replace_leaf(&layer->tree, entry->world_leaf, box, value);
    }
}

void layers_remove(struct layers *layers, struct layer_entry *entry) {
    if (!entry->leaf)
        return;
    box_tree_remove(entry->world < 0 ? &layers->shared : &layers->bound, entry->leaf);
    if (entry->world >= 0) {
        struct layer *layer = open_layer(layers, entry->world);
        box_tree_remove(&layer->tree, entry->world_leaf);
        if (--layer->count == 0)
            close_layer(layers, layer);
    }
    layers->count--;
    *entry = (struct layer_entry){0};
}

bool layers_visit(const struct layers *layers, int32_t world, aabb box, box_visitor *visit, void *context) {
    if (layers->count == 0)
        return true;
    if (!box_tree_visit(&layers->shared, box, visit, context))
        return false;
    if (world < 0)
        return box_tree_visit(&layers->bound, box, visit, context);
    const struct layer *layer = find_layer(layers, world);
    return !layer || box_tree_visit(&layer->tree, box, visit, context);
}

void layers_free(struct layers *layers) {
    ARRAY_EACH (layer, &layers->worlds)
        box_tree_free(&layer->tree);
    array_free(&layers->worlds);
    table_free(&layers->world_index);
    box_tree_free(&layers->shared);
    box_tree_free(&layers->bound);
}
