#include "map/lookup/packed_tree.h"

#include "map/lookup/walk.h"

bool packed_tree_add(struct packed_tree *tree, aabb box, uint32_t value) {
    return array_try_push(&tree->waiting, tree_item_make(box, LEAF_PLACEMENT, value));
}

bool packed_tree_build(struct packed_tree *tree) {
    uint32_t count = (uint32_t)tree->waiting.count;
    if (count)
        tree->built = tree_build(tree->waiting.items, count, (struct map_tree){0});
    array_free(&tree->waiting);
    return count == 0 || tree->built.tree;
}

void packed_tree_free(struct packed_tree *tree) {
    free(tree->built.memory);
    array_free(&tree->waiting);
    tree->built = (struct owned_tree){0};
}

bool packed_tree_visit_swept(const struct packed_tree *tree, aabb box, vec3 by, const double *limit,
                             box_visitor *visit, void *context) {
    if (!tree->built.tree)
        return true;
    struct tree_walk walk;
    walk_start(&walk, tree->built.tree, box, by);
    for (uint32_t leaf; (leaf = walk_next(&walk, (float)*limit, true));)
        if (!visit(context, leaf_first(leaf)))
            return false;
    return true;
}
